"""What a pattern or a rule is for, and why it was chosen."""

from collections.abc import Iterator

from bootstrap.explain.explanation import Explanation, facts_of, listed, slot_of
from bootstrap.explain.record import Record, is_rule, key_of
from bootstrap.findings import RankedPattern
from bootstrap.judgments import PatternQuestion


def of_pattern(record: Record, key: str) -> Iterator[Explanation]:
    """As the run ranked it, as the user judged it, or else as the context of fillers."""
    ranked = [pattern for pattern in record.findings.patterns if key in map(key_of, _names(pattern))]
    yield from (_of_ranked(record, pattern) for pattern in ranked)
    shown = set(map(_purpose, ranked))
    for asked, answer in record.answers.items():
        if (
            isinstance(asked, PatternQuestion)
            and key_of(asked.pattern) == key
            and _purpose(asked) not in shown
        ):
            verdict = f"was {'accepted' if answer.yes else 'refused'} as one that {_purpose(asked)}"
            yield Explanation("pattern", asked.pattern, verdict, facts_of(answer=record.answer(asked)))
    if not ranked and key and (uses := [use for use in record.fillers if key_of(use.filler.pattern) == key]):
        verdict = f"is a context of fillers: {listed(map(slot_of, uses))}"
        examples = record.examples(use.passage for use in uses)
        yield Explanation("pattern", uses[0].filler.pattern, verdict, examples=examples)


def _of_ranked(record: Record, pattern: RankedPattern) -> Explanation:
    if is_rule(pattern):
        kind, source = "rule", pattern.method
    elif pattern.source == "learned":
        kind, source = "pattern", f"{pattern.method}, round {pattern.round}"
    else:
        kind, source = "pattern", pattern.source
    facts = facts_of(
        source=source,
        score=f"{pattern.score:.2f}",
        matches=f"{pattern.count:,}",
        estimated_precision=f"{pattern.precision:.0%}",
        chosen_for=listed(pattern.support),
        answer=record.answer(
            PatternQuestion(pattern.pattern, pattern.class_name, pattern.event, pattern.slot)
        ),
    )
    return Explanation(kind, pattern.pattern, _purpose(pattern), facts, (), record.examples(pattern.examples))


def _purpose(pattern: RankedPattern | PatternQuestion) -> str:
    if pattern.class_name:
        return f"finds members of {pattern.class_name}"
    if pattern.slot:
        return f"fills {pattern.slot} of {pattern.event}"
    return f"signals {pattern.event or 'a relevant document'}"


def _names(pattern: RankedPattern) -> tuple[str, ...]:
    """The user's own rule also goes by its place: "rules/firms.rules line 4"."""
    own = is_rule(pattern) and pattern.source == "user"
    return (pattern.pattern, pattern.method) if own else (pattern.pattern,)

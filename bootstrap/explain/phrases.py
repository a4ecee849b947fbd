"""Why a phrase is of a class, or is not."""

from collections import Counter
from collections.abc import Iterator

from bootstrap.excerpts import unwrapped
from bootstrap.explain.chains import Chains
from bootstrap.explain.explanation import SHOWN, Explanation, facts_of, listed
from bootstrap.explain.record import Record, key_of
from bootstrap.findings import Entry
from bootstrap.judgments import PhraseQuestion


def by_rules(record: Record, key: str) -> Iterator[Explanation]:
    """The mentions of a phrase that rules have tagged, by class."""
    uses = [use for use in record.ruled if key_of(use.text) == key]
    for label in sorted({use.label for use in uses}):
        own = [use for use in uses if use.label == label]
        commonest = Counter(use.rule for use in own).most_common(SHOWN)
        yield Explanation(
            "phrase",
            unwrapped(own[0].text),
            f"is tagged as {label} by {'a rule' if len(commonest) == 1 else 'rules'}",
            (*(("rule", record.cited(rule)) for rule, _ in commonest), ("mentions", f"{len(own):,}")),
            examples=record.examples(use.passage for use in own),
        )


def by_class(record: Record, key: str) -> Iterator[Explanation]:
    """An answer comes before the run's own account, since it may be newer."""
    entries = {one.class_name: one for one in reversed(record.findings.lexicon) if key_of(one.phrase) == key}
    ruled = {use.label for use in record.ruled if key_of(use.text) == key}
    found = {
        name: _of_entry(record, entry)
        for name, entry in entries.items()
        if entry.source != "learned" or name not in ruled
    }
    for question, answer in record.answers.items():
        if isinstance(question, PhraseQuestion) and key_of(question.phrase) == key:
            name, known = question.class_name, entries.get(question.class_name)
            if known is None or known.accepted != answer.yes:
                verdict = f"was {'accepted' if answer.yes else 'refused'} as {name} by an answer"
                facts = facts_of(answer=record.answer(question))
                found[name] = Explanation("phrase", question.phrase, verdict, facts)
    for name, seeds in record.store.task().seeds.items():
        for seed in seeds:
            if key_of(seed.phrase) == key and name not in found:
                verdict = f"is ruled out of {name}" if seed.negative else f"is a seed of {name}"
                source = f"seeds/{name}.txt line {seed.line}"
                facts = facts_of(source=source, problem=_problem(record, name, key))
                found[name] = Explanation("phrase", seed.phrase, verdict, facts)
    yield from (found[name] for name in sorted(found))


def _of_entry(record: Record, entry: Entry) -> Explanation:
    name = entry.class_name
    if not entry.accepted:
        verdict = f"is a near miss for {name}" if entry.source == "learned" else f"was refused as {name}"
    else:
        verdict = {
            "seed": f"is a seed of {name}",
            "user": f"was accepted as {name} by an answer",
            "learned": f"was learned as {name} in round {entry.round}",
        }[entry.source]
    facts = facts_of(
        why=entry.reason,
        score=f"{entry.score:.2f}",
        mentions=f"{entry.mentions:,}",
        patterns=listed(entry.patterns),
        most_like=entry.resembles,
        problem=_problem(record, name, key_of(entry.phrase)),
    )
    chain = tuple(Chains(record.findings).to(entry))
    return Explanation("phrase", entry.phrase, verdict, facts, chain, record.examples(entry.examples))


def _problem(record: Record, class_name: str, key: str) -> str:
    problems = record.findings.seed_problems
    return " ".join(
        one.message for one in problems if (one.class_name, key_of(one.phrase)) == (class_name, key)
    )

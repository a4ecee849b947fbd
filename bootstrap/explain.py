"""Why a phrase, a pattern, a document or a filler was accepted or not, from what the latest run recorded."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import islice
from unicodedata import normalize

from bootstrap.document import Passage
from bootstrap.errors import BootstrapError
from bootstrap.excerpts import ellipses, sentence_around, title_of, unwrapped
from bootstrap.findings import Entry, RankedPattern
from bootstrap.judgments import DocumentQuestion, PatternQuestion, PhraseQuestion
from bootstrap.report.chains import Chains, Link
from bootstrap.results import Filler, Result, Template
from bootstrap.store import Store
from bootstrap.task.config import RULES_FOLDER

SHOWN = 5  # items of any one list
REACH = 110  # characters on either side of an example


@dataclass(frozen=True)
class Example:
    document: str
    before: str
    mention: str
    after: str


@dataclass(frozen=True)
class Explanation:
    kind: str  # "phrase", "pattern", "rule", "document" or "filler"
    name: str
    verdict: str  # what follows the name in a sentence
    facts: tuple[tuple[str, str], ...] = ()
    chain: tuple[Link, ...] = ()  # from a seed to this phrase
    examples: tuple[Example, ...] = ()


def explain(store: Store, thing: str) -> list[Explanation]:
    """Explain everything that goes by this name."""
    with store.transaction():
        explainer = _Explainer(store)
        if found := list(explainer.named(thing)):
            return found
        nearest = ", ".join(map(repr, explainer.nearest(thing)))
    raise BootstrapError(
        f"{thing!r} is not a phrase, pattern, filler or document id that the latest run recorded. "
        + (f"Nearest: {nearest}." if nearest else "`bootstrap export lexicon -o -` lists the phrases.")
    )


def _key(name: str) -> str:
    return re.sub(r"[\s-]+", " ", normalize("NFKC", name).casefold()).strip()


def _purpose(pattern: RankedPattern | PatternQuestion) -> str:
    if pattern.class_name:
        return f"finds members of {pattern.class_name}"
    if pattern.slot:
        return f"fills {pattern.slot} of {pattern.event}"
    return f"signals {pattern.event or 'a relevant document'}"


def _is_rule(pattern: RankedPattern) -> bool:
    return " => " in pattern.pattern or pattern.method.startswith(f"{RULES_FOLDER}/")


def _names(pattern: RankedPattern) -> tuple[str, ...]:
    """The user's own rule also goes by its place: "rules/firms.rules line 4"."""
    own = _is_rule(pattern) and pattern.source == "user"
    return (pattern.pattern, pattern.method) if own else (pattern.pattern,)


def _listed(items: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(items))
    more = f", and {len(distinct) - SHOWN:,} more" if len(distinct) > SHOWN else ""
    return ", ".join(distinct[:SHOWN]) + more


def _facts(**facts: object) -> tuple[tuple[str, str], ...]:
    return tuple((name.replace("_", " "), str(value)) for name, value in facts.items() if value)


def _summary(template: Template) -> str:
    fills = "; ".join(f"{filler.slot}: {unwrapped(filler.value)}" for filler in template.fillers)
    return f"{template.event} ({template.confidence:.2f}, {template.modality}) {fills}".strip()


class _Explainer:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._findings = store.findings()
        self._seeds = store.task().seeds
        self._judged = {j.subject: j for j in store.in_force() if j.value is not None}
        self._answers = store.judgments().answers
        self._results = {result.document.id: result for result in store.results()}
        self._fillers = [
            (result, template, filler)
            for result in self._results.values()
            for template in result.templates
            for filler in template.fillers
        ]
        self._by_rules = [
            (result, span, unwrapped(result.document.text[span.start : span.end]))
            for result in self._results.values()
            for span in result.spans
            if span.rule
        ]
        self._rules = {one.pattern: one for one in self._findings.patterns if _is_rule(one)}

    def named(self, thing: str) -> Iterator[Explanation]:
        key = _key(thing)
        if self._store.find(thing):
            yield self._document(thing)
        yield from self._ruled(key)
        yield from self._phrases(key)
        yield from self._patterns(key)
        if uses := [use for use in self._fillers if key in (_key(use[2].name), _key(use[2].value))]:
            yield self._filler(sorted(uses, key=lambda use: -use[2].confidence))

    def nearest(self, thing: str) -> list[str]:
        names = {
            _key(name): name
            for name in (
                *self._store.ids(),
                *(unwrapped(filler.name) for _, _, filler in self._fillers),
                *(text for _, _, text in self._by_rules),
                *(pattern.pattern for pattern in self._findings.patterns),
                *(entry.phrase for entry in self._findings.lexicon),
            )
        }
        key = _key(thing)
        holding = sorted((name for name in names if key and key in name), key=len)
        close = dict.fromkeys([*get_close_matches(key, names, SHOWN, cutoff=0.7), *holding])
        return [names[name] for name in islice(close, SHOWN)]

    def _phrases(self, key: str) -> Iterator[Explanation]:
        """By class. An answer comes before the run's own account, since it may be newer."""
        found: dict[str, Explanation] = {}
        entries = {e.class_name: e for e in reversed(self._findings.lexicon) if _key(e.phrase) == key}
        ruled = {span.label for _, span, text in self._by_rules if _key(text) == key}
        for class_name, entry in entries.items():
            if entry.source != "learned" or class_name not in ruled:
                found[class_name] = self._entry(entry)
        for question, answer in self._answers.items():
            if isinstance(question, PhraseQuestion) and _key(question.phrase) == key:
                name, known = question.class_name, entries.get(question.class_name)
                if known is None or known.accepted != answer.yes:
                    verdict = f"was {'accepted' if answer.yes else 'refused'} as {name} by an answer"
                    found[name] = Explanation(
                        "phrase", question.phrase, verdict, _facts(answer=self._by(question))
                    )
        for name, seeds in self._seeds.items():
            for seed in seeds:
                if _key(seed.phrase) == key and name not in found:
                    verdict = f"is ruled out of {name}" if seed.negative else f"is a seed of {name}"
                    facts = _facts(
                        source=f"seeds/{name}.txt line {seed.line}", problem=self._problem(name, key)
                    )
                    found[name] = Explanation("phrase", seed.phrase, verdict, facts)
        yield from (found[name] for name in sorted(found))

    def _entry(self, entry: Entry) -> Explanation:
        if not entry.accepted:
            verdict = "is a near miss for {}" if entry.source == "learned" else "was refused as {}"
        else:
            verdict = {
                "seed": "is a seed of {}",
                "user": "was accepted as {} by an answer",
                "learned": f"was learned as {{}} in round {entry.round}",
            }[entry.source]
        facts = _facts(
            why=entry.reason,
            score=f"{entry.score:.2f}",
            mentions=f"{entry.mentions:,}",
            patterns=_listed(entry.patterns),
            most_like=entry.resembles,
            problem=self._problem(entry.class_name, _key(entry.phrase)),
        )
        verdict = verdict.format(entry.class_name)
        return Explanation(
            "phrase",
            entry.phrase,
            verdict,
            facts,
            tuple(Chains(self._findings).to(entry)),
            self._examples(entry.examples),
        )

    def _problem(self, class_name: str, key: str) -> str:
        problems = self._findings.seed_problems
        return " ".join(p.message for p in problems if p.class_name == class_name and _key(p.phrase) == key)

    def _ruled(self, key: str) -> Iterator[Explanation]:
        """The mentions of a phrase that rules have tagged, by class."""
        uses = [use for use in self._by_rules if _key(use[2]) == key]
        for label in sorted({span.label for _, span, _ in uses}):
            own = [use for use in uses if use[1].label == label]
            commonest = Counter(span.rule for _, span, _ in own).most_common(SHOWN)
            yield Explanation(
                "phrase",
                own[0][2],
                f"is tagged as {label} by {'a rule' if len(commonest) == 1 else 'rules'}",
                (*(("rule", self._cited(rule)) for rule, _ in commonest), ("mentions", f"{len(own):,}")),
                examples=self._examples(Passage(r.document.id, span.start, span.end) for r, span, _ in own),
            )

    def _cited(self, pattern: str) -> str:
        """A rule, with its file and line or its learner."""
        return f"{pattern} ({self._rules[pattern].method})" if pattern in self._rules else pattern

    def _patterns(self, key: str) -> Iterator[Explanation]:
        ranked = [pattern for pattern in self._findings.patterns if key in map(_key, _names(pattern))]
        for pattern in ranked:
            question = PatternQuestion(pattern.pattern, pattern.class_name, pattern.event, pattern.slot)
            facts = _facts(
                source=pattern.method
                if _is_rule(pattern)
                else f"{pattern.method}, round {pattern.round}"
                if pattern.source == "learned"
                else pattern.source,
                score=f"{pattern.score:.2f}",
                matches=f"{pattern.count:,}",
                estimated_precision=f"{pattern.precision:.0%}",
                chosen_for=_listed(pattern.support),
                answer=self._by(question),
            )
            kind = "rule" if _is_rule(pattern) else "pattern"
            yield Explanation(
                kind, pattern.pattern, _purpose(pattern), facts, (), self._examples(pattern.examples)
            )
        shown = set(map(_purpose, ranked))
        for asked in self._answers:
            if (
                isinstance(asked, PatternQuestion)
                and _key(asked.pattern) == key
                and _purpose(asked) not in shown
            ):
                fate = "accepted" if self._answers[asked].yes else "refused"
                verdict = f"was {fate} as one that {_purpose(asked)}"
                yield Explanation("pattern", asked.pattern, verdict, _facts(answer=self._by(asked)))
        if not ranked and key and (uses := [use for use in self._fillers if _key(use[2].pattern) == key]):
            slots = _listed(f"{filler.slot} of {template.event}" for _, template, filler in uses)
            examples = self._examples(Passage(r.document.id, f.start, f.end) for r, _, f in uses)
            yield Explanation(
                "pattern", uses[0][2].pattern, f"is a context of fillers: {slots}", examples=examples
            )

    def _document(self, id: str) -> Explanation:
        if (result := self._results.get(id)) is None:
            return Explanation(
                "document", id, "was added after the latest run: `bootstrap learn` takes it in"
            )
        text = result.document.text
        words = set(re.findall(r"\w+", text.casefold()))
        telling = sorted(
            (pair for pair in self._findings.telling_words if pair[0] in words), key=lambda p: -abs(p[1])
        )
        facts = _facts(
            title=title_of(result.document),
            relevance=f"{result.relevance:.2f}",
            label=self._by(DocumentQuestion(id), "relevant", "irrelevant"),
            words_for=_listed(word for word, weight in telling if weight > 0),
            words_against=_listed(word for word, weight in telling if weight < 0),
            mentions=_listed(
                f"{unwrapped(text[span.start : span.end])} ({span.label})" for span in result.spans
            ),
        )
        return Explanation(
            "document",
            id,
            "counts as relevant" if result.relevant else "counts as irrelevant",
            (*facts, *(("template", _summary(template)) for template in result.templates)),
            examples=self._examples(Passage(id, *(t.trigger or t.sentence)) for t in result.templates),
        )

    def _filler(self, uses: list[tuple[Result, Template, Filler]]) -> Explanation:
        slots = _listed(f"{filler.slot} of {template.event}" for _, template, filler in uses)
        facts = [
            (
                result.document.id,
                f"{filler.slot} of {template.event}, confidence {filler.confidence:.2f}"
                + (f", by {self._cited(filler.pattern)}" if filler.pattern else "")
                + (", confirmed" if template.confirmed else ""),
            )
            for result, template, filler in uses[:SHOWN]
        ]
        if len(uses) > SHOWN:
            facts.append(("others", f"{len(uses) - SHOWN:,}"))
        examples = self._examples(Passage(result.document.id, f.start, f.end) for result, _, f in uses)
        return Explanation("filler", unwrapped(uses[0][2].name), f"fills {slots}", tuple(facts), (), examples)

    def _by(
        self, question: DocumentQuestion | PhraseQuestion | PatternQuestion, yes: str = "yes", no: str = "no"
    ) -> str:
        if question not in self._answers:
            return ""
        judgment = self._judged[question]
        return f"{yes if self._answers[question].yes else no} ({judgment.who}, {judgment.when[:10]})"

    def _examples(self, passages: Iterable[Passage]) -> tuple[Example, ...]:
        return tuple(
            _example(self._store.document(p.document).text, p) for p in islice(dict.fromkeys(passages), SHOWN)
        )


def _example(text: str, passage: Passage) -> Example:
    """The passage in its sentence."""
    start, end = window = sentence_around(text, (passage.start, passage.end), REACH)
    opening, closing = ellipses(text, window)
    before, mention, after = (
        text[start : passage.start],
        text[passage.start : passage.end],
        text[passage.end : end],
    )
    return Example(
        passage.document, opening + unwrapped(before).lstrip(), unwrapped(mention), unwrapped(after) + closing
    )

"""How far two people, or a key and an output, agree on what both have judged."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bootstrap.analysis import differences
from bootstrap.analysis.differences import Difference
from bootstrap.analysis.opinions import LAYERS, Opinions
from bootstrap.corpus.sources import STDIN
from bootstrap.document import Document
from bootstrap.errors import BootstrapError
from bootstrap.judgments import ANSWER_KINDS
from bootstrap.language.terms import WORD, touched
from bootstrap.results import Span
from bootstrap.scoring.coreference import ClusterScores, score_clusters
from bootstrap.scoring.kappa import Ratings
from bootstrap.scoring.layers import Layers
from bootstrap.scoring.spans import score_spans
from bootstrap.scoring.tally import Tally
from bootstrap.scoring.templates import TemplateScores, score_templates
from bootstrap.store import Store
from bootstrap.task.spec import Task

Classes = frozenset[str]  # of the spans that touch a word


@dataclass(frozen=True)
class Measure:
    """The first side stands as the gold. F1 and kappa are the same either way round."""

    tally: Tally  # of exact spans, or of the answers yes
    ratings: Ratings[Any]  # of the words of the texts, or of the questions

    def to_json(self) -> dict[str, Any]:
        return self.tally.to_json() | self.ratings.to_json()


@dataclass(frozen=True)
class Agreement:
    """A layer is None, or empty, unless both sides have judged something in it."""

    first: str
    second: str
    labels: Measure | None
    spans: Measure | None
    classes: Mapping[str, Measure]
    answers: Mapping[str, Measure]  # by the kind of question
    templates: TemplateScores | None
    clusters: ClusterScores | None
    differences: tuple[Difference, ...]
    only_first: int  # labels, answers and layers of documents that are left out, since the other has none
    only_second: int

    def to_json(self) -> dict[str, Any]:
        layers = {name: getattr(self, name) for name in ("labels", "spans", "templates", "clusters")}
        return {
            **{name: getattr(self, name) for name in ("first", "second", "only_first", "only_second")},
            **{name: layer.to_json() for name, layer in layers.items() if layer},
            "classes": {name: measure.to_json() for name, measure in self.classes.items()},
            "answers": {kind: measure.to_json() for kind, measure in self.answers.items()},
            "differences": [difference.to_json() for difference in self.differences],
        }


def agree(
    sides: Sequence[str | Path], store: Store | None = None, task: Callable[[], Task] = Task
) -> Agreement:
    """Each side is a person in the store, or a file. With no sides, the store must know just two people."""
    people = store.people() if store else {}
    known = (
        f"Those who have judged here: {', '.join(people) or 'nobody'}." if store else "This is not a project."
    )
    sides = sides or list(people)
    if len(sides) != 2:
        raise BootstrapError(f"Name two people or files to compare. {known}")
    documents: Mapping[str, Document] = {one.id: one for one in store.documents()} if store else {}
    stored, read = documents, []
    for side in sides:
        if isinstance(side, str) and side in people:
            read.append(Opinions(side, people[side], stored))
        elif (path := Path(side).expanduser()).exists() or path == STDIN:
            read.append(Opinions.read(path, task(), documents))
            documents = read[-1].documents
        else:
            raise BootstrapError(f"{str(side)!r} is neither a file nor a person. {known}")
    return compare(*read)


def compare(first: Opinions, second: Opinions) -> Agreement:
    texts = defaultdict(str, {id: one.text for side in (second, first) for id, one in side.documents.items()})
    mine, theirs = first.claims(), second.claims()
    claims = sorted(mine.keys() & theirs.keys(), key=lambda claim: (ANSWER_KINDS.index(claim.kind), claim))
    pairs = {layer: _pairs(first, second, layer) for layer in LAYERS}
    shared = len(claims) + sum(map(len, pairs.values()))
    if not shared:
        raise BootstrapError(
            f"{first.name} and {second.name} have judged nothing in common. Both must label or mark up the "
            "same documents, under the same ids, or answer the same questions."
        )
    answers = {
        kind: _of_answers(some)
        for kind in ANSWER_KINDS
        if (some := [(mine[claim], theirs[claim]) for claim in claims if claim.kind == kind])
    }
    spans, classes = _of_spans(pairs["spans"], texts)
    found = [
        *(one for pair in pairs["spans"] for one in differences.of_spans(*pair, texts[pair[0].id])),
        *(differences.of_claim(c, mine[c], texts[c.document]) for c in claims if mine[c] != theirs[c]),
        *(one for pair in pairs["templates"] for one in differences.of_templates(*pair)),
    ]
    return Agreement(
        first.name,
        second.name,
        labels=answers.pop("document", None),
        spans=spans if pairs["spans"] else None,
        classes=classes,
        answers=answers,
        templates=score_templates(pairs["templates"]) if pairs["templates"] else None,
        clusters=score_clusters(pairs["clusters"]) if pairs["clusters"] else None,
        differences=tuple(found),
        only_first=len(mine) + _layers_of(first) - shared,
        only_second=len(theirs) + _layers_of(second) - shared,
    )


def _layers_of(side: Opinions) -> int:
    return sum(len(getattr(side.judgments, layer)) for layer in LAYERS)


def _pairs(first: Opinions, second: Opinions, layer: str) -> list[tuple[Layers, Layers]]:
    ids = [id for id in getattr(first.judgments, layer) if id in getattr(second.judgments, layer)]
    for id in ids if layer != "templates" else ():
        if len({side.documents[id].text for side in (first, second) if id in side.documents}) > 1:
            raise BootstrapError(
                f"{first.name} and {second.name} have different texts for {id!r}, so their offsets cannot be "
                "compared. Mark up the same text, or give one of the two another id."
            )
    return [(first.layers(id), second.layers(id)) for id in ids]


def _of_answers(answers: Sequence[tuple[bool, bool]]) -> Measure:
    first, second = ({number for number, pair in enumerate(answers) if pair[side]} for side in (0, 1))
    return Measure(Tally.of_sets(first, second), Ratings(Counter(answers)))


def _of_spans(
    pairs: Sequence[tuple[Layers, Layers]], texts: Mapping[str, str]
) -> tuple[Measure, dict[str, Measure]]:
    """Kappa needs items that are fixed beforehand, so it rates words where F counts spans."""
    rated = Counter[tuple[Classes, Classes]]()
    for first, second in pairs:
        words = list(re.finditer(WORD, texts[first.id]))
        rated.update(
            zip(_classes(words, first.spans or ()), _classes(words, second.spans or ()), strict=True)
        )
    scores, ratings = score_spans(pairs), Ratings(rated)

    def of_class(name: str) -> Measure:
        return Measure(scores.classes[name], ratings.split_by(lambda classes: name in classes))

    return Measure(scores.total, ratings), {name: of_class(name) for name in scores.classes}


def _classes(words: Sequence[re.Match[str]], spans: Iterable[Span]) -> list[Classes]:
    classes = [Classes()] * len(words)
    for span in spans:
        for number in touched(words, span.start, span.end):
            classes[number] |= {span.label}
    return classes

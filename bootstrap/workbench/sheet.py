"""One document as the user sees it: a run's guesses, under all that has been said of it."""

from dataclasses import dataclass
from functools import cached_property

from bootstrap.errors import BootstrapError
from bootstrap.judgments import Judgments
from bootstrap.overruling.clusters import clusters_of, links_of
from bootstrap.overruling.spans import Spans, spans_of
from bootstrap.results import Extent, Result, Span
from bootstrap.store.log import LAYERS
from bootstrap.task.spec import Task
from bootstrap.workbench.cards import Card, cards_of


@dataclass(frozen=True)
class Sheet:
    guessed: Result
    judgments: Judgments
    task: Task

    @property
    def id(self) -> str:
        return self.guessed.document.id

    @property
    def text(self) -> str:
        return self.guessed.document.text

    @property
    def complete(self) -> list[str]:
        """The layers that are stored whole."""
        return [kind for kind in LAYERS if self.id in getattr(self.judgments, kind)]

    @cached_property
    def spans(self) -> Spans:
        return Spans({Span(one.start, one.end, one.label) for one in spans_of(self.guessed, self.judgments)})

    @cached_property
    def own_spans(self) -> set[Span]:
        if "spans" in self.complete:
            return set(self.spans.all)
        return {question.span for question, yes in self.judgments.single_spans.items() if yes}

    @cached_property
    def clusters(self) -> tuple[tuple[Extent, ...], ...]:
        return clusters_of(self.guessed, self.judgments)

    @cached_property
    def own_mentions(self) -> set[Extent]:
        if "clusters" in self.complete:
            return {mention for cluster in self.clusters for mention in cluster}
        links = links_of(self.judgments, self.id)
        return {mention for question, same in links.items() if same for mention in question.mentions}

    @cached_property
    def cards(self) -> list[Card]:
        return cards_of(self.guessed, self.judgments, self.task)

    def cluster_of(self, mention: Extent) -> tuple[Extent, ...]:
        return next((cluster for cluster in self.clusters if mention in cluster), (mention,))

    def check(self, start: int, end: int) -> None:
        if not (0 <= start < end <= len(self.text) and self.text[start:end].strip()):
            raise BootstrapError(
                f"There is no text from {start} to {end} in {self.id!r}, which has {len(self.text):,} characters."
            )

    def to_json(self) -> dict[str, object]:
        return {
            "complete": self.complete,
            "spans": [(one.start, one.end, one.label, one in self.own_spans) for one in self.spans.all],
            "clusters": [[(*one, one in self.own_mentions) for one in cluster] for cluster in self.clusters],
            "templates": [
                {
                    "event": card.event,
                    "own": card.own,
                    "fills": [{**vars(fill), "own": fill not in card.unsure} for fill in card.fills],
                }
                for card in self.cards
            ],
        }

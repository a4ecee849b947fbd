"""The user's judgments, which are keyed by ids and offsets, as runs of one set of tokens."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from bootstrap.discourse.choices import Said
from bootstrap.discourse.coreference import Link
from bootstrap.judgments import (
    Answer,
    CoreferenceQuestion,
    Judgments,
    PatternQuestion,
    PhraseQuestion,
    TemplateQuestion,
)
from bootstrap.language.runs import Run, Runs, as_runs
from bootstrap.language.tokens import Tokens
from bootstrap.results import Extent


class Judged:
    """Judgments about documents that are not among the tokens' are passed over."""

    def __init__(self, tokens: Tokens, judgments: Judgments) -> None:
        self.tokens, self.judgments = tokens, judgments
        self.position = {document.id: number for number, document in enumerate(tokens.documents)}

    def run(self, document: str, extent: Extent) -> Run | None:
        if document not in self.position:
            return None
        start, end = self.tokens.covering(self.position[document], *extent)
        return (start, end) if start < end else None

    @cached_property
    def phrases(self) -> list[tuple[PhraseQuestion, Answer]]:
        return [(q, answer) for q, answer in self.judgments.answers.items() if isinstance(q, PhraseQuestion)]

    @cached_property
    def patterns(self) -> list[tuple[PatternQuestion, Answer]]:
        return [(q, answer) for q, answer in self.judgments.answers.items() if isinstance(q, PatternQuestion)]

    def fills(self) -> Iterator[tuple[TemplateQuestion, Answer, int, Run]]:
        """Each fill that was asked about, with its position in its question."""
        for question, answer in self.judgments.answers.items():
            if isinstance(question, TemplateQuestion):
                for place, fill in enumerate(question.fills):
                    if run := self.run(question.document, (fill.start or 0, fill.end or 0)):
                        yield question, answer, place, run

    def confirmed(self) -> Iterator[tuple[str, str, Run]]:
        """The event, the slot and the run of each fill that the user said was right."""
        for question, answer, place, run in self.fills():
            if answer.yes and place not in answer.wrong:
                yield question.event, question.fills[place].slot, run

    def choices(self) -> Said:
        """What the user has said of the values of slots with a fixed set."""
        said: dict[tuple[int, str, str], dict[str, bool]] = defaultdict(dict)
        for question, answer in self.judgments.answers.items():
            if isinstance(question, TemplateQuestion) and answer.yes and question.document in self.position:
                for place, fill in enumerate(question.fills):
                    if fill.value is not None:
                        key = self.position[question.document], question.event, fill.slot
                        said[key][fill.value] = place not in answer.wrong
        for id, templates in self.judgments.templates.items():
            for template in templates if id in self.position else ():
                for slot, fillers in template.slots.items():
                    said[self.position[id], template.event, slot] |= {
                        name: True for f in fillers for name in f
                    }
        return said

    def spans(self) -> Iterator[tuple[Run, str]]:
        for document, spans in self.judgments.spans.items():
            for span in spans:
                if run := self.run(document, (span.start, span.end)):
                    yield run, span.label

    def single_spans(self) -> Iterator[tuple[Run, str]]:
        """Those that were marked one by one. Their documents need not be complete."""
        for question, yes in self.judgments.single_spans.items():
            if yes and (run := self.run(question.document, (question.start, question.end))):
                yield run, question.class_name

    def marked(self) -> Runs:
        """Runs that must be candidates, since the user has vouched for them."""
        runs = [run for run, _ in (*self.spans(), *self.single_spans())]
        return as_runs([*runs, *(run for *_, run in self.confirmed())])

    def links(self) -> list[Link]:
        found = []
        for question, answer in self.judgments.answers.items():
            if isinstance(question, CoreferenceQuestion):
                first, second = (self.run(question.document, extent) for extent in question.mentions)
                if first and second:
                    found.append(Link(first, second, answer.yes))
        return sorted(found, key=lambda link: (link.first, link.second))

    def clusters(self) -> list[list[Run]]:
        chains = (
            [run for extent in cluster if (run := self.run(document, extent))]
            for document, clusters in self.judgments.clusters.items()
            for cluster in clusters
        )
        return sorted(chain for chain in chains if chain)

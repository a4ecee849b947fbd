"""The templates that rules fill, beside the model's and under the user's answers."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from bootstrap.discourse.modality import modalities
from bootstrap.judgments import Answer, TemplateQuestion
from bootstrap.language.index import Index
from bootstrap.language.values import normalise
from bootstrap.pipeline.classes.given import named_values
from bootstrap.pipeline.judged import Judged
from bootstrap.pipeline.rules.model import Ruled
from bootstrap.pipeline.rules.unifying import Partial, completed, joined, same_report, unified
from bootstrap.results import Filler, Template
from bootstrap.rules.board import Capturing
from bootstrap.task.spec import BUILT_IN_CLASSES, Event


def with_rules(
    found: list[list[Template]], index: Index, ruled: Ruled, judged: Judged
) -> list[list[Template]]:
    """`found` holds the model's templates, by document. Those fill only the slots that rules leave empty."""
    board, writer = ruled.board, _Writer(index, ruled)
    filled = {action.name for rule in board.rules for action in rule.actions if action.verb == "fill"}
    answers = defaultdict(list)
    for question, answer in judged.judgments.answers.items():
        if isinstance(question, TemplateQuestion) and question.document in judged.position:
            answers[judged.position[question.document], question.event].append((question, answer))
    for event in board.task.events:
        if event.name not in filled | board.forgotten:
            continue
        # With no triggers, the model could only guess at an event that rules describe.
        alone = event.name in board.forgotten or not (event.triggers or event.one_per_document)
        partials = writer.partials(event)
        for document, some in enumerate(found):
            said = answers[document, event.name]
            ours = unified(_allowed(partials[document], said), event)
            theirs = [template for template in some if template.event == event.name and not alone]
            ours = _over(ours, theirs, event)
            for question, answer in said:
                ours = _confirming(ours, writer.confirmed(event, question, answer, judged), event)
            others = [template for template in some if template.event != event.name]
            found[document] = sorted([*others, *ours], key=lambda template: template.sentence)
    return found


class _Writer:
    def __init__(self, index: Index, ruled: Ruled) -> None:
        self._index, self._ruled, self._task = index, ruled, ruled.board.task
        self._named = named_values(index, self._task)

    def partials(self, event: Event) -> dict[int, list[Partial]]:
        tokens, board = self._index.tokens, self._ruled.board
        fillings = [filling for filling in board.fillings if filling.event == event.name]
        told = modalities(tokens, np.array([filling.head for filling in fillings], int))
        found = defaultdict(list)
        for filling, modality in zip(fillings, told, strict=True):
            if fillers := tuple(self._fillers(event, filling.fills, board.rules[filling.rule].text)):
                head, confidence = filling.head, max(filler.confidence for filler in fillers)
                template = Template(event.name, confidence, fillers, tokens.sentence_extent(head))
                if not any(fill.start <= head < fill.end for fill in filling.fills):
                    template = replace(template, trigger=tokens.extent(head, head + 1), modality=modality)
                found[int(tokens.document[head])].append(Partial(template, int(tokens.sentence[head])))
        return found

    def confirmed(
        self, event: Event, question: TemplateQuestion, answer: Answer, judged: Judged
    ) -> Template | None:
        """The fills that the user said yes to."""
        fills = [
            Capturing(fill.slot, *run, 1.0)
            for place, fill in enumerate(question.fills)
            if answer.yes and place not in answer.wrong
            if (run := judged.run(question.document, (fill.start or 0, fill.end or 0)))
        ]
        if not (fillers := tuple(self._fillers(event, fills, ""))):
            return None
        return Template(
            event.name, 1.0, fillers, judged.tokens.sentence_extent(fills[0].start), confirmed=True
        )

    def _fillers(self, event: Event, fills: Sequence[Capturing], rule: str) -> Iterator[Filler]:
        """A rule does not fill a slot with a phrase that all of the slot's classes refuse."""
        tokens, refused = self._index.tokens, self._ruled.refused
        slots = {slot.name: slot.classes for slot in event.slots}
        for fill in fills:
            classes = [leaf for name in slots.get(fill.slot, ()) for leaf in self._task.leaves(name)]
            (key,) = self._index.spelling.keys(np.array([fill.start]), np.array([fill.end]))
            refusals = [key in refused[name] for name in classes if name in refused]
            if classes and not (rule and refusals and all(refusals)):
                name, extent = tokens.text(fill.start, fill.end), tokens.extent(fill.start, fill.end)
                value = self._value(name, classes, int(key), fill.start)
                yield Filler(fill.slot, name, value, *extent, fill.confidence, rule)

    def _value(self, name: str, classes: Sequence[str], key: int, token: int) -> str:
        tokens = self._index.tokens
        date = tokens.documents[tokens.document[token]].metadata.get("date")
        values = (
            normalise(one, name, self._task.language, date and str(date))
            if one in BUILT_IN_CLASSES
            else self._named.get((one, key), name)
            for one in classes
        )
        return next((value for value in values if value != name), name)


def _allowed(
    partials: Sequence[Partial], said: Sequence[tuple[TemplateQuestion, Answer]]
) -> Iterator[Partial]:
    """Less the fills that the user said were wrong, and the matches in which they saw no such event."""
    for partial in partials:
        fillers = partial.template.fillers
        for question, answer in said:
            asked = [
                fill for place, fill in enumerate(question.fills) if not answer.yes or place in answer.wrong
            ]
            wrong = [
                filler
                for filler in fillers
                for fill in asked
                if fill.slot == filler.slot
                and (fill.start or 0) < filler.end
                and filler.start < (fill.end or 0)
            ]
            fillers = tuple(filler for filler in fillers if filler not in wrong and (answer.yes or not wrong))
        if fillers:
            yield replace(partial, template=replace(partial.template, fillers=fillers))


def _over(ours: Sequence[Template], theirs: Sequence[Template], event: Event) -> list[Template]:
    merged = [
        completed(one, [other for other in theirs if same_report(one, other, event)], event) for one in ours
    ]
    return [*merged, *(other for other in theirs if not any(same_report(one, other, event) for one in ours))]


def _confirming(templates: list[Template], confirmed: Template | None, event: Event) -> list[Template]:
    """Put the confirmed fills in the template that has most of them, or in one of their own."""
    if not confirmed:
        return templates
    wanted = {(filler.slot, filler.value) for filler in confirmed.fillers}
    homes = [at for at, template in enumerate(templates) if same_report(confirmed, template, event)]
    if not homes:
        return [*templates, confirmed]
    home = max(homes, key=lambda at: sum((f.slot, f.value) in wanted for f in templates[at].fillers))
    fillers = joined([confirmed, templates[home]], event).fillers
    whole = all(filler.confidence == 1 and not filler.pattern for filler in fillers)  # none is a rule's
    merged = replace(templates[home], fillers=fillers, confidence=1.0, confirmed=whole)
    return [*templates[:home], merged, *templates[home + 1 :]]

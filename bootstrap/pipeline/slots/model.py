"""Learn which offers fill their slots, and how they merge into templates."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from bootstrap.arrays import Floats
from bootstrap.discourse.filling import SlotFiller, leniency
from bootstrap.discourse.merging import Merger
from bootstrap.discourse.offers import SCOPE
from bootstrap.discourse.roles import roles_of
from bootstrap.discourse.teaching import learn_merger
from bootstrap.language.index import Index
from bootstrap.language.runs import as_runs
from bootstrap.patterns.autoslog import autoslog, first_mention
from bootstrap.pipeline.judged import Judged
from bootstrap.pipeline.slots.lessons import Lessons, lessons_of
from bootstrap.pipeline.slots.offering import Offered, Offerer, Scene, Verdicts
from bootstrap.task.spec import Task


@dataclass(frozen=True)
class SlotModel:
    offerer: Offerer
    filler: SlotFiller
    merger: Merger

    def offer(self, scene: Scene) -> Offered:
        return self.offerer.offer(scene, self.filler.vocabulary)


def learn_slots(scene: Scene, unprompted: Floats, methods: Mapping[str, str]) -> tuple[SlotModel, Offered]:
    offerer = Offerer.fit(scene, _verdicts(scene.index, scene.task, scene.judged, methods["patterns"]))
    offered, tokens = offerer.offer(scene), scene.index.tokens
    sentences = np.bincount(tokens.document[tokens.sentence_first[:-1]], minlength=len(scene.relevance))
    stories = scene.relevance @ np.maximum(sentences / SCOPE, 1)  # a book has more fillers than an article
    lessons = lessons_of(offered.assembler, scene.judged)
    filler = taught(
        SlotFiller.fit(offered.table, offered.vocabulary, float(stories)), offered, lessons, unprompted
    )
    chances = filler.chances(offered.table)
    merger = Merger(methods["merging"], leniency=leniency(len(lessons.offer)))
    merger = learn_merger(offered.assembler, chances, filler.cut, lessons.rulings, merger)
    return SlotModel(offerer, filler, merger), offered


def taught(filler: SlotFiller, offered: Offered, lessons: Lessons, unprompted: Floats) -> SlotFiller:
    """`unprompted` is each document's relevance as it would be without the answers about templates.

    A yes makes its document relevant, and the filler must not learn that only such documents have fillers.
    """
    table = offered.table.with_relevance(unprompted[offered.assembler.offers.document])
    return replace(filler, answers=None).corrected(table, lessons.offer, lessons.right, lessons.weight)


def _verdicts(index: Index, task: Task, judged: Judged, method: str) -> Verdicts:
    """The user's answers about patterns for slots, over the patterns that `autoslog` proposes."""
    verdicts: dict[tuple[str, int], bool] = {}
    for column, role in enumerate(roles_of(task)):
        events = [task.events[event].name for event in role.events]
        if method == "autoslog":
            verdicts |= {
                (pattern, column): True
                for pattern in autoslog(index, _fillers(index, judged, events, role.slot))
            }
        for question, answer in judged.patterns:
            if question.slot == role.slot and question.event in events:
                verdicts[question.pattern, column] = answer.yes
    return tuple(sorted((*key, yes) for key, yes in verdicts.items()))


def _fillers(index: Index, judged: Judged, events: Sequence[str], slot: str) -> Iterator[int]:
    """The mentions that the user has put in a slot, in imported templates or in answers."""
    for id, templates in judged.judgments.templates.items():
        fillers = (names for key in templates if key.event in events for names in key.slots.get(slot, ()))
        for names in fillers if id in judged.position else ():
            if (mention := first_mention(index, judged.position[id], names)) is not None:
                yield mention
    for event, filled, run in judged.confirmed():
        if event in events and filled == slot:
            yield int(index.mentions.at(*as_runs([run]))[0])

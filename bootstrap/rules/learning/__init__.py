"""The rule learners. Each writes the text of rules, and only that text is kept and run."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from bootstrap.evidence import Marks
from bootstrap.judgments import KeyTemplate
from bootstrap.language.tokens import Tokens
from bootstrap.rules import actions
from bootstrap.rules.board import Board
from bootstrap.rules.learning import brill, crystal, grid, hasten, liep, palka, rapier, srv, whisk
from bootstrap.rules.learning.covering import Strategy, cover
from bootstrap.rules.learning.keys import Keys
from bootstrap.rules.learning.lesson import Lesson, rules_of
from bootstrap.rules.phrases import Phrases
from bootstrap.task.rules.syntax import HIDDEN
from bootstrap.task.rules.writing import comment, listed, named
from bootstrap.task.spec import Event, Task

SEED_CONFIDENCE = 0.2  # under any learned rule's, since the mark-up knows better where it has a say


@dataclass(frozen=True)
class Learner:
    spans: Callable[[Lesson], Iterator[str]] | None = None  # for one class
    templates: Callable[[Keys], Strategy] | None = None
    sequence: Callable[[Sequence[Lesson]], Iterator[str]] | None = None  # for all the classes together


LEARNERS = {
    "brill": Learner(sequence=brill.sequence),
    "whisk": Learner(whisk.spans, whisk.templates),
    "grid": Learner(grid.spans),
    "srv": Learner(srv.spans),
    "rapier": Learner(rapier.spans),
    "crystal": Learner(crystal.spans, crystal.templates),
    "palka": Learner(palka.spans, palka.templates),
    "liep": Learner(liep.spans, liep.templates),
    "hasten": Learner(hasten.spans),
}


def learn_spans(method: str, tokens: Tokens, task: Task, names: Sequence[str], marks: Marks) -> str:
    """Rules that tag the classes `names` afresh. In `tokens`, whatever is not marked is of no class."""
    learner, board = LEARNERS[method], Board(tokens, task, names)
    lessons = [
        Lesson(board, name, Phrases.of(tokens, (marks.start[own], marks.end[own])))
        for label, name in enumerate(names)
        if (own := marks.label == label).any() and not name.startswith(("@", HIDDEN))
    ]
    lines = []
    for lesson in lessons:
        lines += [
            "",
            comment(f"{lesson.name}: the candidates, from {len(lesson.marked):,} examples."),
            lesson.propose(),
        ]
        lines += learner.spans(lesson) if learner.spans else ()
    if learner.sequence and lessons:
        lines += ["", comment("Each rule corrects those before it."), *learner.sequence(lessons)]
    for name in task.seeds:
        if phrases := task.phrases(name):
            lines += [
                "",
                comment(f"{name}: the seeds."),
                listed(phrases, f"create {named(name)} {SEED_CONFIDENCE}"),
            ]
    labelled = {action.name for rule in rules_of("\n".join(lines)) for action in rule.actions}
    tagged = [name for name in names if name in task.seeds or name in labelled]
    return "\n".join([*_forgetting(tagged), *lines])


def learn_templates(
    method: str, board: Board, spans: str, templates: Mapping[int, Sequence[KeyTemplate]]
) -> str:
    """Rules that fill the events that they can. `templates` are all those of the board's documents."""
    strategy, lines = LEARNERS[method].templates, []
    if strategy and templates:
        actions.run(board, rules_of(spans))
    for event in board.task.events:
        rules = list(_form(event, board.task))
        if strategy and templates:
            keys = Keys(board, event, templates)
            rules += [
                found.rule(f"fill {named(event.name)}") for found in cover(len(keys.examples), strategy(keys))
            ]
        if rules:
            lines += ["", comment(f"{event.name}: the templates."), *_forgetting([event.name]), *rules]
    return "\n".join(lines)


def _form(event: Event, task: Task) -> Iterator[str]:
    """Where each document is one event, and each slot has seeded classes of its own, the classes say it all."""
    slots = [slot for slot in event.slots if slot.classes]
    classes = [leaf for slot in slots for name in slot.classes for leaf in task.leaves(name)]
    if event.one_per_document and not event.triggers and len(classes) == len(set(classes) & set(task.seeds)):
        for slot in slots:
            yield f"<{named(slot.name)}: [{'|'.join(map(named, slot.classes))}]> => fill {named(event.name)}"


def _forgetting(names: Sequence[str]) -> list[str]:
    return [f"=> forget {' '.join(map(named, names))}"] if names else []

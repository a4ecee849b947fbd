"""A role is a slot as it is learned. Events whose slots have one name and the same classes share it."""

from dataclasses import dataclass

from bootstrap.task.spec import Task


@dataclass(frozen=True)
class Role:
    slot: str
    classes: tuple[str, ...]
    events: tuple[int, ...]
    single: bool  # a document has one event, and the event one filler


def roles_of(task: Task) -> list[Role]:
    shared: dict[tuple[str, tuple[str, ...], bool], list[int]] = {}
    for number, event in enumerate(task.events):
        for slot in event.slots:
            classes = tuple(sorted({leaf for name in slot.classes for leaf in task.leaves(name)}))
            if classes:
                single = event.one_per_document and slot.max == 1
                shared.setdefault((slot.name, classes, single), []).append(number)
    return [Role(slot, classes, tuple(events), single) for (slot, classes, single), events in shared.items()]

"""Open documents, and store edits and their undoing. Each is on disk when its method returns."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import count

from bootstrap.disk.folder import Folder
from bootstrap.errors import BootstrapError
from bootstrap.results import Result
from bootstrap.store import Judgment, Store
from bootstrap.store.log import Subject, gather
from bootstrap.workbench.edits import Edit, Mark
from bootstrap.workbench.sheet import Sheet
from bootstrap.workbench.shelf import Shelf


@dataclass(frozen=True)
class Place:
    """A document with one run's guesses. A page keeps to them, so it never accepts any that it did not show."""

    document: str
    run: int | None = None  # None for the latest


@dataclass(frozen=True)
class _Step:
    place: Place
    before: Mapping[Subject, Judgment | None]
    after: Mapping[Subject, Judgment | None]


class Desk:
    """An edit is applied to the judgments as they stand, under the store's lock, so none undoes another's."""

    def __init__(self, folder: Folder, shelf: Shelf, who: str) -> None:
        self._database, self._shelf, self._who = folder.database, shelf, who
        self._guesses: dict[Place, Result] = {}
        self._steps: dict[int, _Step] = {}
        self._numbers = count(1)

    @property
    def changes(self) -> int:
        """How many edits were stored, undone or not."""
        return len(self._steps)

    def open(self, place: Place) -> tuple[Place, Sheet]:
        with Store(self._database) as store, store.transaction():
            if place not in self._guesses:
                document, run = store.document(place.document), store.run()
                place = Place(document.id, run.number if run else 0)
                self._guesses[place] = (run and store.result(document.id)) or Result(document, False, 0.0)
            return place, self._sheet(place, self._standing(store, place))

    def edit(self, place: Place, edit: Edit) -> tuple[int | None, Sheet]:
        """The number by which to undo it, or None if it changed nothing."""
        if isinstance(edit, Mark) and edit.span.label not in self._shelf.classes:
            raise BootstrapError(f"There is no class {edit.span.label!r}. Make it first.")
        with Store(self._database) as store, store.transaction(write=True):
            standing = self._standing(store, place)
            after = {
                subject: None if value is None else Judgment(subject, value, self._who)
                for subject, value in edit.on(self._sheet(place, standing)).items()
                if value != _value(standing.get(subject))
            }
            store.revise(place.document, after, self._who)
        number = next(self._numbers) if after else None
        if number:
            self._steps[number] = _Step(place, {subject: standing.get(subject) for subject in after}, after)
        return number, self._sheet(place, {**standing, **after})

    def undo(self, number: int, redo: bool = False) -> Place:
        if (step := self._steps.get(number)) is None:
            raise BootstrapError(f"There is no change {number} in this sitting.")
        expected, wanted = (step.before, step.after) if redo else (step.after, step.before)
        with Store(self._database) as store, store.transaction(write=True):
            standing = self._standing(store, step.place)
            if any(_value(standing.get(subject)) != _value(said) for subject, said in expected.items()):
                raise BootstrapError("That has since been changed elsewhere, so it was left as it is.")
            store.revise(step.place.document, wanted, self._who)
        return step.place

    def _standing(self, store: Store, place: Place) -> dict[Subject, Judgment]:
        # Another command may have removed the document, and given its id to another text.
        if place not in self._guesses or store.document(place.document) != self._guesses[place].document:
            raise BootstrapError(f"{place.document!r} is not open as it now stands. Start `annotate` again.")
        return {judgment.subject: judgment for judgment in store.in_force(place.document)}

    def _sheet(self, place: Place, standing: Mapping[Subject, Judgment | None]) -> Sheet:
        return Sheet(self._guesses[place], gather(filter(None, standing.values())), self._shelf.task)


def _value(judgment: Judgment | None) -> object:
    return judgment.value if judgment else None

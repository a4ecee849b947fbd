"""The marking-up workbench: what its page can ask for."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass

from starlette.routing import Route

from bootstrap.disk.folder import Folder
from bootstrap.excerpts import title_of
from bootstrap.store.log import user
from bootstrap.workbench.desk import Desk, Place
from bootstrap.workbench.edits import Edit, Finish
from bootstrap.workbench.relearning import Relearner
from bootstrap.workbench.server import ASSETS, Server, action, serve
from bootstrap.workbench.shelf import Query, Shelf

PAUSE = 10.0  # seconds from an edit until learning from it, since more usually follow

Reply = dict[str, object]


@dataclass(frozen=True)
class Workbench:
    _server: Server
    _desk: Desk

    @property
    def address(self) -> str:
        """With its token: whoever has it on this machine can read and mark the documents."""
        return self._server.address

    @property
    def changes(self) -> int:
        return self._desk.changes

    def wait(self) -> None:
        """Until the user quits in the page."""
        self._server.wait()


@dataclass(frozen=True)
class _Change:
    place: Place
    edit: Edit


@dataclass(frozen=True)
class _Undoing:
    step: int
    redo: bool = False


@dataclass(frozen=True)
class _NewClass:
    name: str


@contextmanager
def open_workbench(
    folder: Folder, learn: Callable[[], None], port: int, who: str | None
) -> Iterator[Workbench]:
    """`learn` brings the stored model up to date. It is called in another process."""
    shelf = Shelf(folder)
    desk = Desk(folder, shelf, who or user())
    with (
        closing(Relearner(learn)) as relearner,
        serve(ASSETS / "annotate.html", _routes(folder.root.name, shelf, desk, relearner), port) as server,
    ):
        if shelf.classes or shelf.task.events:
            relearner.ask()
        yield Workbench(server, desk)


def _routes(name: str, shelf: Shelf, desk: Desk, relearner: Relearner) -> list[Route]:
    def overview(query: Query) -> Reply:
        learner = {"learning": relearner.busy, "failure": relearner.failure}
        listing = shelf.listing(query)
        return {
            "project": name,
            **vars(listing),
            "classes": shelf.classes,
            "events": shelf.task.events,
            **learner,
        }

    def document(wanted: Place) -> Reply:
        place, sheet = desk.open(wanted)
        title = title_of(sheet.guessed.document)
        return {"place": place, "title": title, "text": sheet.text, "sheet": sheet.to_json()}

    def edit(change: _Change) -> Reply:
        step, sheet = desk.edit(change.place, change.edit)
        if step:
            relearner.ask(0 if isinstance(change.edit, Finish) else PAUSE)
        return {"step": step, "sheet": sheet.to_json()}

    def undo(undoing: _Undoing) -> Reply:
        place = desk.undo(undoing.step, undoing.redo)
        relearner.ask(PAUSE)
        return document(place)

    return [
        action("/overview", Query, overview),
        action("/document", Place, document),
        action("/sheet", Place, lambda place: desk.open(place)[1].to_json()),
        action("/edit", _Change, edit),
        action("/undo", _Undoing, undo),
        action(
            "/class", _NewClass, lambda new: {"name": shelf.add_class(new.name), "classes": shelf.classes}
        ),
    ]

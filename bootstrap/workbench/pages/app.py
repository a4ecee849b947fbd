"""Open the workbench on saved pages, and answer what its page asks."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import TypeVar

from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import Route

from bootstrap.corpus.records import DETECT, Fields, Note
from bootstrap.errors import BootstrapError
from bootstrap.export.files import check_output
from bootstrap.intake.inputs import Remarks
from bootstrap.workbench.pages import replies
from bootstrap.workbench.pages.display import POLICY, displayed
from bootstrap.workbench.pages.files import Files
from bootstrap.workbench.pages.marks import Marks
from bootstrap.workbench.pages.rows import Table
from bootstrap.workbench.pages.sitting import Sitting
from bootstrap.workbench.server import ASSETS, Server, action, serve
from bootstrap.wrappers import ExamplePage, Page, Wrapper
from bootstrap.wrappers.examples import DEFAULT_TYPE
from bootstrap.wrappers.inputs import Pages, pages_in, paths_in
from bootstrap.wrappers.rules import Extent

MOST_PAGES = 100  # each is held as a tree, and read again after every change


@dataclass(frozen=True)
class PageWorkbench:
    _server: Server
    _sitting: Sitting
    remarks: Remarks  # on the files that were read

    @property
    def address(self) -> str:
        """With its token: whoever has it on this machine can read the pages and change the wrapper."""
        return self._server.address

    @property
    def changes(self) -> int:
        return self._sitting.changes

    @property
    def wrapper(self) -> Wrapper | None:
        """None while there are no examples, or no wrapper fits them."""
        return self._sitting.stage.wrapper

    @property
    def files(self) -> Files:
        """Their paths are its `wrapper`, its `examples`, and the copies that it `kept`."""
        return self._sitting.files

    def wait(self) -> None:
        """Until the user quits in the page."""
        self._server.wait()


@contextmanager
def annotate(
    *pages: Pages,
    output: str | Path | None = None,
    type: str | None = None,
    port: int = 0,
    fields: Fields = DETECT,
) -> Iterator[PageWorkbench]:
    """Serve the workbench. `output` is the wrapper's file, and by default is named after the first path."""
    paths, remarks = paths_in(pages), Remarks()
    shown = list(islice(pages_in(pages, fields, remarks), MOST_PAGES + 1))
    if len(shown) > MOST_PAGES:
        remarks.notes.append(Note(shown.pop().id, f"only the {MOST_PAGES} pages before it are shown."))
    files = Files(check_output(output or _named_after(paths), [path for path in paths if path.is_file()]))
    with files.locked():
        saved = files.read()
        sitting = Sitting(files, _resumed(shown, saved, type), saved)
        with serve(ASSETS / "pages.html", _routes(sitting), port, [_frame(sitting)]) as server:
            yield PageWorkbench(server, sitting, remarks)


def _named_after(paths: Sequence[Path]) -> str:
    """Never the name of a project's task."""
    stem = paths[0].resolve().name.partition(".")[0] if paths else ""
    return f"{'wrapper' if stem in ('', '-', 'bootstrap') else stem}.toml"


def _resumed(shown: Sequence[Page], saved: Sequence[ExamplePage], type: str | None) -> Marks:
    """A page is known by its text, wherever it has moved. Pages with examples are shown even if not named."""
    waiting, pages = list(saved), []
    for page in shown:
        at = next((at for at, given in enumerate(waiting) if given.page.source == page.source), None)
        if at is None:
            pages.append(ExamplePage(page))
        else:
            given = waiting.pop(at)
            pages.append(replace(given, page=replace(given.page, place=page.place)))
    type = type or next((one.type for given in saved for one in given.records), DEFAULT_TYPE)
    is_list = next((given.is_list for given in saved if given.is_list is not None), None)
    return Marks((*pages, *waiting), (), type, is_list).settled()


@dataclass(frozen=True)
class _OnPage:
    page: int


@dataclass(frozen=True)
class _OnValue(_OnPage):
    field: str
    extent: Extent


@dataclass(frozen=True)
class _OnNode(_OnPage):
    node: int


@dataclass(frozen=True)
class _OnField(_OnPage):
    field: str
    name: str = ""


@dataclass(frozen=True)
class _Shape(_OnPage):
    many: bool


@dataclass(frozen=True)
class _Undoing:
    redo: bool = False


Asked = TypeVar("Asked", bound=_OnPage)


def _routes(sitting: Sitting) -> list[Route]:
    def sheet(page: int) -> replies.Reply:
        with sitting.lock:
            return replies.sheet(sitting, page)

    def edit(path: str, shape: type[Asked], change: Callable[[Marks, Table, Asked], Marks]) -> Route:
        def work(asked: Asked) -> replies.Reply:
            sitting.change(asked.page, lambda marks, table: change(marks, table, asked))
            return sheet(asked.page)

        return action(path, shape, work)

    return [
        action("/pages", dict, lambda _: list(replies.listing(sitting.stage))),
        action("/sheet", _OnPage, lambda asked: sheet(asked.page)),
        action("/attributes", _OnNode, lambda a: replies.attributes(sitting.stage.table(a.page), a.node)),
        action("/undo", _Undoing, lambda asked: sheet(sitting.undo(asked.redo))),
        edit("/mark", _OnValue, lambda marks, table, a: marks.marked(a.page, table, a.field, a.extent)),
        edit("/refuse", _OnValue, lambda marks, table, a: marks.refused(a.page, table, a.field, a.extent)),
        edit(
            "/confirm-record", _OnNode, lambda marks, table, a: marks.confirmed_record(a.page, table, a.node)
        ),
        edit("/refuse-record", _OnNode, lambda marks, table, a: marks.refused_record(a.page, table, a.node)),
        edit("/rename", _OnField, lambda marks, _, a: marks.renamed(a.field, a.name)),
        edit("/delete", _OnField, lambda marks, _, a: marks.without_field(a.field)),
        edit("/shape", _Shape, lambda marks, _, a: marks.shaped(a.many)),
    ]


def _frame(sitting: Sitting) -> Route:
    def respond(request: Request) -> Response:
        try:
            page = sitting.stage.table(request.path_params["page"]).given.page
        except BootstrapError as error:
            return PlainTextResponse(str(error), 404)
        headers = {"Content-Security-Policy": POLICY, "X-DNS-Prefetch-Control": "off"}
        return HTMLResponse(displayed(page, styled="plain" not in request.query_params), headers=headers)

    return Route("/{page:int}", respond)

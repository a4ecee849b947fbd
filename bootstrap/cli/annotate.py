"""`bootstrap annotate`: serve a workbench until the user stops."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Context, Option

from bootstrap.cli.consoles import alarm, err, out
from bootstrap.cli.invocation import Invocation
from bootstrap.cli.options import IdField, ReadAs, TextField, argument, example
from bootstrap.cli.text import plain
from bootstrap.corpus.records import DETECT, Fields
from bootstrap.errors import BootstrapError
from bootstrap.phrasing import counted

if TYPE_CHECKING:
    from bootstrap.workbench.app import Workbench
    from bootstrap.workbench.pages import PageWorkbench

EXAMPLES = example(
    "-C attacks annotate", "-C attacks annotate --port 8765 --no-browser", "annotate pages/ -o books.toml"
)


def annotate(
    context: Context,
    pages: Annotated[list[Path] | None, argument("PAGES")] = None,
    output: Annotated[
        str | None, Option("-o", "--output", metavar="WRAPPER", help="With PAGES: the wrapper's file.")
    ] = None,
    type: Annotated[
        str | None, Option("--type", metavar="NAME", help="With PAGES: what to call the records.")
    ] = None,
    port: Annotated[
        int, Option(metavar="N", min=0, max=65535, help="Listen on this port; 0 is any free one.")
    ] = 0,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the address.")] = False,
    who: Annotated[
        str | None, Option(metavar="NAME", help="Record the changes under this name, not your login.")
    ] = None,
    id_field: IdField = None,
    text_field: TextField = None,
    read_as: ReadAs = None,
) -> None:
    """Mark up text or web pages in your browser; it relearns as you go.

    It needs documents, but no seeds and no model. With PAGES, which are a site's saved pages, it needs no
    project: you click the values that you want, and it writes a wrapper. Every change is saved at once.
    """
    invocation: Invocation = context.obj
    fields = Fields(id_field, text_field, read_as=read_as)
    if pages and who:
        raise BootstrapError("--who is for a project's judgments, and a wrapper has none. Leave it out.")
    if pages:
        from bootstrap.cli.screens.receipts import show_remarks
        from bootstrap.workbench.pages import annotate as annotate_pages

        paths = invocation.inputs(pages)
        with annotate_pages(*paths, output=output, type=type, port=port, fields=fields) as bench:
            show_remarks(bench.remarks)
            _attend(bench, no_browser)
        _show_files(bench, invocation)
        return
    if output or type or fields != DETECT:
        raise BootstrapError("Those options are for web pages. Name some, as in `bootstrap annotate pages/`.")
    with invocation.project().annotate(port, who) as workbench:
        _attend(workbench, no_browser)
    if workbench.changes:
        err.line_of(f"Saved {counted(workbench.changes, 'change')}. The model reflects them all.")
    else:
        err.line_of("Nothing was changed.")


def _attend(workbench: Workbench | PageWorkbench, no_browser: bool) -> None:
    import webbrowser

    with suppress(KeyboardInterrupt):
        err.line_of("The workbench is at this address. To stop, press Ctrl-C here or Quit there.")
        out.line_of(workbench.address, style="bold")
        if out.is_terminal and not no_browser:
            webbrowser.open(workbench.address)
        workbench.wait()


def _show_files(workbench: PageWorkbench, invocation: Invocation) -> None:
    files = workbench.files
    wrapper, examples = invocation.shown(files.wrapper), invocation.shown(files.examples)
    for copy in files.kept:
        err.line_of(plain("Note: ", "cyan"), f"your own version is kept as {invocation.shown(copy)}.")
    if not workbench.changes:
        err.line_of("Nothing was changed.")
    elif workbench.wrapper:
        err.line_of(f"Wrote the wrapper to {wrapper}, and its examples to {examples}.")
        err.line_of("Next, `bootstrap wrap apply` writes the records of any pages of this site.")
    elif files.examples.exists():
        alarm.line_of(plain("Warning: ", "yellow"), f"no wrapper fits the examples. They are in {examples}.")
    else:
        err.line_of("No example is left, so there is no wrapper.")

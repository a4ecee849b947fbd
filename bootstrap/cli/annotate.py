"""`bootstrap annotate`: serve the workbench until the user stops."""

from contextlib import suppress
from typing import Annotated

from typer import Context, Option

from bootstrap.cli.consoles import err, out
from bootstrap.cli.options import example
from bootstrap.cli.text import counted

EXAMPLES = example("-C attacks annotate", "-C attacks annotate --port 8765 --no-browser")


def annotate(
    context: Context,
    port: Annotated[
        int, Option(metavar="N", min=0, max=65535, help="Listen on this port; 0 is any free one.")
    ] = 0,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the address.")] = False,
    who: Annotated[
        str | None, Option(metavar="NAME", help="Record the changes under this name, not your login.")
    ] = None,
) -> None:
    """Mark up text in your browser; it relearns as you go.

    It needs documents, but no seeds and no model. Every change is saved at once.
    """
    import webbrowser

    with context.obj.project().annotate(port, who) as workbench, suppress(KeyboardInterrupt):
        err.line_of("The workbench is at this address. To stop, press Ctrl-C here or Quit there.")
        out.line_of(workbench.address, style="bold")
        if out.is_terminal and not no_browser:
            webbrowser.open(workbench.address)
        workbench.wait()
    if workbench.changes:
        err.line_of(f"Saved {counted(workbench.changes, 'change')}. The model reflects them all.")
    else:
        err.line_of("Nothing was changed.")

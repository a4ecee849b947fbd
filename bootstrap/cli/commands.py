"""The `bootstrap` command. Each of its commands is one call of `Project`, and imports what it needs when it runs."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Context, Option

from bootstrap.cli import analysis, inputs, learning, outputs, standalone
from bootstrap.cli.consoles import err, out
from bootstrap.cli.failures import Commands
from bootstrap.cli.invocation import Invocation
from bootstrap.cli.options import example
from bootstrap.cli.wrap import wrap

app = typer.Typer(
    cls=Commands,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,  # usage errors quote the user's text, which must not be read as markup
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for group in (inputs, learning, outputs, analysis, standalone):
    app.add_typer(group.commands)
app.add_typer(wrap, name="wrap")


def _hush(wanted: bool) -> None:
    err.quiet = err.quiet or wanted


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        out.line_of(f"bootstrap {version('bootstrap-ie')}")
        raise typer.Exit


@app.callback(
    epilog=example(
        "demo",
        "init attacks --from terrorism",
        "-C attacks add ~/news/",
        "-C attacks learn",
        "-C attacks report",
    )
)
def start(
    context: Context,
    directory: Annotated[Path | None, Option("-C", metavar="DIR", help="Run as if started in DIR.")] = None,
    version: Annotated[
        bool, Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
    quiet: Annotated[
        bool, Option("-q", "--quiet", callback=_hush, expose_value=False, help="Show no progress or notes.")
    ] = False,
) -> None:
    """Weakly supervised information extraction: from ten seeds a class to a table of events."""
    context.obj = Invocation.enter(directory)

"""Arguments, options and help that several commands share."""

import io
import sys
from pathlib import Path
from typing import Annotated, Any, TextIO

from typer import Argument, Option

from bootstrap.cli.invocation import Invocation


def argument(name: str) -> Any:
    """Left out of the help's list, where Typer would add its Python type. The command's text describes it."""
    return Argument(metavar=name, hidden=True, readable=False)


IdField = Annotated[str | None, Option(metavar="NAME", help="The id's column or key, if the guess is wrong.")]
TextField = Annotated[str | None, Option(metavar="NAME", help="The same, for the text.")]
TitleField = Annotated[str | None, Option(metavar="NAME", help="The same, for the title.")]
DateField = Annotated[str | None, Option(metavar="NAME", help="The same, for the date.")]
Table = Annotated[str | None, Option(metavar="NAME", help="The workbook's sheet, or the database's table.")]
SplitAt = Annotated[str | None, Option(metavar="LINE", help="The line between the articles of a text file.")]
ReadAs = Annotated[str | None, Option(metavar="SUFFIX", help="Read as csv, txt, html... despite the name.")]
Paths = Annotated[
    list[Path] | None,
    argument("PATH"),
]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Send the texts to this Dask cluster, to be parsed there.")
]
Json = Annotated[bool, Option("--json", help="Write JSON, for scripts.")]


def example(*lines: str) -> str:
    return "\n".join(
        ["\b", "Examples:" if len(lines) > 1 else "Example:", *(f"  bootstrap {line}" for line in lines)]
    )


def destination(output: str) -> str | TextIO:
    if output != "-":
        return output
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # JSON is UTF-8, whatever the locale
    return sys.stdout


def place_of(invocation: Invocation, output: str) -> str:
    return "standard output" if output == "-" else invocation.shown(Path(output).expanduser())

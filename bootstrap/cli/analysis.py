"""The commands that look at a corpus and its mark-up: `search`, `words`, `contexts` and `agree`."""

from pathlib import Path
from typing import Annotated

from typer import Context, Option, Typer

from bootstrap.cli.consoles import out, write_json
from bootstrap.cli.invocation import Invocation
from bootstrap.cli.options import Json, argument, example
from bootstrap.excerpts import CONTEXT

Limit = Annotated[int | None, Option(metavar="N", min=0, help="Show at most N. The total is still counted.")]
All = Annotated[bool, Option("--all", help="Show all, as --json does unless it has a limit.")]
Lines = Annotated[bool, Option("--json", help="Write JSON Lines, for scripts.")]
MarkedBy = Annotated[
    str | None, Option(metavar="WHO", help="Use only the mark-up of the user, or of the model.")
]

commands = Typer()


@commands.command(
    epilog=example(
        '-C attacks search "car bomb" --sort left',
        "-C attacks search --by class Weapon",
        '-C attacks search "kidnapped <object>" --json',
    )
)
def search(
    context: Context,
    query: Annotated[list[str], argument("QUERY")],
    by: Annotated[
        str | None, Option(metavar="KIND", help="Take the query for words, a class, a pattern or a rule.")
    ] = None,
    sort: Annotated[str | None, Option(metavar="PART", help="Sort by left, match or right.")] = None,
    limit: Limit = None,
    every: All = False,
    width: Annotated[
        int | None, Option(metavar="N", min=1, help="Characters of context on each side.")
    ] = None,
    marked_by: MarkedBy = None,
    as_json: Lines = False,
) -> None:
    """Show each match of words, a class, a pattern or a rule in its context.

    QUERY is words, which match as seeds do; a class in square brackets, such as "[Weapon]"; or a pattern,
    such as "kidnapped <object>". With --by rule, it is the left side of a rule.
    """
    from bootstrap.cli.screens.concordances import show_concordance, show_total

    screen = out.width if out.is_terminal and not (as_json or width) else None
    found = context.obj.project().search(
        " ".join(query),
        by=by,
        sort=sort,
        limit=_limit(limit, 50, every or as_json),
        width=width or max(CONTEXT, (screen or 0) // 2),
        marked_by=marked_by,
    )
    if as_json:
        write_json(line.to_json() for line in found.lines)
    else:
        show_concordance(found.lines, screen)
    show_total(found)


@commands.command(epilog=example("-C attacks words --limit 200"))
def words(context: Context, limit: Limit = None, every: All = False, as_json: Lines = False) -> None:
    """List the documents' words, the commonest first."""
    from bootstrap.cli.screens.wordlists import show_frequencies

    found = context.obj.project().words(_limit(limit, 50, every or as_json))
    if as_json:
        write_json(map(vars, found.words))
    else:
        show_frequencies(found)


@commands.command(epilog=example("-C attacks contexts", "-C attacks contexts Weapon --sort count"))
def contexts(
    context: Context,
    classes: Annotated[list[str] | None, argument("CLASS")] = None,
    sort: Annotated[
        str, Option(metavar="ORDER", help="Sort by distinctiveness or count.")
    ] = "distinctiveness",
    limit: Limit = None,
    every: All = False,
    marked_by: MarkedBy = None,
    as_json: Lines = False,
) -> None:
    """List the words before, inside and after each class's spans.

    The spans are yours in the documents that you have marked up, and the model's in the others.
    """
    from bootstrap.cli.screens.wordlists import show_contexts

    most = _limit(limit, 10, every or as_json)
    found = context.obj.project().contexts(*classes or (), sort=sort, limit=most, marked_by=marked_by)
    if as_json:
        write_json(line for one in found for line in one.to_json())
    else:
        show_contexts(found)


@commands.command(epilog=example("-C attacks agree ana ben", "agree key.jsonl output.jsonl --all"))
def agree(
    context: Context,
    sides: Annotated[list[str] | None, argument("FIRST SECOND")] = None,
    limit: Annotated[int | None, Option(metavar="N", min=0, help="Show at most N differences.")] = None,
    every: All = False,
    as_json: Json = False,
) -> None:
    """Measure agreement, and show the differences side by side.

    FIRST and SECOND are each a person who has judged in the project, or a file that `label` reads. Put the
    key first. Two files need no project, and a project with just two people needs no names.
    """
    from bootstrap.analysis import agreement
    from bootstrap.cli.screens.agreement import show_agreement
    from bootstrap.task.config import TASK_FILE

    invocation: Invocation = context.obj
    found = [side if (path := invocation.input(Path(side))) == Path(side) else path for side in sides or ()]
    measured = invocation.project().agree(*found) if Path(TASK_FILE).is_file() else agreement.agree(found)
    most = _limit(limit, 20, every or as_json)
    if as_json:
        whole = measured.to_json()
        write_json([whole | {"differences": whole["differences"][:most]}])
    else:
        show_agreement(measured, most)


def _limit(given: int | None, usual: int, every: bool) -> int | None:
    return given if given is not None or every else usual

"""The commands that need no project: `methods` and `score`."""

from pathlib import Path
from typing import Annotated

from typer import Context, Typer

from bootstrap.cli.consoles import out, write_json
from bootstrap.cli.options import (
    Json,
    argument,
    example,
)
from bootstrap.cli.text import plain

commands = Typer()


@commands.command(epilog=example("methods"))
def methods() -> None:
    """List the methods that `learn` and `wrap learn` take as --method."""
    from bootstrap.project import Project

    known = Project.methods()
    width = max(len(method.name) for method in known)
    for stage in dict.fromkeys(method.stage for method in known):
        out.line_of(stage, style="bold")
        out.listing(
            (
                (plain(f"{method.name:{width}}"), plain(method.summary) + plain(f" {method.source}", "dim"))
                for method in known
                if method.stage == stage
            ),
            style="cyan",
        )


@commands.command(epilog=example("score gold.jsonl predicted.jsonl"))
def score(
    context: Context,
    gold: Annotated[Path, argument("GOLD")],
    predicted: Annotated[Path, argument("PREDICTED")],
    as_json: Json = False,
) -> None:
    """Score predictions on whichever layers both files have.

    GOLD is JSON Lines with the right answers, and PREDICTED is what `extract` wrote.
    """
    from bootstrap.cli.screens.scores import show
    from bootstrap.project import Project

    scores = Project.score(context.obj.input(gold), context.obj.input(predicted))
    if as_json:
        write_json([scores.to_json()])
    else:
        show(scores, out)

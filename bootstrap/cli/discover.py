"""The `discover` command."""

import json
from dataclasses import asdict
from typing import Annotated

from typer import BadParameter, Context, Option

from bootstrap.cli.options import Json, example

EXAMPLES = example(
    "-C news discover",
    '-C news discover --query "flood evacuation" --pick',
    "-C news discover --class 3=Vehicle --event arrest",
)
Choices = list[str] | None


def discover(
    context: Context,
    query: Annotated[str | None, Option(metavar="WORDS", help="Look at the documents about this.")] = None,
    method: Annotated[str | None, Option(metavar="NAME", help="For terms: c-value or nc-value.")] = None,
    pick: Annotated[bool, Option("--pick", help="Choose classes and events in the terminal.")] = False,
    classes: Annotated[
        Choices, Option("--class", metavar="N[=NAME]", help="Write this class's seeds, by number or name.")
    ] = None,
    events: Annotated[
        Choices, Option("--event", metavar="N[=NAME]", help="Add this event, and the classes that it needs.")
    ] = None,
    everything: Annotated[
        bool, Option("--all", help="Show every class and event, not only the first.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Find terms, classes and events, with no seeds.

    What you pick is added to seeds/ and bootstrap.toml, and nothing there is overwritten. The numbers are
    those of the latest list.
    """
    from bootstrap.cli import discoveries, picker

    if pick + bool(classes or events) + as_json > 1:
        raise BadParameter("Use only one of --pick, --json, and --class or --event.")
    if pick:
        picker.need_terminal()
    project, command = context.obj.project(), context.obj.command(".")
    found = project.discover(query, method, reuse=bool(pick or classes or events))
    if as_json:
        print(json.dumps(asdict(found)), flush=True)
        return
    discoveries.show_notes(found)
    if pick and (found.classes or found.events):
        discoveries.show_picked(project.pick(*picker.ask(found)), command)
    elif classes or events:
        discoveries.show_picked(project.pick(classes or (), events or ()), command)
    else:
        discoveries.show_found(found, everything, command)

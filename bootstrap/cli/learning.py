"""The commands that learn: `discover`, `learn`, `review` and `annotate`."""

from dataclasses import asdict
from typing import Annotated

from typer import BadParameter, Context, Option, Typer

from bootstrap.cli import annotate, completions
from bootstrap.cli.consoles import write_json
from bootstrap.cli.options import Json, Scheduler, example

commands = Typer()


@commands.command(
    epilog=example(
        "-C news discover",
        '-C news discover --query "flood evacuation" --pick',
        "-C news discover --class 3=Vehicle --event arrest",
    )
)
def discover(
    context: Context,
    query: Annotated[str | None, Option(metavar="WORDS", help="Look at the documents about this.")] = None,
    method: Annotated[str | None, Option(metavar="NAME", help="For terms: c-value or nc-value.")] = None,
    pick: Annotated[bool, Option("--pick", help="Choose classes and events in the terminal.")] = False,
    classes: Annotated[
        list[str] | None,
        Option("--class", metavar="N[=NAME]", help="Write this class's seeds, by number or name."),
    ] = None,
    events: Annotated[
        list[str] | None,
        Option("--event", metavar="N[=NAME]", help="Add this event, and the classes that it needs."),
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
    from bootstrap.cli.screens import discoveries, picker

    if pick + bool(classes or events) + as_json > 1:
        raise BadParameter("Use only one of --pick, --json, and --class or --event.")
    if pick:
        picker.need_terminal()
    project, command = context.obj.project(), context.obj.command(".")
    found = project.discover(query, method, reuse=bool(pick or classes or events))
    if as_json:
        write_json([asdict(found)])
        return
    discoveries.show_notes(found)
    if pick and (found.classes or found.events):
        discoveries.show_picked(project.pick(*picker.ask(found)), command)
    elif classes or events:
        discoveries.show_picked(project.pick(classes or (), events or ()), command)
    else:
        discoveries.show_found(found, everything, command)


@commands.command(epilog=example("-C attacks learn", "-C attacks learn --method basilisk --method nb-em"))
def learn(
    context: Context,
    method: Annotated[
        list[str] | None,
        Option(
            metavar="NAME",
            autocompletion=completions.methods,
            help="Replace its stage's default. See `bootstrap methods`.",
        ),
    ] = None,
    scheduler: Scheduler = None,
) -> None:
    """Grow lexicons, patterns and a filter, and store the model."""
    from bootstrap.cli.screens.learning import show_learning
    from bootstrap.cli.screens.standing import show_steps

    learning = context.obj.project(rounds=True, scheduler=scheduler).learn(*method or ())
    show_learning(learning)
    show_steps(learning.status.next, context.obj.command("."))


@commands.command(epilog=example("-C attacks review", "-C attacks review --kind phrase --limit 50"))
def review(
    context: Context,
    limit: Annotated[
        int | None, Option(metavar="N", min=0, help="Stop before the questions' cost passes N.")
    ] = None,
    kind: Annotated[
        list[str] | None,
        Option(
            "--kind",
            metavar="KIND",
            autocompletion=completions.kinds,
            help="Ask only: document, phrase, pattern, template or coreference.",
        ),
    ] = None,
    as_json: Annotated[
        bool, Option("--json", help="Write a question a line, and read an answer a line.")
    ] = False,
    audit: Annotated[
        bool, Option("--audit", help="Ask about a random sample, to measure precision and what was missed.")
    ] = False,
    every: Annotated[bool, Option("--all", help="Go through every template that is not confirmed.")] = False,
    shuffled: Annotated[bool, Option("--random", help="Ask in random order, as a baseline.")] = False,
    listing: Annotated[bool, Option("--list", help="List past answers, and ask nothing.")] = False,
    change: Annotated[
        list[int] | None, Option("--change", metavar="NUMBER", help="Answer again; --list gives the numbers.")
    ] = None,
    seed: Annotated[int, Option(metavar="N", help="Chooses the draw for --audit and --random.")] = 0,
    who: Annotated[
        str | None, Option(metavar="NAME", help="Record the answers under this name, not your login.")
    ] = None,
    scheduler: Scheduler = None,
) -> None:
    """Answer the most useful questions; it relearns as you go."""
    from bootstrap.cli.review import history
    from bootstrap.cli.review.interview import order_of, run
    from bootstrap.review.agenda import Agenda

    order = order_of(audit=audit, all=every, random=shuffled, list=listing, change=bool(change))
    if listing:
        history.show(context.obj.project(), limit, kind or [], as_json)
    else:
        run(
            context.obj.project(scheduler=scheduler),
            Agenda(limit, kind or [], order, change or [], seed, who),
            as_json,
        )


commands.command(epilog=annotate.EXAMPLES)(annotate.annotate)

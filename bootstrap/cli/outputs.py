"""The commands that give what was learned: `extract`, `report`, `export`, `status` and `explain`."""

from typing import Annotated

from typer import Context, Option, Typer

from bootstrap.cli import completions
from bootstrap.cli.consoles import err, out, write_json
from bootstrap.cli.invocation import Invocation
from bootstrap.cli.options import (
    DateField,
    IdField,
    Json,
    Paths,
    ReadAs,
    Scheduler,
    SplitAt,
    Table,
    TextField,
    TitleField,
    argument,
    destination,
    example,
    place_of,
)
from bootstrap.corpus.records import Fields
from bootstrap.phrasing import counted

commands = Typer()


@commands.command(
    epilog=example("-C attacks extract -o incidents.csv", "-C attacks extract ~/new/ -o - --only templates")
)
def extract(
    context: Context,
    output: Annotated[
        str,
        Option(
            "-o", "--output", metavar="FILE", help="A .jsonl, .csv, .xlsx or .db file; - is standard output."
        ),
    ],
    paths: Paths = None,
    only: Annotated[
        str | None,
        Option(
            metavar="LAYER",
            autocompletion=completions.layers,
            help="Write only templates, or only relevance.",
        ),
    ] = None,
    min_confidence: Annotated[
        float, Option(metavar="P", help="Leave out spans, templates and fillers below P.")
    ] = 0.0,
    by_incident: Annotated[
        bool, Option("--by-incident", help="Write one row an incident, with its sources.")
    ] = False,
    write_as: Annotated[
        str | None, Option(metavar="FORMAT", help="Write another tool's format: brat, conll, spacy...")
    ] = None,
    id_field: IdField = None,
    text_field: TextField = None,
    title_field: TitleField = None,
    date_field: DateField = None,
    table: Table = None,
    split_at: SplitAt = None,
    read_as: ReadAs = None,
    scheduler: Scheduler = None,
) -> None:
    """Apply the model to files, or to the project's documents.

    PATH is whatever `add` takes, but its documents are not added to the project.
    """
    from bootstrap.cli.screens.receipts import show_written

    invocation: Invocation = context.obj
    fields = Fields(id_field, text_field, title_field, date_field, table, split_at, read_as)
    project = invocation.project(quiet=output == "-" and out.is_terminal, scheduler=scheduler)
    extraction = project.extract(
        *invocation.inputs(paths), only=only, min_confidence=min_confidence, fields=fields
    )
    written = extraction.save(destination(output), by_incident, write_as)
    show_written(written, extraction.remarks, only, place_of(invocation, output))


@commands.command(epilog=example("-C attacks report"))
def report(context: Context) -> None:
    """Write reports/index.html: what was learned, and why."""
    out.line_of(context.obj.shown(context.obj.project().report()))


@commands.command(
    epilog=example("-C attacks export lexicon -o lexicon.csv", "-C attacks export judgments -o answers.jsonl")
)
def export(
    context: Context,
    what: Annotated[str, argument("WHAT")],
    output: Annotated[
        str, Option("-o", "--output", metavar="FILE", help="Where to write; - is standard output.")
    ],
    judged: Annotated[
        bool, Option("--judged", help="Write only your own annotations, not the model's.")
    ] = False,
) -> None:
    """Write what was learned or judged, for people or other tools.

    WHAT is lexicon, patterns, terms or judgments, as .jsonl, .csv or .xlsx; rules, as .rules; entity-ruler, the
    lexicon for spaCy; or the annotated documents as spacy, conll, brat, sgml, label-studio or prodigy.
    """
    exported = context.obj.project().export(what, destination(output), judged)
    for note in exported.notes:
        err.note(note)
    err.line_of(f"Wrote {what} to {place_of(context.obj, output)} ({counted(exported.count, 'item')}).")


@commands.command(epilog=example("-C attacks status --json"))
def status(context: Context, as_json: Json = False) -> None:
    """Say where the project stands, and what to do next."""
    from bootstrap.cli.screens.standing import show_status

    found = context.obj.project().status()
    if as_json:
        write_json([found.to_json()])
    else:
        show_status(found, context.obj.command("."))


@commands.command(epilog=example('-C attacks explain "car bomb"', '-C attacks explain "kidnapped <object>"'))
def explain(
    context: Context,
    thing: Annotated[list[str], argument("THING")],
) -> None:
    """Say why something was accepted or not.

    THING is a phrase, a pattern, a filler or a document's id.
    """
    from bootstrap.cli.screens.explanations import show_explanations

    show_explanations(context.obj.project().explain(" ".join(thing)))

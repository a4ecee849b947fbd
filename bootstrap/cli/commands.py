"""The commands. Each is one call of `Project`, and imports what it needs, so that `--help` is quick."""

import json
from pathlib import Path
from typing import Annotated

import typer
from typer import Context, Option

from bootstrap.cli import analysis, annotate, completions, discover
from bootstrap.cli.consoles import err, out
from bootstrap.cli.failures import Commands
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
from bootstrap.cli.text import counted, plain
from bootstrap.cli.wrap import wrap
from bootstrap.corpus.records import Fields

app = typer.Typer(
    cls=Commands,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,  # usage errors quote the user's text, which must not be read as markup
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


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


@app.command(epilog=example("demo", "demo attacks --full"))
def demo(
    context: Context,
    folder: Annotated[Path, argument("DIR")] = Path("bootstrap-demo"),
    full: Annotated[bool, Option("--full", help="Use all two million words.")] = False,
) -> None:
    """Do the whole job on real news, from nothing to a report.

    DIR is a new or empty folder: bootstrap-demo unless you name one.
    """
    from bootstrap.cli.progress import TerminalWatcher
    from bootstrap.cli.showcase import show_demo
    from bootstrap.project import Project

    show_demo(Project.demo(folder, full, TerminalWatcher(rounds=True)), context.obj)


@app.command(epilog=example("init attacks --from terrorism", "init fusiones --language es"))
def init(
    context: Context,
    folder: Annotated[Path, argument("DIR")],
    pack: Annotated[
        str | None,
        Option(
            "--from",
            metavar="PACK",
            autocompletion=completions.packs,
            help="A starter pack: terrorism, succession, drug-effects or joint-ventures.",
        ),
    ] = None,
    language: Annotated[
        str | None, Option(metavar="CODE", help="The documents' language, such as en.")
    ] = None,
) -> None:
    """Make a project, empty or from a starter pack."""
    from bootstrap.cli.standing import show_steps
    from bootstrap.project import Project

    project = Project.init(folder, pack, language)
    place = context.obj.shown(project.folder.root)
    out.line_of(f"Made a project in {place}. Its task is in bootstrap.toml and seeds/.")
    show_steps(project.status().next, context.obj.command(project.folder.root))


@app.command(epilog=example("-C attacks add ~/news/", "-C attacks add ~/articles.csv --text-field Body"))
def add(
    context: Context,
    paths: Paths = None,
    id_field: IdField = None,
    text_field: TextField = None,
    title_field: TitleField = None,
    date_field: DateField = None,
    table: Table = None,
    split_at: SplitAt = None,
    read_as: ReadAs = None,
) -> None:
    """Store documents.

    PATH is text, Markdown, JSON, JSON Lines, CSV, Excel, SQLite, HTML, PDF, Word, e-mail, PubMed XML, RIS
    or MUC news; a folder or an archive of them; or - for standard input. Files dropped in corpora/ are
    added too. Every field but the id and the text is kept as metadata.
    """
    from bootstrap.cli.receipts import show_added

    fields = Fields(id_field, text_field, title_field, date_field, table, split_at, read_as)
    show_added(context.obj.project().add(*context.obj.inputs(paths), fields=fields))


@app.command(epilog=example("-C attacks remove n07 n12", "-C attacks remove --like ~/private/"))
def remove(
    context: Context,
    ids: Annotated[list[str] | None, argument("ID")] = None,
    like: Annotated[
        list[Path] | None, Option(metavar="PATH", help="Remove the documents whose text is there.")
    ] = None,
) -> None:
    """Erase documents, and learn again without them.

    Their text leaves the database, the cache, the model and the report, and so do your judgments of them.
    """
    from bootstrap.cli.receipts import show_removed

    show_removed(context.obj.project().remove(*ids or (), like=context.obj.inputs(like)))


@app.command(
    epilog=example(
        "-C attacks label ~/labels.csv", "-C attacks label --relevant ~/hits/ --irrelevant ~/rest/"
    )
)
def label(
    context: Context,
    file: Annotated[Path | None, argument("FILE")] = None,
    relevant: Annotated[
        list[Path] | None, Option(metavar="PATH", help="Label all documents there relevant.")
    ] = None,
    irrelevant: Annotated[list[Path] | None, Option(metavar="PATH", help="Label them irrelevant.")] = None,
    id_field: IdField = None,
    text_field: TextField = None,
    title_field: TitleField = None,
    date_field: DateField = None,
    table: Table = None,
    split_at: SplitAt = None,
    read_as: ReadAs = None,
) -> None:
    """Import labels, spans, templates or exported answers.

    FILE is JSON Lines, CSV or Excel, or in another tool's format, which --read-as can name: spacy, conll,
    brat, sgml, label-studio, prodigy or muc-key. Documents that are new are added. If any line is wrong,
    nothing is imported.
    """
    from bootstrap.cli.receipts import show_imported

    invocation: Invocation = context.obj
    imported = invocation.project().label(
        file and invocation.input(file),
        relevant=invocation.inputs(relevant),
        irrelevant=invocation.inputs(irrelevant),
        fields=Fields(id_field, text_field, title_field, date_field, table, split_at, read_as),
    )
    show_imported(imported)


app.command(epilog=discover.EXAMPLES)(discover.discover)


@app.command(epilog=example("-C attacks learn", "-C attacks learn --method basilisk --method nb-em"))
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
    from bootstrap.cli.standing import show_learning, show_steps

    learning = context.obj.project(rounds=True, scheduler=scheduler).learn(*method or ())
    show_learning(learning)
    show_steps(learning.status.next, context.obj.command("."))


@app.command(epilog=example("-C attacks review", "-C attacks review --kind phrase --limit 50"))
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
    from bootstrap.cli import review_history
    from bootstrap.cli.review import order_of, run
    from bootstrap.review.agenda import Agenda

    order = order_of(audit=audit, all=every, random=shuffled, list=listing, change=bool(change))
    if listing:
        review_history.show(context.obj.project(), limit, kind or [], as_json)
    else:
        run(
            context.obj.project(scheduler=scheduler),
            Agenda(limit, kind or [], order, change or [], seed, who),
            as_json,
        )


app.command(epilog=annotate.EXAMPLES)(annotate.annotate)


@app.command(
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
    from bootstrap.cli.receipts import show_written

    invocation: Invocation = context.obj
    fields = Fields(id_field, text_field, title_field, date_field, table, split_at, read_as)
    project = invocation.project(quiet=output == "-" and out.is_terminal, scheduler=scheduler)
    extraction = project.extract(
        *invocation.inputs(paths), only=only, min_confidence=min_confidence, fields=fields
    )
    written = extraction.save(destination(output), by_incident, write_as)
    show_written(written, extraction.remarks, only, place_of(invocation, output))


@app.command(epilog=example("-C attacks report"))
def report(context: Context) -> None:
    """Write reports/index.html: what was learned, and why."""
    out.line_of(context.obj.shown(context.obj.project().report()))


@app.command(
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
        err.line_of(plain("Note: ", "cyan"), note)
    err.line_of(f"Wrote {what} to {place_of(context.obj, output)} ({counted(exported.count, 'item')}).")


@app.command(epilog=example("-C attacks status --json"))
def status(context: Context, as_json: Json = False) -> None:
    """Say where the project stands, and what to do next."""
    from bootstrap.cli.standing import show_status

    found = context.obj.project().status()
    if as_json:
        print(json.dumps(found.to_json()), flush=True)
    else:
        show_status(found, context.obj.command("."))


@app.command(epilog=example('-C attacks explain "car bomb"', '-C attacks explain "kidnapped <object>"'))
def explain(
    context: Context,
    thing: Annotated[list[str], argument("THING")],
) -> None:
    """Say why something was accepted or not.

    THING is a phrase, a pattern, a filler or a document's id.
    """
    from bootstrap.cli.explanations import show_explanations

    show_explanations(context.obj.project().explain(" ".join(thing)))


analysis.register(app)


@app.command(epilog=example("methods"))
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


@app.command(epilog=example("score gold.jsonl predicted.jsonl"))
def score(
    context: Context,
    gold: Annotated[Path, argument("GOLD")],
    predicted: Annotated[Path, argument("PREDICTED")],
    as_json: Json = False,
) -> None:
    """Score predictions on whichever layers both files have.

    GOLD is JSON Lines with the right answers, and PREDICTED is what `extract` wrote.
    """
    from bootstrap.cli.scores import show
    from bootstrap.project import Project

    scores = Project.score(context.obj.input(gold), context.obj.input(predicted))
    if as_json:
        print(json.dumps(scores.to_json()), flush=True)
    else:
        show(scores, out)

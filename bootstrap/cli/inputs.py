"""The commands that make a project and fill it: `demo`, `init`, `add`, `remove` and `label`."""

from pathlib import Path
from typing import Annotated

from typer import Context, Option, Typer

from bootstrap.cli import completions
from bootstrap.cli.consoles import out
from bootstrap.cli.invocation import Invocation
from bootstrap.cli.options import (
    DateField,
    IdField,
    Paths,
    ReadAs,
    SplitAt,
    Table,
    TextField,
    TitleField,
    argument,
    example,
)
from bootstrap.corpus.records import Fields

commands = Typer()


@commands.command(epilog=example("demo", "demo attacks --full"))
def demo(
    context: Context,
    folder: Annotated[Path, argument("DIR")] = Path("bootstrap-demo"),
    full: Annotated[bool, Option("--full", help="Use all two million words.")] = False,
) -> None:
    """Do the whole job on real news, from nothing to a report.

    DIR is a new or empty folder: bootstrap-demo unless you name one.
    """
    from bootstrap.cli.progress import TerminalWatcher
    from bootstrap.cli.screens.showcase import show_demo
    from bootstrap.project import Project

    show_demo(Project.demo(folder, full, TerminalWatcher(rounds=True)), context.obj)


@commands.command(epilog=example("init attacks --from terrorism", "init fusiones --language es"))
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
    from bootstrap.cli.screens.standing import show_steps
    from bootstrap.project import Project

    project = Project.init(folder, pack, language)
    place = context.obj.shown(project.folder.root)
    out.line_of(f"Made a project in {place}. Its task is in bootstrap.toml and seeds/.")
    show_steps(project.status().next, context.obj.command(project.folder.root))


@commands.command(epilog=example("-C attacks add ~/news/", "-C attacks add ~/articles.csv --text-field Body"))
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
    from bootstrap.cli.screens.receipts import show_added

    fields = Fields(id_field, text_field, title_field, date_field, table, split_at, read_as)
    show_added(context.obj.project().add(*context.obj.inputs(paths), fields=fields))


@commands.command(epilog=example("-C attacks remove n07 n12", "-C attacks remove --like ~/private/"))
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
    from bootstrap.cli.screens.receipts import show_removed

    show_removed(context.obj.project().remove(*ids or (), like=context.obj.inputs(like)))


@commands.command(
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
    from bootstrap.cli.screens.receipts import show_imported

    invocation: Invocation = context.obj
    imported = invocation.project().label(
        file and invocation.input(file),
        relevant=invocation.inputs(relevant),
        irrelevant=invocation.inputs(irrelevant),
        fields=Fields(id_field, text_field, title_field, date_field, table, split_at, read_as),
    )
    show_imported(imported)

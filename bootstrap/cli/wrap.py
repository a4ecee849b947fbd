"""`bootstrap wrap`: records from web pages."""

from __future__ import annotations

import re
from os.path import exists
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Context, Option

from bootstrap.cli.consoles import alarm, err, out
from bootstrap.cli.invocation import Invocation
from bootstrap.cli.options import IdField, ReadAs, TextField, argument, destination, example, place_of
from bootstrap.cli.text import plain
from bootstrap.corpus.records import Fields
from bootstrap.errors import BootstrapError
from bootstrap.phrasing import counted

if TYPE_CHECKING:
    from bootstrap.wrappers import Example, Learned, Report
    from bootstrap.wrappers.verification import Fault

SAMPLE_LENGTH = 70
NEW_RECORD = "+"

wrap = typer.Typer(
    help="Turn a site's saved pages into records.",
    no_args_is_help=True,
    rich_markup_mode=None,
    epilog=example(
        'wrap learn dune.html title=Dune "author=Frank Herbert" -o books.toml',
        "wrap apply books.toml pages/ -o books.csv",
    ),
)

WrapperOutput = Annotated[str, Option("-o", "--output", metavar="WRAPPER", help="The wrapper's file.")]
Earlier = Annotated[
    Path | None, Option("--records", metavar="FILE", help="JSON Lines that `wrap apply` wrote earlier.")
]


@wrap.command(
    epilog=example(
        "wrap learn examples.jsonl -o books.toml",
        'wrap learn dune.html title=Dune "author=Frank Herbert" -o books.toml',
        "wrap learn list.html title=Dune year=1965 + title=Emma year=1815 -o books.toml",
        "wrap learn pages/ -o books.toml",
    )
)
def learn(
    context: Context,
    given: Annotated[list[str], argument("EXAMPLES")],
    output: WrapperOutput,
    method: Annotated[str, Option(metavar="NAME", help="tree-path, lr, hlrt or roadrunner.")] = "auto",
    is_list: Annotated[
        bool | None,
        Option("--list/--no-list", help="A page has many records, or one, if the guess is wrong."),
    ] = None,
    type: Annotated[str, Option("--type", metavar="NAME", help="What to call the records.")] = "record",
    records: Earlier = None,
    id_field: IdField = None,
    text_field: TextField = None,
    read_as: ReadAs = None,
) -> None:
    """Learn a site's layout, as a wrapper that you can edit.

    EXAMPLES is JSON Lines of pages with their "templates", or a page followed by field=value for each of a
    record's values. A + starts another record, and another page may follow. With no examples at all, the pages
    are compared and fields are proposed. A project's lexicons, or the values in --records, then name them.
    """
    from bootstrap import wrappers
    from bootstrap.export.files import check_output
    from bootstrap.task.config import TASK_FILE
    from bootstrap.wrappers.inputs import lexicons_in, with_examples

    invocation: Invocation = context.obj
    typed, fields = _typed(given, invocation, type), Fields(id_field, text_field, read_as=read_as)
    earlier = invocation.inputs([records] if records else [])
    target = check_output(output, [*(path for path, _ in typed), *earlier])
    pages = [with_examples(path, examples, fields) if examples else path for path, examples in typed]
    in_project = Path(TASK_FILE).is_file() and not any(examples for _, examples in typed)
    lexicons = invocation.project().lexicons() if in_project else {}
    lexicons |= lexicons_in(earlier[0]) if earlier else {}
    learned = wrappers.learn(
        pages, method=method, is_list=is_list, type=type, lexicons=lexicons, fields=fields
    )
    learned.wrapper.save(target)
    _show_learned(learned, place_of(invocation, output))


@wrap.command(epilog=example("wrap apply books.toml pages/ -o books.csv"))
def apply(
    context: Context,
    wrapper: Annotated[Path, argument("WRAPPER")],
    pages: Annotated[list[Path], argument("PAGES")],
    output: Annotated[
        str,
        Option(
            "-o", "--output", metavar="FILE", help="A .jsonl, .csv, .xlsx or .db file; - is standard output."
        ),
    ],
    id_field: IdField = None,
    text_field: TextField = None,
    read_as: ReadAs = None,
) -> None:
    """Write the records of pages, and say if their layout has changed.

    PAGES are saved pages, folders or archives of them, or JSON Lines whose text is HTML. If fields have broken,
    the output is still written, and the exit status is 1.
    """
    from bootstrap.export.files import check_output
    from bootstrap.wrappers import Wrapper

    invocation: Invocation = context.obj
    if output != "-":
        check_output(output, [invocation.input(wrapper)])
    fields = Fields(id_field, text_field, read_as=read_as)
    application = Wrapper.load(invocation.input(wrapper)).apply(*invocation.inputs(pages), fields=fields)
    report = application.save(destination(output))
    _show_report(report, place_of(invocation, output))
    if report.faults:
        raise BootstrapError(
            "The pages do not have the layout that the wrapper knows, so check what was written. If the site has "
            "changed, run `bootstrap wrap repair`. If these are ordinary pages, add one to the examples."
        )
    if report.refused:
        raise BootstrapError(f"{counted(len(report.refused), 'page')} could not be read, and got no records.")


@wrap.command(epilog=example("wrap repair books.toml new/ --records books.jsonl -o books-new.toml"))
def repair(
    context: Context,
    wrapper: Annotated[Path, argument("WRAPPER")],
    pages: Annotated[list[Path], argument("PAGES")],
    output: WrapperOutput,
    records: Earlier = None,
    id_field: IdField = None,
    text_field: TextField = None,
    read_as: ReadAs = None,
) -> None:
    """Learn a changed layout from the values that were extracted before.

    PAGES have the new layout. It is best if some show items that --records has.
    """
    from bootstrap import wrappers
    from bootstrap.export.files import check_output

    invocation: Invocation = context.obj
    paths, earlier = invocation.inputs(pages), invocation.inputs([records] if records else [])
    target = check_output(output, [*paths, *earlier])
    learned = wrappers.repair(
        wrappers.Wrapper.load(invocation.input(wrapper)),
        *paths,
        records=earlier[0] if earlier else (),
        fields=Fields(id_field, text_field, read_as=read_as),
    )
    learned.wrapper.save(target)
    _show_learned(learned, place_of(invocation, output))


def _typed(words: list[str], invocation: Invocation, type: str) -> list[tuple[Path, list[Example]]]:
    """Each path with the records that follow it. A saved page may have = in its name, so files come first."""
    from bootstrap.wrappers import Example

    pages: list[tuple[Path, list[dict[str, list[str]]]]] = []
    for word in words:
        pair = re.fullmatch(r"([^=/\\]+)=(.*)", word, re.DOTALL)
        if word != NEW_RECORD and (not pair or exists(word) or exists(invocation.started_in / word)):  # noqa: PTH110
            pages.append((invocation.input(Path(word)), [{}]))
        elif not pages:
            raise BootstrapError(f"{word!r} comes before any page. Name the page first, and then its values.")
        elif pair:
            pages[-1][1][-1].setdefault(pair[1].strip(), []).append(pair[2])
        else:
            pages[-1][1].append({})
    return [(path, [Example(record, type) for record in records if record]) for path, records in pages]


def _note(text: str) -> None:
    err.line_of(plain("Note: ", "cyan"), text)


def _show_learned(learned: Learned, place: str) -> None:
    from bootstrap.cli.screens.receipts import show_remarks

    show_remarks(learned.remarks)
    for note in learned.notes:
        alarm.line_of(plain("Warning: ", "yellow"), note)
    for layout in learned.wrapper.layouts:
        records = [record.values for own in learned.records for record in own if record.type == layout.type]
        kind = "a list" if layout.is_list else "one a page"
        out.line_of(
            plain(layout.type, "bold"),
            f": {counted(len(records), 'record')} on {counted(layout.checks.pages, 'page')} ({kind})",
        )
        rows = []
        for name in dict.fromkeys(one.name for one in layout.fields):
            values = ["; ".join(record[name]) for record in records if record[name]]
            sample = " | ".join(list(dict.fromkeys(values))[:3])
            sample = sample if len(sample) <= SAMPLE_LENGTH else f"{sample[: SAMPLE_LENGTH - 3]}..."
            rows.append((name, f"{len(values)}/{len(records)}  {sample}"))
        out.listing(rows, style="cyan")
    err.line_of(f"Wrote a {learned.wrapper.method} wrapper to {place}.")


def _show_report(report: Report, place: str) -> None:
    from bootstrap.cli.screens.receipts import show_remarks

    show_remarks(report.remarks)
    for problem in report.refused:
        alarm.line_of(plain("Refused ", "yellow"), f"{problem.place}: {problem.reason}")
    faults = report.faults
    for verifier in report.verifiers if not faults else ():
        if verifier.empty.pages:
            _note(f"there seems to be nothing to list on {_pages(verifier.empty)}.")
        if unseen := verifier.unseen():
            _note(f"no page had a value for {', '.join(unseen)}.")
        if verifier.renamed:
            _note(
                f"class names have changed on {counted(verifier.renamed, 'page')}, so spare rules were used."
            )
    err.line_of(f"Wrote {counted(report.records, 'record')} from {counted(report.pages, 'page')} to {place}.")
    for fault in faults:
        names = next(one.names for one in report.verifiers if one.layout.type == fault.type)
        subject = f"{fault.field} {fault.problem}" if fault.field else f"{', '.join(names)}: {fault.problem}"
        value = f", such as {fault.value[:SAMPLE_LENGTH]!r}," if fault.value else ""
        alarm.line_of(plain("Broken: ", "bold red"), f"{subject}{value} on {_pages(fault)}.")


def _pages(fault: Fault) -> str:
    return (
        f"{counted(fault.pages, 'page')} ({', '.join(fault.ids)}{', ...' * (fault.pages > len(fault.ids))})"
    )

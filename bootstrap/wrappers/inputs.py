"""Files, folders, archives and JSON Lines to pages, examples and earlier records."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from bootstrap.corpus import limits
from bootstrap.corpus.archives import unpack
from bootstrap.corpus.formats import ROW_READERS, read_rows
from bootstrap.corpus.formats.text import decoded
from bootstrap.corpus.readers import documents_in
from bootstrap.corpus.records import Fields, Note, Problem, Record, Row
from bootstrap.corpus.sources import Source, find
from bootstrap.errors import BootstrapError
from bootstrap.intake.inputs import Remarks
from bootstrap.wrappers.example_lines import EXAMPLES_SUFFIX, examples_of, from_line
from bootstrap.wrappers.examples import Example, ExamplePage
from bootstrap.wrappers.page import Page

Pages = str | Path | Page | ExamplePage | Iterable[Path | Page | ExamplePage]

_PAGE_SUFFIXES = (".html", ".htm", ".xhtml", ".txt", ".md", ".xml")
_ASSETS = (".css", ".js", ".svg", ".png", ".jpg", ".jpeg", ".gif", ".webp", ".ico", ".woff", ".woff2")
_OWN_FILES = (".toml", EXAMPLES_SUFFIX)


def paths_in(given: Sequence[Pages]) -> list[Path]:
    """Those that can be known without using up an iterator."""
    return [
        item
        for item in _items(one for one in given if not isinstance(one, Iterator))
        if isinstance(item, Path)
    ]


def pages_in(given: Sequence[Pages], fields: Fields, remarks: Remarks) -> Iterator[Page]:
    for one in _read(given, fields, remarks):
        yield _page(one) if isinstance(one, Record) else one.page


def examples_in(given: Sequence[Pages], fields: Fields, remarks: Remarks) -> Iterator[ExamplePage]:
    for one in _read(given, fields, remarks):
        yield from_line(_page(one), one.document.metadata) if isinstance(one, Record) else one


def records_in(path: str | Path) -> Iterator[tuple[str, Example]]:
    """What `wrap apply` wrote, each with its page's id. Fields that it reported as broken are left out."""
    for found in find([Path(path).expanduser()]):
        for source in [found] if isinstance(found, Problem) else unpack(found, "jsonl"):
            for row in [source] if isinstance(source, Problem) else read_rows(source):
                if isinstance(row, Problem):
                    raise BootstrapError(f"{row.place} {row.reason} Records are read from JSON Lines.")
                if isinstance(row, Row):
                    broken = row.values.get("broken") or ()
                    for example in examples_of(row.values, row.place):
                        sound = {
                            name: values for name, values in example.fields.items() if name not in broken
                        }
                        yield str(row.values.get("id")), Example(sound, example.type)


def lexicons_in(path: str | Path) -> dict[str, list[str]]:
    """The values of each field in what `wrap apply` wrote."""
    lexicons: dict[str, list[str]] = {}
    for _, example in records_in(path):
        for name, values in example.fields.items():
            lexicons.setdefault(name, []).extend(map(str, values))
    return lexicons


def with_examples(path: Path, examples: Sequence[Example], fields: Fields) -> ExamplePage:
    """The one page in a file."""
    page, *others = islice(pages_in([path], fields, Remarks()), 2)
    if others:
        raise BootstrapError(f"{path} holds several pages. Name the one page that has these values.")
    return ExamplePage(page, examples)


def _page(record: Record) -> Page:
    return Page(record.document.id, record.document.text, record.place)


def _items(given: Iterable[Pages]) -> Iterator[Path | Page | ExamplePage]:
    for one in given:
        for item in [one] if isinstance(one, str | Path | Page | ExamplePage) else one:
            yield Path(item).expanduser() if isinstance(item, str | Path) else item


def _read(given: Sequence[Pages], fields: Fields, remarks: Remarks) -> Iterator[Record | ExamplePage]:
    next(find(paths_in(given)), None)  # which checks every path before any is read
    count = 0
    for item in _items(given):
        if isinstance(item, Path):
            for record in remarks.sift(_documents(item, fields)):
                count += 1
                yield record
        else:
            count += 1
            yield ExamplePage(item) if isinstance(item, Page) else item
    if not count:
        raise BootstrapError(
            "No pages were found."
            + (remarks.reasons() or " Give saved pages, folders of them, or JSON Lines.")
        )


def _documents(path: Path, fields: Fields) -> Iterator[Record | Problem | Note]:
    for found in find([path]):
        if isinstance(found, Source) and _is_asset(found, path):
            continue
        for source in [found] if isinstance(found, Problem) else unpack(found, fields.read_as):
            if isinstance(source, Problem):
                yield source
            elif not _is_asset(source, path):
                yield from _in_file(source, fields)


def _in_file(source: Source, fields: Fields) -> Iterator[Record | Problem | Note]:
    try:
        if source.suffix in ROW_READERS:
            yield from documents_in(read_rows(source), fields, source.place, source.row_name)
        elif source.suffix in _PAGE_SUFFIXES:
            source.check_size(limits.PAGE_BYTES)
            yield source.record(decoded(source))
        else:
            yield Problem(source.place, "is not a web page or plain text. Save it as HTML.")
    except (BootstrapError, OSError, EOFError) as error:
        yield source.unreadable(error)


def _is_asset(source: Source, named: Path) -> bool:
    """What a browser saves beside a page: its pictures, styles and frames. And a wrapper with its examples."""
    folders = source.path.parts[len(named.parts) : -1]
    beside = any(folder.endswith("_files") for folder in folders)
    return source.in_folder and (beside or source.path.name.lower().endswith((*_ASSETS, *_OWN_FILES)))

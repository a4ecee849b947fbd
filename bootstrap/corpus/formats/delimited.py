"""CSV and TSV: one document a row, under a row of column names."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from io import TextIOWrapper
from typing import Any

from bootstrap.corpus.columns import is_familiar
from bootstrap.corpus.formats.grid import Line, named_rows
from bootstrap.corpus.formats.text import SAMPLE_BYTES, bounded_lines
from bootstrap.corpus.records import Note, Problem, Row
from bootstrap.corpus.sources import Source
from bootstrap.corpus.storable import storable_text
from bootstrap.disk.decoding import encoding_of

_DELIMITERS = ",;\t|"
_DIALECT_CHARACTERS = 50_000
# clevercsv's time grows with the square of a word's length.
_LONG_WORD = re.compile(rf"""([^\s"'\\{_DELIMITERS}]{{40}})[^\s"'\\{_DELIMITERS}]+""")
_CELL_CHARACTERS = 2**31 - 1  # the most that the csv module takes on every platform


def read(source: Source) -> Iterator[Row | Problem | Note]:
    with source.open() as stream:
        encoding = encoding_of(stream.read(SAMPLE_BYTES))
        if encoding is None:
            yield Problem(source.place, "is not text. Export it again as CSV, in UTF-8.")
            return
        if not encoding.lower().startswith("utf"):
            yield Note(source.place, f"read as {encoding}. If letters look wrong, save it as UTF-8.")
        stream.seek(0)
        with TextIOWrapper(stream, encoding, errors="surrogateescape", newline="") as text:
            dialect = _dialect(storable_text(text.read(_DIALECT_CHARACTERS)), source.suffix)
            text.seek(0)
            yield from named_rows(_split(bounded_lines(text), dialect, source.place), source.place)


def _dialect(sample: str, suffix: str) -> dict[str, Any]:
    import clevercsv

    sample = _LONG_WORD.sub(r"\1", sample)
    first_line = re.split("[\r\n]", sample, maxsplit=1)[0]
    # Prose is full of commas and semicolons, so a header that we recognise limits the choice to its own.
    headed = any(map(is_familiar, re.split(f"[{_DELIMITERS}]", first_line)))
    choices = [mark for mark in _DELIMITERS if mark in first_line or not headed]
    found = clevercsv.Detector().detect(sample, delimiters=choices) if sample and choices else None
    usual = choices[0] if len(choices) == 1 else "," if suffix == ".csv" else "\t"
    delimiter = (found and found.delimiter) or usual
    # Tab-separated files are often written with no quoting, and their texts may start with a quotation.
    unquoted = found and delimiter == "\t" and not found.quotechar and '"' in sample
    # A file that doubles its quotation marks does not also escape them: its backslashes are text.
    escaped = found and found.escapechar == "\\" and '\\"' in sample and '""' not in sample
    return {
        "delimiter": delimiter,
        "quotechar": "'" if found and found.quotechar == "'" and first_line.startswith("'") else '"',
        "quoting": csv.QUOTE_NONE if unquoted else csv.QUOTE_MINIMAL,
        "escapechar": "\\" if escaped else None,
        "skipinitialspace": 0 < first_line.count(delimiter) == first_line.count(f"{delimiter} "),
    }


def _split(lines: Iterable[str], dialect: dict[str, Any], file: str) -> Iterator[Line | Problem]:
    """Split lines into rows. A quotation mark left open costs its own line, not those that it swallows."""
    csv.field_size_limit(_CELL_CHARACTERS)
    numbered = enumerate(lines, start=1)
    again: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []

    def feed() -> Iterator[str]:
        while line := (again.popleft() if again else next(numbered, None)):
            taken.append(line)
            yield line[1].lstrip("\ufeff") if len(taken) == 1 else line[1]

    while True:
        try:
            for cells in csv.reader(feed(), strict=True, **dialect):
                yield Line(taken[0][0], cells)
                taken.clear()
            return
        except csv.Error:
            yield Problem(
                f"{file} line {taken[0][0]}",
                'has a stray quotation mark. Put the whole cell in quotes, and double those inside it ("").',
            )
            again.extendleft(reversed(taken[1:]))
            taken.clear()

"""Read other tools' files as text or as JSON, and write JSON for them."""

import json
from collections.abc import Iterator
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from bootstrap.corpus.formats import json_objects
from bootstrap.corpus.records import Problem, Row
from bootstrap.corpus.sources import Source
from bootstrap.corpus.storable import storable, storable_text
from bootstrap.disk.decoding import encoding_of
from bootstrap.errors import BootstrapError

Shape = TypeVar("Shape", bound=BaseModel)


def text_of(source: Source) -> str:
    """With its line ends as they are."""
    data = source.read()
    try:
        # What we wrote must come back exactly, even where control characters make it look like no text.
        return storable_text(data.decode("utf-8-sig"))
    except UnicodeDecodeError:
        if (encoding := encoding_of(data)) is None:
            raise BootstrapError("is not text. Save it again in UTF-8.") from None
        return storable_text(data.decode(encoding, errors="replace"))


def rows_of(source: Source) -> Iterator[Row | Problem]:
    return json_objects.read_whole(source) if source.suffix == ".json" else json_objects.read_lines(source)


def objects_of(source: Source, shape: type[Shape]) -> Iterator[tuple[Row, Shape] | Problem]:
    """Each object of a JSON or JSON Lines file, checked against the tool's shape."""
    for row in rows_of(source):
        if isinstance(row, Problem):
            yield row
        else:
            try:
                yield row, shape.model_validate(storable(row.values))
            except ValidationError as error:
                fault = error.errors()[0]
                key = ".".join(map(str, fault["loc"]))
                yield Problem(row.place, f"has a wrong or missing `{key}` ({fault['msg']}). Export it again.")


def json_line(value: object) -> str:
    """In ASCII, since these tools read a file in the locale's encoding on some systems."""
    return json.dumps(value, default=str)

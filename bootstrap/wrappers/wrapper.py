"""A wrapper, and its file."""

import re
import tomllib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from bootstrap.corpus.records import DETECT, Fields
from bootstrap.disk.decoding import read_text
from bootstrap.errors import BootstrapError
from bootstrap.export.files import check_output, whole
from bootstrap.wrappers.applying import Application, extract
from bootstrap.wrappers.inputs import Pages, pages_in, paths_in
from bootstrap.wrappers.layouts import DelimitedLayout, Layout, Record, TreeLayout
from bootstrap.wrappers.page import Page
from bootstrap.wrappers.profiles import Checks
from bootstrap.wrappers.toml_form import decoded, encoded, tables

LAYOUTS = {"tree-path": TreeLayout, "roadrunner": TreeLayout, "lr": DelimitedLayout, "hlrt": DelimitedLayout}
LARGEST_FILE = 500_000  # bytes
MOST_TYPES = 20
MOST_DOTS = 250  # on a line, since the time to parse a dotted key grows with the square of its length

_HEADER = "A wrapper for `bootstrap wrap apply`. You may edit it: docs/wrappers.md explains each key."
_REMEDY = "Name a file that `wrap learn` wrote, and close every quote and bracket in it."
_CHECKS = "What the example pages looked like. Pages that differ too much are reported."


@dataclass(frozen=True)
class Wrapper:
    method: str
    layouts: tuple[Layout, ...]  # one a type of record

    def extract(self, page: Page) -> list[Record]:
        """The records of one page, unchecked."""
        return [record for records in extract(self.layouts, page) for record in records]

    def apply(self, *pages: Pages, fields: Fields = DETECT) -> Application:
        """Nothing is read until the result is iterated over or saved, and pages stream."""
        return Application(self.layouts, lambda remarks: pages_in(pages, fields, remarks), paths_in(pages))

    @classmethod
    def load(cls, path: str | Path) -> "Wrapper":
        file = Path(path).expanduser()
        if not file.is_file():
            raise BootstrapError(f"There is no wrapper file {file}. Make one with `bootstrap wrap learn`.")
        if file.stat().st_size > LARGEST_FILE:
            raise BootstrapError(
                f"{file} is larger than the limit of {LARGEST_FILE:,} bytes for a wrapper. "
                "Name the wrapper first, and then the pages."
            )
        return cls.parse(read_text(file), str(file))

    @classmethod
    def parse(cls, text: str, place: str = "The wrapper") -> "Wrapper":
        text = re.sub(r"\r\n?", "\n", text)
        lines = text.split("\n")
        if any(line.count(".") > MOST_DOTS for line in lines):
            raise BootstrapError(f"{place} has a line with more than {MOST_DOTS} dots. {_REMEDY}")
        try:
            return cls._of(tomllib.loads(text))
        except (ValueError, RecursionError) as error:
            at = re.search(r"at line (\d+)", str(error))
            line = (
                "".join(f"\n    {line.strip()[:200]}" for line in lines[int(at[1]) - 1 :][:1]) if at else ""
            )
            raise BootstrapError(
                f"{place} is not valid TOML: {str(error)[:200]}.{line}\n{_REMEDY}"
            ) from error
        except BootstrapError as error:
            raise BootstrapError(f"{place}, {error}") from error

    def save(self, path: str | Path) -> None:
        with whole(check_output(path, ())) as draft:
            draft.write_text(self.to_toml(), encoding="utf-8", newline="\n")

    def to_toml(self) -> str:
        import tomlkit

        records = tomlkit.aot()
        for layout in self.layouts:
            own = layout.checks
            checks = encoded(replace(own, fields={}, samples=()), tomlkit.table()).comment(_CHECKS)
            checks.update(fields=encoded(own.fields, tomlkit.table()), samples=tables(own.samples))
            table = encoded(replace(layout, checks=Checks()), tomlkit.table())
            del table["fields"]
            table.update(fields=tables(layout.fields), checks=checks)
            records.append(table)
        return f"# {_HEADER}\n{tomlkit.dumps({'method': self.method, 'records': records})}"

    @classmethod
    def _of(cls, table: dict[str, Any]) -> "Wrapper":
        if table.keys() != {"method", "records"}:
            found = ", ".join(map(repr, table))[:200] or "nothing"
            raise BootstrapError(f"at the top: expected 'method' and [[records]], but found {found}.")
        method = decoded(str, table["method"], "method")
        if method not in LAYOUTS:
            raise BootstrapError(
                f"at method: there is no {method[:50]!r}. Choose from: {', '.join(LAYOUTS)}."
            )
        layouts = decoded(tuple[LAYOUTS[method], ...], table["records"], "records")  # type: ignore[valid-type]
        if not 0 < len(layouts) <= MOST_TYPES or not all(layout.fields for layout in layouts):
            raise BootstrapError(
                f"at records: expected 1 to {MOST_TYPES} types, each with [[records.fields]]."
            )
        return cls(method, layouts)

"""All that the user has shown, and each way of changing it. A change gives new marks, so undoing is going back."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from bootstrap.errors import BootstrapError
from bootstrap.workbench.pages.placing import row_for
from bootstrap.workbench.pages.rows import Row, Table
from bootstrap.wrappers.examples import Example, ExamplePage, Refusal, Value
from bootstrap.wrappers.rules import Extent, Match

LONGEST_NAME = 60

Slots = Mapping[str, Sequence[str | Value]]


@dataclass(frozen=True)
class Marks:
    pages: tuple[ExamplePage, ...]
    fields: tuple[str, ...]  # in the order in which they were named
    type: str
    is_list: bool | None = None

    @property
    def taught(self) -> list[ExamplePage]:
        return [given for given in self.pages if given.teaches]

    def marked(self, at: int, table: Table, name: str, extent: Extent) -> "Marks":
        """It takes the place of the record's guesses for that field, or confirms them if it is one of them."""
        name, match, tree = _checked(name), _match(table, extent), table.tree
        row = row_for(table, name, match, self.fields)
        added: dict[str, Sequence[Match]] = {name: [match]}
        if row and not row.own and name not in self.fields:
            # Only two fields together show how much of the page a record is.
            known = next((one for one in self.fields if row.guessed(one)), None)
            added |= (
                {known: [one for one in row.guessed(known) if one.extent(tree) != extent]} if known else {}
            )
        elif row and any(one.extent(tree) == extent for one in row.guessed(name)):
            standing = {cell.value: cell.standing for cell in table.cells(row, name)}
            others = (one for one in row.guessed(name) if standing[one.value] == "guess")
            added[name] = [match, *(one for one in others if one.extent(tree) != extent)]
        given = _without(table, lambda field, own: own.overlaps(extent) if field == name else own == extent)
        return self._with(at, table, _added(table, given, row, added))

    def refused(self, at: int, table: Table, name: str, extent: Extent) -> "Marks":
        given = _without(table, lambda field, own: (field, own) == (name, extent))
        refused = dict.fromkeys([*given.refused, Refusal(name, _match(table, extent))])
        return self._with(at, table, replace(given, refused=list(refused)))

    def confirmed_record(self, at: int, table: Table, node: int) -> "Marks":
        """As it is shown: a field that is empty is known to be absent."""
        row, added = _row(table, node), {}
        for name in self.fields:
            guesses = {cell.value for cell in table.cells(row, name) if cell.standing == "guess"}
            added[name] = [match for match in row.guessed(name) if match.value in guesses]
        return self._with(at, table, _added(table, table.given, row, added, keep_empty=True))

    def refused_record(self, at: int, table: Table, node: int) -> "Marks":
        row, given = _row(table, node), table.given
        if not table.is_list and row.example is None:
            raise BootstrapError(
                "This page is one record. Refuse its values one by one, or leave the page out."
            )
        records = [one for number, one in enumerate(given.records) if number != row.example]
        refused = {*given.refused_records, *([node] if table.is_list and row.found else [])}
        return self._with(at, table, replace(given, records=records, refused_records=sorted(refused)))

    def renamed(self, name: str, new: str) -> "Marks":
        if (new := _checked(new)) in self.fields:
            raise BootstrapError(f"There is a field called {new!r} already. Choose another name.")
        names = {one: new if one == name else one for one in self.fields}
        return self._named(names)

    def without_field(self, name: str) -> "Marks":
        return self._named({one: one for one in self.fields if one != name})

    def shaped(self, is_list: bool) -> "Marks":
        """If a page is one record, all its examples are that one."""
        pages = self.pages
        if not is_list:
            pages = tuple(
                replace(given, records=[Example(_merged(given.records))], refused_records=())
                if given.teaches
                else given
                for given in pages
            )
        return replace(self, pages=pages, is_list=is_list).settled()

    def settled(self) -> "Marks":
        """A field lasts while it has a value, and so does a record. Nothing is left of those that are gone."""
        filled = (
            name for g in self.pages for one in g.records for name, values in one.fields.items() if values
        )
        used = dict.fromkeys(filled)
        fields = tuple(name for name in dict.fromkeys([*self.fields, *used]) if name in used)
        is_list = self.is_list if fields else None
        pages = []
        for given in self.pages:
            records = [
                Example({name: list(one.fields[name]) for name in fields if name in one.fields}, self.type)
                for one in given.records
                if any(one.fields.values())
            ]
            refused = [one for one in given.refused if one.field in used]
            tidy = ExamplePage(
                given.page, records, refused, list(given.refused_records if fields else ()), is_list
            )
            pages.append(given if tidy == given else tidy)  # which keeps its index of the page
        return Marks(tuple(pages), fields, self.type, is_list)

    def _with(self, at: int, table: Table, given: ExamplePage) -> "Marks":
        # Whoever goes on to another page has accepted the guess, which one example a page could overturn.
        elsewhere = any(one.records for number, one in enumerate(self.pages) if number != at)
        is_list = table.is_list if elsewhere and table.layout and self.is_list is None else self.is_list
        if is_list is False and len(given.records) > 1:
            given = replace(given, records=[Example(_merged(given.records))])
        return replace(
            self, pages=(*self.pages[:at], given, *self.pages[at + 1 :]), is_list=is_list
        ).settled()

    def _named(self, names: Mapping[str, str]) -> "Marks":
        """With only these fields, each under its new name."""
        pages = tuple(
            replace(
                given,
                records=[
                    Example({names[name]: values for name, values in one.fields.items() if name in names})
                    for one in given.records
                ],
                refused=[Refusal(names[one.field], one.match) for one in given.refused if one.field in names],
            )
            for given in self.pages
        )
        return replace(self, pages=pages, fields=tuple(names.values())).settled()


def _checked(name: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= LONGEST_NAME:
        raise BootstrapError(
            f"A field's name takes 1 to {LONGEST_NAME} characters, and this has {len(name):,}."
        )
    return name


def _match(table: Table, extent: Extent) -> Match:
    given = table.given
    node = given.node(extent.node or 0)
    whole = node.attribute(extent.attribute) if extent.attribute else table.tree.text
    text, start = whole[extent.start : extent.end], extent.start - (0 if extent.attribute else node.start)
    match = given.find(Value(text, node.index, extent.attribute, start)) if text.strip() else None
    if match is None:
        raise BootstrapError(f"{text[:60]!r} cannot be a value. Select whole words or numbers.")
    return match


def _row(table: Table, node: int) -> Row:
    for row in table.rows:
        if row.node.index == node:
            return row
    raise BootstrapError("That record has changed in another tab. Choose it again.")


def _without(table: Table, goes: Callable[[str, Extent], bool]) -> ExamplePage:
    """A field that loses its last value in a record is unknown there, and not absent."""

    def left(name: str, values: Sequence[str | Value]) -> list[str | Value]:
        places = ((value, table.given.find(value)) for value in values)
        return [value for value, match in places if not (match and goes(name, match.extent(table.tree)))]

    records = [
        Example({name: kept for name, vs in one.fields.items() if (kept := left(name, vs)) or not vs})
        for one in table.given.records
    ]
    return replace(table.given, records=records)


def _added(
    table: Table,
    given: ExamplePage,
    row: Row | None,
    added: Mapping[str, Sequence[Match]],
    keep_empty: bool = False,
) -> ExamplePage:
    """What the user now marks is no longer refused, and neither is its record."""
    records, tree = list(given.records), table.tree
    new = Example({name: list(map(Value.of, own)) for name, own in added.items() if own or keep_empty})
    if row is None or row.example is None:
        records.append(new)
    else:
        records[row.example] = Example(_merged([records[row.example], new]))
    marked = {(name, match.extent(tree)) for name, own in added.items() for match in own}
    nodes = [table.node_of(match) for own in added.values() for match in own]
    return replace(
        given,
        records=records,
        refused=[one for one in given.refused if (one.field, one.match.extent(tree)) not in marked],
        refused_records=[one for one in given.refused_records if not any(map(given.node(one).holds, nodes))],
    )


def _merged(records: Sequence[Example]) -> Slots:
    merged: dict[str, list[str | Value]] = {}
    for record in records:
        for name, values in record.fields.items():
            merged[name] = list(dict.fromkeys([*merged.get(name, ()), *values]))
    return merged

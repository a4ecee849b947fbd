"""A page's examples as a line of JSON: its templates, and what only pointing at the page can tell."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, TypeVar

from bootstrap.corpus.layers import parse_templates
from bootstrap.errors import BootstrapError
from bootstrap.wrappers.examples import Example, ExamplePage, Refusal, Value
from bootstrap.wrappers.page import Page
from bootstrap.wrappers.toml_form import decoded

EXAMPLES_SUFFIX = ".examples.jsonl"
POINTED = "pointed"

Item = TypeVar("Item")


@dataclass(frozen=True)
class _Place:
    """Where a template's value stands. It is ignored once that value has been edited."""

    template: int
    slot: str
    value: Value


def to_line(given: ExamplePage) -> dict[str, Any]:
    templates = [
        {
            "type": one.type,
            "slots": {name: [[_text(v)] for v in values] for name, values in one.fields.items()},
        }
        for one in given.records
    ]
    places = [
        _Place(number, name, value)
        for number, one in enumerate(given.records)
        for name, values in one.fields.items()
        for value in values
        if isinstance(value, Value)
    ]
    pointed = {
        "list": given.is_list,
        "places": [asdict(place) for place in places],
        "refused": [asdict(refusal) for refusal in given.refused],
        "refused_records": list(given.refused_records),
    }
    return {"id": given.page.id, "templates": templates, POINTED: pointed, "text": given.page.source}


def from_line(page: Page, line: Mapping[str, Any]) -> ExamplePage:
    examples, pointed = examples_of(line, page.id), line.get(POINTED)
    if not isinstance(pointed, dict):
        return ExamplePage(page, examples)
    try:
        places = _items(_Place, pointed, "places")
        refused, records = _items(Refusal, pointed, "refused"), _items(int, pointed, "refused_records")
        is_list = decoded(bool | None, pointed.get("list"), f"{POINTED}.list")
        for node in [*records, *(one.match.node for one in refused), *(one.value.node for one in places)]:
            ExamplePage(page).node(node or 0)
    except BootstrapError as error:
        raise BootstrapError(
            f"{page.place}, {error} Mend that, or remove {POINTED!r} from the line."
        ) from error
    pins = {(one.template, one.slot, one.value.text): one.value for one in places}
    pinned = [
        Example(
            {
                name: [pins.get((at, name, _text(v)), v) for v in values]
                for name, values in one.fields.items()
            },
            one.type,
        )
        for at, one in enumerate(examples)
    ]
    return ExamplePage(page, pinned, refused, records, is_list)


def examples_of(line: Mapping[str, Any], place: str) -> list[Example]:
    try:
        templates = parse_templates(line.get("templates") or [])
    except BootstrapError as error:
        raise BootstrapError(f"{place} {error}") from error
    return [
        Example({slot: [names[0] for names in fillers] for slot, fillers in one.slots.items()}, one.event)
        for one in templates
    ]


def _items(kind: type[Item], pointed: Mapping[str, Any], key: str) -> list[Item]:
    items = pointed.get(key, [])
    return [decoded(kind, one, f"{POINTED}.{key}") for one in (items if isinstance(items, list) else [items])]


def _text(value: str | Value) -> str:
    return value if isinstance(value, str) else value.text

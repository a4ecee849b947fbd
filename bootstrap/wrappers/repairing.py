"""Learn a changed layout from the values that were extracted from the old one."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from html import unescape
from itertools import islice
from pathlib import Path

from bootstrap.corpus.records import DETECT, Fields
from bootstrap.errors import BootstrapError
from bootstrap.intake.inputs import Remarks
from bootstrap.methods import AUTO
from bootstrap.wrappers.examples import Example, ExamplePage
from bootstrap.wrappers.finding import folded
from bootstrap.wrappers.inputs import Pages, pages_in, records_in
from bootstrap.wrappers.layouts import Field, Layout
from bootstrap.wrappers.learning import MOST_COMPARED, Learned, from_examples
from bootstrap.wrappers.naming import words_of
from bootstrap.wrappers.page import Page
from bootstrap.wrappers.profiles import Profile, shape
from bootstrap.wrappers.proposals import Column, matched, propose
from bootstrap.wrappers.verification import MOSTLY
from bootstrap.wrappers.wrapper import Wrapper

MOST_SEARCHED = 50  # pages
MOST_REMEMBERED = 5_000  # records
ENOUGH_PAGES = 5
SAME_PAGE, OTHER_PAGE = 0.5, 0.75  # the share of an old record's fields that show it to be on a page

Earlier = Sequence[tuple[str, Example]]  # each with its page's id


def repair(
    wrapper: Wrapper,
    *pages: Pages,
    records: str | Path | Iterable[tuple[str, Example]] = (),
    fields: Fields = DETECT,
) -> Learned:
    """`records` is what `wrap apply` wrote before the change. The wrapper remembers a few records itself."""
    remarks = Remarks()
    changed = list(islice(pages_in(pages, fields, remarks), MOST_SEARCHED))
    ids, earlier = {page.id for page in changed}, list[tuple[str, Example]]()
    for id, example in records_in(records) if isinstance(records, str | Path) else records:
        if id in ids or len(earlier) < MOST_REMEMBERED:
            earlier.append((id, example))
    parts = [_repaired(wrapper, layout, changed, earlier) for layout in wrapper.layouts]
    if len({part.wrapper.method for part in parts}) > 1:
        parts = [_repaired(wrapper, layout, changed, earlier, "tree-path") for layout in wrapper.layouts]
    layouts = tuple(layout for part in parts for layout in part.wrapper.layouts)
    found = [own for part in parts for own in part.records]
    return Learned(
        Wrapper(parts[0].wrapper.method, layouts), found, [n for p in parts for n in p.notes], remarks
    )


def _repaired(
    wrapper: Wrapper, layout: Layout, pages: Sequence[Page], earlier: Earlier, method: str = AUTO
) -> Learned:
    names = list(dict.fromkeys(one.name for one in layout.fields))
    samples = [("", Example(sample, layout.type)) for sample in layout.checks.samples]
    known = [
        (id, Example({name: one.fields[name] for name in names if name in one.fields}, one.type))
        for id, one in [*earlier, *samples]
        if one.type == layout.type
    ]
    examples, notes = _recognised(layout, pages, known), list[str]()
    if _lacking(names, examples):
        with suppress(BootstrapError):  # pages that cannot be compared leave the fields lacking
            guessed, notes = _guessed(wrapper, layout, pages[:MOST_COMPARED], known)
            examples = min(examples, guessed, key=lambda option: len(_lacking(names, option)))
    if lacking := _lacking(names, examples):
        raise BootstrapError(
            f"Could not find {', '.join(lacking)} on the new pages. Give --records that were extracted from "
            "some of the same items, or an example to `wrap learn`. If a field is gone, delete it from the wrapper."
        )
    learned = from_examples(examples, method, layout.is_list)
    return replace(learned, notes=[*notes, *learned.notes])


def _lacking(names: Sequence[str], pages: Sequence[ExamplePage]) -> list[str]:
    return [name for name in names if not any(one.fields.get(name) for page in pages for one in page.records)]


def _recognised(layout: Layout, pages: Sequence[Page], known: Earlier) -> list[ExamplePage]:
    """The old records that are still on the pages, without the values that have changed."""
    keyed = [
        (id, one, {n: [folded(str(v)) for v in vs] for n, vs in one.fields.items() if vs})
        for id, one in known
    ]
    names, taught = [one.name for one in layout.fields], list[ExamplePage]()
    for page in pages:
        given, present = ExamplePage(page), {}
        text = folded(page.tree.text) + folded(unescape(page.source))
        for id, example, keys in keyed:
            least = max((SAME_PAGE if id == page.id else OTHER_PAGE) * len(keys), min(len(names), 2))
            if sum(any(key in text for key in own) for own in keys.values()) < least:
                continue
            kept = {
                name: values
                for name, values in example.fields.items()
                if all(given.locator.occurrences(str(value)) for value in values)
            }
            if (count := sum(map(bool, kept.values()))) >= least:
                present[repr(kept)] = (id == page.id, count), Example(kept, example.type)
        own = [pair for pair in present.values() if pair[0][0]] or list(present.values())
        chosen = own if layout.is_list else sorted(own, key=lambda pair: pair[0])[-1:]
        adds_a_field = any(one.fields.get(name) for name in _lacking(names, taught) for _, one in chosen)
        if chosen and (len(taught) < ENOUGH_PAGES or adds_a_field):
            taught.append(replace(given, records=[example for _, example in chosen]))
        if len(taught) >= ENOUGH_PAGES and not _lacking(names, taught):
            break
    return taught


def _guessed(
    wrapper: Wrapper, layout: Layout, pages: Sequence[Page], known: Earlier
) -> tuple[list[ExamplePage], list[str]]:
    """Compare the pages, and know each field by its old values, by what still works, or by its looks."""
    application = replace(wrapper, layouts=(layout,)).apply(pages)
    still = [record for page in application for record in page.records]
    broken = {fault.field for fault in application.report.faults}
    lexicons: dict[str, list[str]] = defaultdict(list)
    sound = ({name: own for name, own in one.values.items() if name not in broken} for one in still)
    for values in [*(one.fields for _, one in known), *sound]:
        for name, own in values.items():
            lexicons[name] += map(str, own)
    proposal, notes = propose(pages, layout.is_list), []
    names = matched(proposal.columns, lexicons)
    for name, profile in layout.checks.fields.items():
        free = [column for column in proposal.columns if column not in names]
        if name not in names.values() and (column := _lookalike(_clues(layout, name), profile, free)):
            names[column] = name
            notes.append(f"{name} was known only by its looks, as in {column.texts[0][:80]!r}. Check it.")
    order = dict.fromkeys(one.name for one in layout.fields)
    by_name: Mapping[str, Column] = {name: column for column, name in names.items()}
    columns = [replace(by_name[name], name=name) for name in order if name in by_name]
    return replace(proposal, columns=columns).examples(layout.type), notes


def _clues(layout: Layout, name: str) -> set[frozenset[str]]:
    """The words of the field's name, and of each caption and class by which its old rules knew it."""
    rules = [
        rule for one in layout.fields if isinstance(one, Field) and one.name == name for rule in one.rules
    ]
    texts = (test.value for rule in rules for step in rule.path.steps[-2:] for test in step.tests)
    return set(filter(None, map(words_of, [name, *texts])))


def _lookalike(clues: set[frozenset[str]], profile: Profile, columns: Sequence[Column]) -> Column | None:
    """The one column whose values fit, or of several the one that the page calls as it did the field."""

    def fits(text: str) -> bool:
        return profile.admits(text) and (not profile.shapes or shape(text) in profile.shapes)

    fitting = [column for column in columns if sum(map(fits, column.texts)) >= MOSTLY * len(column.texts)]
    called = [
        column
        for column in fitting
        if any(clue <= words_of(f"{column.caption} {column.hint}") for clue in clues)
    ]
    return next((options[0] for options in (called, fitting) if len(options) == 1), None)

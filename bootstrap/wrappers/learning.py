"""From pages, with examples or without, to a wrapper."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from bootstrap.corpus.records import DETECT, Fields
from bootstrap.errors import BootstrapError
from bootstrap.intake.inputs import Remarks
from bootstrap.methods import AUTO
from bootstrap.wrappers.applying import extract
from bootstrap.wrappers.examples import DEFAULT_TYPE, MOST_NOTES, ExamplePage, Lesson, locate
from bootstrap.wrappers.finding import folded
from bootstrap.wrappers.inputs import Pages, examples_in
from bootstrap.wrappers.layouts import Layout, Record
from bootstrap.wrappers.observing import checks_of
from bootstrap.wrappers.proposals import Lexicons, named, propose
from bootstrap.wrappers.tree_path import learn_paths
from bootstrap.wrappers.wien import learn_delimiters
from bootstrap.wrappers.wrapper import LAYOUTS, Wrapper

METHODS = (AUTO, *LAYOUTS)
MOST_PAGES = 30  # with examples
MOST_COMPARED = 8  # without


@dataclass(frozen=True)
class Learned:
    wrapper: Wrapper
    records: Sequence[Sequence[Record]]  # what it finds on each page that it was learned from
    notes: Sequence[str] = ()  # sentences, on examples that are not on their page or not reproduced
    remarks: Remarks = field(default_factory=Remarks)


def learn(
    *pages: Pages,
    method: str = AUTO,
    is_list: bool | None = None,
    type: str = DEFAULT_TYPE,
    lexicons: Lexicons | None = None,
    fields: Fields = DETECT,
) -> Learned:
    """Learn from the pages' examples, or by comparing the pages if they have none.

    `is_list` overrules the guess whether a page has many records. `type` and `lexicons` name the records and
    the fields where there are no examples to do so.
    """
    if method not in METHODS:
        raise BootstrapError(
            f"There is no wrapper method called {method!r}. Choose from: {', '.join(METHODS)}."
        )
    remarks, notes = Remarks(), list[str]()
    taught: list[ExamplePage] = []
    bare: list[ExamplePage] = []
    for given in examples_in(pages, fields, remarks):
        teaches = method != "roadrunner" and given.teaches
        (taught if teaches else bare).append(given)
        del bare[MOST_COMPARED:]
        if len(taught) > MOST_PAGES:
            notes.append(f"Only the first {MOST_PAGES} pages with examples were used.")
            taught.pop()
            break
    _check_trees(taught or bare)
    if is_list is None:
        is_list = next((given.is_list for given in taught if given.is_list is not None), None)
    if not any(given.records for given in taught):
        if method not in (AUTO, "roadrunner"):
            raise BootstrapError(
                f"{method} needs example records, and the pages have none. "
                'Give them as field=value or under "templates", or leave out --method.'
            )
        proposal = named(propose([given.page for given in bare or taught], is_list), lexicons or {})
        learned = from_examples(proposal.examples(type), "tree-path", proposal.is_list)
        return Learned(replace(learned.wrapper, method="roadrunner"), learned.records, (), remarks)
    learned = from_examples(taught, method, is_list)
    return replace(learned, notes=[*notes, *learned.notes], remarks=remarks)


def from_examples(pages: Sequence[ExamplePage], method: str, is_list: bool | None) -> Learned:
    """The default is paths, unless delimiters give back more of the examples."""
    notes: list[str] = []
    types = dict.fromkeys(example.type for given in pages for example in given.records)
    lessons = {type: locate(pages, type, notes) for type in types}
    paths: Mapping[str, Layout | None] = {
        type: learn_paths(type, own, is_list) for type, own in lessons.items()
    }
    attempts = []
    for name in ("tree-path", "hlrt") if method == AUTO else (method,):
        layouts = paths
        if name != "tree-path":
            lists = {
                type: layout.is_list if layout else is_list is not False for type, layout in paths.items()
            }
            layouts = {t: learn_delimiters(t, own, lists[t], name == "hlrt") for t, own in lessons.items()}
        if usable := [layout for layout in layouts.values() if layout]:
            attempts.append(_tried(Wrapper(name, tuple(usable)), pages, lessons))
            if not attempts[-1].notes or any(given.refused or given.refused_records for given in pages):
                break
    # Delimiters break more easily on new pages, so they must do far better.
    if attempts[1:] and len(attempts[1].notes) + 1 < len(attempts[0].notes) / 2:
        del attempts[0]
    best = next(iter(attempts), None)
    if best is None or not any(best.records):
        raise BootstrapError(
            "No wrapper gives back the examples. Check that each record's values belong together, "
            "or try another --method."
        )
    more = len(best.notes) - MOST_NOTES
    rest = [f"{more:,} more example values are not given back."] if more > 0 else []
    return replace(best, notes=[*notes, *best.notes[:MOST_NOTES], *rest])


def _check_trees(pages: Sequence[ExamplePage]) -> None:
    for given in pages:
        try:
            _ = given.page.tree
        except BootstrapError as error:
            raise BootstrapError(f"{given.page.id} {error}") from error


def _tried(
    wrapper: Wrapper, pages: Sequence[ExamplePage], lessons: Mapping[str, Sequence[Lesson]]
) -> Learned:
    """The wrapper with its checks, and a note for each example that it does not give back."""
    found = [extract(wrapper.layouts, given.page) for given in pages]
    layouts = tuple(
        replace(
            layout, checks=checks_of(layout, [(g.page, own[at]) for g, own in zip(pages, found, strict=True)])
        )
        for at, layout in enumerate(wrapper.layouts)
    )
    records = {id(given): [r for own in each for r in own] for given, each in zip(pages, found, strict=True)}
    notes = [
        note
        for type, own in lessons.items()
        for lesson in own
        for note in _unreproduced(
            lesson, [record for record in records[id(lesson.given)] if record.type == type]
        )
    ]
    return Learned(replace(wrapper, layouts=layouts), list(records.values()), notes)


def _unreproduced(lesson: Lesson, records: Sequence[Record]) -> Iterator[str]:
    found = [
        {(name, folded(value)) for name, values in record.values.items() for value in values}
        for record in islice(records, 5_000)
    ]
    for example in lesson.records:
        wanted = [
            (name, t, {(name, folded(s)) for s in t.spellings}) for name, ts in example.items() for t in ts
        ]
        keys = {key for *_, spellings in wanted for key in spellings}
        best = max(found, key=lambda values: len(values & keys), default=set())
        for name, target, spellings in wanted:
            if best.isdisjoint(spellings):
                yield f"{lesson.given.page.id}: the wrapper does not give back the {name} {target.text[:200]!r}."

"""Show what `discover` found, and what was picked from it."""

from collections.abc import Iterable, Sequence

from rich.text import Text

from bootstrap.cli.consoles import err, out
from bootstrap.cli.screens.standing import show_steps
from bootstrap.cli.text import one_line, plain
from bootstrap.discovered import Discovered, FoundClass, FoundEvent
from bootstrap.operations.picking import Picked
from bootstrap.operations.status import Step
from bootstrap.phrasing import counted

TERMS, CLASSES, MEMBERS, EVENTS = 30, 20, 6, 12

Row = tuple[str | Text, str | Text]


def show_notes(found: Discovered) -> None:
    for note in found.notes:
        err.note(note)


def show_found(found: Discovered, everything: bool, command: str) -> None:
    out.line_of(f"Read {counted(found.read, 'document')} ({counted(found.words, 'word')})", style="bold")
    if found.relevant:
        source = "The query retrieved" if found.query else "Your labels point to"
        out.line_of(f"{source} {found.relevant:,} of them. What sets those apart comes first.")
    terms = found.terms[:TERMS]
    _section("Terms", terms, found.terms, [("", ", ".join(term.variants[0] for term in terms))])
    classes = found.classes if everything else found.classes[:CLASSES]
    _section("Classes", classes, found.classes, map(_class_row, classes))
    events = found.events if everything else found.events[:EVENTS]
    _section("Events", events, found.events, (row for event in events for row in _event_rows(event)))
    rows = [(one.heading, ", ".join(one.items)) for one in found.suggestions]
    _section("For your task", rows, rows, rows)
    if found.classes or found.events:
        steps = [
            Step("discover --pick", "choose classes and events"),
            Step("report", "see all of them, with a map"),
            Step("export terms -o terms.csv", "get every term"),
        ]
        show_steps(steps, command)


def show_picked(picked: Picked, command: str) -> None:
    for sentence in picked.kept:
        err.note(sentence)
    if not (picked.classes or picked.events):
        out.line_of("Nothing was added to the task.")
        return
    out.line_of("Added to the task", style="bold")
    files = [(f"seeds/{name}.txt", ", ".join(seeds)) for name, seeds in picked.classes.items()]
    events = [("bootstrap.toml", f"{name}, with {', '.join(slots)}") for name, slots in picked.events.items()]
    out.listing([*files, *events])
    steps = [Step("", "Read those files, and delete what does not belong."), Step("learn", "learn the task")]
    show_steps(steps, command)


def event_details(event: FoundEvent) -> list[Text]:
    """A line for each slot, then the best patterns and an example."""
    slots = [
        Text.assemble(
            one_line(f"{slot.role}: {' or '.join(slot.classes)}"),
            plain(" ") + one_line(f"({slot.count:,}: {', '.join(slot.fillers[:3])})", "dim"),
        )
        for slot in event.slots
    ]
    patterns = "; ".join(f"{text} ({count:,})" for text, count in event.patterns[:2])
    examples = [
        Text.assemble(
            "“", plain(one.before), plain(one.verb, "underline"), plain(one.after), "”", style="italic"
        )
        for one in event.examples[:1]
    ]
    return [*slots, *([one_line(patterns, "dim")] if patterns else []), *examples]


def _section(title: str, shown: Sequence[object], among: Sequence[object], rows: Iterable[Row]) -> None:
    if shown:
        out.print()
        part = f" (the first {len(shown)} of {len(among):,})" if len(shown) < len(among) else ""
        out.line_of(plain(title, "bold"), plain(part, "dim"))
        out.listing(rows, style="cyan")


def _class_row(one: FoundClass) -> Row:
    return plain(f"{one.number:>2} {one.name}"), Text.assemble(
        one_line(", ".join(one.members[:MEMBERS])), (f" ({one.summary})", "dim")
    )


def _event_rows(event: FoundEvent) -> list[Row]:
    heading = Text.assemble(one_line(", ".join(event.triggers), "bold"), (f" ({event.summary})", "dim"))
    return [
        (plain(f"{event.number:>2} {event.name}"), heading),
        *(("", line) for line in event_details(event)),
    ]

"""Show scores as tables."""

from collections.abc import Iterable, Mapping

from rich import box
from rich.console import Console
from rich.table import Table

from bootstrap.cli.text import one_line
from bootstrap.phrasing import counted
from bootstrap.scoring import Scores
from bootstrap.scoring.slots import SlotCounts
from bootstrap.scoring.tally import Tally
from bootstrap.scoring.templates import TemplateScores

MEASURE_NAMES = {"muc": "MUC", "b_cubed": "B-cubed", "ceaf_e": "CEAF-e"}
SLOT_HEADINGS = ("POS", "ACT", "COR", "PAR", "INC", "SPU", "MIS", "REC", "PRE", "OVG")
SLOT_LEGEND = (
    "Possible, actual, correct, partial, incorrect, spurious and missing fillers; "
    "recall and precision with half credit for a partial one; overgeneration."
)


def show(scores: Scores, console: Console | None = None) -> None:
    """Print a table for each layer that was scored, in percent."""
    console = console or Console(highlight=False)
    console.print(_coverage(scores), end="\n\n")
    if scores.labels:
        console.print(_tallies("Labels", {"relevant": scores.labels.total}))
        if scores.labels.average_precision is not None:
            console.print(f" Average precision: {percent(scores.labels.average_precision)}")
        console.print()
    if scores.spans:
        table = _tallies("Spans", scores.spans.classes)
        _add_total(table, "all classes", _tally_cells(scores.spans.total))
        console.print(table, "")
    if scores.templates:
        table = _tallies("Templates", {"types": scores.templates.types, "fillers": scores.templates.fillers})
        _add_total(table, "both", _tally_cells(scores.templates.total))
        console.print(table, "")
        if scores.templates.slots:
            console.print(_slots(scores.templates), "")
    if clusters := scores.clusters:
        table = _tallies("Coreference", {MEASURE_NAMES[name]: t for name, t in clusters.measures.items()})
        means = map(percent, (clusters.precision, clusters.recall, clusters.f1))
        _add_total(table, "CoNLL mean", ["", "", *means])
        console.print(table, "")


def _coverage(scores: Scores) -> str:
    sentences = [f"Matched {counted(scores.matched, 'document')} by id."]
    if scores.only_gold:
        sentences.append(
            f"Counted as missed: {counted(scores.only_gold, 'gold document')} with no prediction."
        )
    if scores.only_predicted:
        sentences.append(f"Left out: {counted(scores.only_predicted, 'predicted document')} with no gold.")
    return "\n".join(sentences)


def figures(title: str, headings: Iterable[str]) -> Table:
    """An empty table with a column of names, and one of numbers for each heading."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, collapse_padding=True)
    table.add_column(title, overflow="fold")
    for heading in headings:
        table.add_column(heading, justify="right", no_wrap=True)
    return table


def _tallies(title: str, rows: Mapping[str, Tally]) -> Table:
    table = figures(title, ("Gold", "Predicted", "Precision", "Recall", "F1"))
    for name, tally in rows.items():
        table.add_row(one_line(name), *_tally_cells(tally))
    return table


def _slots(templates: TemplateScores) -> Table:
    table = figures("Slot", SLOT_HEADINGS)
    table.caption, table.caption_justify = SLOT_LEGEND, "left"
    for slot, counts in templates.slots.items():
        table.add_row(one_line(slot), *_slot_cells(counts))
    _add_total(table, "all slots", _slot_cells(templates.all_slots))
    return table


def _add_total(table: Table, name: str, cells: Iterable[str]) -> None:
    table.add_row(name, *cells, style="bold")


def _tally_cells(tally: Tally) -> list[str]:
    shares = (tally.precision, tally.recall, tally.f1)
    return [f"{tally.gold:,}", f"{tally.predicted:,}", *map(percent, shares)]


def _slot_cells(slot: SlotCounts) -> list[str]:
    counts = (
        slot.possible,
        slot.actual,
        slot.correct,
        slot.partial,
        slot.incorrect,
        slot.spurious,
        slot.missing,
    )
    shares = (slot.tally.recall, slot.tally.precision, slot.overgeneration)
    return [*map(str, counts), *(f"{100 * share:.0f}" for share in shares)]


def percent(share: float) -> str:
    return f"{100 * share:.2f}"

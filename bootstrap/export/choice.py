"""What `export` can write, by name."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

from bootstrap.errors import BootstrapError
from bootstrap.exchange.annotated import Losses
from bootstrap.export.knowledge import EXPORTS, write_knowledge
from bootstrap.store import Store
from bootstrap.task.spec import Task

RULES = "rules"


@dataclass(frozen=True)
class Exported:
    count: int  # of lines, rules or documents
    notes: tuple[str, ...] = ()  # what the format could not hold


def export(
    store: Store, task: Callable[[], Task], what: str, output: Path | TextIO, judged: bool
) -> Exported:
    """Only other tools' formats need the `task`, so judgments can be saved even while it has a fault."""
    if what in EXPORTS and not judged:
        return Exported(write_knowledge(store, what, output))
    from bootstrap.exchange.formats import WRITTEN  # late, since these are slow to import
    from bootstrap.export.annotations import write_annotations

    if what in WRITTEN:
        losses = Losses()
        return Exported(write_annotations(store, task(), what, judged, output, losses), losses.sentences())
    if what not in (known := (*EXPORTS, RULES, "terms")):
        raise BootstrapError(f"Cannot export {what!r}. Choose from: {', '.join([*known, *WRITTEN])}.")
    if judged:
        raise BootstrapError(f"--judged is for {', '.join(WRITTEN)}, not for {what}.")
    from bootstrap.export.rules import write_rules

    return Exported(*write_rules(store, output))

"""The project's SQLite database."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from bootstrap.store.changes import Changes, Difference, Item
    from bootstrap.store.documents import Placed
    from bootstrap.store.log import Judgment, Layer
    from bootstrap.store.runs import Run
    from bootstrap.store.store import Store

__all__ = ["Changes", "Difference", "Item", "Judgment", "Layer", "Placed", "Run", "Store"]
_HOMES = {"Placed": "documents", "Judgment": "log", "Layer": "log", "Run": "runs", "Store": "store"}
_HOMES |= dict.fromkeys(("Changes", "Difference", "Item"), "changes")


def __getattr__(name: str) -> Any:
    # Late, so that `search` can read through `snapshot` without loading pydantic.
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)

"""The project's SQLite database."""

from bootstrap.store.changes import Changes, Difference, Item
from bootstrap.store.documents import Placed
from bootstrap.store.log import Judgment, Layer
from bootstrap.store.runs import Run
from bootstrap.store.store import Store

__all__ = ["Changes", "Difference", "Item", "Judgment", "Layer", "Placed", "Run", "Store"]

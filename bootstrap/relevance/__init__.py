"""Which documents matter."""

from bootstrap.relevance.collection import Collection
from bootstrap.relevance.filter import Filter
from bootstrap.relevance.fitting import Fitted, Opinion, fit, refit

__all__ = ["Collection", "Filter", "Fitted", "Opinion", "fit", "refit"]

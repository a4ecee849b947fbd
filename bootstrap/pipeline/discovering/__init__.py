"""Terms, classes and events for a user who has no seeds yet."""

from bootstrap.pipeline.discovering.discoverer import Discoverer

__all__ = ["Discoverer"]

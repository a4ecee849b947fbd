"""Weakly supervised information extraction: from ten seeds a class to a table of events."""

from typing import TYPE_CHECKING, Any

from bootstrap.document import Document
from bootstrap.errors import BootstrapError

if TYPE_CHECKING:
    from bootstrap.project import Project

__all__ = ["BootstrapError", "Document", "Project"]


def __getattr__(name: str) -> Any:
    # Late, so that `--help` and the parser's worker processes do not load every layer.
    if name == "Project":
        from bootstrap.project import Project

        return Project
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

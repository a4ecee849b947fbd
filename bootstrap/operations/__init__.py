"""What each command does with a project: load, call and save.

A module is imported when it is first used, so that a command waits only for the libraries that it needs.
"""

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bootstrap.operations import (
        adding,
        demonstrating,
        exploring,
        exporting,
        extracting,
        learning,
        picking,
        removing,
        reporting,
        reviewing,
        status,
    )

__all__ = [
    "adding",
    "demonstrating",
    "exploring",
    "exporting",
    "extracting",
    "learning",
    "picking",
    "removing",
    "reporting",
    "reviewing",
    "status",
]


def __getattr__(name: str) -> ModuleType:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return import_module(f"{__name__}.{name}")

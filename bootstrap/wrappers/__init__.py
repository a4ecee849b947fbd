"""Records from web pages: learn a site's layout, apply it, notice when it changes, and learn it again."""

from bootstrap.wrappers.applying import Application, Report, Wrapped
from bootstrap.wrappers.examples import Example, ExamplePage, Refusal, Value
from bootstrap.wrappers.layouts import Record
from bootstrap.wrappers.learning import METHODS, Learned, learn
from bootstrap.wrappers.page import Page
from bootstrap.wrappers.repairing import repair
from bootstrap.wrappers.rules import Match
from bootstrap.wrappers.wrapper import Wrapper

__all__ = [
    "METHODS",
    "Application",
    "Example",
    "ExamplePage",
    "Learned",
    "Match",
    "Page",
    "Record",
    "Refusal",
    "Report",
    "Value",
    "Wrapped",
    "Wrapper",
    "learn",
    "repair",
]

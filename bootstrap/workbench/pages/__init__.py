"""The workbench for saved web pages, in which the user teaches a wrapper by pointing at values."""

from bootstrap.workbench.pages.app import PageWorkbench, annotate

__all__ = ["PageWorkbench", "annotate"]

"""Pages that a local server shows in the user's browser, and the workbench for marking up text."""

"""The command line. Nothing else prints."""

import atexit
import gc
import os


def main() -> None:
    """Run the `bootstrap` command."""
    # A run makes millions of small objects and few cycles, so collecting often is a waste.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)  # and so is the collection at exit
    from bootstrap.cli.commands import app
    from bootstrap.cli.failures import reporting_failures

    # `-C` enters the project, which may be somebody else's: no library's child process may import from it.
    os.environ["PYTHONSAFEPATH"] = "1"
    with reporting_failures():
        app(prog_name="bootstrap")

"""Every way in which a command can fail ends in an exit status, and no traceback."""

import io
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, NoReturn

from typer.core import TyperGroup

from bootstrap.cli.consoles import alarm, err
from bootstrap.cli.text import plain
from bootstrap.errors import BootstrapError

INTERRUPTED = 128 + signal.SIGINT
PIPE_CLOSED = 141  # as if ended by SIGPIPE, which Windows lacks


class Commands(TyperGroup):
    """Gives Ctrl-C and a closed pipe the shell's usual statuses, and each command `--quiet`."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        [quiet] = (option for option in self.params if option.name == "quiet")
        for command in self.commands.values():
            for one in (command, *getattr(command, "commands", {}).values()):
                one.params.append(quiet)

    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            _interrupted()
        except BrokenPipeError:
            _drop_output()
            sys.exit(PIPE_CLOSED)  # as after `| head`, where the reader has all that it wants


@contextmanager
def reporting_failures() -> Iterator[None]:
    err.quiet = False
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that drafts and workers are cleaned up
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        yield
    except KeyboardInterrupt:
        _interrupted()
    except Exception as error:
        if os.environ.get("BOOTSTRAP_TRACEBACK"):
            raise
        _drop_output()
        _fail(_describe(error))


def _describe(error: Exception) -> str:
    match error:
        case BootstrapError():
            return str(error)
        case OSError():
            place = f"{error.filename}: " if error.filename else ""
            return (
                f"{place}{error.strerror or error}. Check paths, permissions and free space, and try again."
            )
        case MemoryError():
            return "There is not enough memory. Close other programs, or use fewer documents."
        case _:
            return (
                f"Something unforeseen went wrong ({type(error).__name__}: {error}). "
                "Documents and answers are safe. Set BOOTSTRAP_TRACEBACK=1 for the details to report."
            )


def _drop_output() -> None:
    """What cannot be written now would fail again, and noisily, as Python exits."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _interrupted() -> NoReturn:
    alarm.line_of("Interrupted. Whatever was stored is intact.", style="yellow")
    sys.exit(INTERRUPTED)


def _fail(message: str) -> NoReturn:
    with suppress(OSError):
        alarm.line_of(plain("Error: ", "bold red"), message)
    sys.exit(1)

"""`bootstrap review`: choose how to ask, and sum up at the end."""

from __future__ import annotations

import os
import sys
from typing import TYPE_CHECKING

from bootstrap.cli.consoles import err
from bootstrap.cli.review import lines
from bootstrap.cli.review.cards import Cards
from bootstrap.cli.review.screen import tally
from bootstrap.cli.screens.quality import show_quality
from bootstrap.errors import BootstrapError
from bootstrap.phrasing import counted
from bootstrap.review.agenda import ORDERS, Agenda
from bootstrap.review.session import Session
from bootstrap.task.spec import Task

if TYPE_CHECKING:
    from bootstrap.project import Project


def order_of(**options: bool) -> str:
    """The order that the options name. They exclude each other."""
    given = [name for name, on in options.items() if on]
    if len(given) > 1:
        raise BootstrapError(f"--{given[0]} and --{given[1]} do different things. Give one of them.")
    return next((name for name in given if name in ORDERS), "useful")


def run(project: Project, agenda: Agenda, as_json: bool) -> None:
    with project.review(**vars(agenda)) as session:
        interview(session, project.task, as_json)
    if session.changed:
        err.line_of("The model now reflects every answer. `bootstrap report` shows what changed.")
    if agenda.order == "audit":
        show_quality(project.status().quality, aside=True)


def interview(session: Session, task: Task, as_json: bool) -> None:
    """Ask until the questions or the user's patience end. Every way of stopping is a `q`."""
    cards = Cards(task, session.document)
    try:
        if as_json:
            lines.converse(session, lines.as_json(session))
        elif not (sys.stdin.isatty() and sys.stdout.isatty()) or os.environ.get("TERM") == "dumb":
            lines.converse(session, lines.as_text(session, cards))
        elif session.question is not None:
            from bootstrap.cli.review.prompt import Prompt  # scripts need not wait for prompt_toolkit

            Prompt(session, task, cards, session.question).run()
    except (KeyboardInterrupt, EOFError):
        pass
    except BrokenPipeError:
        # The reader has gone. Python would fail again on flushing the unread question at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    for sentence in _summary(session):
        err.line_of(sentence)


def _summary(session: Session) -> list[str]:
    sentences = []
    if session.replies:
        sentences.append(
            f"Reviewed {counted(len(session.replies), 'question')}: {tally(session)}. All saved."
        )
    if session.limit is not None and session.spent >= session.limit:
        sentences.append(f"The limit of {session.limit:,} is reached.")
    elif session.exhausted:
        sentences.append(
            f"Nothing worth asking is left{'' if session.limit is None else ' within the limit'}."
        )
    elif not session.replies:
        sentences.append("No question was answered.")
    if session.settled:
        sentences.append("Recent answers have stopped changing the model.")
    return sentences

"""Review a line at a time: as JSON for scripts, or as plain text where there is no terminal."""

import json
import sys
from collections.abc import Callable

from bootstrap.cli.consoles import alarm, err, out, write_json
from bootstrap.cli.review.cards import Cards, View
from bootstrap.cli.review.screen import SETTLED
from bootstrap.errors import BootstrapError
from bootstrap.judgments import DocumentQuestion, Question, TemplateQuestion
from bootstrap.questions_json import parse_answer, question_from_json, question_to_json
from bootstrap.review.session import Session

ANSWERS = "y (yes), n (no), s (skip), u (undo) or q (quit)"


def as_json(session: Session) -> Callable[[Question], None]:
    def ask(question: Question) -> None:
        fields = question_to_json(question)
        if isinstance(question, DocumentQuestion):
            fields["text"] = session.document(question.document).text
        write_json([fields])

    return ask


def as_text(session: Session, cards: Cards) -> Callable[[Question], None]:
    def ask(question: Question) -> None:
        fills = len(question.fills) if isinstance(question, TemplateQuestion) else 0
        card = cards.card(question, View([str(place + 1) for place in range(fills)], lines=True))
        out.rule(f"Question {len(session.replies) + 1:,}", characters="-", align="left")
        for part in (card.question, card.hint, "", *card.body, "", f"Answer {ANSWERS}:"):
            out.print(part)

    return ask


def converse(session: Session, ask: Callable[[Question], None]) -> None:
    """Write one question for each line read, even a wrong one, so that a driver never waits in vain."""
    told = False
    while (question := session.question) is not None:
        if session.settled and not told:
            err.line_of(SETTLED)
        told = session.settled
        ask(question)
        line = sys.stdin.buffer.readline()
        typed = line.decode("utf-8-sig", errors="replace").strip()
        typed = typed if typed.startswith("{") else typed.lower()
        if not line or typed in ("q", "quit"):
            return
        if complaint := _obey(session, question, typed):
            alarm.line_of(complaint)


def _obey(session: Session, question: Question, typed: str) -> str | None:
    """Do what a line says, or say why not."""
    if typed in ("s", "skip"):
        session.skip()
    elif typed in ("u", "undo"):
        return None if session.undo() else "There is nothing to undo."
    elif typed in ("", "?", "h", "help"):
        return f"Answer {ANSWERS}."
    elif typed.startswith("{"):
        return _correct(session, question, typed)
    else:
        try:
            answer = parse_answer(typed, question)
        except BootstrapError as error:
            return f"{error} Or s to skip, u to undo, q to quit."
        session.answer(answer)
    return None


def _correct(session: Session, question: Question, typed: str) -> str | None:
    """The line is the template as it should be: its `fills`, its `event`, or both."""
    if not isinstance(question, TemplateQuestion):
        return f"Only a template can be corrected. Answer {ANSWERS}."
    try:
        changed = {key: value for key, value in json.loads(typed).items() if key in ("event", "fills")}
        corrected = question_from_json(question_to_json(question) | changed)
        if not (changed and isinstance(corrected, TemplateQuestion)):
            return 'A correction needs "fills" or "event".'
        session.correct(corrected)
    except (json.JSONDecodeError, BootstrapError) as error:
        return f"That correction cannot be used: {error}"
    return None

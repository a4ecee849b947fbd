"""`bootstrap review --list`: what has been answered, by whom and when."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rich.text import Text

from bootstrap.cli.consoles import err, out, write_json
from bootstrap.cli.review.cards import Cards
from bootstrap.cli.text import local_time, one_line
from bootstrap.questions_json import format_answer, question_to_json
from bootstrap.review.agenda import PastAnswer

if TYPE_CHECKING:
    from bootstrap.project import Project


def show(project: Project, limit: int | None, kinds: Sequence[str], as_json: bool) -> None:
    answers = project.answers(kinds)
    answers = answers if limit is None else answers[max(0, len(answers) - limit) :]
    if as_json:
        write_json(
            {"number": past.number, **question_to_json(past.question)}
            | {"answer": _said(past), "who": past.who, "when": past.when}
            for past in answers
        )
        return
    if not answers:
        err.line_of("There is no answer to list.")
        return
    with project.store() as store:
        cards = Cards(project.task, store.document)
        rows = [[*_cells(past), cards.gist(past.question)] for past in answers]
    widths = [max(cell.cell_len for cell in column) for column in zip(*rows, strict=True)]
    for row in rows:
        for cell, width in zip(row[:-1], widths, strict=False):
            cell.align("left", width)
        line = Text("  ").join(row)
        if out.is_terminal:
            line.truncate(out.width, overflow="ellipsis")
        out.line_of(line)
    err.line_of("To answer one again: bootstrap review --change NUMBER", style="dim")


def _said(past: PastAnswer) -> str:
    return format_answer(past.answer) if past.answer else "s"


def _cells(past: PastAnswer) -> list[Text]:
    colour = "dim" if past.answer is None else "green" if past.answer.yes else "red"
    return [
        Text(str(past.number), "bold"),
        one_line(local_time(past.when), "dim"),
        one_line(past.who),
        Text(past.question.kind, "dim"),
        Text(_said(past), colour),
    ]

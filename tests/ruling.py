"""Parse a few sentences, and run rules or a learner on them."""

import re
from functools import cache

import numpy as np

from bootstrap.document import Document
from bootstrap.evidence import Marks
from bootstrap.language.reading import Reader
from bootstrap.language.tokens import Tokens
from bootstrap.rules import actions
from bootstrap.rules.board import Board
from bootstrap.rules.learning.lesson import rules_of
from bootstrap.task.rules.names import created_classes
from bootstrap.task.spec import RuleFile, Task

MARK = re.compile(r"\{(\w+) ([^}]+)\}")
PLAIN = Task()


@cache
def parse(text):
    return Reader(PLAIN).parse([text])[0]


def tokens_of(*texts):
    return Tokens([Document(str(number), text) for number, text in enumerate(texts)], list(map(parse, texts)))


def marked(*lines):
    """One document with a paragraph for each line, in which "{Person Ana Ruiz}" is a mark."""
    text, found = "", []
    for number, part in enumerate(MARK.split("\n\n".join(lines))):
        if number % 3 == 1:
            label = part
            continue
        if number % 3 == 2:
            found.append((len(text), len(text) + len(part), label))
        text += part
    tokens, names = tokens_of(text), sorted({label for *_, label in found})
    rows = np.array([(*tokens.covering(0, start, end), names.index(label)) for start, end, label in found])
    return tokens, names, Marks(*rows.T, np.ones(len(rows)))


def board_after(rules, *texts, task=PLAIN):
    board = Board(tokens_of(*texts), task, sorted(created_classes([RuleFile("test", rules)])))
    actions.run(board, rules_of(rules))
    return board


def tags(rules, *texts, task=PLAIN):
    board = board_after(rules, *texts, task=task)
    runs = zip(board.tagged.start, board.tagged.end, board.tagged.label, strict=True)
    return [f"{board.names[label]} {board.tokens.text(start, end)}" for start, end, label in runs]

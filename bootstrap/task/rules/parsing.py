"""Text to rules. A mistake gets its file, line and column."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any

from lark import Lark, UnexpectedInput

from bootstrap.errors import BootstrapError
from bootstrap.task.rules.building import Builder
from bootstrap.task.rules.syntax import LONGEST_NAME, Mistake, Rule
from bootstrap.task.spec import RuleFile

QUERY = "The query"
SHOWN = 40  # characters on either side of a mistake
COMMENT = re.compile(r'("(?:\\.|[^"\\\n])*")|\s#.*')
BRACKETS = {"LSQB": "RSQB", "LPAR": "RPAR", "OPEN": "MORETHAN"}
# What to say where the grammar would have taken this next. The first that fits is said.
EXPECTED = {
    "RSQB": "a test such as pos=NOUN, or the closing ]",
    "RPAR": "the closing )",
    "MORETHAN": "the closing >",
    "VALUE": 'a value, in "quotes" if it has marks in it',
    "_ARROW": "more of the pattern, or => and an action",
    "WORD": 'a word, "some words", a [Class], a [test=value] or an /expression/',
    "COMMA": "a comma and another action, or a new rule at the margin",
    "NAME": "an action, such as: create Person",
    "NUMBER": "a number",
    "LIKE": "like, as in: if like 0.8",
    "NEWLINE": "a rule that starts at the margin",
}


@lru_cache(maxsize=16)
def parse_rules(file: RuleFile) -> tuple[Rule, ...]:
    text, found, line, counted = _framed(file), _parse(file, "file"), 0, 0
    rules = []
    for opening, rule, closing in zip(found[::2], found[1::2], found[2::2], strict=False):
        line, counted = line + text.count("\n", counted, opening.end_pos), opening.end_pos
        written = " ".join(COMMENT.sub(r"\1", text[opening.end_pos : closing.start_pos]).split())
        rules.append(replace(rule, text=_abridged(written), place=f"{file.name} line {line}"))
    return tuple(rules)


def query_file(query: str) -> RuleFile:
    return RuleFile(QUERY, " ".join(query.splitlines()).strip())


def parse_query(query: str) -> Rule:
    """A rule's left side alone."""
    return _parse(query_file(query), "query")


@contextmanager
def placing(file: RuleFile) -> Iterator[None]:
    """Turn a mistake into an error that shows its place."""
    try:
        yield
    except Mistake as mistake:
        text = _framed(file)
        at = min(max(mistake.at, 1), len(text) - 1)
        opening, closing = text.rfind("\n", 0, at) + 1, text.index("\n", at)
        line = "" if file.name == QUERY else f" line {text.count(chr(10), 0, at)}"
        first = max(opening, at - SHOWN)
        shown = text[first : min(closing, at + SHOWN)].replace("\t", " ")
        raise BootstrapError(
            f"{file.name}{line}, column {at - opening + 1}: {mistake.message}\n    {shown}\n    {' ' * (at - first)}^"
        ) from mistake


def _parse(file: RuleFile, start: str) -> Any:
    text = _framed(file)
    parser = _parser().parse_interactive(text, start)
    with placing(file):
        at, opened = 0, []
        try:
            for token in parser.iter_parse():
                at = token.start_pos or 0
                if token.type in BRACKETS:
                    opened.append(BRACKETS[token.type])
                elif opened and token.type == opened[-1]:
                    opened.pop()
            return parser.feed_eof()
        except Mistake as mistake:
            raise (Mistake(at, mistake.message) if mistake.at < 0 else mistake) from None
        except UnexpectedInput as error:
            # The table's choices include every closing bracket that could follow in some rule or other.
            choices = set(parser.choices()) - (set(BRACKETS.values()) - set(opened[-1:]))
            raise _unexpected(text, error.pos_in_stream or len(text) - 1, choices) from error


def _unexpected(text: str, at: int, choices: set[str]) -> Mistake:
    if text[at] in "“”„":
        return Mistake(at, 'these quotes are curly. Write straight ones: "like these".')
    if text[at] in '"/' and text[at] not in text[at + 1 : text.index("\n", at)]:
        return Mistake(at, f"this {text[at]} is never closed. Close it on the same line.")
    found = repr(text[at : at + SHOWN].split()[0]) if text[at] != "\n" else "the end of the rule"
    if text[at] == "\n":  # blank lines and comments may lie between the rule and the line break that ends it
        while (last := text.rfind("\n", 0, at)) > 0 and text[last:at].strip()[:1] in ("", "#"):
            at = last
    wanted = next((words for name, words in EXPECTED.items() if name in choices), "nothing more")
    return Mistake(at, f"expected {wanted}, but found {found}.")


def _abridged(text: str) -> str:
    if len(text) <= LONGEST_NAME:
        return text
    actions = text[text.rfind("=>") :][: LONGEST_NAME // 2]
    return f"{text[: LONGEST_NAME - len(actions)]}… {actions}"


def _framed(file: RuleFile) -> str:
    return f"\n{file.text}\n"


@cache
def _parser() -> Lark:
    return Lark.open(
        "grammar.lark", rel_to=__file__, parser="lalr", start=["file", "query"], transformer=Builder()
    )

"""Find the mentions of the built-in classes, by the parser's entities and by their words."""

import re
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from bootstrap.arrays import Array, Ints, apart
from bootstrap.language.tokens import Tokens
from bootstrap.language.values.vocabulary import (
    CLOCK,
    CURRENCIES,
    DIRECTIONS,
    GLUE,
    MAGNITUDES,
    MONTHS,
    NAMED_HOURS,
    NUMERALS,
    PARTS_OF_DAY,
    PERCENT,
    SHARED_CURRENCIES,
    SYNONYMS,
    calendar_of,
    plain,
    table,
)
from bootstrap.task.spec import BUILT_IN_CLASSES

LABELS = table(
    """@person: PERSON PER; @organization: ORG; @place: GPE LOC FAC; @date: DATE; @time: TIME; @money: MONEY;
    @percent: PERCENT; @number: CARDINAL"""
)
ANCHORED = re.compile(r"\b(?:ago|earlier|later|last|next|this|previous|following|that|same|century|eve)\b")
ERA = re.compile(r"\b\d{3}0s\b|\b\d+ (?:bc|ad)\b")
DURATION = re.compile(r"\b(?:hour|minute|second)s?\b")
RECURRING = re.compile(r"\b(?:old|aged?|every|each|(?:last|next|past|first) (?:\w+ )?[a-z]+s)\b")
# Patterns over one letter for each token: M month, A its abbreviation, W weekday, Y year, d a number that may
# be a day, n another number, m magnitude, D whole date, R "yesterday", l "last", o "of", p preposition,
# t whole time, c "3:30", a "pm", P whole percentage, % and $ units, x anything else.
CLOCKS = re.compile(r"[cdn]a|[tc]|d(?=-(?:[cdn]a|t))")
SEQUENCES = (
    ("@money", re.compile(r"\$[dnY]m*|[dnY]m*o?\$")),
    ("@percent", re.compile(r"[dnY]%|P")),
    ("@date", re.compile(r"(?:Wo?)?(?:do?[MA]|[MA]d)(?:o?Y)?|[MA]o?Y|l?Wl?|[DR]|(?<=[pol])[MY](?![dnm])")),
    ("@number", re.compile(r"[dn]m*")),
)


def built_in_spans(tokens: Tokens, language: str) -> tuple[Ints, Ints, Ints]:
    """Start, end and position in `BUILT_IN_CLASSES`, in the order of the text. Spans do not overlap."""
    spans = [(start, end, BUILT_IN_CLASSES.index(name)) for start, end, name in _proposals(tokens, language)]
    starts, ends, classes = np.array(spans, int).reshape(-1, 3).T
    kept = apart(starts, ends, np.arange(len(spans)))
    return starts[kept], ends[kept], classes[kept]


def _letters(tokens: Tokens, language: str) -> Array:
    """Each token's letter, where its context allows that reading."""
    column = tokens.lower.map(lambda word: _letter(word, language))
    letters = np.array(column.names, "U1")[column.ids]
    unlike_month = tokens.pos.isin("VERB", "AUX", "ADJ") | tokens.word.isin(*MONTHS.split())
    after_article = np.roll(tokens.pos.isin("DET"), 1) & ~tokens.opens_block[:-1]
    letters[(letters == "M") & unlike_month] = "x"  # "may", "march"
    letters[(letters == "R") & after_article] = "x"  # "la mañana"
    letters[np.isin(letters, ("d", "n")) & tokens.pos.isin("DET", "PRON", "ADV", "SCONJ")] = "x"  # "un"
    letters[(letters == "x") & tokens.pos.isin("ADP")] = "p"
    return letters


def _proposals(tokens: Tokens, language: str) -> Iterator[tuple[int, int, str]]:
    """The most trusted first."""
    letters = _letters(tokens, language)
    # A bar between blocks keeps a match within one.
    breaks = np.flatnonzero(tokens.opens_block[:-1])
    outline = "".join(np.insert(letters, breaks, "|").tolist())
    token = np.insert(np.arange(tokens.size), breaks, -1)

    def matches(pattern: re.Pattern[str], class_name: str) -> Iterator[tuple[int, int, str]]:
        for match in pattern.finditer(outline):
            start, end = int(token[match.start()]), int(token[match.end() - 1]) + 1
            in_words = class_name == "@number" and tokens.lower[min(end, tokens.size - 1)] in ("por", "per")
            if in_words and PERCENT.match(" ".join(tokens.lower.take(slice(end, end + 2)))):
                yield start, end + 2, "@percent"
            elif class_name != "@number" or tokens.entity[start] not in ("DATE", "TIME", "ORDINAL"):
                yield start, end, class_name

    yield from matches(CLOCKS, "@time")
    for start, end in zip(*(edges.tolist() for edges in tokens.entities), strict=True):
        class_name = LABELS.get(tokens.entity[start])
        if class_name in ("@date", "@time"):
            if tokens.lower[end - 1] == "ago" and not tokens.opens_block[start]:
                start -= tokens.lower[start - 1] in ("a", "an")
            class_name = _when(plain(tokens.text(start, end)), "".join(letters[start:end]), class_name)
        if class_name and tokens.word[start] != "#":  # the parser takes a hashtag for pounds
            sign = class_name == "@money" and not tokens.opens_block[start] and letters[start - 1] == "$"
            yield start - sign, end, class_name
    for class_name, pattern in SEQUENCES:
        yield from matches(pattern, class_name)


@lru_cache(maxsize=200_000)
def _letter(word: str, language: str) -> str:
    """What a word can be in a date, time, sum or number."""
    word, calendar = plain(word), calendar_of(language)
    abbreviation, stem = word.endswith("."), word.rstrip(".")
    whole = len(word) > 3 or abbreviation or word == "may"  # "sat" and "ago" are short for something too
    clock = CLOCK.fullmatch(word)
    tests = {
        "t": (clock and clock[3]) or word in NAMED_HOURS,
        "c": clock and ":" in word and int(clock[1]) <= 24 and int(clock[2] or 0) < 60,
        "a": re.fullmatch(r"[ap]\.?m\.?|o['’]clock", word),
        "Y": re.fullmatch(r"1\d{3}|20\d\d", word),
        "d": re.fullmatch(r"(?:[0-2]?\d|3[01])(?:st|nd|rd|th)?", word),
        "D": re.fullmatch(r"\d\d?([/.-])\d\d?\1\d{4}|\d\d?/\d\d?/\d\d|\d{4}-\d\d-\d\d", word),
        "n": re.fullmatch(r"\d[\d.,]*", word) or word in NUMERALS,
        "P": re.fullmatch(r"\d[\d.,]*%", word),
        "%": PERCENT.match(word),
        "m": word in MAGNITUDES,
        "$": word in CURRENCIES or word in SHARED_CURRENCIES,
        "M": whole and stem in calendar.months,
        "A": word in calendar.months,
        "W": len(word) > 3 and word in calendar.weekdays,
        "R": " day" in calendar.relative.get(SYNONYMS.get(word, word), ""),
        "l": word in DIRECTIONS,
        "o": word in GLUE,
        "-": word in ("-", "–", "to"),
    }
    return next((letter for letter, fits in tests.items() if fits), "x")


def _when(text: str, letters: str, class_name: str) -> str | None:
    """The class of what the parser calls a date or a time. Ages, durations and frequencies have none."""
    if RECURRING.search(text):
        return None
    if re.search("[MWRDY]|Ad|dA", letters) or text in SYNONYMS or ERA.search(text):
        return "@date"
    if class_name == "@date":
        return class_name if ANCHORED.search(text) else None
    on_clock = any(map(str.isdigit, text)) and not DURATION.search(text)
    return class_name if on_clock or text.endswith(PARTS_OF_DAY) else None

"""Read a number or a sum of money, in figures or in words."""

import re
from decimal import Decimal

from bootstrap.language.values.vocabulary import (
    CURRENCIES,
    MAGNITUDES,
    NUMERALS,
)

SUM_MAGNITUDES = {"k": "thousand", "m": "million"}  # in anything but a sum, these may be units


def read_sum(text: str, language: str) -> str | None:
    words = re.findall(r"[a-z]*\$|[a-z]+|\d[\d.,]*|\S", re.sub(r"\bu\.?s\.? (?=dollar|\$)", "", text))
    currencies = {CURRENCIES[word] for word in words if word in CURRENCIES}
    rest = (SUM_MAGNITUDES.get(word, word) for word in words if word not in CURRENCIES and word != "de")
    amount = read_number(" ".join(rest), language)
    return f"{amount} {currencies.pop()}" if amount and len(currencies) == 1 else None


def read_number(text: str, language: str) -> str | None:
    """Reads "2.5 million" and "two hundred and six", but no range."""
    words = re.findall(r"-?\d[\d.,]*|[a-z]+|\S", re.sub(r"(?<=[a-z])-(?=[a-z])", " ", text))
    if len(words) > 1 and words[0] == "a" and words[1] in MAGNITUDES:
        words[0] = "one"
    total = group = Decimal(0)
    room: Decimal | None = None  # what follows "twenty" must be under ten
    for word in words:
        if word in ("and", "y") and room:
            continue
        if word in MAGNITUDES:
            room = Decimal(MAGNITUDES[word])
            if room < 1000:
                group = (group or 1) * room
            elif total < room:
                total, group = ((total + group) or 1) * room, Decimal(0)
            else:
                total, group = total + group * room, Decimal(0)
            continue
        value = Decimal(NUMERALS[word]) if word in NUMERALS else _figures(word, language)
        if value is None or (room is not None and (value >= room or word not in NUMERALS)):
            return None
        group += value
        room = Decimal(100 if value == 100 else 10 if value >= 20 and word in NUMERALS else 0)
    return f"{(total + group).normalize():f}" if words else None


def _figures(word: str, language: str) -> Decimal | None:
    from price_parser.parser import parse_number

    if not re.fullmatch(r"-?(?:\d+|\d{1,3}(?:[.,]\d{3})+)(?:[.,]\d+)?", word):
        return None
    # Only the language can tell what "2.500" is; the other forms speak for themselves.
    point = ("." if language == "en" else ",") if re.fullmatch(r"-?[1-9]\d*[.,]\d{3}", word) else None
    return parse_number(word, word[1] if re.match(r"0[.,]", word) else point)

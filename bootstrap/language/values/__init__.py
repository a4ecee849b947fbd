"""The built-in classes: where their mentions are, and their normalised values.

A value is given only when every word of the text is understood, since a wrong one is worse than none.
So dateparser supplies each language's words, but not its reading, which guesses at whatever is missing.
"""

import re
from functools import lru_cache

from bootstrap.language.values.dates import read_date, read_time
from bootstrap.language.values.numbers import read_number, read_sum
from bootstrap.language.values.spans import built_in_spans
from bootstrap.language.values.vocabulary import PERCENT, plain

__all__ = ["built_in_spans", "normalise"]

ROUGHLY = re.compile(r"^(?:about|around|approximately|roughly|some|an estimated|unos|unas|cerca de) ")


@lru_cache(maxsize=50_000)
def normalise(class_name: str, text: str, language: str, date: str | None) -> str:
    """The value of a mention in a document of this ISO `date`, or else the text as written."""
    words = ROUGHLY.sub("", plain(text))
    try:
        match class_name:
            case "@date":
                value = read_date(words, language, date)
            case "@time":
                value = read_time(words, language)
            case "@money":
                value = read_sum(words, language)
            case "@percent":
                value = (digits := read_number(PERCENT.sub("", words), language)) and f"{digits}%"
            case "@number":
                value = read_number(words, language)
            case _:
                value = None
    except (ValueError, ArithmeticError):  # 31 February, or a million years ago
        value = None
    return value or text

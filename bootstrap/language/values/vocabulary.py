"""The words for numbers, sums, dates and times, which both finding and reading them need."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache


def table(text: str) -> dict[str, str]:
    """Reads "value: word word; value: word" as the value of each word."""
    rows = (row.split(":") for row in text.split(";"))
    return {word: value.strip() for value, words in rows for word in words.split()}


# Words are in lower case and without accents: English, then Spanish.
NUMERALS = table(
    """0: zero cero; 1: one un uno una; 2: two dos; 3: three tres; 4: four cuatro; 5: five cinco; 6: six seis;
    7: seven siete; 8: eight ocho; 9: nine nueve; 10: ten diez; 11: eleven once; 12: twelve doce;
    13: thirteen trece; 14: fourteen catorce; 15: fifteen quince; 16: sixteen dieciseis;
    17: seventeen diecisiete; 18: eighteen dieciocho; 19: nineteen diecinueve; 20: twenty veinte;
    30: thirty treinta; 40: forty cuarenta; 50: fifty cincuenta; 60: sixty sesenta; 70: seventy setenta;
    80: eighty ochenta; 90: ninety noventa; 100: cien ciento"""
)
MAGNITUDES = table(
    """12: dozen; 100: hundred; 1e3: thousand mil; 1e6: million mln millon millones millionen;
    1e9: billion bn bln milliarden; 1e12: trillion tn billon billones"""
)
CURRENCIES = table(
    """USD: $ us$ usd dollar dollars dolar dolares; EUR: € eur euro euros; GBP: £ gbp pound pounds sterling;
    JPY: jpy yen yenes; CNY: cny yuan renminbi; RUB: ₽ rub rouble roubles ruble rubles; INR: ₹ inr;
    CAD: c$ cad; AUD: a$ aud; HKD: hk$ hkd; BRL: r$ brl; CHF: chf; ESP: peseta pesetas"""
)
SHARED_CURRENCIES = ("¥", "peso", "pesos", "franc", "francs", "francos", "rupees", "libras")
PERCENT = re.compile(r"(?:%|percent|per cent|pct|por ciento|por 100|prozent)$")
DIRECTIONS = table("-1: last pasado pasada; 1: next proximo proxima; 0: this este esta")
PARTS_OF_DAY = ("morning", "afternoon", "evening", "night", "overnight", "tarde", "noche", "madrugada")
GLUE = ("of", "de", "del", ",")
PADDING = frozenset(
    (*GLUE, *PARTS_OF_DAY, "on", "in", "the", "early", "earlier", "late", "later", "mid", "el", "la", "en")
)
SYNONYMS = {"last night": "yesterday", "tonight": "today", "anoche": "ayer"}
NAMED_HOURS = table("12: noon midday mediodia; 0: midnight medianoche")
CLOCK = re.compile(r"(\d\d?)(?:[:.h](\d\d)(?::\d\d)?)? ?(?:([ap])\.? ?m\.?)?")
MONTHS = "january february march april may june july august september october november december"
WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday"


@dataclass(frozen=True)
class Calendar:
    """A language's words for dates."""

    months: dict[str, int]
    weekdays: dict[str, int]
    relative: dict[str, str]  # "yesterday" to "1 day ago"
    counted: tuple[tuple[re.Pattern[str], str], ...]  # the same for phrases with a number
    day_first: bool


@cache
def calendar_of(language: str) -> Calendar:
    from dateparser.languages.loader import default_loader  # slow to import

    try:
        words = default_loader.get_locale(language).info
    except ValueError:
        return Calendar({}, {}, {}, (), day_first=False)
    return Calendar(
        {plain(word): n for n, month in enumerate(MONTHS.split(), 1) for word in words[month]},
        {plain(word): n for n, day in enumerate(WEEKDAYS.split()) for word in words[day]},
        {bare(phrase): meaning for meaning, phrases in words["relative-type"].items() for phrase in phrases},
        tuple(
            (re.compile(plain(phrase)), meaning)
            for meaning, phrases in words.get("relative-type-regex", {}).items()
            for phrase in phrases
        ),
        words.get("date_order") == "DMY",
    )


def plain(text: str) -> str:
    letters = unicodedata.normalize("NFD", " ".join(text.lower().split()))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def bare(text: str) -> str:
    """A date's words and numbers, less those that do not change which date it is."""
    text = re.sub(r"(?<=\d)(?:st|nd|rd|th)\b|['’]s\b", "", plain(text))
    return " ".join(word for word in re.findall(r"\w+", text) if word not in PADDING)

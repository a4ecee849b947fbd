"""Read a date or a time, in ISO's form."""

import re
from datetime import date as Day
from datetime import timedelta

from bootstrap.language.values.vocabulary import (
    CLOCK,
    DIRECTIONS,
    NAMED_HOURS,
    NUMERALS,
    SYNONYMS,
    Calendar,
    bare,
    calendar_of,
)

AROUND_CLOCK = re.compile(r"^(?:at|a las?|las?) | (?:local time|horas|uhr|h|gmt|utc|[ecmpb][sde]?t)$")
LATEST_AHEAD = 31  # days: a date with no year may be this far after its document,
EARLIEST_BEHIND = 275  # or this far before it; between the two, its year is anyone's guess


def read_date(text: str, language: str, date: str | None) -> str | None:
    """`date` is the document's."""
    calendar, today = calendar_of(language), _day(date)
    if re.fullmatch(r"\d{4}-\d\d-\d\d", text):
        return Day.fromisoformat(text).isoformat()
    if numeric := re.fullmatch(r"(\d\d?)[/.-](\d\d?)[/.-](\d{4})", text):
        first, second, year = map(int, numeric.groups())
        if calendar.day_first or first > 12:
            return Day(year, second, first).isoformat()
        return Day(year, first, second).isoformat() if second > 12 or first == second else None
    if re.fullmatch(r"this (?:morning|afternoon|evening)", text):
        text = "today"
    words = bare(SYNONYMS.get(text, text))
    if today and (moved := _relative(words, calendar, today)):
        return moved
    return _named(words.split(), calendar, today)


def read_time(text: str, language: str) -> str | None:
    text = AROUND_CLOCK.sub("", text)
    if (named := text.removeprefix("12 ").removeprefix("12:00 ")) in NAMED_HOURS:
        return f"{int(NAMED_HOURS[named]):02}:00"
    if not (clock := CLOCK.fullmatch(text)) or not (clock[2] or clock[3]):
        return None
    hour, minute = int(clock[1]), int(clock[2] or 0)
    if clock[3] and hour <= 12:
        hour = hour % 12 + 12 * (clock[3] == "p")
    elif 1 <= hour <= 12 and language == "en" and not text.startswith("0"):
        return None  # "3:30" may be in the morning or the afternoon
    return f"{hour:02}:{minute:02}" if hour < 24 and minute < 60 else None


def _relative(text: str, calendar: Calendar, today: Day) -> str | None:
    """Reads "yesterday", "last week" and "two years ago"."""
    counted = " ".join("1" if word == "a" else NUMERALS.get(word, word) for word in text.split())
    readings = (found.expand(to) for pattern, to in calendar.counted if (found := pattern.fullmatch(counted)))
    meaning = calendar.relative.get(text) or next(readings, "")
    if not (move := re.fullmatch(r"(in )?(\d+) (day|week|month|year)(?: ago)?", meaning)):
        return None
    steps = int(move[2]) * (1 if move[1] else -1)
    if move[3] == "day":
        return (today + timedelta(days=steps)).isoformat()
    if move[3] == "week":
        return (today + timedelta(weeks=steps)).strftime("%G-W%V")
    years, month = divmod(today.month - 1 + steps * (1 if move[3] == "month" else 12), 12)
    return Day(today.year + years, month + 1, 1).isoformat()[: 7 if move[3] == "month" else 4]


def _named(words: list[str], calendar: Calendar, today: Day | None) -> str | None:
    """Reads dates made of a weekday, a day, a month and a year, or some of them."""
    if today and (year_named := _relative(" ".join(words[-2:]), calendar, today)):
        words = [*words[:-2], year_named]  # "March last year"
    parts: dict[str, int] = {}
    for word in words:
        readings = {
            "month": calendar.months.get(word),
            "weekday": calendar.weekdays.get(word),
            "direction": DIRECTIONS.get(word),
            "year": word if re.fullmatch(r"[12]\d{3}", word) else None,
            "day": word if re.fullmatch(r"\d\d?", word) else None,
        }
        known = [(part, int(value)) for part, value in readings.items() if value is not None]
        if not known or known[0][0] in parts:
            return None
        parts.update(known[:1])
    direction = parts.pop("direction", 0)
    if parts.keys() == {"year"}:
        return str(parts["year"])
    if parts.keys() == {"weekday"} and today:
        behind = (today.weekday() - parts["weekday"]) % 7
        ahead = 7 - behind if direction > 0 else -(behind or 7 * -direction)
        return (today + timedelta(days=ahead)).isoformat()
    if "month" not in parts or not (year := parts.get("year") or _year(parts, direction, today)):
        return None
    return Day(year, parts["month"], parts.get("day", 1)).isoformat()[: 10 if "day" in parts else 7]


def _year(parts: dict[str, int], direction: int, today: Day | None) -> int | None:
    if not today:
        return None
    for year in (today.year + 1, today.year, today.year - 1)[:: -1 if direction > 0 else 1]:
        day = Day(year, parts["month"], 1) + timedelta(days=parts.get("day", min(today.day, 28)) - 1)
        ahead = (day - (today if "day" in parts else today.replace(day=min(today.day, 28)))).days
        if "weekday" in parts and "day" in parts:
            fits = day.weekday() == parts["weekday"] and abs(ahead) < 365
        else:
            fits = ahead * direction > 0 if direction else -EARLIEST_BEHIND <= ahead <= LATEST_AHEAD
        if fits:
            return year
    return None


def _day(date: str | None) -> Day | None:
    try:
        return Day.fromisoformat(str(date)[:10])
    except ValueError:
        return None

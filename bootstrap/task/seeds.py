"""Read the seed files: one a class, with one phrase a line."""

import re
from pathlib import Path
from unicodedata import normalize

from bootstrap.disk.decoding import read_text
from bootstrap.errors import BootstrapError
from bootstrap.task.spec import Seed

# In a file of at most so many lines, a line of so many parts is a list.
_LISTS = ((1, 3), (3, 4), (100, 6))
# What editors and file managers leave behind. No user means these as seeds.
LITTER = re.compile(r"[.#].*|~\$.*|.*~|.*\.bak|thumbs\.db|desktop\.ini|readme(\.md)?", re.IGNORECASE)
_QUOTED = re.compile(r'"([^"]|"")+"')
INVISIBLE = re.compile("[\ufeff\u200b\u00ad\x1a]")
# A comma between digits, or in a locant such as N,N-dimethyl, is part of a name.
_SEPARATOR = re.compile(r"[;\t]|,(?=\s)|,(?![\d'′]|[A-Za-z]['′]*[-,])")


def load_seeds(folder: Path) -> dict[str, tuple[Seed, ...]]:
    """The seeds of each class, by the class's name in sorted order. The folder need not exist."""
    classes: dict[str, tuple[Seed, ...]] = {}
    for path in sorted(folder.iterdir()) if folder.is_dir() else ():
        if LITTER.fullmatch(path.name):
            continue
        place = f"{folder.name}/{path.name}"
        name = normalize("NFC", path.stem)  # macOS decomposes the ñ of año.txt
        if path.is_dir() or path.suffix.lower() != ".txt":
            raise BootstrapError(
                f"{place} is not a .txt file. Save its phrases as plain text, one a line, "
                f"in {folder.name}/{name}.txt, or move it out of {folder.name}/."
            )
        if name.startswith("@"):
            raise BootstrapError(f"{place}: only built-in classes start with @. Give the file another name.")
        if name in classes:
            raise BootstrapError(f"{place} is a second file for the class {name!r}. Join the two.")
        classes[name] = parse_seeds(read_text(path), place)
    return dict(sorted(classes.items()))


def parse_seeds(text: str, place: str) -> tuple[Seed, ...]:
    """The distinct seeds of one file, in order. `place` names the file in messages."""
    lines = [
        (number, line.strip())
        for number, line in enumerate(normalize("NFC", INVISIBLE.sub("", text)).splitlines(), start=1)
        # "#MeToo" is a phrase. Only a hash that stands apart starts a comment.
        if line.strip() and not re.match(r"\s*#+(\s|$)", line)
    ]
    _refuse_lists(lines, place)
    seeds: dict[str, Seed] = {}
    for number, line in lines:
        seed = _seed(line, number, place)
        first = seeds.setdefault(seed.phrase, seed)
        if first.negative != seed.negative or (first.value and seed.value and first.value != seed.value):
            raise BootstrapError(
                f"{place} line {number}: {line!r} contradicts line {first.line}. Remove one of the two."
            )
        if seed.value and not first.value:
            seeds[seed.phrase] = Seed(seed.phrase, first.line, seed.value)
    return tuple(seeds.values())


def _seed(line: str, number: int, place: str) -> Seed:
    negative = line.startswith("!")
    phrase, arrow, value = (" ".join(part.split()) for part in line.removeprefix("!").partition("=>"))
    phrase = phrase.rstrip(",; ")  # left over from a list that was broken into lines
    if _QUOTED.fullmatch(phrase):  # a spreadsheet quotes what holds a comma
        phrase = phrase[1:-1].replace('""', '"')
    if not phrase or (arrow and not value) or (arrow and negative):
        raise BootstrapError(
            f"{place} line {number}: {line!r} is not a seed. Write 'phrase', 'phrase => name' or '!phrase'."
        )
    return Seed(phrase, number, value or None, negative)


def _refuse_lists(lines: list[tuple[int, str]], place: str) -> None:
    """Stop at several phrases on one line.

    A line alone cannot tell "Room 5, Wean Hall, Pittsburgh" from a list. The more lines a file has,
    the surer it is that its writer knew to put one phrase on each.
    """
    limit = next((parts for length, parts in _LISTS if len(lines) <= length), None)
    if limit is None:
        return
    for number, line in lines:
        phrase = line.removeprefix("!").partition("=>")[0].strip()
        parts = [part for part in _SEPARATOR.split(phrase) if part.strip()]
        if len(parts) >= limit and not _QUOTED.fullmatch(phrase):
            raise BootstrapError(
                f"{place} line {number} looks like {len(parts)} phrases, separated by commas, semicolons or "
                f"tabs. Write one phrase a line. If {line[:60]!r} is one phrase, put it in double quotes."
            )

"""Read the files of rules/."""

import re
from pathlib import Path
from unicodedata import normalize

from bootstrap.disk.decoding import read_text
from bootstrap.errors import BootstrapError
from bootstrap.task.seeds import INVISIBLE, LITTER
from bootstrap.task.spec import RuleFile

SUFFIX = ".rules"


def load_rules(folder: Path) -> tuple[RuleFile, ...]:
    """In the order of their names, which is the order in which they run. The folder need not exist."""
    files = []
    for path in folder.iterdir() if folder.is_dir() else ():
        if LITTER.fullmatch(path.name):
            continue
        place = f"{folder.name}/{normalize('NFC', path.name)}"
        if path.is_dir() or path.suffix.lower() != SUFFIX:
            raise BootstrapError(
                f"{place} is not a {SUFFIX} file. End its name with {SUFFIX}, or move it out of {folder.name}/."
            )
        text = re.sub(r"\r\n?", "\n", INVISIBLE.sub("", read_text(path)))
        files.append(RuleFile(place, normalize("NFC", text).rstrip()))
    return tuple(sorted(files, key=lambda file: (file.name.casefold(), file.name)))

"""Lay out a new project, empty or from a starter pack."""

import re
from pathlib import Path

from bootstrap.errors import BootstrapError
from bootstrap.task.config import RULES_FOLDER, SEEDS_FOLDER, TASK_FILE, check_language

_HERE = Path(__file__).parent
# A wheel carries the checkout's seeds/ folder inside the package.
_PACKS = _HERE / "packs" if (_HERE / "packs").is_dir() else _HERE.parents[1] / "seeds"


def packs() -> list[str]:
    """The names of the starter packs."""
    return sorted(path.parent.name for path in _PACKS.glob(f"*/{TASK_FILE}"))


def create(folder: Path, pack: str | None = None, language: str | None = None) -> None:
    """Make `folder` a project. It may exist already, but nothing in it is overwritten."""
    files = _starter_files(pack, language)
    if (folder / TASK_FILE).exists():
        raise BootstrapError(f"{folder} is already a project. Edit its {TASK_FILE}, or name another folder.")
    try:
        for name in (SEEDS_FOLDER, RULES_FOLDER, "corpora", "reports"):
            (folder / name).mkdir(parents=True, exist_ok=True)
        for name, text in files.items():
            if not (folder / name).exists():
                (folder / name).parent.mkdir(exist_ok=True)
                (folder / name).write_text(text, encoding="utf-8")
    except OSError as error:
        raise BootstrapError(
            f"Could not create {error.filename} ({error.strerror}). Name a folder that you can write to."
        ) from error


def _starter_files(pack: str | None, language: str | None) -> dict[str, str]:
    """The task file comes last, so that a run that fails midway can be repeated."""
    if pack is None:
        source, others = _HERE / "blank.toml", []
    elif pack in packs():
        source, others = _PACKS / pack / TASK_FILE, sorted((_PACKS / pack).glob("*/[!.]*"))
    else:
        raise BootstrapError(f"There is no starter pack called {pack!r}. Choose from: {', '.join(packs())}.")
    task = source.read_text(encoding="utf-8")
    if language is not None:
        task = re.sub(r'(?m)^language = "\w+"', f'language = "{check_language(language)}"', task)
    files = {f"{path.parent.name}/{path.name}": path.read_text(encoding="utf-8") for path in others}
    return files | {TASK_FILE: task}

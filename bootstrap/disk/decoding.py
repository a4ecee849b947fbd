"""Bytes to text, for every file that a user writes."""

import re
from contextlib import suppress
from pathlib import Path

from bootstrap.errors import BootstrapError

# chardet takes a short text with a terminal's escape sequences in it for binary data.
_ESCAPES = re.compile(rb"\x1b(?=[\[\]])|\x07")
_CONTROLS = re.compile(rb"[\x00-\x08\x0e-\x1f]")  # as in UTF-16, ISO-2022 and what is not text


def encoding_of(data: bytes) -> str | None:
    """The encoding of the text that starts with `data`, or None if it is not text."""
    import chardet

    sample = _ESCAPES.sub(b" ", data)
    # What follows a sample in plain ASCII is far more often UTF-8 than ASCII's Windows superset.
    found = chardet.detect(sample, max_bytes=len(sample) + 1, prefer_superset=not sample.isascii())
    return "utf-8" if found["encoding"] == "ascii" else found["encoding"]


def read_text(path: Path) -> str:
    """A whole file, with its line ends as they are and without a byte-order mark."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise BootstrapError(f"Could not read {path} ({error.strerror}). Check its permissions.") from error
    # Nearly every file is plain UTF-8, and loading chardet's models would hold up `status`.
    if not _CONTROLS.search(data):
        with suppress(UnicodeDecodeError):
            return data.decode("utf-8-sig")
    encoding = encoding_of(data)
    if encoding is None:
        raise BootstrapError(f"{path} is not plain text. Save it again as text, in UTF-8.")
    return data.decode(encoding, errors="replace")

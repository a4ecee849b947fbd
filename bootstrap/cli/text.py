"""Users' text, made safe to show in a terminal."""

import re
from datetime import datetime

from rich.text import Text

_LINE_BREAKS = re.compile("\r(?!\n)|[\v\f\x85\u2028\u2029]")
# Control characters could drive the terminal, and direction overrides could reorder the screen.
_UNSAFE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def plain(text: str, style: str = "") -> Text:
    """Show `text` as it is: never as markup or an escape sequence. Offsets into it still hold."""
    text = _LINE_BREAKS.sub("\n", text).replace("\r", " ")
    return Text(_UNSAFE.sub("\ufffd", text), style=style)


def one_line(text: str, style: str = "") -> Text:
    """Like `plain`, with each run of white space as one space."""
    return plain(" ".join(text.split()), style)


def local_time(moment: str) -> str:
    """An imported judgment may give its time in any form, which is then shown as it is."""
    try:
        return f"{datetime.fromisoformat(moment).astimezone():%Y-%m-%d %H:%M}"
    except ValueError:
        return moment

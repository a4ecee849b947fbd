"""Lay out the review prompt: progress above, a card in the middle, and the keys below."""

from collections.abc import Sequence
from dataclasses import dataclass

from rich.console import Console, Group, RenderableType
from rich.segment import Segment
from rich.table import Table
from rich.text import Text

from bootstrap.cli.review.cards import Card
from bootstrap.review.session import Reply, Session

Line = list[Segment]

WIDEST = 100  # longer lines are hard to read
TALLEST = 30
BAR = 20
SETTLED = "Recent answers have stopped changing the model: a good time to quit."

_KEYS = (
    ("y", "Yes. For an event: it is reported, and all that is not struck out is right."),
    ("n", "No. For an event: the text reports no such event."),
    ("1-9", "Strike out a wrong detail of an event, or bring it back. Then press y."),
    ("e", "Edit an event: move, reword, drop or add a detail, or change its type."),
    ("s", "Skip, if you cannot tell. It is not a no, and is not asked again."),
    ("u", "Undo the last answer or skip. Press it again to go further back."),
    ("m", "More: the next page, or the text around. So does the space bar."),
    ("↑ ↓", "Scroll by a line."),
    ("q", "Quit, and learn from the answers. So does Ctrl-C."),
)


@dataclass(frozen=True)
class Screen:
    lines: list[Line]
    top: int  # the first line of the card's body that is in view
    page: int  # how many lines of it fit
    below: int  # how many are out of view below


def help_card() -> Card:
    keys = Table.grid(padding=(0, 2, 0, 0))
    for key, meaning in _KEYS:
        keys.add_row(Text(key, "bold cyan"), meaning)
    saved = Text("Each answer is saved at once, and shapes the next question.", "dim")
    return Card(Text("One key answers a question", "bold"), saved, [keys])


def tally(session: Session) -> str:
    """Such as "8 yes, 3 no, 1 skipped"."""
    said = [_word(reply) for reply in session.replies]
    counts = ((said.count(word), word) for word in ("yes", "no", "corrected", "skipped"))
    return ", ".join(f"{count:,} {word}" for count, word in counts if count)


def _word(reply: Reply) -> str:
    if reply.answer is None:
        return "skipped"
    return "corrected" if reply.corrected else "yes" if reply.answer.yes else "no"


def progress(session: Session, width: int) -> Text:
    line = Text(f"Question {len(session.replies) + 1:,}", "bold", no_wrap=True, overflow="ellipsis")
    if session.limit:
        line.append("  ")
        if width >= 70:
            done = BAR * session.spent // session.limit
            line.append("━" * done, "not bold green").append("─" * (BAR - done) + " ", "not bold dim")
        line.append(f"{session.spent:,}/{session.limit:,}", "not bold")
    counts = tally(session)
    if (room := width - line.cell_len - len(counts)) >= 2:
        line.append(" " * room + counts, "not bold dim")
    return line


def key_bar(keys: Sequence[tuple[str, str]], width: int) -> Text:
    """Wraps between keys, never between a key and its meaning."""
    bar, used = Text(), 0
    for key, meaning in keys:
        size = len(key) + 1 + len(meaning)
        if used:
            fits = used + 2 + size <= width
            bar.append("  " if fits else "\n")
            used = used + 2 if fits else 0
        bar.append(key, "bold cyan").append(f" {meaning}")
        used += size
    return bar


def lay_out(
    console: Console, width: int, height: int, header: Text, card: Card, footer: Sequence[Text], top: int
) -> Screen:
    """Fill exactly `height` lines, so that the question and the keys never move."""

    def lines(*parts: RenderableType) -> list[Line]:
        return console.render_lines(Group(*parts), console.options.update_width(width), pad=False)

    rule = Text("─" * width, "dim")
    above = lines(header, rule, card.question, *([card.hint] if card.hint else []), Text())
    under = lines(*footer)
    if height - len(above) - len(under) < 6:  # on a tiny screen the text matters more than the trim
        above = lines(card.question)
    body = lines(*card.body)
    while body and not any(segment.text.strip() for segment in body[-1]):
        body.pop()
    page = max(1, height - len(above) - len(under) - 1)
    top = max(0, min(top, len(body) - page))
    below = max(0, len(body) - top - page)
    shown = body[top : top + page]
    if below:
        more = " m for more ↓ "
        rule = Text.assemble(("─" * (width - len(more) - 2), "dim"), (more, "cyan"), ("──", "dim"))
    padding: list[Line] = [[] for _ in range(page - len(shown))]
    return Screen([*above, *shown, *padding, *lines(rule), *under], top, page, below)

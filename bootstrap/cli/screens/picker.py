"""Choose discovered classes and events on a full screen."""

import sys
from dataclasses import dataclass

from prompt_toolkit import Application
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.data_structures import Point
from prompt_toolkit.filters import has_focus
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout import (
    BufferControl,
    ConditionalContainer,
    FormattedTextControl,
    HSplit,
    Layout,
    Window,
)
from prompt_toolkit.layout.processors import BeforeInput

from bootstrap.cli.screens.discoveries import event_details
from bootstrap.cli.text import one_line
from bootstrap.discovered import Discovered, FoundClass, FoundEvent
from bootstrap.errors import BootstrapError
from bootstrap.operations.picking import check_name

KEYS = "↑↓ move  space pick  r rename  tab events/classes  enter write  q quit"
DETAIL_LINES, PAGE, NAME_WIDTH, MEMBERS = 9, 10, 16, 50
MOVES = {"up": -1, "k": -1, "down": 1, "j": 1, "pageup": -PAGE, "pagedown": PAGE}


def need_terminal() -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise BootstrapError("--pick needs a terminal. In a script, choose with --class N and --event N.")


def ask(found: Discovered) -> tuple[list[str], list[str]]:
    """The classes and events that the user picks, as `Project.pick` takes them."""
    picker = _Picker(found)
    picked = [row for row in picker.rows if row.picked] if picker.run() else []
    classes = [row.choice for row in picked if isinstance(row.item, FoundClass)]
    return classes, [row.choice for row in picked if isinstance(row.item, FoundEvent)]


@dataclass
class _Row:
    item: FoundClass | FoundEvent
    picked: bool = False
    name: str = ""  # if the user has given one

    @property
    def choice(self) -> str:
        return f"{self.item.number}={self.name}" if self.name else str(self.item.number)

    @property
    def line(self) -> str:
        item = self.item
        kind, words = ("class", item.seeds) if isinstance(item, FoundClass) else ("event", item.triggers)
        name, shown = self.name or item.name, one_line(", ".join(words)).plain
        return f"[{'x' if self.picked else ' '}] {kind} {item.number:>2}  {name:{NAME_WIDTH}} {shown}"


class _Picker:
    def __init__(self, found: Discovered) -> None:
        self.rows = [*map(_Row, found.events), *map(_Row, found.classes)]
        self._first_class, self._at, self._problem = len(found.events) % len(self.rows), 0, ""
        self._name = Buffer(multiline=False)
        self._list = FormattedTextControl(
            self._lines, focusable=True, show_cursor=False, get_cursor_position=lambda: Point(0, self._at)
        )

    def run(self) -> bool:
        """Whether the user wants what they picked to be written."""
        naming = Window(BufferControl(self._name, input_processors=[BeforeInput("Name: ")]), height=1)
        parts = [
            Window(FormattedTextControl(self._title), height=1, style="bold"),
            Window(self._list),
            Window(height=1, char="─"),
            Window(FormattedTextControl(self._details), height=DETAIL_LINES, wrap_lines=True),
            ConditionalContainer(naming, has_focus(self._name)),
            Window(FormattedTextControl(lambda: self._problem or KEYS), height=1, style="reverse"),
        ]
        layout = Layout(HSplit(parts), self._list)
        return Application[bool](layout, key_bindings=self._bindings(), full_screen=True).run()

    def _title(self) -> str:
        return f"Pick events and classes ({sum(row.picked for row in self.rows)} picked)"

    def _lines(self) -> StyleAndTextTuples:
        return [
            (("reverse" if at == self._at else "bold" if row.picked else ""), f"{row.line}\n")
            for at, row in enumerate(self.rows)
        ]

    def _details(self) -> str:
        item = self.rows[self._at].item
        lines = (
            event_details(item)
            if isinstance(item, FoundEvent)
            else [one_line(", ".join(item.members[:MEMBERS]))]
        )
        return "\n".join([item.summary, *(line.plain for line in lines)])

    def _bindings(self) -> KeyBindings:
        keys, naming = KeyBindings(), has_focus(self._name)

        def move(event: KeyPressEvent) -> None:
            self._at = min(max(self._at + MOVES[event.key_sequence[0].key], 0), len(self.rows) - 1)

        for key in MOVES:
            keys.add(key, filter=~naming)(move)

        @keys.add("tab", filter=~naming)
        def other_kind(_: KeyPressEvent) -> None:
            self._at = self._first_class if self._at < self._first_class else 0

        @keys.add(" ", filter=~naming)
        def toggle(_: KeyPressEvent) -> None:
            self.rows[self._at].picked ^= True

        @keys.add("r", filter=~naming)
        def rename(event: KeyPressEvent) -> None:
            self._name.reset()
            event.app.layout.focus(self._name)

        @keys.add("enter", filter=naming)
        def named(event: KeyPressEvent) -> None:
            if name := self._name.text.strip():
                try:
                    self.rows[self._at] = _Row(self.rows[self._at].item, True, check_name(name))
                except BootstrapError as error:
                    self._problem = str(error)
                    return
            leave_name(event)

        @keys.add("escape", filter=naming, eager=True)
        def leave_name(event: KeyPressEvent) -> None:
            self._problem = ""
            event.app.layout.focus(self._list)

        keys.add("enter", filter=~naming)(lambda event: event.app.exit(True))
        keys.add("q", filter=~naming)(lambda event: event.app.exit(False))
        keys.add("c-c")(lambda event: event.app.exit(exception=KeyboardInterrupt))
        return keys

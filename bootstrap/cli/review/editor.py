"""Correct a template at the prompt: what each key does to the draft, and what is shown meanwhile."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from prompt_toolkit.keys import Keys
from rich.table import Table
from rich.text import Text

from bootstrap.cli.review.cards import FILL_KEYS, NAME, Card, Cards, View
from bootstrap.cli.text import one_line, plain
from bootstrap.judgments import Fill, TemplateQuestion
from bootstrap.results import Extent
from bootstrap.review.selection import moved, occurrences
from bootstrap.task.spec import Slot, Task

_MOVES = {Keys.Left: (0, -1), Keys.Right: (0, 1), Keys.Up: (-1, 0), Keys.Down: (1, 0)}
_BACK = ("esc", "back")


@dataclass(frozen=True)
class _Menu:
    title: str
    choices: Sequence[str]
    chosen: Callable[[str], None]


@dataclass(frozen=True)
class _Words:
    """A stretch of text that is being chosen for a slot."""

    slot: str
    extent: Extent | None
    typed: str = ""
    turn: int = 0  # which of the typed words' occurrences


class Editor:
    """Changes only `draft`. Saving or abandoning it is the prompt's part, whenever the editor is `idle`."""

    def __init__(self, draft: TemplateQuestion, text: str, task: Task, cards: Cards) -> None:
        self.draft = draft
        self.note = ""
        self._text, self._task, self._cards = text, task, cards
        self._place: int | None = None  # of the fill in hand
        self._step: _Menu | _Words | None = None

    @property
    def idle(self) -> bool:
        return self._step is None and self._place is None

    @property
    def selecting(self) -> bool:
        """Whether letters and arrows choose words, and so mean nothing else."""
        return isinstance(self._step, _Words)

    def press(self, key: str) -> None:
        self.note = ""
        if key == Keys.Escape:
            self._rest()
        elif isinstance(self._step, _Words):
            self._select(self._step, key)
        elif isinstance(self._step, _Menu):
            if (place := _place_of(key, self._step.choices)) is not None:
                self._step.chosen(self._step.choices[place])
        elif self._place is not None:
            self._change(self.draft.fills[self._place], key)
        elif key == "a":
            self._step = _Menu("Add a fill to which slot?", list(self._slots()), self._choose_filler)
        elif key == "e":
            self._step = _Menu("Which event is it?", [e.name for e in self._task.events], self._set_event)
        else:
            self._place = _place_of(key, self.draft.fills)

    def keys(self) -> list[tuple[str, str]]:
        if isinstance(self._step, _Words):
            return [("enter", "take it"), ("tab", "next match"), ("← →", "end"), ("↑ ↓", "start"), _BACK]
        if isinstance(self._step, _Menu):
            return [(_span_of(self._step.choices), "choose"), _BACK]
        if self._place is not None:
            if self.draft.fills[self._place].start is None:
                return [("d", "drop"), ("w", "change its value"), _BACK]
            return [("d", "drop"), ("s", "move to another slot"), ("w", "change its words"), _BACK]
        change = [(_span_of(self.draft.fills), "change a fill")] if self.draft.fills else []
        return [*change, ("a", "add"), ("e", "event"), ("y", "save"), ("m", "more"), ("esc", "abandon")]

    def card(self, view: View) -> Card:
        step = self._step
        if isinstance(step, _Words):
            return self._words_card(step)
        body = self._cards.card(self.draft, view).body
        if isinstance(step, _Menu):
            listing = Table.grid(padding=(0, 2, 0, 0))
            for key, choice in zip(FILL_KEYS, step.choices, strict=False):
                listing.add_row(Text(key, "bold"), one_line(choice, NAME))
            passages = self._cards.card(replace(self.draft, fills=()), view).body
            return Card(Text(step.title, "bold"), Text(), [listing, Text(), *passages])
        if self._place is not None:
            slot = self.draft.fills[self._place].slot
            title = one_line(f"What is wrong with {FILL_KEYS[self._place]}, the {slot}?", "bold")
            return Card(title, Text("Choose from the keys below.", "dim"), body)
        title = Text.assemble("Correcting this ", one_line(self.draft.event, NAME), " event", style="bold")
        return Card(
            title, Text("Nothing is saved until you press y, which confirms every fill.", "dim"), body
        )

    def _words_card(self, words: _Words) -> Card:
        title = Text.assemble("Which words are the ", one_line(words.slot, NAME), "?", style="bold")
        if not words.typed:
            hint = Text("Type them as the document has them, or move either end with the arrows.", "dim")
        else:
            count = len(self._matches(words))
            found = f"match {words.turn % count + 1} of {count}" if count else "not in this document"
            hint = Text.assemble("> ", plain(words.typed), (f"▏ {found}", "dim" if count else "yellow"))
        return Card(title, hint, self._cards.selection(self.draft, words.extent))

    def _slots(self) -> dict[str, Slot]:
        events = (event for event in self._task.events if event.name == self.draft.event)
        return {slot.name: slot for event in events for slot in event.slots if not slot.event}

    def _change(self, fill: Fill, key: str) -> None:
        if key == "d":
            self._put(None)
        elif key == "w":
            self._choose_filler(fill.slot)
        elif key == "s" and fill.start is not None:
            slots = [name for name, slot in self._slots().items() if not slot.values]
            self._step = _Menu(
                "Move it to which slot?", slots, lambda name: self._put(replace(fill, slot=name))
            )

    def _choose_filler(self, slot: str) -> None:
        if values := self._slots().get(slot, Slot(slot)).values:
            self._step = _Menu("Which value?", values, lambda value: self._put(Fill(slot, value=value)))
        else:
            self._step = _Words(slot, self._extent_in_hand())

    def _extent_in_hand(self) -> Extent | None:
        fill = None if self._place is None else self.draft.fills[self._place]
        return None if fill is None or fill.start is None or fill.end is None else (fill.start, fill.end)

    def _matches(self, words: _Words) -> list[Extent]:
        return occurrences(self._text, words.typed, self._extent_in_hand() or self.draft.sentence or (0, 0))

    def _select(self, words: _Words, key: str) -> None:
        if key in (Keys.ControlM, Keys.ControlJ):
            if words.extent:
                self._put(Fill(words.slot, *words.extent))
        elif isinstance(key, Keys) and key in _MOVES:
            if words.extent:
                self._step = _Words(words.slot, moved(self._text, words.extent, *_MOVES[key]))
        elif key == Keys.Tab:
            self._search(replace(words, turn=words.turn + 1))
        elif key == Keys.Backspace:
            self._search(replace(words, typed=words.typed[:-1], turn=0))
        elif not isinstance(key, Keys):
            self._search(replace(words, typed=words.typed + key, turn=0))

    def _search(self, words: _Words) -> None:
        found = self._matches(words)
        untyped = None if words.typed else self._extent_in_hand()
        self._step = replace(words, extent=found[words.turn % len(found)] if found else untyped)

    def _put(self, fill: Fill | None) -> None:
        """In place of the fill in hand, or else at the end. A slot for one filler gives up its old one."""
        fills: list[Fill | None] = list(self.draft.fills)
        place = len(fills) if self._place is None else self._place
        slot = self._slots().get(fill.slot) if fill else None
        if slot and (slot.values or slot.max == 1):
            fills = [None if old and old.slot == slot.name else old for old in fills]
        fills[place : place + 1] = [fill]
        self.draft = replace(self.draft, fills=tuple(dict.fromkeys(filter(None, fills))))
        self._rest()

    def _set_event(self, event: str) -> None:
        self.draft = replace(self.draft, event=event)
        slots, fills = self._slots(), self.draft.fills
        if lost := dict.fromkeys(fill.slot for fill in fills if fill.slot not in slots):
            self.note = f"Dropped, since {event} has no such slot: {', '.join(lost)}."
        self.draft = replace(self.draft, fills=tuple(fill for fill in fills if fill.slot in slots))
        self._rest()

    def _rest(self) -> None:
        self._step = self._place = None


def _place_of(key: str, choices: Sequence[object]) -> int | None:
    keys = list(FILL_KEYS[: len(choices)])
    return keys.index(key) if key in keys else None


def _span_of(choices: Sequence[object]) -> str:
    keys = FILL_KEYS[: len(choices)]
    return keys if len(keys) < 2 else f"{keys[0]}-{keys[-1]}"

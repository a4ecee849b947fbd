"""Put a question into plain words, with the text that is needed to answer it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from bootstrap.cli.consoles import FOCUS
from bootstrap.cli.text import one_line, plain
from bootstrap.document import Document, Passage
from bootstrap.excerpts import ellipses, merged, sentence_around, title_of, unwrapped
from bootstrap.judgments import (
    CoreferenceQuestion,
    DocumentQuestion,
    Fill,
    PatternQuestion,
    PhraseQuestion,
    Question,
    SpanQuestion,
    TemplateQuestion,
)
from bootstrap.results import Extent
from bootstrap.task.spec import Task

NAME = "bold cyan"
STRUCK = "strike dim"
COLOURS = ("yellow", "green", "magenta", "cyan", "blue")

FILL_KEYS = "123456789bcdfgijkloprtvwxz"  # after the digits, the letters that mean nothing else

EXAMPLE_REACH = 90  # characters on either side of an example, so that five fit on a small screen
SENTENCE_REACH = 300
WIDE_REACH = 900
SHOWN_SEEDS = 4

_ENDING = r"(?:e?s?|\w?ed|\w?ings?|\w?ers?)"
_PARAGRAPH_BREAK = re.compile(r"\n\s*\n\s*|(?<=[.!?\"”])[ \t\r]*\n\s*")


@dataclass(frozen=True)
class Card:
    question: Text
    hint: Text
    body: Sequence[RenderableType]


@dataclass(frozen=True)
class View:
    """How much of a question to show, and how."""

    fill_keys: Sequence[str]  # what the user types to strike out each fill
    struck: frozenset[int] = frozenset()
    wide: bool = False  # with the neighbouring sentences
    opening: int = 1200  # characters of a document
    lines: bool = False  # answers are typed as lines, and the output may have no colour


@dataclass(frozen=True)
class _Mark:
    start: int
    end: int
    style: str
    label: str = ""


class Cards:
    def __init__(self, task: Task, document: Callable[[str], Document]) -> None:
        self._task = task
        self._document = document

    def card(self, question: Question, view: View) -> Card:
        match question:
            case DocumentQuestion():
                return self._document_card(question, view)
            case PhraseQuestion():
                return self._phrase_card(question, view)
            case PatternQuestion():
                return self._pattern_card(question, view)
            case TemplateQuestion():
                return self._template_card(question, view)
            case CoreferenceQuestion():
                return self._coreference_card(question, view)
            case SpanQuestion():
                return self._phrase_card(self._in_place(question), view)

    def gist(self, question: Question) -> Text:
        """A few words by which to know a question again."""
        match question:
            case DocumentQuestion():
                document = self._document(question.document)
                return one_line(title_of(document) or document.text[:200] or document.id)
            case PhraseQuestion():
                return one_line(f"“{question.phrase}” as {question.class_name}")
            case PatternQuestion():
                target = question.class_name or question.slot or question.event or "relevance"
                return one_line(f"“{question.pattern}” for {target}")
            case TemplateQuestion():
                text = self._document(question.document).text
                names = ", ".join(_name(text, fill) for fill in question.fills)
                return one_line(f"{question.event} ({names})" if names else question.event)
            case CoreferenceQuestion():
                text = self._document(question.document).text
                return one_line(" = ".join(f"“{text[start:end]}”" for start, end in question.mentions))
            case SpanQuestion():
                return self.gist(self._in_place(question)) + one_line(f", in {question.document}", "dim")

    def _in_place(self, question: SpanQuestion) -> PhraseQuestion:
        passage = Passage(question.document, question.start, question.end)
        phrase = self._document(passage.document).text[passage.start : passage.end]
        return PhraseQuestion(phrase, question.class_name, (passage,))

    def selection(self, question: TemplateQuestion, extent: Extent | None) -> list[Text]:
        """The words that are being chosen for a fill, in their sentence; until there are any, the event's."""
        document, view = self._document(question.document), View(FILL_KEYS, wide=extent is None)
        if extent is None:
            return _passages(document, [question.sentence or (0, 0)], [], view)
        passages = _passages(document, [extent], [_Mark(*extent, f"{FOCUS} reverse")], view)
        return [_quoted(document.text[slice(*extent)]), Text(), *passages]

    def _document_card(self, question: DocumentQuestion, view: View) -> Card:
        document = self._document(question.document)
        events = [event.name for event in self._task.events]
        hint = (
            f"Yes if it reports any of: {', '.join(events)}." if events else "Yes if it is on your subject."
        )
        body: list[RenderableType] = [_source(document, "bold"), Text()]
        opening = document.text[: view.opening].removeprefix(f"{title_of(document)}\n")
        for paragraph in _PARAGRAPH_BREAK.split(opening.strip()):
            body.append(self._with_triggers(one_line(paragraph), FOCUS))
            body.append(Text())
        if (rest := len(document.text) - view.opening) > 0:
            body.append(Text(f"… and {rest:,} more characters", "dim"))
        return Card(Text("Is this document relevant?", "bold"), one_line(hint, "dim"), body)

    def _with_triggers(self, paragraph: Text, style: str) -> Text:
        """Pick out the triggers, so that the text can be skimmed."""
        for event in self._task.events:
            for trigger in event.triggers:
                words = (re.escape(word.removesuffix("e")) + _ENDING for word in trigger.split())
                paragraph.highlight_regex(rf"(?i)\b{' '.join(words)}\b", style)
        return paragraph

    def _phrase_card(self, question: PhraseQuestion, view: View) -> Card:
        asked = _ask(
            "Does ",
            _quoted(question.phrase),
            " belong to the class ",
            one_line(question.class_name, NAME),
            "?",
        )
        return Card(asked, self._class_hint(question.class_name), self._examples(question.examples, view))

    def _pattern_card(self, question: PatternQuestion, view: View) -> Card:
        hint = Text("Yes if it is right for most matches. These are drawn at random.", "dim")
        does: list[str | Text]
        if question.class_name:
            does = ["find members of ", one_line(question.class_name, NAME)]
            hint = self._class_hint(question.class_name)
        elif question.event and question.slot:
            does = ["find the ", one_line(question.slot, NAME), " of ", _an_event(question.event)]
        elif question.event:
            does = ["signal ", _an_event(question.event)]
        else:
            does = ["signal a relevant document"]
        asked = _ask("Does the pattern ", _quoted(question.pattern), " usually ", *does, "?")
        return Card(asked, hint, self._examples(question.examples, view))

    def _class_hint(self, class_name: str) -> Text:
        seeds = [seed.phrase for seed in self._task.seeds.get(class_name, ()) if not seed.negative]
        return one_line(f"{class_name} is like: {', '.join(seeds[:SHOWN_SEEDS])}." if seeds else "", "dim")

    def _examples(self, examples: Sequence[Passage], view: View) -> list[RenderableType]:
        listing = Table.grid(padding=(1 if view.wide or len(examples) <= 3 else 0, 1, 0, 0))
        listing.add_column(style="dim")
        listing.add_column(overflow="fold")
        for example in examples:
            text = self._document(example.document).text
            extent = (example.start, example.end)
            window = (
                _widened(text, extent, 200) if view.wide else sentence_around(text, extent, EXAMPLE_REACH)
            )
            listing.add_row("•", _excerpt(text, window, [_Mark(*extent, FOCUS)], view))
        return [listing]

    def _template_card(self, question: TemplateQuestion, view: View) -> Card:
        document = self._document(question.document)
        listing = Table.grid(padding=(0, 2, 0, 0))
        for _ in range(3):
            listing.add_column(overflow="fold")
        marks = []
        for place, fill in enumerate(question.fills):
            key = view.fill_keys[place] if place < len(view.fill_keys) else ""
            struck = place in view.struck
            style = STRUCK if struck else f"bold {COLOURS[place % len(COLOURS)]}"
            name = one_line(_name(document.text, fill), style)
            # Not every terminal can strike text through.
            shown = Text.assemble(name, ("  ✗ wrong", "red")) if struck else name
            listing.add_row(Text(key, "bold"), one_line(fill.slot), shown)
            if fill.start is not None and fill.end is not None:
                marks.append(_Mark(fill.start, fill.end, style, key))
        extents = [(mark.start, mark.end) for mark in marks]
        if question.sentence:
            extents.append(question.sentence)
        passages = _passages(document, extents or [(0, min(len(document.text), SENTENCE_REACH))], marks, view)
        passages = [self._with_triggers(passage, "bold") for passage in passages]
        if not question.fills:
            return Card(_ask("Does this report ", _an_event(question.event), "?"), Text(), passages)
        how = (
            "Answer `n 2` if only fill 2 is wrong."
            if view.lines
            else "Wrong detail? Press its number, then y. Press n only if there is no event."
        )
        return Card(
            _ask("Does this report ", _an_event(question.event), ", with these details?"),
            Text(how, "dim"),
            [listing, Text(), *passages],
        )

    def _coreference_card(self, question: CoreferenceQuestion, view: View) -> Card:
        document = self._document(question.document)
        styles = (FOCUS, "bold green")
        marks = [_Mark(*extent, style) for extent, style in zip(question.mentions, styles, strict=True)]
        first, second = (_quoted(document.text[mark.start : mark.end], mark.style) for mark in marks)
        return Card(
            _ask("Do ", first, " and ", second, " refer to the same person or thing?"),
            Text("Yes if they are one and the same here, not merely alike.", "dim"),
            _passages(document, question.mentions, marks, view),
        )


def _quoted(text: str, style: str = FOCUS) -> Text:
    words = one_line(text, style)
    words.truncate(80, overflow="ellipsis")
    return Text.assemble("“", words, "”")


def _ask(*parts: str | Text) -> Text:
    return Text.assemble(*parts, style="bold")


def _an_event(event: str) -> Text:
    return Text.assemble("an " if event[:1].lower() in "aeiou" else "a ", one_line(event, NAME), " event")


def _name(text: str, fill: Fill) -> str:
    return (fill.value or "") if fill.start is None else text[fill.start : fill.end]


def _source(document: Document, style: str) -> Text:
    title, date = title_of(document), str(document.metadata.get("date") or "")
    return Text.assemble(one_line(title or document.id, style), "  ", one_line(date, "dim"))


def _widened(text: str, extent: Extent, reach: int) -> Extent:
    return sentence_around(text, (max(0, extent[0] - reach), extent[1] + reach), SENTENCE_REACH)


def _passages(
    document: Document, extents: Sequence[Extent], marks: Sequence[_Mark], view: View
) -> list[Text]:
    text = document.text
    windows = (
        _widened(text, extent, WIDE_REACH) if view.wide else sentence_around(text, extent, SENTENCE_REACH)
        for extent in extents
    )
    body: list[Text] = []
    for window in merged(text, windows):
        body += [_excerpt(text, window, marks, view), Text()]
    return [*body, Text.assemble(("From ", "dim"), _source(document, "dim"))]


def _excerpt(text: str, window: Extent, marks: Sequence[_Mark], view: View) -> Text:
    """The window as one paragraph. Where marks overlap, the shortest gives the colour."""
    start, end = window
    inside = sorted((m for m in marks if start <= m.start < m.end <= end), key=lambda m: m.end - m.start)
    before, after = ellipses(text, window)
    excerpt = Text(before)
    for left, right in pairwise(sorted({start, end, *(edge for m in inside for edge in (m.start, m.end))})):
        words = unwrapped(text[left:right])
        if view.lines:
            excerpt.append("[" * sum(mark.start == left for mark in inside))
        style = next((mark.style for mark in inside if mark.start <= left < mark.end), "")
        excerpt.append(
            plain(words.lstrip() if left == start else words).plain, style and f"{style} underline"
        )
        for mark in inside:
            if mark.end == right:
                excerpt.append("]" if view.lines else "")
                excerpt.append(mark.label and f"({mark.label})", "dim")
    excerpt.rstrip()
    return excerpt.append(after)

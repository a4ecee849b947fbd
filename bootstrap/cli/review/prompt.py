"""The review prompt: what each key does."""

from dataclasses import replace

from prompt_toolkit import ANSI, Application
from prompt_toolkit.data_structures import Point
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.keys import Keys
from prompt_toolkit.layout import FormattedTextControl, Layout, Window
from prompt_toolkit.output import create_output
from prompt_toolkit.output.vt100 import Vt100_Output
from rich.console import Console
from rich.segment import Segment, SegmentLines
from rich.text import Text

from bootstrap.cli.review.cards import FILL_KEYS, Cards, View
from bootstrap.cli.review.editor import Editor
from bootstrap.cli.review.screen import (
    SETTLED,
    TALLEST,
    WIDEST,
    Screen,
    help_card,
    key_bar,
    lay_out,
    progress,
)
from bootstrap.cli.text import local_time, one_line
from bootstrap.judgments import Answer, DocumentQuestion, Question, TemplateQuestion
from bootstrap.questions_json import format_answer
from bootstrap.review import corrections
from bootstrap.review.session import Reply, Session
from bootstrap.task.spec import Task

ESCAPE_WAIT = 0.05  # seconds for the rest of an arrow key's sequence, before Escape is taken as itself

_INTERRUPT = (Keys.ControlC, Keys.ControlD, Keys.SIGINT)
_QUIT = ("q", *_INTERRUPT)
_MORE = ("m", " ", Keys.PageDown)
_ENTER = (Keys.ControlM, Keys.ControlJ)


class Prompt:
    """Draws in place and keeps the cursor, so that even `kill -9` leaves a usable screen."""

    def __init__(self, session: Session, task: Task, cards: Cards, question: Question) -> None:
        self._session = session
        self._task = task
        self._cards = cards
        self._editor: Editor | None = None
        self._question = question
        self._view = View(FILL_KEYS)
        self._top = 0
        self._helping = False
        self._note = Text()
        self._console = Console(force_terminal=True, color_system="standard", width=WIDEST)
        self._last = Screen([], 0, 1, 0)

        keys = KeyBindings()
        for key in (Keys.Any, Keys.SIGINT):
            keys.add(key, eager=True)(self._on_key)
        control = FormattedTextControl(self._draw, focusable=True, get_cursor_position=self._cursor)
        output = create_output()
        if isinstance(output, Vt100_Output):
            output.enable_cpr = False  # the terminal's report of its cursor would arrive as a key
        self._app: Application[None] = Application(
            Layout(Window(control, dont_extend_height=True)),
            key_bindings=keys,
            erase_when_done=True,
            output=output,
        )
        self._app.ttimeoutlen = ESCAPE_WAIT

    def run(self) -> None:
        """Ask until the user quits or the questions end."""
        self._app.run()

    def _on_key(self, event: KeyPressEvent) -> None:
        key = event.key_sequence[0].key
        try:
            if self._editor and self._editor.selecting and key == Keys.BracketedPaste:
                self._editor.press(event.data)
            elif self._editor and self._editor.selecting and key not in _INTERRUPT:
                self._editor.press(key)
                self._top = 0
            else:
                self._press(key if isinstance(key, Keys) else key.lower())
        except Exception as error:  # prompt_toolkit would print a traceback and carry on
            self._app.exit(exception=error)

    def _press(self, key: str) -> None:
        if key in _ENTER:  # typed after an answer, from habit
            return
        if key in _MORE:
            self._draw()  # keys can come faster than frames, and paging needs the layout as it now is
        if key in _MORE and (self._last.below or not self._helping):
            self._more()
        elif key in (Keys.Down, Keys.Up, Keys.PageUp):
            step = 1 if key == Keys.Down else -1 if key == Keys.Up else -self._last.page
            self._top = max(0, self._top + step)
        elif key in _QUIT:
            self._app.exit()
        elif self._helping or key in ("?", "h"):
            self._helping, self._top = not self._helping, 0
        elif self._editor:
            self._edit(self._editor, key)
        elif key == "e" and isinstance(self._question, TemplateQuestion):
            self._begin_editing(self._question)
        elif key in ("y", "n"):
            # Whoever strikes out a fill means that the event stands, as `n 2` does on a line.
            self._session.answer(Answer(key == "y" or bool(self._view.struck), self._view.struck))
            self._go_on()
        elif key == "s":
            self._session.skip()
            self._go_on()
        elif key == "u":
            self._undo()
        elif key in self._fill_keys():
            self._view = replace(self._view, struck=self._view.struck ^ {FILL_KEYS.index(key)})
        else:
            self._note = Text("That key does nothing here. Press ? for help.", "yellow")

    def _begin_editing(self, question: TemplateQuestion) -> None:
        kept = tuple(fill for place, fill in enumerate(question.fills) if place not in self._view.struck)
        text = self._session.document(question.document).text
        self._show(question, Text())
        self._editor = Editor(replace(question, fills=kept), text, self._task, self._cards)

    def _edit(self, editor: Editor, key: str) -> None:
        if editor.idle and key == Keys.Escape:
            self._show(self._question, Text("The correction was abandoned.", "yellow"))
        elif editor.idle and key == "y":
            try:
                self._session.correct(editor.draft)
            except corrections.Unfit as error:
                self._note = one_line(str(error), "yellow")
            else:
                self._go_on()
        else:
            editor.press(key)
            self._note, self._top = one_line(editor.note, "yellow"), 0

    def _fill_keys(self) -> list[str]:
        fills = len(self._question.fills) if isinstance(self._question, TemplateQuestion) else 0
        return list(FILL_KEYS[:fills])

    def _more(self) -> None:
        if self._last.below:
            self._top = self._last.top + max(1, self._last.page - 1)
        else:
            self._view, self._top = replace(self._view, wide=not self._view.wide), 0

    def _go_on(self) -> None:
        said = self._said(self._session.replies[-1])
        self._note = Text("Saved. Choosing the next question…", "dim")
        self._app.renderer.render(self._app, self._app.layout)  # now, since a refit may take a moment
        if (question := self._session.question) is None:
            self._app.exit()
        else:
            self._show(question, said)

    def _undo(self) -> None:
        if reply := self._session.undo():
            self._show(reply.question, Text.assemble(("Undone: ", "yellow"), self._said(reply)))
        else:
            self._note = Text("There is nothing to undo.", "yellow")

    def _show(self, question: Question, note: Text) -> None:
        self._question, self._note, self._editor = question, note, None
        self._view, self._top = View(FILL_KEYS), 0

    def _said(self, reply: Reply) -> Text:
        if reply.corrected:
            verdict = ("✓ Corrected", "green")
        elif reply.answer is None:
            verdict = ("– Skipped", "dim")
        elif reply.answer.wrong:
            verdict = (
                f"✓ Yes, but not {' '.join(FILL_KEYS[i] for i in sorted(reply.answer.wrong))}",
                "green",
            )
        elif reply.answer.yes:
            verdict = ("✓ Yes", "green")
        else:
            verdict = ("✗ No such event" if isinstance(reply.question, TemplateQuestion) else "✗ No", "red")
        return Text.assemble(
            verdict, "  ", (self._cards.gist(reply.corrected or reply.question).plain, "dim")
        )

    def _earlier(self) -> list[Text]:
        if (earlier := self._session.earlier(self._question)) is None:
            return []
        said = format_answer(earlier.value) if isinstance(earlier.value, Answer) else "s"
        return [one_line(f"Earlier answer: {said}, by {earlier.who} on {local_time(earlier.when)}", "cyan")]

    def _keys(self) -> list[tuple[str, str]]:
        if self._helping:
            return [("any key", "back to the question")]
        if self._editor:
            return self._editor.keys()
        keys = [("y", "yes"), ("n", "no")]
        if fills := self._fill_keys():
            strike = fills[0] if len(fills) == 1 else f"{fills[0]}-{fills[-1]}"
            verdicts = [("y", "keep the event")] if self._view.struck else [("y", "yes"), ("n", "no event")]
            keys = [*verdicts, (strike, "strike")]
        if isinstance(self._question, TemplateQuestion):
            keys.append(("e", "edit"))
        return [*keys, ("s", "skip"), ("u", "undo"), ("m", "more"), ("?", "help"), ("q", "quit")]

    def _draw(self) -> ANSI:
        rows, columns = self._app.output.get_size()
        width, height = max(10, min(columns - 2, WIDEST)), min(rows - 1, TALLEST)
        view = self._view
        if isinstance(self._question, DocumentQuestion):  # lay out no more of a long text than is reached
            view = replace(view, opening=(self._top + 3 * height) * WIDEST)
        if self._helping:
            card = help_card()
        else:
            card = self._editor.card(view) if self._editor else self._cards.card(self._question, view)
        note = self._note.copy()
        note.truncate(width, overflow="ellipsis")
        footer = [
            *([Text(SETTLED, "green")] if self._session.settled else []),
            *self._earlier(),
            note,
            key_bar(self._keys(), width),
        ]
        header = progress(self._session, width)
        self._last = lay_out(self._console, width, height, header, card, footer, self._top)
        self._top = self._last.top
        with self._console.capture() as drawn:
            indented = [[Segment(" "), *line] for line in self._last.lines]
            self._console.print(SegmentLines(indented, new_lines=True), crop=False, end="")
        return ANSI(drawn.get().removesuffix("\n"))

    def _cursor(self) -> Point:
        """After the keys, so that whatever follows a crash is written below the prompt."""
        last = self._last.lines[-1] if self._last.lines else []
        return Point(Segment.get_line_length(last) + 1, max(0, len(self._last.lines) - 1))

"""A session, driven from Python and a line at a time."""

import json
import signal
import subprocess

import pytest

from bootstrap.errors import BootstrapError
from bootstrap.judgments import KINDS, Answer, Fill, Judgments
from bootstrap.review.session import Session
from bootstrap.store import Store
from tests import staged
from tests.staged import COREFERENCE, DOCUMENT, PATTERN, PHRASE, TEMPLATE, ListQueue

YES, NO = Answer(True), Answer(False)


@pytest.fixture
def store(tmp_path):
    with Store(tmp_path / "bootstrap.db") as store:
        store.add(staged.DOCUMENTS)
        yield store


def converse(store, typed, *options):
    done = subprocess.run(staged.command(store, *options), input=typed, capture_output=True, cwd=staged.ROOT)
    assert done.returncode == 0, done.stderr
    return done.stdout.decode(), done.stderr.decode()


def test_an_answer_is_on_disk_before_the_next_question_is_chosen(store):
    class Checking(ListQueue):
        def next(self, judgments, budget):
            with Store(store.path) as other:
                assert other.judgments() == judgments
            return super().next(judgments, budget)

    session = Session(store, Checking())
    session.answer(YES)
    session.skip()
    session.answer(Answer(True, frozenset({1})))
    session.undo()
    session.answer(NO)
    assert session.question == PATTERN
    assert store.judgments() == Judgments({PHRASE: YES, TEMPLATE: NO}, frozenset({DOCUMENT}))


def test_undo_goes_back_step_by_step_and_refunds(store):
    session = Session(store, ListQueue(), limit=5)
    session.answer(YES)
    session.skip()
    session.answer(NO)
    assert (session.question, session.spent, session.changed) == (None, 5, True)
    for question, spent in ((TEMPLATE, 2), (DOCUMENT, 1), (PHRASE, 0)):
        assert session.undo().question == session.question == question
        assert session.spent == spent
    assert session.undo() is None
    assert not session.changed
    assert store.judgments() == Judgments()


@pytest.mark.parametrize(("limit", "asked"), [(0, []), (3, [PHRASE, DOCUMENT, PATTERN])])
def test_the_cost_never_passes_the_limit(store, limit, asked):
    session = Session(store, ListQueue(), limit)
    while session.question:
        session.skip()
    assert [reply.question for reply in session.replies] == asked
    assert not session.changed
    with pytest.raises(BootstrapError, match="no question"):
        session.answer(YES)


def test_a_fill_that_is_not_shown_cannot_be_wrong(store):
    session = Session(store, ListQueue([TEMPLATE]))
    with pytest.raises(BootstrapError, match="no fill 4"):
        session.answer(Answer(True, frozenset({3})))
    assert store.judgments() == Judgments()


def test_judgments_are_read_only_once(store, monkeypatch):
    session = Session(store, ListQueue())
    monkeypatch.setattr(store, "in_force", lambda: pytest.fail("the table was read again"))
    while session.question:
        session.answer(YES)
    assert session.exhausted and len(session.replies) == 5


def test_json_asks_every_kind_and_writes_nothing_else(store):
    out, err = converse(store, b"y\nN\r\nn 2 3\ns\nyes\n", "--json")
    questions = [json.loads(line) for line in out.splitlines()]
    assert sorted(question["kind"] for question in questions) == sorted(KINDS)
    assert questions[1] == {"kind": "document", "document": "blast", "text": staged.BLAST.text}
    assert store.judgments() == Judgments(
        {PHRASE: YES, DOCUMENT: NO, TEMPLATE: Answer(True, frozenset({1, 2})), COREFERENCE: YES},
        frozenset({PATTERN}),
    )
    assert "3 yes, 1 no, 1 skipped" in err
    assert "Nothing worth asking is left" in err
    assert "stopped changing the model" in err


@pytest.mark.parametrize("ending", ["q", "end of input", "reader gone", signal.SIGINT, signal.SIGKILL])
def test_a_driver_gets_one_question_for_each_line_and_loses_nothing(store, ending):
    pipe = subprocess.PIPE
    with subprocess.Popen(
        staged.command(store, "--json"), stdin=pipe, stdout=pipe, stderr=pipe, cwd=staged.ROOT, bufsize=0
    ) as review:
        kinds = [json.loads(review.stdout.readline())["kind"]]
        for line in (b"u", b"maybe", b"", b"\xff", b"n 1", b"n", b"u", b"y"):
            review.stdin.write(line + b"\n")
            kinds.append(json.loads(review.stdout.readline())["kind"])
        assert kinds == [*["phrase"] * 6, "document", "phrase", "document"]
        if ending == "q":
            review.stdin.write(b"q\n")
        elif ending == "end of input":
            review.stdin.close()
        elif ending == "reader gone":
            review.stdout.close()
            review.stdin.write(b"?\n")
        else:
            review.send_signal(ending)
        err = review.stderr.read().decode()
    assert review.returncode == (-ending if ending == signal.SIGKILL else 0)
    assert "'maybe' is not an answer" in err and "nothing to undo" in err and "Traceback" not in err
    assert store.judgments() == Judgments({PHRASE: YES})


def test_without_a_terminal_questions_are_plain_text(store):
    out, err = converse(store, b"y\ny\nn 1\ny\n", "--limit", "5")
    assert "Does “car bomb” belong to the class Weapon?" in out
    assert "A [car bomb](1) exploded beside the harbour office" in out
    assert "\x1b" not in out
    assert "limit of 5 is reached" in err
    assert store.judgments().answers == {PHRASE: YES, DOCUMENT: YES, TEMPLATE: Answer(True, frozenset({0}))}


def test_a_script_corrects_a_template(store):
    victim = {"slot": "Victim", "start": 0, "end": 1}
    lines = [
        {"fills": [victim]},
        *["s"] * 2,
        {"fills": [{"slot": "Hat", "start": 0, "end": 1}]},
        {"fills": [victim]},
    ]
    typed = "".join(f"{line if line == 's' else json.dumps(line)}\n" for line in lines)
    _, err = converse(store, typed.encode(), "--json")
    assert "Only a template can be corrected" in err and "no slot 'Hat'" in err
    confirmed = [q.fills for q, a in store.judgments().answers.items() if a.yes and not a.wrong]
    assert confirmed == [(Fill("Victim", 0, 1),)]

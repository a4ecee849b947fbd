"""Correcting templates, changing past answers, and the orders of questions."""

import json
from dataclasses import replace

import pytest
from prompt_toolkit.keys import Keys

from bootstrap import methods
from bootstrap.cli.review.cards import Cards
from bootstrap.cli.review.editor import Editor
from bootstrap.errors import BootstrapError
from bootstrap.judgments import Answer, Fill, Judgments
from bootstrap.review.queue import Queue
from bootstrap.review.session import Session
from bootstrap.store import Store
from tests import staged
from tests.staged import BLAST, TASK, TEMPLATE, ListQueue, at

YES, NO = Answer(True), Answer(False)
WEAPON, VICTIM, STAGE = TEMPLATE.fills
JUDGE = Fill("Victim", *at(BLAST, "Judge Ana Ruiz"))


@pytest.fixture
def store(tmp_path):
    with Store(tmp_path / "bootstrap.db") as store:
        store.add(staged.DOCUMENTS)
        yield store


@pytest.mark.parametrize(
    ("keys", "fills"),
    [
        ("2d", (WEAPON, STAGE)),
        ("1s1", (replace(WEAPON, slot="Victim"), VICTIM, STAGE)),
        ([*"2w", Keys.Up, Keys.Enter], (WEAPON, JUDGE, STAGE)),
        ([*"2w", *[Keys.Left] * 3, Keys.Enter], (WEAPON, Fill("Victim", *at(BLAST, "Ana")), STAGE)),
        ([*"a1THE harb", Keys.Enter], (*TEMPLATE.fills, Fill("Victim", *at(BLAST, "the\r\nharbour")))),
        ([*"2wthe harb", Keys.Tab, Keys.Enter], (WEAPON, Fill("Victim", *at(BLAST, "The harbour")), STAGE)),
        ([*"2w(?", Keys.Enter, Keys.Escape], TEMPLATE.fills),
        ("a31", (WEAPON, VICTIM, Fill("Stage", value="threatened"))),
        ("e2", (VICTIM,)),
    ],
)
def test_the_editors_keys(store, keys, fills):
    editor = Editor(TEMPLATE, BLAST.text, TASK, Cards(TASK, store.document))
    for key in keys:
        editor.press(key)
    assert editor.idle and editor.draft.fills == fills


@pytest.mark.parametrize(
    ("changes", "answer", "confirms"),
    [
        ({"fills": (WEAPON, JUDGE, STAGE)}, Answer(True, frozenset({1})), True),
        ({"event": "kidnapping", "fills": (VICTIM,)}, NO, True),
        ({"fills": (STAGE, VICTIM)}, Answer(True, frozenset({0})), False),
    ],
)
def test_a_correction_is_ordinary_answers_that_are_undone_together(store, changes, answer, confirms):
    session, corrected = Session(store, ListQueue([TEMPLATE]), task=TASK), replace(TEMPLATE, **changes)
    session.correct(corrected)
    assert store.judgments().answers == {TEMPLATE: answer} | ({corrected: YES} if confirms else {})
    assert session.spent == 3
    session.undo()
    assert store.judgments() == Judgments()


@pytest.mark.parametrize(
    "changes",
    [
        {"event": "flood"},
        {"document": "fair"},
        {"fills": (Fill("Who", 0, 1),)},
        {"fills": (Fill("Victim", 0, 10**6),)},
    ],
)
def test_an_impossible_correction_records_nothing(store, changes):
    with pytest.raises(BootstrapError):
        Session(store, ListQueue([TEMPLATE]), task=TASK).correct(replace(TEMPLATE, **changes))
    assert store.judgments() == Judgments()


def test_refusing_a_fill_overrules_its_earlier_confirmation(store):
    earlier = replace(TEMPLATE, fills=(VICTIM,))
    store.record(earlier, YES)
    session = Session(store, ListQueue([TEMPLATE]))
    session.answer(Answer(True, frozenset({1})))
    assert store.judgments().answers[earlier] == Answer(True, frozenset({0}))
    session.undo()
    assert store.judgments().answers == {earlier: YES}


def test_corrections_reach_the_results(learned):
    with learned.review(order="all") as session:
        asked = session.question
        moved = replace(asked.fills[0], slot="Target" if asked.fills[0].slot == "Victim" else "Victim")
        start = session.document(asked.document).text.index("windows")
        added = Fill("Target", start, start + len("windows"))
        session.correct(replace(asked, event="attack", fills=(moved, added)))
    (result,) = (result for result in learned.extract() if result.document.id == asked.document)
    found = {(t.event, Fill(f.slot, f.start, f.end)) for t in result.templates for f in t.fillers}
    assert {("attack", moved), ("attack", added)} <= found
    assert (asked.event, asked.fills[0]) not in found


def test_all_asks_about_every_template_and_again_about_the_skipped(learned):
    fills = [len(template.fillers) for result in learned.extract() for template in result.templates]
    for _ in range(2):
        with learned.review(order="all") as session:
            while session.question:
                session.skip()
        assert [len(reply.question.fills) for reply in session.replies] == fills


def test_past_answers_are_listed_and_changed(learned, command):
    root, first = learned.folder.root, learned.answers()[0]
    with learned.review(change=[1]) as session:
        session.answer(Answer(not first.answer.yes))
        session.undo()
        session.skip()
    assert learned.answers()[0] == first
    said = "n" if first.answer.yes else "y"
    command("-C", root, "review", "--change", 1, "--who", "Ana", "--json", input=f"{said}\n")
    listed = json.loads(command("-C", root, "review", "--list", "--json").stdout.splitlines()[0])
    assert (listed["number"], listed["answer"], listed["who"]) == (1, said, "Ana")
    assert command("-C", root, "review", "--list").stdout.split()[3:6] == ["Ana", "document", said]
    assert "no answer 999" in command("-C", root, "review", "--change", 999, status=1).stderr


def test_the_random_order_follows_its_seed(learned):
    def first(seed):
        with learned.review(order="random", seed=seed) as session:
            asked = []
            for _ in range(12):
                asked.append(session.question)
                session.skip()
            while session.undo():
                pass
        return asked

    asked = first(1)
    assert asked == first(1) != first(2)
    assert len({question.kind for question in asked}) > 1


def test_the_queue_forgets_an_undone_answer_and_hears_a_changed_one(learned):
    with learned.store() as store:
        before = store.judgments()
        queue = Queue(
            store.documents(), learned.task, before, methods.choose(()), learned.folder.cache, ["phrase"]
        )
    lane, question = queue._lanes["phrase"], queue.next(before, None)
    queue.next(replace(before, answers={**before.answers, question: YES}), None)
    (surprise,), unfitted = lane.surprises, lane.unfitted
    queue.next(replace(before, answers={**before.answers, question: NO}), None)
    assert (lane.spent, lane.surprises, lane.unfitted) == (1, [pytest.approx(1 - surprise)], unfitted + 1)
    assert queue.next(before, None) == question
    assert (lane.spent, lane.surprises) == (0, [])

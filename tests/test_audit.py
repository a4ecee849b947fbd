"""Audits: their intervals, their samples, and what is said of them."""

import json
import random
from dataclasses import replace

import pytest
from scipy.stats import binomtest

from benchmarks import audit as benchmark
from bootstrap.audit import sampling, wording
from bootstrap.audit.estimates import estimate
from bootstrap.audit.intervals import share
from bootstrap.audit.quality import quality
from bootstrap.document import Document
from bootstrap.judgments import Answer, DocumentQuestion, Judgments, PhraseQuestion
from bootstrap.results import Filler, Result, Span, Template
from bootstrap.review.orders import Sampled
from bootstrap.store import Store
from bootstrap.task.spec import Task
from tests.staged import FINDINGS, TASK

YES, NO = Answer(True), Answer(False)


def results(count, confirmed=0):
    """Every other document has a template, of one to five fills."""

    def result(number):
        fillers = tuple(Filler("Victim", "x", "x", at, at + 1, 0.5, "") for at in range(1 + number % 5))
        templates = (Template("bombing", 0.5, fillers, (0, 5), confirmed=number < 2 * confirmed),)
        return Result(Document(str(number), f"xxxxx {number}"), True, 0.5, templates=templates[number % 2 :])

    return [result(number) for number in range(count)]


@pytest.mark.parametrize("hits", [0, 3, 20])
def test_with_no_clusters_the_interval_is_wilsons(hits):
    found = share([(int(place < hits), 1) for place in range(20)], seen=0)
    expected = binomtest(hits, 20).proportion_ci(method="wilson")
    assert (found.low, found.high) == pytest.approx(tuple(expected), abs=0.012)


def test_fills_that_are_wrong_together_count_as_one():
    assert share([(5, 5)] * 12 + [(0, 5)] * 8, 0).low == pytest.approx(
        share([(1, 1)] * 12 + [(0, 1)] * 8, 0).low
    )
    assert share([(5, 5)] * 10, 0).low == pytest.approx(share([(1, 1)] * 10, 0).low)


def test_intervals_hold_the_truth_though_errors_come_in_clusters(monkeypatch):
    def answer(question):
        return Answer(
            random.Random(question.document).random() < (0.7 if question.kind == "template" else 0.15)
        )

    monkeypatch.setattr(benchmark, "AUDITS", 200)
    figures = benchmark.measure(results(300), TASK, Judgments(), answer, limit=90)
    for name in benchmark.FIGURES:
        assert figures[f"{name}_coverage"] > 0.9 and figures[f"{name}_width"] < 0.45


def test_what_was_known_is_counted_and_a_census_is_exact():
    audit = sampling.draw(results(20, confirmed=4), TASK, Judgments({DocumentQuestion("1"): YES}), 1, 0)
    asked = (*audit.results.questions, *audit.rejected.questions)
    assert len(asked) == 6 + 9
    found = estimate(audit, Judgments(dict.fromkeys(asked, NO)), 1)
    assert list(vars(found.precision.share).values()) == pytest.approx([0.4] * 3)
    assert found.missed.count.high == pytest.approx(1)


def test_only_the_start_of_the_sample_counts():
    audit = sampling.draw(results(40), TASK, Judgments(), 1, 0)
    first, skipped, _, later, *_ = audit.results.questions
    assert estimate(audit, Judgments({later: YES}), 1) is None
    found = estimate(audit, Judgments({first: NO, later: YES}, frozenset({skipped})), 1)
    assert (found.precision.share.estimate, found.precision.judged, found.skipped) == (0, 1, 1)


def test_a_template_that_costs_too_much_is_not_passed_over():
    for seed in range(10):
        audit = sampling.draw(results(40), TASK, Judgments(), 1, seed)
        first = audit.results.questions[0]
        assert Sampled(audit).next(Judgments(), 1) == (
            first if len(first.fills) == 1 else audit.rejected.questions[0]
        )


def test_a_task_with_no_events_is_audited_by_mentions_or_documents(tmp_path):
    spans = (Span(0, 4, "Weapon"), Span(5, 9, "Weapon"), Span(10, 14, "Weapon"), Span(15, 18, "Weapon"))
    tagged = [
        Result(Document("a", "Bomb bomb bomb gun"), True, 1, spans),
        Result(Document("b", "fair"), False, 0),
    ]
    audit = sampling.draw(tagged, Task(), Judgments(), 1, 0)
    said = Judgments({PhraseQuestion("bomb", "Weapon"): YES, PhraseQuestion("gun", "Weapon"): NO})
    assert estimate(audit, said, 1).precision.share.estimate == 0.75
    with Store(tmp_path / "bootstrap.db") as store:
        store.save_audit(audit)
        assert store.audits() == (audit,)
        store.remove(["a"])
        assert store.audits() == ()
    filtered = sampling.draw([replace(result, spans=()) for result in tagged], Task(), Judgments(), 1, 0)
    assert filtered.results.questions + filtered.rejected.questions == tuple(map(DocumentQuestion, "ab"))


@pytest.mark.parametrize(("lost", "words"), [(2, "have stopped helping"), (15, "still move the model")])
def test_it_says_whether_answers_change_other_results(tmp_path, lost, words):
    before = results(100)
    after = [replace(r, templates=()) if n < 40 + 2 * lost else r for n, r in enumerate(before)]
    with Store(tmp_path / "bootstrap.db") as store, store.transaction(write=True):
        store.add(result.document for result in before)
        store.save_run(b"", FINDINGS, before, TASK, Judgments())
        for number in range(40):
            store.record(DocumentQuestion(str(number)), NO)
        store.save_run(b"", FINDINGS, after, TASK, store.judgments())
        assert f"{words}: the last 40 changed {lost} of" in wording.verdict(quality(store).effect)


def test_an_audit_is_of_the_run_that_it_sampled(learned, command):
    root = learned.folder.root
    done = command("-C", root, "review", "--audit", "--json", "--limit", 20, input="y\nn\n" * 20)
    assert {json.loads(line)["kind"] for line in done.stdout.splitlines()} == {"template", "document"}
    assert "Precision of fills" in done.stderr
    assert "of run 1. Run 2 has replaced it" in command("-C", root, "status").stdout
    page = learned.report().read_text(encoding="utf-8")
    assert "Run 2 has replaced it" in page and "was not itself audited" in page

    first = learned.status().quality.audit
    with learned.review(order="audit") as session:
        session.skip()
    assert learned.status().quality.audit == replace(first, skipped=1)
    with learned.review(order="audit", seed=1), learned.store() as store:
        assert [audit.run for audit in store.audits()] == [1, 2]
    assert learned.status().quality.audit.run == 1  # the new sample has no answer yet


def test_an_audit_of_any_unit_is_read_back_as_it_was_drawn(small):
    with small.store() as store:
        tagged, task = store.results(), store.task()
        untagged = [replace(result, spans=()) for result in tagged]
        cases = (tagged, task), (tagged, Task()), (untagged, Task())
        drawn = tuple(sampling.draw(*case, Judgments(), 1, seed) for seed, case in enumerate(cases))
        for audit in drawn:
            store.save_audit(audit)
        assert [audit.unit for audit in drawn] == ["template", "mention", "document"]
        assert store.audits() == drawn

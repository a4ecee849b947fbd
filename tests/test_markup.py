"""Learning from marked-up text, through the pipeline."""

import gzip
import json
import random
import re
from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest

from benchmarks import corrector
from benchmarks.data import DataSet
from bootstrap import methods, pipeline
from bootstrap.document import Document
from bootstrap.judgments import Answer, Judgments, PhraseQuestion, SpanQuestion
from bootstrap.language.reading import Reader
from bootstrap.language.subset import subset
from bootstrap.language.tokens import Tokens
from bootstrap.results import Span
from bootstrap.tagging import lesson, sequence
from bootstrap.task.spec import Event, Seed, Slot, Task
from tests.test_learning import NEWS as ALL_NEWS

NEWS = ALL_NEWS[:24]
TAGGERS = ["auto", "hmm", "hmm-em", "maxent", "memm", "crf", "tree"]
WHEN = re.compile(r"\b[Oo]n \w+day\b")  # no noun phrase, so only a sequence tagger can find it
SAID = re.compile(r"\b[Pp]olice\b")


def marked(documents, **patterns):
    return {
        d.id: tuple(
            Span(*found.span(), name) for name, one in patterns.items() for found in one.finditer(d.text)
        )
        for d in documents
    }


SPANS = marked(NEWS[:16], When=WHEN, Source=SAID)


@pytest.fixture(scope="module")
def learn(learned_once):
    def run(spans=SPANS, name="auto", documents=NEWS, answers=None, **seeds):
        task = Task(seeds={name: tuple(map(Seed, phrases)) for name, phrases in seeds.items()})
        judgments = Judgments(answers or {}, spans=spans)
        return pipeline.learn(documents, task, judgments, methods.choose([name]), learned_once.folder.cache)

    return run


@pytest.fixture(scope="module")
def default(learn):
    return learn()


def guesses(learned, spans=SPANS):
    return {
        (result.document.id, span.start, span.end, span.label)
        for result in learned.results
        for span in result.spans
        if result.document.id not in spans
    }


def phrases(learned, label, spans=SPANS):
    texts = {result.document.id: result.document.text for result in learned.results}
    return {texts[id][start:end].lower() for id, start, end, name in guesses(learned, spans) if name == label}


@pytest.mark.parametrize("name", TAGGERS)
def test_every_tagger_learns_what_was_marked_and_obeys_a_no(learn, name):
    refused = "on Monday"
    gold = {
        (d.id, span.start, span.end, span.label)
        for d in NEWS[16:]
        for span in marked([d], When=WHEN, Source=SAID)[d.id]
    }
    barred = {one for one in gold for d in NEWS if d.id == one[0] and d.text[one[1] : one[2]] == refused}
    found = guesses(learn(name=name, answers={PhraseQuestion(refused, "When"): Answer(False)}))
    assert barred and not found & barred
    assert 2 * len(found & gold) / (len(found) + len(gold - barred)) > 0.75


def test_the_order_of_documents_and_of_spans_changes_nothing(learn, default):
    backwards = {id: spans[::-1] for id, spans in reversed(SPANS.items())}
    assert learn(backwards, documents=random.Random(0).sample(NEWS, len(NEWS))).model == default.model


def test_a_result_depends_neither_on_its_batch_nor_on_its_pieces(default, learned_once, monkeypatch):
    monkeypatch.setattr(sequence, "PIECE", 16)
    for stored in default.results[16:20]:
        (alone,) = pipeline.extract(default.model, [stored.document], cache=learned_once.folder.cache)
        assert [replace(s, confidence=1) for s in alone.spans] == [
            replace(s, confidence=1) for s in stored.spans
        ]
        assert [s.confidence for s in alone.spans] == pytest.approx(
            [s.confidence for s in stored.spans], abs=1e-3
        )


def test_marked_phrases_are_seeds_beside_a_seed_file_or_in_an_empty_one(learn):
    lexicon = learn(Source=["officials"], When=[]).findings.lexicon
    seeds = {(entry.class_name, entry.phrase.lower()) for entry in lexicon if entry.source == "seed"}
    assert {("Source", "officials"), ("Source", "police"), ("When", "on monday")} <= seeds


def test_a_phrase_that_is_seldom_marked_is_no_seed(learn):
    first = next(d for d in NEWS[:16] if " said" in d.text)
    slip = Span(*re.search("said", first.text).span(), "Source")
    learned = learn(SPANS | {first.id: (*SPANS[first.id], slip)})
    assert "said" not in phrases(learned, "Source")


def test_a_seeded_class_that_the_user_was_not_marking_is_still_found(learn):
    seeds = ["gunmen", "soldiers", "villagers", "people"]
    before, after = (phrases(learn(spans, Person=seeds), "Person") for spans in ({}, SPANS))
    assert len(before & after) >= 0.7 * len(before) > 0


def test_a_single_span_teaches_without_saying_that_the_rest_is_unmarked(learn):
    first = next(d for d in NEWS if SAID.search(d.text))
    question = SpanQuestion(first.id, *SAID.search(first.text).span(), "Source")
    assert "police" in phrases(learn({}, answers={question: Answer(True)}), "Source", {first.id})


def test_a_word_that_the_user_cuts_is_cut_in_the_output(learn):
    spans = marked(NEWS[:16], Day=re.compile(r"\b[A-Z][a-z]+da(?=y\b)"))
    assert "monda" in (found := phrases(learn(spans), "Day")) and "monday" not in found


def test_slots_are_filled_by_what_the_mark_up_taught(learned_once):
    """Both slots take days, and only the word before tells them apart."""
    days = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday"]
    texts = [f"The fair runs from {one} until {other}." for one, other in permutations(days, 2)]
    documents = [Document(text, text) for text in texts]
    spans = marked(documents[1:], Opens=re.compile(r"(?<=from )\w+"), Closes=re.compile(r"(?<=until )\w+"))
    slots = tuple(Slot(name, (name,), max=1) for name in ("Opens", "Closes"))
    task = Task(seeds={"Closes": (), "Opens": ()}, events=(Event("fair", (), slots, one_per_document=True),))
    learned = pipeline.learn(
        documents, task, Judgments(spans=spans), methods.choose([]), learned_once.folder.cache
    )
    (template,) = learned.results[0].templates
    assert {filler.slot: filler.value for filler in template.fillers} == {
        "Opens": "Monday",
        "Closes": "Tuesday",
    }


AWKWARD = {
    "Ana Ruiz met Ana Ruiz.": [
        (0, 8, "A"),
        (0, 8, "A"),
        (0, 8, "B"),
        (4, 12, "A"),
        (0, 3, "B"),
        (14, 20, "A"),
    ],
    "Иван Петров живёт в Москве.\n\nİzmir'de 爆弾が爆発した。": [(0, 11, "A"), (20, 35, "B"), (38, 40, "B")],
    "Nothing here.": [],
    " \n": [(0, 1, "A")],
    "": [],
}


@pytest.mark.parametrize("name", TAGGERS)
def test_spans_may_overlap_repeat_or_end_inside_a_token(learn, name):
    spans = {text: tuple(Span(*span) for span in some) for text, some in AWKWARD.items()}
    documents = [Document(text, text) for text in (*AWKWARD, "Иван Петров met Ana Ruiz.")]
    *kept, new = learn(spans, name, documents).results
    assert [result.spans for result in kept] == list(spans.values())
    assert all(0 < span.confidence <= 1 for span in new.spans)
    assert all(one.end <= other.start for one, other in zip(new.spans, new.spans[1:], strict=False))
    assert name != "auto" or (0, 11, "A") in [(span.start, span.end, span.label) for span in new.spans]


@pytest.mark.parametrize("name", TAGGERS)
@pytest.mark.parametrize("spans", [(), (Span(0, 4, "A"),)], ids=["none", "all"])
def test_one_word_is_enough_to_run(learn, name, spans):
    assert learn({"x": spans}, name, [Document("x", "bomb")], B=["zebra"]).results[0].spans == spans


def test_past_the_limit_a_sample_of_the_marked_text_is_used(learn, monkeypatch):
    monkeypatch.setattr(lesson, "MOST_TOKENS", 600)
    assert "police" in phrases(learn(), "Source")


def test_a_subset_has_the_tokens_that_a_parse_of_its_documents_has(learned_once):
    def tokens(documents):
        return Tokens(documents, Reader(Task(), learned_once.folder.cache).parse([d.text for d in documents]))

    some, parsed = subset(tokens(NEWS), np.array([2, 5])), tokens([NEWS[2], NEWS[5]])
    for name, column in vars(parsed).items():
        if not name.startswith("_"):
            assert np.array_equal(
                getattr(column, "codes", column), getattr(vars(some)[name], "codes", vars(some)[name])
            )
    assert np.array_equal(some.vectors(slice(None)), parsed.vectors(slice(None)))


def test_the_benchmark_marks_no_more_than_its_words_and_loses_no_text(tmp_path):
    text = "Ask Mr. Ruiz now. Then Paz. Bye."
    spans = [{"start": 4, "end": 12, "label": "P"}, {"start": 23, "end": 26, "label": "P"}]
    lines = (json.dumps({"id": id, "text": text, "spans": spans}) for id in "ab")
    (tmp_path / "train.jsonl.gz").write_bytes(gzip.compress("\n".join(lines).encode()))
    (whole, front), (back,) = DataSet(tmp_path).marked(12)
    assert (whole["spans"], front["spans"]) == (spans, spans[:1])
    assert (front["text"], back["text"]) == ("Ask Mr. Ruiz now. ", "Then Paz. Bye.")
    assert len(DataSet(tmp_path).marked(10)[0]) == 1  # the only stop within reach is inside a span


@pytest.mark.parametrize(
    ("shown", "singly", "at_once"),
    [
        ([], 4, 2),
        ([(0, 3, "A"), (4, 7, "A"), (8, 11, "A"), (20, 27, "A")], 0, 0),
        ([(0, 3, "B"), (4, 7, "B"), (8, 11, "B"), (20, 23, "A"), (24, 27, "A")], 4, 2),
        ([(0, 3, "A"), (4, 7, "A"), (8, 11, "A"), (12, 15, "A"), (16, 19, "A"), (20, 27, "A")], 2, 1),
        ([(0, 7, "B"), (8, 11, "A"), (20, 27, "A")], 3, 3),
    ],
)
def test_the_simulated_users_actions(shown, singly, at_once):
    gold = frozenset(Span(*extent, "A") for extent in [(0, 3), (4, 7), (8, 11), (20, 27)])
    shown = frozenset(Span(*span) for span in shown)
    assert corrector.single_actions(shown, gold) == singly
    assert corrector.actions("Ana Ana Ana saw saw Ana Paz", shown, gold) == at_once


def test_a_class_that_is_only_marked_gets_its_rows_in_a_sheet(empty, tmp_path):
    spans = [
        {"start": found.start(), "end": found.end(), "label": "Source"}
        for found in SAID.finditer("Police met police.")
    ]
    (tmp_path / "marked.jsonl").write_text(
        json.dumps({"id": "a", "text": "Police met police.", "spans": spans})
    )
    empty.label(tmp_path / "marked.jsonl")
    empty.learn()
    empty.extract().save(tmp_path / "spans.csv")
    assert (tmp_path / "spans.csv").read_text("utf-8-sig").count("a,Source,") == 2

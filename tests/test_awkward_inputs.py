"""Awkward seeds, texts and judgments, all the way through learning."""

import csv
import json
import random
import sqlite3
import textwrap
import unicodedata
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import average_precision_score

from bootstrap import methods, pipeline, relevance
from bootstrap.document import Document
from bootstrap.judgments import Answer, Judgments, PhraseQuestion
from bootstrap.results import Span
from bootstrap.review.queue import Queue
from tests.test_learning import LABELS, NEWS, STORY, TERRORISM, learn, seeded, tagged  # noqa: F401
from tests.test_relevance import SIZE, collect, no_signals, stories

# ruff: noqa: F811 (`learn` is a fixture)


@pytest.fixture(scope="module")
def model(learned_once):
    with learned_once.store() as store:
        return store.model()


def found(model, texts):
    results = pipeline.extract(model, [Document(str(n), text) for n, text in enumerate(texts)])
    return {(r.document.id, s.start, s.end, s.label) for r in results for s in r.spans}


def asked(learned_once, documents, judgments, kind, most):
    queue = Queue(documents, TERRORISM, judgments, methods.choose([]), learned_once.folder.cache, [kind])
    while most and (question := queue.next(judgments, None)):
        yield question
        judgments, most = replace(judgments, answers={**judgments.answers, question: Answer(True)}), most - 1


def test_seeds_are_tagged_however_the_text_spells_them(learn):
    spellings = {
        "car bomb": ["car\nbomb", "car\u00a0bomb", "car-bomb", "Car Bombs", "CAR BOMB"],
        "u.s.": ["U.S."],
        "hepatitis B": ["hepatitis B"],
        "AK-47": ["AK-47"],
        "C++": ["C++"],
        "5-HT(1A)": ["5-HT(1A)"],
        "café": [unicodedata.normalize("NFD", "café")],
    }
    texts = {
        f"İ ß 🎉\r\n\r\nThey wrote about the {spelled.removesuffix('.')}.{rest}": spelled
        for some in spellings.values()
        for spelled in some
        for rest in ("", " Nobody read it.")
    }
    learned = learn([*NEWS[:5], *(Document(text, text) for text in texts)], seeded(Thing=spellings))
    missed = [
        result.document.text
        for result in learned.results[5:]
        if texts[result.document.text] not in [result.document.text[s.start : s.end] for s in result.spans]
    ]
    assert missed == []
    assert not [problem for problem in learned.findings.seed_problems if "not in" in problem.message]


def test_a_class_has_its_files_name_in_every_output(empty, tmp_path):
    names = {"Drug name": "aspirin", "B-cell": "lymphocyte", "año": "century", "O": "oxygen"}
    for name, seed in names.items():
        (empty.folder.root / "seeds" / f"{name}.txt").write_text(seed)
    empty.add(["In the last century, a lymphocyte was given aspirin and oxygen."])
    empty.learn()
    for suffix in ("jsonl", "csv", "db"):
        empty.extract().save(tmp_path / f"spans.{suffix}")
    empty.export("lexicon", tmp_path / "lexicon.jsonl")
    lexicon = map(json.loads, (tmp_path / "lexicon.jsonl").read_bytes().splitlines())
    assert {line["class"] for line in lexicon} == set(names)
    spans = json.loads((tmp_path / "spans.jsonl").read_bytes())["spans"]
    assert {span["label"] for span in spans} == set(names)
    with (tmp_path / "spans.csv").open(encoding="utf-8-sig", newline="") as table:
        assert {row["class"] for row in csv.DictReader(table)} == set(names)
    with closing(sqlite3.connect(tmp_path / "spans.db")) as db:
        assert {name for (name,) in db.execute("SELECT label FROM spans")} == set(names)
    assert all(name in empty.report().read_text(encoding="utf-8") for name in names)


def test_missing_seeds_get_the_nearest_phrases_and_what_to_try(learn):
    learned = learn(task=seeded(Weapon=["car bom", "grenade"], Animal=["zebra"]))
    problems = {problem.phrase: problem.message for problem in learned.findings.seed_problems}
    assert "Nearest: 'car bomb" in problems["car bom"] and "zebra" in problems
    assert any("No seed of Animal occurs" in advice for advice in learned.findings.advice)
    assert "grenade" in tagged(learned, "Weapon")


def wrapped(text):
    """Only spaces become line breaks, so offsets are unchanged."""
    options = {"break_on_hyphens": False, "break_long_words": False}
    return "\n".join(textwrap.fill(line, 60, **options) for line in text.split("\n"))


@pytest.mark.parametrize("change", [str.upper, str.lower, wrapped])
def test_one_case_or_wrapped_lines_give_nearly_the_same_spans(model, change):
    texts = [document.text for document in NEWS[:30] if len(change(document.text)) == len(document.text)]
    clean, changed = found(model, texts), found(model, map(change, texts))
    assert len(clean) > 50 and 2 * len(clean & changed) / (len(clean) + len(changed)) > 0.9


def test_an_endless_sentence_and_an_endless_word_are_learned_from_and_read_to_the_end(learn):
    sentence = " and ".join(f"soldiers found rifle {number}" for number in range(400))
    texts = [f"The {sentence}, and a grenade.", f"A {'ab' * 50_000} was found with a grenade."]
    documents = [Document(str(number), text) for number, text in enumerate(texts)]
    learned = learn([*NEWS[:10], *documents])
    for result in [*learned.results[10:], *pipeline.extract(learned.model, documents)]:
        assert result.document.text[result.spans[-1].start :] == "grenade."


def test_a_story_and_its_reprints_are_asked_about_once(learned_once):
    story = max(NEWS, key=lambda document: len(document.text))
    copies = [replace(story, id="copy"), replace(story, id="reprint", text=f"{story.text} (AP)")]
    documents = [story, *copies, *(document for document in NEWS[:8] if document != story)]
    ids = [question.document for question in asked(learned_once, documents, Judgments(), "document", 20)]
    assert sum(id in (story.id, "copy", "reprint") for id in ids) == 1


def test_spans_that_overlap_repeat_or_end_inside_a_word_are_kept(learn):
    spans = (Span(0, 6, "Attacker"), Span(0, 6, "Attacker"), Span(0, 3, "Weapon"), Span(4, 12, "Victim"))
    learned = learn([*NEWS[:10], STORY], spans={STORY.id: spans})
    assert learned.results[-1].spans == spans


def test_a_no_holds_for_every_spelling_in_new_text_and_in_questions(learn, learned_once, model):
    texts = [f"Rebels threw {weapon} at the bus." for weapon in ("a grenade", "Grenades", "GRENADES")]
    refusal = {PhraseQuestion("grenades", "Weapon"): Answer(False)}
    assert sum(label == "Weapon" for *_, label in found(model, texts)) == 3
    assert "Weapon" not in [label for *_, label in found(learn(answers=refusal).model, texts)]

    first = next(asked(learned_once, NEWS, Judgments(dict(LABELS)), "phrase", 1))
    refused = Judgments(LABELS | {replace(first, phrase=first.phrase.upper()): Answer(False)})
    assert first not in list(asked(learned_once, NEWS, refused, "phrase", 30))


def test_unlabelled_text_that_clusters_by_something_else_does_not_spoil_the_filter():
    chance = random.Random(0)
    urgent = np.arange(SIZE) % 3 == 0  # which cuts across the stories' eight subjects
    texts = [
        " ".join([story, *(f"{'urgent' if yes else 'calm'}{chance.randrange(8)}" for _ in range(5))])
        for story, yes in zip(stories(SIZE), urgent, strict=True)
    ]
    collection, labels = collect(texts), {row: bool(urgent[row]) for row in chance.sample(range(SIZE), 40)}
    rest = np.setdiff1d(np.arange(SIZE), list(labels))

    def quality(method):
        fitted = relevance.fit(collection, labels, no_signals(SIZE), method)
        return average_precision_score(urgent[rest], fitted.relevance[rest])

    assert quality("auto") >= quality("naive-bayes") > quality("nb-em")

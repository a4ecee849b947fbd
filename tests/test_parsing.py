"""The parse is spaCy's own, whatever the batch, the case or the length of the text."""

import json
from dataclasses import replace

import numpy as np
import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st

from bootstrap.language import cache, layout, reading, workers
from bootstrap.language.models import find_encoder, find_parser
from bootstrap.language.parser import Parser
from bootstrap.language.reading import Reader
from bootstrap.language.recasing import CaseNetwork
from bootstrap.language.shortcuts import QuickPipeline
from bootstrap.progress import Watcher
from bootstrap.task.spec import Task
from tests.test_language import tokens_of

ANNOTATIONS = ["TAG", "POS", "MORPH", "LEMMA", "DEP", "HEAD", "SENT_START", "ENT_IOB", "ENT_TYPE"]
ODD = [
    "Paris",
    "Let's go, y'all. There is no way I'm gonna say it ain't so.",
    "They flew to New",
    "York won.",
]


@pytest.fixture(scope="module")
def news(sample):
    lines = (sample / "news.jsonl").read_text(encoding="utf-8").splitlines()
    return [" ".join(json.loads(line)["text"].split()) for line in lines]


def same(one, other):
    return all(map(np.array_equal, vars(one).values(), vars(other).values()))


def spelled(text):
    return tokens_of(text).word.take(slice(None))


def test_the_shortcuts_give_what_spacy_gives(news):
    nlp, texts = spacy.load(find_parser(Task()).folder), [*news[:20], *ODD]
    expected = list(nlp.pipe(texts))
    docs = [nlp.make_doc(text) for text in texts]
    quick = QuickPipeline(nlp)
    quick(docs[:5])
    quick(docs[5:])
    assert sum(len(entity) > 2 for doc in expected for entity in doc.ents) > 3
    for doc, stock in zip(docs, expected, strict=True):
        assert np.array_equal(doc.to_array(ANNOTATIONS), stock.to_array(ANNOTATIONS)), doc.text


def test_a_parse_does_not_depend_on_its_batch_even_in_the_last_bit(news):
    parser = Parser(replace(find_parser(Task()), encoder=None))  # the vectors are then the network's own sums
    texts = [*ODD, "", *news[:6], news[0].upper()]
    assert all(same(one, parser([text])[0]) for text, one in zip(texts, parser(texts), strict=True))


@pytest.mark.parametrize("change", [str.lower, str.upper])
@pytest.mark.parametrize(
    "text",
    [
        "She joined the Labour Party after her labour ended.",
        "They flew from Turkey to China with a frozen turkey.",
        "Patients with HIV were given zidovudine and had less thrombocytopenia.",
    ],
)
def test_context_decides_a_words_case(text, change):
    assert spelled(change(text)) == spelled(text)


def test_nearly_all_of_the_samples_capitals_come_back(news):
    texts = [text for text in news[:25] if not text.isupper()]
    tokens = tokens_of(*(text.lower() for text in texts))
    written = [texts[d][a:b] for d, a, b in zip(tokens.document, tokens.start, tokens.end, strict=True)]
    pairs = [
        (w, r)
        for w, r in zip(written, tokens.word.take(slice(None)), strict=True)
        if w != w.lower() or r != w
    ]
    assert np.mean([w == r for w, r in pairs]) > 0.85


def test_only_the_lines_in_capitals_are_respelled():
    words = spelled("REBELS SEIZE THE MAIN PORT\n\nthe iPhone of e. e. cummings was sold in paris by NASA.")
    assert {"iPhone", "cummings", "paris", "NASA"} <= set(words) and "SEIZE" not in words


def test_another_encoder_is_not_given_to_the_case_network(tmp_path):
    encoder = find_encoder(Task())
    (tmp_path / "other.onnx").write_bytes(b"other")
    assert CaseNetwork.load(encoder) and not CaseNetwork.load(replace(encoder, graph=tmp_path / "other.onnx"))


@settings(max_examples=100, derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from(["word", "x" * 50, " ", ". ", "\n", "\r\n\r\n", "é"]), max_size=60).map("".join)
)
def test_sections_cover_a_text_and_cut_no_word(text):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(layout, "LONGEST_SECTION", 40)
        pieces = [text[start:end] for start, end in layout.sections(text)]
    assert "".join(pieces) == text
    assert [word for piece in pieces for word in piece.split()] == text.split()
    assert all(len(piece) <= 40 or "x" * 10 in piece or "wordword" in piece for piece in pieces)


def test_a_long_document_resumes_by_sections_and_is_forgotten_whole(news, tmp_path, monkeypatch):
    class Stopping(Watcher):
        def advance(self, steps=1):
            raise KeyboardInterrupt

    text, parsed, parse = "\n\n".join(news[:8]), [], reading._parse
    whole = tokens_of(text)
    monkeypatch.setattr(layout, "LONGEST_SECTION", 1000)
    monkeypatch.setattr(cache, "JOB", 100)
    monkeypatch.setattr(workers, "cpu_count", lambda: 1)
    monkeypatch.setattr(reading, "_parse", lambda *job: parsed.extend(job[-1]) or parse(*job))
    with pytest.raises(KeyboardInterrupt):
        Reader(Task(), tmp_path, Stopping()).parse([text])
    assert len(parsed) == 1
    [resumed] = Reader(Task(), tmp_path).parse([text])
    assert len(parsed) > 2 and "".join(parsed) == text
    assert np.array_equal(resumed.numbers[:, 0], whole.start)
    assert np.mean(resumed.numbers[:, 2] == whole.head) > 0.95
    cache.forget([text], tmp_path)
    assert resumed.strings.tobytes()[:20] not in (tmp_path / cache.FILE).read_bytes()
    Reader(Task(), tmp_path).parse([text])
    assert "".join(parsed) == 2 * text

"""A corpus too large to learn from whole, and a stream of which most need not be parsed."""

from itertools import count, islice

from hypothesis import given, settings
from hypothesis import strategies as st

from bootstrap import Document
from bootstrap.batching import batches
from bootstrap.judgments import Answer, DocumentQuestion, Judgments
from bootstrap.language import reading, workers
from bootstrap.pipeline.learning import sampling
from bootstrap.task.spec import Event, Seed, Task


@settings(derandomize=True, max_examples=50)
@given(st.lists(st.integers(0, 30)), st.integers(1, 20), st.integers(0, 60))
def test_batches_keep_every_item_in_order_and_have_a_bound(sizes, full, largest):
    found = list(batches(sizes, int, full, largest))
    assert [size for batch in found for size in batch] == sizes
    assert all(sum(batch[:-1]) < max(full, largest) for batch in found)


def test_workers_read_only_a_little_of_an_endless_stream():
    numbers = count()
    results = workers.CORES.map(abs, numbers)
    assert list(islice(results, 5)) == [0, 1, 2, 3, 4]
    results.close()
    assert next(numbers) <= 5 + workers.AHEAD * workers.MOST_WORKERS


def test_a_sample_holds_what_is_judged_each_seed_and_a_rare_event(monkeypatch):
    monkeypatch.setattr(sampling, "SAMPLE", 4000)
    texts = ["Nothing of note happened here today."] * 2000
    texts[1900], texts[1950] = "Two CAR-BOMBS were found.", "They have batteries."
    texts[1000:1800:20] = ["A judge was kidnapped in the night."] * 40
    documents = [Document(str(number), text) for number, text in enumerate(texts)]
    task = Task(seeds={"Thing": (Seed("car bomb"), Seed("battery"))}, events=(Event("e", ("kidnap",)),))
    chosen = sampling.sample(documents, task, Judgments({DocumentQuestion("1999"): Answer(False)}))
    assert {"1900", "1950", "1999"} <= {document.id for document in chosen}
    assert 3900 < sum(len(document.text) for document in chosen) <= 4000
    assert 0.25 < sum("kidnapped" in document.text for document in chosen) / len(chosen) < 0.35


def test_documents_beyond_the_sample_get_results_and_add_to_the_lexicon(learned, monkeypatch):
    with learned.store() as store:
        documents = store.documents()
    monkeypatch.setattr(sampling, "SAMPLE", sum(len(document.text) for document in documents) // 2)
    findings = learned.learn().findings
    assert findings.documents == len(documents) and "learned from a sample" in findings.advice[-1]
    texts = {document.id: document.text for document in documents}
    beyond = [entry for entry in findings.lexicon if "beyond the sample" in entry.reason]
    assert beyond and all(
        entry.phrase.lower()[:4] in texts[seen.document][seen.start : seen.end].lower()
        for entry in beyond
        for seen in entry.examples
    )
    stored = list(learned.extract())
    assert [result.document for result in stored] == documents
    assert sum(bool(result.templates) for result in stored) > 25


def test_only_templates_parses_no_document_that_is_far_from_the_subject(learned_once, monkeypatch):
    parsed, parse = [], reading._parse
    monkeypatch.setattr(reading, "_parse", lambda *job: parsed.extend(job[-1]) or parse(*job))
    texts = [
        "Whisk the eggs with sugar, then fold in the flour.",
        "Gunmen kidnapped two aid workers near the town on Tuesday, police said. No group claimed the attack.",
    ]
    gated = list(learned_once.extract(texts, only="templates"))
    assert parsed == texts[1:]
    whole = learned_once.extract(texts)
    names = [
        [[f.name for t in r.templates for f in t.fillers] for r in results] for results in (gated, whole)
    ]
    assert names[0] == names[1] and "aid workers" in names[0][1]

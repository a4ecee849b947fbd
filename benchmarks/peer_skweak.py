"""skweak's HMM: `python peer_skweak.py MODEL SEEDS.json TRAIN.jsonl TEST.jsonl PARSES.spacy OUTPUT.jsonl`.

The parses are read if their file exists, and are made and saved there if it does not.
"""

import json
import sys
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from pathlib import Path

import numpy as np
import spacy
from skweak import base, doclevel, gazetteers, generative, heuristics, voting
from spacy.language import Language
from spacy.tokens import Doc, DocBin

Seeds = Mapping[str, Sequence[str]]
Spans = Iterator[tuple[int, int, str]]

ENTITIES = {
    "PER": ("PERSON",),
    "ORG": ("ORG",),
    "LOC": ("GPE", "LOC", "FAC"),
    "MISC": ("NORP", "EVENT", "LANGUAGE", "LAW", "PRODUCT", "WORK_OF_ART"),
}
CLASS_OF_ENTITY = {kind: name for name, kinds in ENTITIES.items() for kind in kinds}
NOUNS = ("NOUN", "PROPN")
ENDING = 3  # letters
LEAST_LIKENESS = 0.5


def entities(doc: Doc) -> Spans:
    for entity in doc.ents:
        if name := CLASS_OF_ENTITY.get(entity.label_):
            yield entity.start + (len(entity) > 1 and entity[0].text == "the"), entity.end, name


def endings(classes: Mapping[str, str], doc: Doc) -> Spans:
    for token in doc:
        if token.pos_ in NOUNS and (name := classes.get(token.lower_[-ENDING:])):
            yield token.i, token.i + 1, name


def look_alikes(nlp: Language, seeds: Seeds) -> base.SpanAnnotator:
    """Nouns whose vector is near the mean of a class's seeds."""
    centres = np.array(
        [np.mean([nlp.make_doc(seed).vector for seed in own], axis=0) for own in seeds.values()]
    )
    centres /= np.linalg.norm(centres, axis=1, keepdims=True)

    @cache
    def class_of(word: str) -> str | None:
        likeness = centres @ nlp.vocab[word].vector
        near = likeness.max() > LEAST_LIKENESS * nlp.vocab[word].vector_norm
        return list(seeds)[likeness.argmax()] if near else None

    def find(doc: Doc) -> Spans:
        for token in doc:
            if token.pos_ in NOUNS and (name := class_of(token.lower_)):
                yield token.i, token.i + 1, name

    return heuristics.FunctionAnnotator("vectors", find)


def labelling_functions(nlp: Language, seeds: Seeds) -> list[base.AbstractAnnotator]:
    tries = {
        name: gazetteers.Trie([[token.text for token in nlp.make_doc(seed)] for seed in own])
        for name, own in seeds.items()
    }
    functions = [gazetteers.GazetteerAnnotator("seeds", tries, case_sensitive=False, additional_checks=False)]
    if nlp.has_pipe("ner"):
        functions.append(heuristics.FunctionAnnotator("entities", entities))
    else:
        classes = {seed.lower()[-ENDING:]: name for name, own in seeds.items() for seed in own}
        functions += [
            heuristics.FunctionAnnotator("endings", partial(endings, classes)),
            look_alikes(nlp, seeds),
        ]
    return [
        *functions,
        voting.SequentialMajorityVoter("vote", list(seeds)),
        doclevel.DocumentHistoryAnnotator("history", "vote", list(seeds)),
        doclevel.DocumentMajorityAnnotator("majority", "vote"),
    ]


def parse(nlp: Language, texts: Sequence[str], saved: Path) -> list[Doc]:
    if saved.exists():
        return list(DocBin().from_disk(saved).get_docs(nlp.vocab))
    docs = list(nlp.pipe(texts))
    DocBin(docs=docs).to_disk(saved)
    return docs


def main(model: Path, seeds_file: Path, train: Path, test: Path, parses: Path, output: Path) -> None:
    seeds = json.loads(seeds_file.read_bytes())
    training, scored = ([*map(json.loads, path.read_bytes().splitlines())] for path in (train, test))
    nlp = spacy.load(model, exclude=["senter"] if seeds.keys() <= ENTITIES.keys() else ["senter", "ner"])
    docs = parse(nlp, [document["text"] for document in (*training, *scored)], parses)
    for function in labelling_functions(nlp, seeds):
        docs = list(function.pipe(docs))
    hmm = generative.HMM("hmm", list(seeds))
    hmm.fit(docs[: len(training)])
    with output.open("w", encoding="utf-8") as lines:
        for document, doc in zip(scored, hmm.pipe(docs[len(training) :]), strict=True):
            spans = [{"start": s.start_char, "end": s.end_char, "label": s.label_} for s in doc.spans["hmm"]]
            print(json.dumps({"id": document["id"], "spans": spans}), file=lines)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))

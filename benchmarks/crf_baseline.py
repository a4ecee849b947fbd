"""The usual supervised tagger: CRFsuite over words, shapes, spaCy's tags and entities, and clusters of its vectors."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from benchmarks.data import Record

if TYPE_CHECKING:
    from spacy.tokens import Doc

CLUSTERS = 300
SETTINGS = {"c1": 0.05, "c2": 0.05, "max_iterations": 60}


def tag(marked: Sequence[Record], documents: Sequence[Record], parser: Path, scratch: Path) -> list[Record]:
    import pycrfsuite

    trainer, tagger, model = (
        pycrfsuite.Trainer(params=SETTINGS, verbose=False),
        pycrfsuite.Tagger(),
        scratch / "crf",
    )
    for document in marked:
        doc = _parse(parser, document["text"])
        trainer.append(_features(parser, doc), _labels(doc, document["spans"]))
    trainer.train(str(model))
    tagger.open(str(model))
    docs = ((document["id"], _parse(parser, document["text"])) for document in documents)
    return [{"id": id, "spans": list(_spans(doc, tagger.tag(_features(parser, doc))))} for id, doc in docs]


@cache
def _reader(parser: Path):
    import spacy
    from sklearn.cluster import MiniBatchKMeans
    from sklearn.preprocessing import normalize

    nlp = spacy.load(parser, exclude=["parser", "lemmatizer", "attribute_ruler"])
    clusters = MiniBatchKMeans(CLUSTERS, n_init=1, random_state=0).fit_predict(
        normalize(nlp.vocab.vectors.data)
    )
    return nlp, {key: str(clusters[row]) for key, row in nlp.vocab.vectors.key2row.items()}


@cache
def _parse(parser: Path, text: str) -> "Doc":
    return _reader(parser)[0](text)


def _features(parser: Path, doc: "Doc") -> list[list[str]]:
    clusters = _reader(parser)[1]
    own = [
        [
            f"word={token.lower_}",
            f"shape={token.shape_}",
            f"tag={token.tag_}",
            f"entity={token.ent_iob_}{token.ent_type_}",
            f"cluster={clusters.get(token.orth)}",
        ]
        for token in doc
    ]
    return [
        [
            *(
                f"{at - token.i}{one}"
                for at in range(max(token.i - 2, 0), min(token.i + 3, len(doc)))
                for one in own[at]
            ),
            *(f"affix={affix}" for affix in (f"{token.lower_[:3]}-", token.lower_[-2:], token.lower_[-3:])),
        ]
        for token in doc
    ]


def _labels(doc: "Doc", spans: Sequence[Record]) -> list[str]:
    labels = ["O"] * len(doc)
    for span in spans:
        for place, token in enumerate(
            doc.char_span(span["start"], span["end"], alignment_mode="expand") or ()
        ):
            labels[token.i] = f"{'I' if place else 'B'}-{span['label']}"
    return labels


def _spans(doc: "Doc", labels: Sequence[str]) -> Iterator[Record]:
    from spacy.training import biluo_tags_to_offsets, iob_to_biluo

    for start, end, label in biluo_tags_to_offsets(doc, iob_to_biluo(labels)):
        yield {"start": start, "end": end, "label": label}

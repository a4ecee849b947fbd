"""A learned project as a spaCy component: `nlp.add_pipe("bootstrap", config={"project": "attacks"})`."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import filter_spans, minibatch

from bootstrap.document import Document
from bootstrap.errors import BootstrapError
from bootstrap.results import Extent, Result


class Extractor:
    """Reads each Doc's text with the project's own models, so it needs no component before it."""

    def __init__(self, project: str | Path, spans_key: str = "bootstrap", ents: bool = True) -> None:
        # spaCy imports this module for every pipeline, whether or not it has this component.
        from bootstrap.language.reading import Reader
        from bootstrap.pipeline.extraction import usable_model
        from bootstrap.project import Project

        opened = Project(project)
        with opened.store() as store:
            stored = store.model()
        self.model = usable_model(stored, opened.folder.root)
        self.reader = Reader(self.model.task)
        self.spans_key, self.ents = spans_key, ents
        for name in ("templates", "date"):
            if not Doc.has_extension(name):
                Doc.set_extension(name, default=None)

    def __call__(self, doc: Doc) -> Doc:
        self._annotate([doc])
        return doc

    def pipe(self, docs: Iterable[Doc], batch_size: int = 128) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            self._annotate(batch)
            yield from batch

    def _annotate(self, docs: Sequence[Doc]) -> None:
        from bootstrap.judgments import Judgments
        from bootstrap.pipeline.extraction import results

        documents = [
            Document(str(number), doc.text, {"date": str(doc._.date)} if doc._.date else {})
            for number, doc in enumerate(docs)
        ]
        for doc, result in zip(
            docs, results(self.model, documents, self.reader, Judgments(), None), strict=True
        ):
            self._record(doc, result)

    def _record(self, doc: Doc, result: Result) -> None:
        from bootstrap.exchange.docbin import CLUSTER
        from bootstrap.export.lines import result_to_json

        doc.cats |= {"relevant": float(result.relevance), "irrelevant": 1 - float(result.relevance)}
        doc._.templates = result_to_json(result, self.model.task, "templates")["templates"]
        found = [(_span(doc, (span.start, span.end), span.label), span.confidence) for span in result.spans]
        spans = [span for span, _ in found if span]
        doc.spans[self.spans_key] = spans
        doc.spans[self.spans_key].attrs["scores"] = [float(score) for span, score in found if span]
        for number, cluster in enumerate(result.clusters, 1):
            doc.spans[f"{CLUSTER}{number}"] = [span for mention in cluster if (span := _span(doc, mention))]
        if self.ents:
            ours = filter_spans(spans)
            covered = {token.i for span in ours for token in span}
            others = [span for span in doc.ents if covered.isdisjoint(range(span.start, span.end))]
            # Tokens with no tag stay open to a recogniser that comes later.
            doc.set_ents([*ours, *others], missing=_displaced(doc, covered, others), default="unmodified")


def _span(doc: Doc, extent: Extent, label: str = "") -> Span | None:
    """Widened to whole tokens, since the pipeline's tokeniser need not be the project's."""
    return doc.char_span(*extent, label=label, alignment_mode="expand")


def _displaced(doc: Doc, covered: set[int], kept: Sequence[Span]) -> list[Span]:
    """The tokens that are left of the entities that ours overlap."""
    staying = covered | {token.i for span in kept for token in span}
    return [doc[token.i : token.i + 1] for span in doc.ents for token in span if token.i not in staying]


@Language.factory(
    "bootstrap",
    default_config={"project": None, "spans_key": "bootstrap", "ents": True},
    assigns=["doc.ents", "doc.spans", "doc.cats", "doc._.templates"],
)
def make_extractor(
    nlp: Language, name: str, project: str | Path | None, spans_key: str, ents: bool
) -> Extractor:
    if project is None:
        raise BootstrapError('Name a learned project: add_pipe("bootstrap", config={"project": "attacks"}).')
    return Extractor(project, spans_key, ents)

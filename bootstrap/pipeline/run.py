"""One run of the stages, with the working that provenance and the review need."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from bootstrap.arrays import Floats
from bootstrap.document import Document
from bootstrap.judgments import Judgments
from bootstrap.language.index import Index
from bootstrap.lexicon.learning import Grown
from bootstrap.patterns.ranking import Discovery
from bootstrap.pipeline.analysis import Analysis
from bootstrap.pipeline.model import Model
from bootstrap.relevance import Collection, Fitted


@dataclass(frozen=True)
class Run:
    documents: Sequence[
        Document
    ]  # without copies or the unsampled, in an order that depends only on their texts
    judgments: Judgments
    methods: Mapping[str, str]
    model: Model
    index: Index
    analysis: Analysis  # of the documents that were parsed
    relevance: Floats
    unprompted: Floats  # the same, without what answers about templates imply
    collection: Collection
    signals: Floats
    fitted: Fitted
    grown: Grown | None
    discovery: Discovery | None
    unsampled: Sequence[str]  # the ids of the documents that a large corpus had no room for

"""One run of the stages, with the working that provenance and the review need."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from bootstrap.arrays import Floats
from bootstrap.document import Document
from bootstrap.judgments import Judgments
from bootstrap.language.index import Index
from bootstrap.lexicon.learning import Grown
from bootstrap.patterns.ranking import Ranking
from bootstrap.pipeline.learning.filtering import Filtered
from bootstrap.pipeline.model import Model
from bootstrap.pipeline.outcome import Outcome
from bootstrap.relevance import Collection


@dataclass(frozen=True)
class Run:
    documents: Sequence[Document]  # less copies and the unsampled, in an order that only their texts decide
    judgments: Judgments
    methods: Mapping[str, str]
    model: Model
    index: Index
    outcome: Outcome  # of the documents that were parsed
    collection: Collection
    filtered: Filtered
    unprompted: Floats  # the relevance, without what answers about templates imply
    grown: Grown | None
    ranking: Ranking | None
    unsampled: Sequence[str]  # the ids of the documents that a large corpus had no room for

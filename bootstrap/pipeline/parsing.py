"""Parse a corpus that is to be held in memory whole."""

from collections.abc import Sequence

from bootstrap.document import Document
from bootstrap.language.reading import Reader
from bootstrap.language.tokens import Tokens
from bootstrap.language.workers import dismiss_workers


def corpus_tokens(documents: Sequence[Document], reader: Reader) -> Tokens:
    parses = reader.parse([document.text for document in documents])
    dismiss_workers()  # first, since joining the parses copies them
    return Tokens(documents, parses)

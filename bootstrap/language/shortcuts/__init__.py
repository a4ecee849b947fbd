"""Get what one of spaCy's standard pipelines gives, in a third of its time.

The networks are spaCy's own. The steps around them are replaced, and a test holds the results to spaCy's.
"""

from collections.abc import Sequence

from spacy import Language
from spacy.pipeline import AttributeRuler, EntityRecognizer, Lemmatizer, TrainablePipe
from spacy.tokens import Doc

from bootstrap.language.shortcuts.entities import EntityDecoder
from bootstrap.language.shortcuts.products import WideOps
from bootstrap.language.shortcuts.rules import WordRules


class QuickPipeline:
    def __init__(self, nlp: Language) -> None:
        pipes = [pipe for _, pipe in nlp.pipeline]
        networks = [pipe for pipe in pipes if isinstance(pipe, TrainablePipe)]
        ops = WideOps()
        for network in networks:
            for layer in network.model.walk():
                layer.ops = ops
        self._networks = [pipe for pipe in networks if not isinstance(pipe, EntityRecognizer)]
        self._rules = WordRules(nlp.vocab, [p for p in pipes if isinstance(p, AttributeRuler | Lemmatizer)])
        self._entities = [EntityDecoder(pipe) for pipe in networks if isinstance(pipe, EntityRecognizer)]

    def __call__(self, docs: Sequence[Doc]) -> None:
        """Annotate a batch of documents, none of them empty."""
        for network in self._networks:
            network.set_annotations(docs, network.predict(docs))
        self._rules(docs)
        for decoder in self._entities:
            decoder(docs)

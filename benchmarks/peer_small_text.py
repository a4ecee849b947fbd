"""small-text's loop: `python peer_small_text.py ANSWERS TRAIN.jsonl LABELS.jsonl TEST.jsonl OUTPUT.json`.

The training documents' own labels are read only as answers to questions.
"""

import json
import sys
import time
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from small_text import (
    LABEL_UNLABELED,
    ConfidenceEnhancedLinearSVC,
    LeastConfidence,
    PoolBasedActiveLearner,
    SklearnClassifierFactory,
    SklearnDataset,
)

ROUND = 10  # questions, which is the library's default
LABELS = ("irrelevant", "relevant")


def main(answers: int, train: Path, labels: Path, test: Path, output: Path) -> None:
    training, given, scored = (
        [*map(json.loads, path.read_bytes().splitlines())] for path in (train, labels, test)
    )
    words = TfidfVectorizer(stop_words="english")

    def unlabelled(features) -> SklearnDataset:
        return SklearnDataset(features, np.full(features.shape[0], LABEL_UNLABELED), np.arange(len(LABELS)))

    truth = np.array([LABELS.index(document["label"]) for document in training])
    pool = unlabelled(words.fit_transform(document["text"] for document in training))
    factory = SklearnClassifierFactory(ConfidenceEnhancedLinearSVC(), len(LABELS))
    learner = PoolBasedActiveLearner(factory, LeastConfidence(), pool)
    known = np.flatnonzero(np.isin([one["id"] for one in training], [one["id"] for one in given]))
    learner.initialize_data(known, truth[known])

    asked_at = []
    for _ in range(answers // ROUND):
        asked = learner.query(ROUND)
        asked_at.append(time.process_time())
        learner.update(truth[asked])

    found = learner.classifier.predict(unlabelled(words.transform(document["text"] for document in scored)))
    predicted = [{"id": one["id"], "label": LABELS[at]} for one, at in zip(scored, found, strict=True)]
    output.write_text(json.dumps({"asked_at": asked_at, "predicted": predicted}), encoding="utf-8")


if __name__ == "__main__":
    main(int(sys.argv[1]), *map(Path, sys.argv[2:]))

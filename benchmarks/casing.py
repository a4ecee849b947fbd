"""Fit the network that restores case: `python -m benchmarks.casing DATA_FOLDER` rewrites its weights.

It learns from training text put into lower case, and is scored on the dev text of sets that it has and has not seen.
New weights change the parse, so raise PARSE_VERSION with them.
"""

import argparse
import random
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from sklearn.metrics import f1_score
from sklearn.neural_network import MLPClassifier

from benchmarks.data import read_lines
from bootstrap.arrays import Floats, Ints
from bootstrap.demo.articles import news
from bootstrap.language.models import EncoderFiles, find_parser
from bootstrap.language.parser import Parser
from bootstrap.language.recasing import CASES, WEIGHTS, CaseNetwork, case_of, digest, has_case
from bootstrap.language.words import Word, rough_sentences
from bootstrap.task.spec import Task

# The most characters to take from each set's training split, and from the demo's news.
TRAINING = {
    "gum": 300_000,
    "ontogum": 300_000,
    "bc5cdr": 500_000,
    "jnlpba": 250_000,
    "reuters21578": 400_000,
    "20newsgroups": 300_000,
    "seminars": 100_000,
}
NEWS = 3_000_000
SCORED = ("wikigold", "acter-corp", "acter-equi", "bc5cdr")
MOST_SCORED = 100_000
OPENING = 2500  # characters of each document, so that many are seen
COMMONEST, COMMON_SHARE = 1500, 0.25  # only a share of the commonest lower-case words is learned from
SHORT_SHARE = 0.15  # of documents are cut into sentences, since users have short texts too
SENTENCE_END = re.compile(r"(?<=[a-z]{3}[.?!])\s+|\n\n")
BEFORE = 3 * np.eye(len(CASES), dtype=np.float32)  # large, so that the penalty spares its weights
UNITS = 64
PENALTY = 0.02
RATES = (2e-3, 2e-3, 1e-3, 2e-4)  # one for each pass
CHUNK = 20_480


def drawn(texts: list[str], most: int) -> Iterator[str]:
    """The openings of random texts that have both cases, and some of their sentences alone."""
    chance = random.Random(0)
    for text in (text[:OPENING] for text in chance.sample(texts, len(texts))):
        for piece in SENTENCE_END.split(text) if chance.random() < SHORT_SHARE else [text]:
            if not piece.islower() and not piece.isupper() and len(piece.lower()) == len(piece):
                yield piece
        if (most := most - len(text)) <= 0:
            return


def lowered(parser: Parser, texts: Iterable[str]) -> Iterator[tuple[list[Word], Floats, Ints]]:
    """Each part's words as the lists restore them from lower case, their clues, and their true cases."""
    assert parser.encoder
    for text in texts:
        for words in parser.splitter(text.lower(), wary=False):
            clues = parser.clues(words, parser.encoder.words(rough_sentences(words)))
            yield words, clues, np.array([case_of(text[word.start : word.end]) for word in words])


def examples(parser: Parser, texts: Iterable[str]) -> tuple[Floats, Ints]:
    """A row is a word's clues, then the case of the word before."""
    chance, ranks = random.Random(0), parser.splitter.restorer.ranks

    def wanted(word: str) -> bool:
        easy = word.islower() and ranks.get(word, COMMONEST) < COMMONEST
        return has_case(word) and (not easy or chance.random() < COMMON_SHARE)

    rows, targets = [], []
    for words, clues, cases in lowered(parser, texts):
        in_headline = np.convolve(cases == 2, np.ones(5))[2:-2] >= 4
        kept = ~in_headline & [wanted(word.spelling) for word in words]
        rows.append(np.hstack([clues, BEFORE[[0, *cases[:-1]]]])[kept].astype(np.float16))
        targets.append(cases[kept])
    return np.vstack(rows), np.concatenate(targets)


def fit(rows: Floats, cases: Ints, encoder: EncoderFiles) -> CaseNetwork:
    mean, chance = rows.mean(axis=0, dtype=float).astype(np.float32), np.random.default_rng(0)
    model = MLPClassifier(
        (UNITS,), alpha=PENALTY, batch_size=512, learning_rate_init=RATES[0], random_state=0
    )
    for number, rate in enumerate(RATES):
        if number:
            model._optimizer.learning_rate_init = rate  # scikit-learn has no schedule for Adam
        for some in np.array_split(chance.permutation(len(cases)), len(cases) // CHUNK + 1):
            model.partial_fit(rows[some] - mean, cases[some], classes=range(len(CASES)))
    (hidden, output), (hidden_bias, output_bias) = model.coefs_, model.intercepts_
    own, before = np.split(hidden, [-len(CASES)])
    return CaseNetwork(
        digest(encoder),
        own.T.copy(),
        hidden_bias - mean @ hidden,
        BEFORE @ before,
        output.T.copy(),
        output_bias,
    )


def scores(parser: Parser, network: CaseNetwork, texts: Iterable[str]) -> list[float]:
    """The F1 of capitals, by the word lists and by the network."""
    written, listed, chosen = [], [], []
    for words, clues, cases in lowered(parser, texts):
        written += cases.tolist()
        listed += [case_of(word.spelling) for word in words]
        chosen += network.cases(words, clues)
    return [f1_score(written, guess, labels=[1, 2], average="micro") for guess in (listed, chosen)]


def main() -> None:
    options = argparse.ArgumentParser(prog="python -m benchmarks.casing", description=__doc__)
    options.add_argument("data", type=Path, metavar="DATA_FOLDER")
    data = options.parse_args().data

    def texts(name: str, split: str) -> list[str]:
        return [document["text"] for document in read_lines(data / name / f"{split}.jsonl.gz")]

    files = find_parser(Task())
    assert files.encoder
    parser = Parser(files)
    sources = [(texts(name, "train"), most) for name, most in TRAINING.items()]
    sources.append(([article.text for article in news(full=True)], NEWS))
    network = fit(*examples(parser, (text for source in sources for text in drawn(*source))), files.encoder)
    network.save(WEIGHTS)
    for name in SCORED:
        before, after = scores(parser, network, drawn(texts(name, "dev"), MOST_SCORED))
        seen = "seen" if name in TRAINING else "left out"
        print(f"{name} ({seen}): F1 of capitals {before:.1%} by the lists, {after:.1%} by the network")


if __name__ == "__main__":
    main()

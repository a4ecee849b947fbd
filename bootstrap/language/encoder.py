"""Vectors for words in context, and for whole passages, from a small transformer."""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import onnx
import onnxruntime
from tokenizers import Tokenizer

from bootstrap.arrays import Floats, unit
from bootstrap.language.models import EncoderFiles

DEPTH = 2 / 3  # a middle layer tells kinds of thing apart better than the last, and costs less
LAYER_OUTPUT = re.compile(r"layer\.\d+/(output/LayerNorm|output_layer_norm)/[^/]*output_0$")
PIECES_A_WORD = 12
SHORTEST_WINDOW = 24  # in pieces; shorter sentences are read with the next
LONGEST_WINDOW = 250
PASSAGE = 126


def session_of(model: onnx.ModelProto) -> onnxruntime.InferenceSession:
    """It runs on one thread, since each core has a worker of its own."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(model.SerializeToString(), options)


class Encoder:
    """Every input is run alone: the graph quantises by batch, so company would change its vectors."""

    def __init__(self, files: EncoderFiles, middle_layer: bool) -> None:
        tokenizer = Tokenizer.from_file(str(files.tokenizer))
        tokenizer.padding = tokenizer.truncation = None
        self._tokenizer = tokenizer.compile()
        self._open, self._close = self._tokenizer.encode("").ids
        self._pieces = lru_cache(maxsize=200_000)(self._pieces_uncached)

        model = onnx.load(files.graph)
        inputs = [given.name for given in model.graph.input]
        layers = {
            name.rpartition("/")[0]: name
            for node in model.graph.node
            for name in node.output
            if LAYER_OUTPUT.search(name)
        }
        if middle_layer and layers:
            cut = list(layers.values())[round(DEPTH * len(layers)) - 1]
            model.graph.value_info.append(
                onnx.helper.make_tensor_value_info(cut, onnx.TensorProto.FLOAT, None)
            )
            model = onnx.utils.Extractor(model).extract_model(inputs, [cut])
        self._session = session_of(model)
        self._inputs = inputs
        self.size = self._run([]).shape[1]

    def words(self, sentences: Sequence[Sequence[str]]) -> Floats:
        """One vector for each word: the mean of its pieces."""
        vectors = [np.zeros((0, self.size), np.float32)]
        window: list[list[int]] = []
        used = 0
        for number, sentence in enumerate(sentences, 1):
            for word in sentence:
                pieces = self._pieces(word)
                if used + len(pieces) > LONGEST_WINDOW:
                    vectors.append(self._pool(window))
                    window, used = [], 0
                window.append(pieces)
                used += len(pieces)
            if window and (used >= SHORTEST_WINDOW or number == len(sentences)):
                vectors.append(self._pool(window))
                window, used = [], 0
        return np.vstack(vectors)

    def passages(self, text: str, most: int) -> Floats:
        """A unit vector for each passage, or for `most` of them spread evenly from the first."""
        pieces = [piece for word in text.split() for piece in self._pieces(word)]
        count = max(1, round(len(pieces) / PASSAGE))
        starts = PASSAGE * np.linspace(0, count - 1, min(count, most)).round().astype(int)
        return unit(np.array([self._run(pieces[start : start + PASSAGE]).mean(axis=0) for start in starts]))

    def _pool(self, window: list[list[int]]) -> Floats:
        lengths = np.array([len(pieces) for pieces in window])
        states = self._run([piece for pieces in window for piece in pieces])[1:-1]
        return np.add.reduceat(states, np.cumsum(lengths) - lengths) / lengths[:, None].astype(np.float32)

    def _run(self, pieces: list[int]) -> Floats:
        ids = np.array([[self._open, *pieces, self._close]], np.int64)
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return self._session.run(None, {name: given[name] for name in self._inputs})[0][0]

    def _pieces_uncached(self, word: str) -> list[int]:
        ids = self._tokenizer.encode(word[:100], add_special_tokens=False).ids
        return list(ids[:PIECES_A_WORD]) or [self._close]

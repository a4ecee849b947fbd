"""Matrix products through ONNX Runtime, for spaCy's networks.

It uses the processor's widest instructions, which spaCy's BLAS does not. And it sums every row in the same order,
which NumPy's does not, so a document's parse does not depend on its batch.
"""

from functools import cache
from typing import Any

import numpy as np
import onnx.parser
from onnxruntime import InferenceSession
from thinc.api import NumpyOps

from bootstrap.arrays import Floats
from bootstrap.language.encoder import session_of

GRAPH = """
    <ir_version: 8, opset_import: ["" : 17]>
    product (float[M, K] rows, float[N, K] weights) => (float[M, N] out) { out = Gemm <transB = 1> (rows, weights) }
"""


def product(rows: Floats, weights: Floats) -> Floats:
    """`rows @ weights.T`."""
    if len(rows) == 1:  # a lone row would be summed by another routine
        return product(np.repeat(rows, 2, axis=0), weights)[:1]
    return _session().run(None, {"rows": rows, "weights": weights})[0]


class WideOps(NumpyOps):
    def gemm(self, x: Any, y: Any, out: Any = None, trans1: bool = False, trans2: bool = False) -> Any:
        found = product(x.T if trans1 else x, y if trans2 else y.T)
        if out is None:
            return found
        out[:] = found
        return out


@cache
def _session() -> InferenceSession:
    return session_of(onnx.parser.parse_model(GRAPH))

"""Text to vectors, with an ONNX sentence model on the CPU."""

import os
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from knight.index.model import Model, NoModelError
from knight.index.terms import STOP_WORDS

Floats: TypeAlias = NDArray[np.float32]

MAX_TOKENS = 256
CODE_BITS = 128


class Encoded(NamedTuple):
    """A text's unit vector, and the ids and hidden states of its tokens that carry meaning."""

    vector: Floats
    tokens: list[int]
    states: Floats

    def codes(self) -> bytes:
        """`CODE_BITS` signs for each token: what late interaction needs of a passage."""
        return np.packbits(self.states[:, :CODE_BITS] > 0, axis=1).tobytes()


class Embedder:
    """A loaded model. Any number of threads may use it."""

    def __init__(self, model: Model) -> None:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime
        from tokenizers import Tokenizer

        self.model = model
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        try:
            tokenizer = Tokenizer.from_file(str(model.tokenizer))
            tokenizer.padding = tokenizer.truncation = None
            self._tokenizer = tokenizer.compile()
            self._session = onnxruntime.InferenceSession(
                str(model.weights), options, providers=["CPUExecutionProvider"]
            )
        except Exception as error:  # Neither library has a narrower common class.
            raise NoModelError(
                f"The model at {model.weights} does not load: {str(error)[:200]}",
                "Delete it and run `knight index`, or choose another.",
            ) from None
        self._inputs = [given.name for given in self._session.get_inputs()]
        self._output = [self._session.get_outputs()[0].name]

    def query(self, text: str) -> Encoded:
        """Encode a question."""
        return self._encode(self.model.query_prefix + text)

    def passages(self, texts: Sequence[str]) -> list[Encoded]:
        """Encode texts side by side on the cores.

        Each is run alone: a quantised model's output depends on the rest of its batch.
        """
        prefixed = [self.model.passage_prefix + text for text in texts]
        if len(prefixed) < 4:
            return list(map(self._encode, prefixed))
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as pool:
            return list(pool.map(self._encode, prefixed))

    @cached_property
    def _fillers(self) -> frozenset[int]:
        marks = " ".join([*sorted(STOP_WORDS), *"!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~’“”—"])
        return frozenset(self._tokenizer.encode(marks).ids)

    def _encode(self, text: str) -> Encoded:
        ids = list(self._tokenizer.encode(text[:4000].encode(errors="replace").decode()).ids) or [0]
        if len(ids) > MAX_TOKENS:
            del ids[MAX_TOKENS - 1 : -1]
        row = np.array([ids], np.int64)
        given = {
            "input_ids": row,
            "attention_mask": np.ones_like(row),
            "token_type_ids": np.zeros_like(row),
            "position_ids": np.arange(len(ids))[None],
        }
        states = self._session.run(self._output, {name: given[name] for name in self._inputs})[0][0]
        if states.ndim == 1:  # The model pools by itself.
            vector, states, kept = states, states[None], []
        else:
            pooling = self.model.pooling
            vector = states.mean(0) if pooling == "mean" else states[0 if pooling == "cls" else -1]
            kept = [at for at, token in enumerate(ids) if token not in self._fillers]
        unit = (vector / max(np.linalg.norm(vector), 1e-9)).astype(np.float32)
        return Encoded(unit, [ids[at] for at in kept], states[kept])

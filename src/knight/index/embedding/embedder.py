"""Text to vectors, with an ONNX sentence model on the CPU."""

import json
import os
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from knight.index.embedding.model import Model, NoModelError
from knight.index.embedding.records import keep_record, record_of
from knight.index.embedding.runtime import Pending, Runtime
from knight.language.terms import STOP_WORDS, is_unspaced, terms
from knight.workspace.text import well_formed

if TYPE_CHECKING:
    from tokenizers import CompiledTokenizer

type Floats = NDArray[np.float32]

MAX_TOKENS = 256
CODE_BITS = 128

_UNRELATED = (
    "The ferry leaves the harbour at dawn.",
    "Interest rates rose sharply.",
    "She pruned her apple trees.",
    "A compiler reports syntax errors.",
)
_NONSENSE = (
    "Tewa kulo minasa biri yandu ko.",
    "Grelf sna vurpik ol dazhemt?",
    "Ixo paqueth ruu nglawe hozi mbe",
    "Ula neki sotomari vek ja tuun.",
)


class Encoded(NamedTuple):
    """A text's unit vector, and the hidden states of its tokens that carry meaning."""

    vector: Floats
    states: Floats

    def codes(self) -> bytes:
        """`CODE_BITS` signs for each token: what late interaction needs of a passage."""
        return np.packbits(self.states[:, :CODE_BITS] > 0, axis=1).tobytes()


class Traits(NamedTuple):
    """What a few sample sentences show of a model."""

    floor: float
    """The cosine that it gives unrelated texts, which may be 0 or 0.8."""
    nonsense: Floats
    """Its unit vector for made-up words. Text in a language that it lacks comes near this."""
    has_states: bool
    """Whether it gives a state for each token."""

    def rescaled(self, cosines: Floats) -> Floats:
        """Cosines on a scale where unrelated texts have 0."""
        return (cosines - self.floor) / (1 - self.floor)


class Sense(NamedTuple):
    """What the model makes of a question. It is still at work while keywords are looked up."""

    encoded: Pending[Encoded]
    words: Mapping[str, slice]
    """The tokens of each word that the model does not have to spell out."""
    traits: Traits
    multilingual: bool

    @property
    def vector(self) -> Floats:
        """The question's unit vector."""
        return self.encoded.result().vector

    @property
    def states(self) -> Floats:
        """The hidden states of the tokens in `words`, among others."""
        return self.encoded.result().states


class Embedder:
    """A model, which loads in the background. Any number of threads may use it."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self._runtime = Runtime(model)
        self.query = lru_cache(maxsize=2)(self._query)
        """One prompt may be searched for twice, among different notes."""

    @property
    def _tokenizer(self) -> CompiledTokenizer:
        return self._runtime.tokenizer.result()

    @cached_property
    def _ports(self) -> tuple[list[str], list[str]]:
        session = self._runtime.session.result()
        return [given.name for given in session.get_inputs()], [session.get_outputs()[0].name]

    def _query(self, text: str) -> Sense:
        """Start to encode a question. If the model fails, so does reading the result."""
        ids = self._ids(self.model.query_prefix + text)
        encoded = Pending(lambda: self._run(ids), NoModelError)
        traits, multilingual = self._traits, self.model.multilingual
        tokens = [ids[at] for at in self._kept(ids)] if traits.has_states else []
        spans = {word: self._span(word, tokens) for word in re.findall(r"[^\W_]+", text)}
        if multilingual:
            spans |= self._unspaced_spans(text, tokens)
        words = {word: span for word, span in spans.items() if span}
        return Sense(encoded, words, traits, multilingual)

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

    def _span(self, word: str, tokens: list[int]) -> slice | None:
        ids = self._tokenizer.encode(f" {word}").ids
        own = [ids[at] for at in self._kept(ids)]
        if 0 < len(own) <= max(len(word) // 2, 1):
            for at, token in enumerate(tokens):
                if token == own[0] and tokens[at : at + len(own)] == own:
                    return slice(at, at + len(own))
        return None

    def _unspaced_spans(self, text: str, tokens: list[int]) -> dict[str, slice]:
        """The tokens under each character, and each pair, of a script without spaces."""
        pieces = [self._tokenizer.id_to_token(token) or "" for token in tokens]
        owners = [at for at, piece in enumerate(pieces) for _ in piece]
        joined = "".join(pieces)
        return {
            term: slice(owners[start], owners[start + len(term) - 1] + 1)
            for term in filter(is_unspaced, terms(text))
            if (start := joined.find(term)) >= 0
        }

    @cached_property
    def _traits(self) -> Traits:
        """Measuring them would be a tenth of a hook's work, so they are kept beside the models."""
        path = record_of(self.model.identity, "traits")
        with suppress(OSError, ValueError):
            floor, nonsense, has_states = json.loads(path.read_bytes())
            return Traits(floor, np.array(nonsense, np.float32), has_states)
        traits = self._measure()
        keep_record(path, json.dumps([traits.floor, traits.nonsense.tolist(), traits.has_states]))
        return traits

    def _measure(self) -> Traits:
        vectors, states = zip(*map(self._encode, _UNRELATED), strict=True)
        cosines = np.array(vectors) @ np.array(vectors).T
        floor = cosines[np.triu_indices(len(vectors), 1)].mean().clip(0, 0.95)
        nonsense = np.sum([self._encode(text).vector for text in _NONSENSE], axis=0)
        return Traits(float(floor), nonsense / np.linalg.norm(nonsense), any(map(len, states)))

    @cached_property
    def _fillers(self) -> frozenset[int]:
        # No vocabulary has the hieroglyph, so it brings in the unknown token.
        marks = " ".join([*sorted(STOP_WORDS), *"!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~’“”—𓀀"])
        return frozenset(self._tokenizer.encode(marks).ids)

    def _kept(self, ids: Sequence[int]) -> list[int]:
        """The places of the tokens that carry meaning. Spans and states both count only these."""
        return [at for at, token in enumerate(ids) if token not in self._fillers]

    def _encode(self, text: str) -> Encoded:
        return self._run(self._ids(text))

    def _ids(self, text: str) -> list[int]:
        ids = list(self._tokenizer.encode(well_formed(text[:4000])).ids) or [0]
        if len(ids) > MAX_TOKENS:
            del ids[MAX_TOKENS - 1 : -1]
        return ids

    def _run(self, ids: list[int]) -> Encoded:
        row = np.array([ids], np.int64)
        given = {
            "input_ids": row,
            "attention_mask": np.ones_like(row),
            "token_type_ids": np.zeros_like(row),
            "position_ids": np.arange(len(ids))[None],
        }
        session, (inputs, output) = self._runtime.session.result(), self._ports
        try:
            states = session.run(output, {name: given[name] for name in inputs})[0][0]
        except Exception as error:  # The runtime's errors have no narrower common class.
            raise NoModelError(
                f"{self.model.weights} does not run as a sentence model: {str(error)[:200]}",
                "Choose another.",
            ) from None
        if states.ndim == 1:  # The model pools by itself.
            vector, states, kept = states, states[None], []
        else:
            pooling = self.model.pooling
            vector = states.mean(0) if pooling == "mean" else states[0 if pooling == "cls" else -1]
            kept = self._kept(ids)
        unit = (vector / max(np.linalg.norm(vector), 1e-9)).astype(np.float32)
        return Encoded(unit, states[kept])

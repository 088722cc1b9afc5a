"""A model's tokenizer and ONNX session, which load side by side while the caller carries on."""

import os
import sys
import threading
from collections.abc import Callable
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any

from knight.index.embedding.model import Model, NoModelError

if TYPE_CHECKING:
    from tokenizers import CompiledTokenizer


class Pending[T]:
    """A model's work, in a thread of its own. Both libraries free the interpreter as they work."""

    def __init__(self, make: Callable[[], T], failure: Callable[[str], NoModelError]) -> None:
        self._made: list[T] = []
        self._cause = ""
        self._failure = failure
        self._thread = threading.Thread(target=self._run, args=(make,), daemon=False)
        self._thread.start()

    def result(self) -> T:
        """Wait for it."""
        if not self._made:
            self._thread.join()
        if not self._made:
            raise self._failure(self._cause)
        return self._made[0]

    def _run(self, make: Callable[[], T]) -> None:
        try:
            self._made.append(make())
        except Exception as error:  # Neither library has a narrower common class.
            self._cause = str(error)


class Runtime:
    """Starts loading a model."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.tokenizer = tokenizer_of(model)
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        # Importing holds the interpreter, so another thread would only slow it down.
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        self.session = Pending(lambda: _session(model), partial(_failure, model))


@lru_cache(maxsize=2)
def tokenizer_of(model: Model) -> Pending[CompiledTokenizer]:
    """Start to load a model's tokenizer. It can do so while numpy is imported."""
    return Pending(lambda: _tokenizer(model), partial(_failure, model))


def _failure(model: Model, cause: str) -> NoModelError:
    return NoModelError(
        f"The model at {model.weights} does not load: {cause[:200]}",
        "Delete it and run `knight index`, or choose another.",
    )


def _tokenizer(model: Model) -> CompiledTokenizer:
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(model.tokenizer))
    tokenizer.padding = tokenizer.truncation = None
    return tokenizer.compile()


def _session(model: Model) -> Any:
    import ctypes

    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    session = onnxruntime.InferenceSession(
        str(model.weights), options, providers=["CPUExecutionProvider"]
    )
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)  # Loading frees as much as the model's size, which glibc would keep for the thread.
    return session

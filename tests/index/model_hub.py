"""A stand-in for the Hugging Face hub on loopback, which serves the two pinned models."""

import hashlib
import json
import threading
from contextlib import contextmanager
from types import SimpleNamespace

from knight.index.embedding.download import PINNED
from tests.loopback import QuietHandler, listening

ENGLISH, MULTILINGUAL = PINNED


@contextmanager
def model_hub(folder):
    """Yield its `url`, the paths of the files `fetched`, and a `gate` that holds weights back.

    Both models are the one in `folder`, under their publishers' file names. The multilingual one
    has its tokenizer padded to the size by which Knight tells that kind.
    """
    weights = (folder / "onnx/model_quantized.onnx").read_bytes()
    tokenizer = (folder / "tokenizer.json").read_bytes()
    models = {
        ENGLISH: {"onnx/model.onnx": b"", "onnx/model_quantized.onnx": weights},
        MULTILINGUAL: {
            "onnx/model.onnx": b"",
            "onnx/model_qint8_arm64.onnx": b"",
            "onnx/model_quint8_avx2.onnx": weights + b"\x32\x01x",  # ONNX's `doc_string` field.
        },
    }
    models[ENGLISH]["tokenizer.json"] = tokenizer
    models[MULTILINGUAL]["tokenizer.json"] = tokenizer.ljust(9_000_000)
    pages = {}
    for name, files in models.items():
        revision = PINNED[name][0]
        listing = {"id": name, "sha": revision, "siblings": [{"rfilename": it} for it in files]}
        pages[f"/api/models/{name}/revision/{revision}"] = revision, json.dumps(listing).encode()
        for file, content in files.items():
            pages[f"/{name}/resolve/{revision}/{file}"] = revision, content
    state = SimpleNamespace(fetched=[], gate=threading.Event(), waiting=threading.Event())
    state.gate.set()

    class Handler(QuietHandler):
        def do_HEAD(self):
            revision, content = pages.get(self.path, ("", b""))
            self.send_response(200 if revision else 404)
            self.send_header("X-Repo-Commit", revision)
            self.send_header("ETag", hashlib.sha256(content).hexdigest())
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            return content

        def do_GET(self):
            state.fetched.append(self.path)
            if self.path.endswith(".onnx"):
                state.waiting.set()
                state.gate.wait(60)
            self.wfile.write(self.do_HEAD())

    with listening(Handler) as state.url:
        try:
            yield state
        finally:
            state.gate.set()

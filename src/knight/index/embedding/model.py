"""Finding the embedding model on disk, and fetching it once."""

import os
import re
import time
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

from knight.errors import KnightError
from knight.index.store.database import hash64
from knight.workspace import paths, settings
from knight.workspace.location import Workspace
from knight.workspace.notices import Listener, Notice
from knight.workspace.text import parse_json_object, read_text

Download = Literal["never", "once", "now"]
"""`once` does not try again for a while after a failure; `now` does."""


RETRY_SECONDS = 3600
ENCODING = 1
"""Raise it when what is stored for a text changes: everything is embedded again."""

_USUAL_FILES = (
    "onnx/model_quantized.onnx",
    "onnx/model.onnx",
    "model_quantized.onnx",
    "model.onnx",
)
_MULTILINGUAL_TOKENIZER_BYTES = 5_000_000
"""An English vocabulary has 30,000 to 50,000 entries, and a multilingual one 150,000 or more."""
_POOLING_FILE = "1_Pooling/config.json"
_SETTINGS = (
    *(settings.MODEL, settings.MODEL_FILE, settings.MODEL_POOLING),
    *(settings.QUERY_PREFIX, settings.PASSAGE_PREFIX),
)
_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")


class NoModelError(KnightError):
    """The configured model cannot be had, so search is by keyword alone."""


class NotDownloadedError(NoModelError):
    """The model is a hub's, and is not on this machine yet."""


class Model(NamedTuple):
    """An ONNX sentence model on disk, and how it is to be used."""

    name: str
    weights: Path
    tokenizer: Path
    pooling: str
    query_prefix: str
    passage_prefix: str
    identity: str
    """The same for two models only when their passage vectors are."""
    multilingual: bool
    """Whether it reads other languages than English. The two kinds have their own thresholds."""


_found: dict[tuple[Path, tuple[str, ...]], tuple[Model, object]] = {}
"""A server asks before every search, so a model is looked for again only when its file changes."""


def find_model(workspace: Workspace, download: Download, listener: Listener) -> Model | None:
    """The configured model, or None when that is `none`."""
    chosen = tuple(workspace.config[setting] for setting in _SETTINGS)
    if chosen[0].lower() == "none":
        return None
    model, stamp = _found.get((workspace.root, chosen), (None, None))
    if not model or stamp != _stamp(model):
        model = _locate(workspace, download, listener)
        _found[workspace.root, chosen] = model, _stamp(model)
    return model


def _stamp(model: Model) -> object:
    try:
        return model.weights.stat().st_ctime_ns
    except OSError:
        return None


def _locate(workspace: Workspace, download: Download, listener: Listener) -> Model:
    config = workspace.config
    name = config[settings.MODEL]
    files = (config[settings.MODEL_FILE],) if config[settings.MODEL_FILE] else _USUAL_FILES
    folder = paths.expand(name, workspace.root)
    if not folder.is_dir() and _NAME.fullmatch(name):
        folder = _downloaded(name, files) or _download(name, files, download, listener)
    weights = _weights_in(folder, files)
    if not weights:
        raise NoModelError(
            f"{folder} holds no tokenizer.json with {' or '.join(files[:2])}.",
            f"Correct {settings.MODEL.key} in {config.origin(settings.MODEL)}.",
        )
    pooling = config[settings.MODEL_POOLING] or _declared_pooling(folder)
    if pooling not in ("mean", "cls", "last"):
        raise NoModelError(f"{settings.MODEL_POOLING.key} must be mean, cls or last.")
    prefixes = config[settings.QUERY_PREFIX], config[settings.PASSAGE_PREFIX]
    identity = f"{ENCODING} {_sample(weights)} {pooling} {prefixes[1]}"
    tokenizer = folder / "tokenizer.json"
    multilingual = tokenizer.stat().st_size > _MULTILINGUAL_TOKENIZER_BYTES
    return Model(
        name, weights, tokenizer, pooling, *prefixes, f"{hash64(identity) % 2**63:x}", multilingual
    )


def _weights_in(folder: Path, files: tuple[str, ...]) -> Path | None:
    if not (folder / "tokenizer.json").is_file():
        return None
    return next((folder / file for file in files if (folder / file).is_file()), None)


def _declared_pooling(folder: Path) -> str:
    declared = parse_json_object(read_text(folder / _POOLING_FILE) or "", folder / _POOLING_FILE)
    if declared.get("pooling_mode_cls_token"):
        return "cls"
    return "last" if declared.get("pooling_mode_lasttoken") else "mean"


def _sample(weights: Path) -> int:
    """Tells models apart wherever they are kept, without reading the whole of one."""
    with open(weights, "rb", buffering=0) as file:
        size, pieces = file.seek(0, 2), []
        for part in range(16):
            file.seek(size * part // 16)
            pieces.append(file.read(1024))
    return hash64(b"".join(pieces)) ^ size


def _record(name: str, kind: str) -> Path:
    return paths.cache_home() / "models" / f"{name.replace('/', '--')}.{kind}"


def cached_folder(name: str, files: tuple[str, ...] = _USUAL_FILES) -> Path | None:
    """Where a model was downloaded to, if it was. Nothing is written."""
    home = paths.expand(os.environ.get("HF_HOME") or "~/.cache/huggingface")
    cache = Path(os.environ.get("HF_HUB_CACHE") or home / "hub")
    recorded = read_text(_record(name, "path"))
    if recorded and _weights_in(Path(recorded), files):
        return Path(recorded)
    snapshots = sorted(cache.glob(f"models--{name.replace('/', '--')}/snapshots/*"))
    return next((folder for folder in snapshots if _weights_in(folder, files)), None)


def _downloaded(name: str, files: tuple[str, ...]) -> Path | None:
    """Agents start Knight without the user's HF_HOME, so the place is also written down."""
    folder = cached_folder(name, files)
    if folder and str(folder) != read_text(_record(name, "path")):
        _write(_record(name, "path"), str(folder))
    return folder


def _download(name: str, files: tuple[str, ...], download: Download, listener: Listener) -> Path:
    failure = _record(name, "failed")
    missing = NotDownloadedError(
        f"The model {name} has not been downloaded.", "Run `knight index` while online."
    )
    failed_lately = failure.exists() and abs(time.time() - failure.stat().st_mtime) < RETRY_SECONDS
    if download == "never" or (download == "once" and failed_lately):
        raise missing
    listener.warn(Notice("downloading", f"Downloading the search model {name}. This happens once."))
    try:
        folder = _fetch(name, files)
    except Exception as error:  # The client lets through the errors of several libraries.
        _write(failure, "")
        raise NoModelError(
            f"The model {name} could not be downloaded ({type(error).__name__}).",
            f"Run `knight index` while online, or set {settings.MODEL.key} to a folder.",
        ) from None
    _write(_record(name, "path"), str(folder))
    return folder


def _fetch(name: str, files: tuple[str, ...]) -> Path:
    for switch in ("TELEMETRY", "PROGRESS_BARS", "IMPLICIT_TOKEN"):
        os.environ.setdefault(f"HF_HUB_DISABLE_{switch}", "1")
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    from huggingface_hub import HfApi, hf_hub_download

    # Unlike a download, this is not retried, so being offline shows at once.
    present = {file.rfilename for file in HfApi().model_info(name, timeout=5).siblings or []}
    weights = next((file for file in files if file in present), files[0])
    for file in [*present & {_POOLING_FILE, f"{weights}_data"}, weights]:
        hf_hub_download(name, file)
    return Path(hf_hub_download(name, "tokenizer.json")).parent


def _write(record: Path, text: str) -> None:
    with suppress(OSError):
        paths.private_folder(paths.cache_home())
        paths.private_folder(record.parent)
        record.write_text(text, encoding="utf-8")

"""Fetching a model from the Hugging Face hub, once, and finding it again."""

import os
import time
from pathlib import Path
from typing import Any, Literal

from knight.errors import BusyError, KnightError
from knight.index.embedding.records import keep_record, record_of
from knight.workspace import paths, settings
from knight.workspace.lock import locked
from knight.workspace.notices import Listener, Notice
from knight.workspace.text import read_text

Download = Literal["never", "once", "now"]
"""`once` neither tries again soon after a failure nor waits for another process; `now` does."""

RETRY_SECONDS = 3600
POOLING_FILE = "1_Pooling/config.json"
USUAL_FILES = (
    "onnx/model_quantized.onnx",
    "onnx/model_quint8_avx2.onnx",  # Named for the processors it suits best, it runs on any.
    "onnx/model.onnx",
    "model_quantized.onnx",
    "model.onnx",
)
PINNED = {
    settings.MODEL.default: ("751bff37182d3f1213fa05d7196b954e230abad9", 23),
    settings.MULTILINGUAL_MODEL.default: ("e8f8c211226b894fcb81acc59f3b34ba3efd5f42", 128),
}
"""The revision of each model that the thresholds were fitted with, and its size in megabytes."""

_MULTILINGUAL = settings.MULTILINGUAL_MODEL.default
_TASK = "Downloading (MB)"


class NoModelError(KnightError):
    """A model cannot be had, so search does without it."""


class NotDownloadedError(NoModelError):
    """The model is a hub's, and is not on this machine yet."""


def folder_of(name: str, files: tuple[str, ...], download: Download, listener: Listener) -> Path:
    """Where a hub's model is on this machine."""
    folder = cached_folder(name, files) or _download(name, files, download, listener)
    # Agents start Knight without the user's HF_HOME, so the place is also written down.
    if str(folder) != read_text(record_of(name, "path")):
        keep_record(record_of(name, "path"), str(folder))
    return folder


def cached_folder(name: str, files: tuple[str, ...] = USUAL_FILES) -> Path | None:
    """Where a model was downloaded to, if it was. Nothing is written."""
    home = paths.expand(os.environ.get("HF_HOME") or "~/.cache/huggingface")
    cache = Path(os.environ.get("HF_HUB_CACHE") or home / "hub")
    recorded = read_text(record_of(name, "path"))
    if recorded and weights_in(Path(recorded), files):
        return Path(recorded)
    snapshots = cache.glob(f"models--{name.replace('/', '--')}/snapshots/{_revision(name) or '*'}")
    return next((folder for folder in sorted(snapshots) if weights_in(folder, files)), None)


def weights_in(folder: Path, files: tuple[str, ...]) -> Path | None:
    """The first of some ONNX files that a folder has, if it also has a tokenizer."""
    if not (folder / "tokenizer.json").is_file():
        return None
    return next((folder / file for file in files if (folder / file).is_file()), None)


def _revision(name: str) -> str | None:
    return PINNED[name][0] if name in PINNED else None


def _download(name: str, files: tuple[str, ...], download: Download, listener: Listener) -> Path:
    failure = record_of(name, "failed")
    failed_lately = failure.exists() and abs(time.time() - failure.stat().st_mtime) < RETRY_SECONDS
    if download == "never" or (download == "once" and failed_lately):
        raise NotDownloadedError(
            f"The model {name} has not been downloaded.", "Run `knight index` while online."
        )
    try:
        paths.private_folder(paths.cache_home())
        with locked(record_of(name, "lock"), RETRY_SECONDS if download == "now" else 0):
            return cached_folder(name, files) or fetch(name, files, listener)
    except BusyError:
        raise NotDownloadedError(f"The model {name} is still being downloaded.") from None
    except Exception as error:  # The client lets through the errors of several libraries.
        keep_record(failure, "")
        setting = settings.MULTILINGUAL_MODEL if name == _MULTILINGUAL else settings.MODEL
        raise NoModelError(
            f"The model {name} could not be downloaded ({type(error).__name__}).",
            f"Run `knight index` while online, or set {setting.key} to a folder.",
        ) from None
    finally:
        listener.progress(_TASK, 1, 1)


def fetch(name: str, files: tuple[str, ...], listener: Listener) -> Path:
    """Download a model, with the first of these ONNX files that it has, into the hub's cache."""
    size = f" ({PINNED[name][1]} MB)" if name in PINNED else ""
    purpose = ", for languages other than English" if name == _MULTILINGUAL else ""
    announcement = f"Downloading the search model {name}{size}{purpose}. This happens once."
    listener.warn(Notice("downloading", announcement))
    for switch in ("TELEMETRY", "PROGRESS_BARS", "IMPLICIT_TOKEN"):
        os.environ.setdefault(f"HF_HUB_DISABLE_{switch}", "1")
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    from huggingface_hub import HfApi, constants, hf_hub_download

    # People write "never" as a huge number, which overflows the HTTP client's wait.
    constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, RETRY_SECONDS)
    revision, bar = _revision(name), _progress_bar(listener)
    # Unlike a download, this is not retried, so being offline shows at once.
    listed = HfApi().model_info(name, revision=revision, timeout=5).siblings or []
    present = {file.rfilename for file in listed}
    weights = next((file for file in files if file in present), files[0])
    for file in [weights, *present & {POOLING_FILE, f"{weights}_data"}]:
        hf_hub_download(name, file, revision=revision, tqdm_class=bar)
    # The tokenizer comes last, since a folder that has one counts as complete.
    return Path(hf_hub_download(name, "tokenizer.json", revision=revision)).parent


def _progress_bar(listener: Listener) -> Any:
    """A class of progress bar for the hub's client, which reports to a listener."""
    from huggingface_hub.utils.tqdm import tqdm

    class Bar(tqdm):
        received = 0.0

        def update(self, n: float | None = 1) -> None:
            self.received += n or 0
            total = int(self.total or 0) // 10**6
            listener.progress(_TASK, int(self.received) // 10**6, total)

    return Bar

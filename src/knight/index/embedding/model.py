"""Which embedding models a workspace uses, and where they are on disk."""

import re
from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from knight.index.embedding.download import (
    POOLING_FILE,
    USUAL_FILES,
    folder_of,
    weights_in,
)
from knight.index.embedding.download import Download as Download
from knight.index.embedding.download import NoModelError as NoModelError
from knight.index.embedding.download import cached_folder as cached_folder
from knight.index.embedding.records import keep_record, record_of
from knight.index.store.database import hash64
from knight.language.cues import ENGLISH, word_set
from knight.language.identify import code_of
from knight.workspace import paths, settings
from knight.workspace.location import Workspace
from knight.workspace.notices import Listener
from knight.workspace.patterns import regex
from knight.workspace.settings import Setting
from knight.workspace.text import parse_json_object, read_text

ENCODING = 1
"""Raise it when what is stored for a text changes: everything is embedded again."""

FEWEST, SHARE, PLENTY = 3, 0.05, 300
"""Passages call for a model when they are at least the fewest, and either this share or plenty."""

_MULTILINGUAL_TOKENIZER_BYTES = 5_000_000
"""An English vocabulary has 30,000 to 50,000 entries, and a multilingual one 150,000 or more."""
_KNOWN_WORDS = 0.85
"""A model for one language has this share of that language's stop words in its vocabulary."""
_OPTIONS = (
    *(settings.MODEL_FILE, settings.MODEL_POOLING),
    *(settings.QUERY_PREFIX, settings.PASSAGE_PREFIX),
)
_NAME = regex(r"\w[\w.-]*/\w[\w.-]*")


class NoRuntimeError(NoModelError):
    """ONNX Runtime is not installed, as on the platforms for which it is not built."""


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
    """Whether it reads many languages. The two kinds have their own thresholds."""

    def reads(self, language: str) -> bool:
        """Whether its similarities mean anything in a language. To a model that does not know
        one, all its sentences look alike."""
        if self.multilingual or language == ENGLISH:
            return True
        return self.name != settings.MODEL.default and _has_words(self, language)


class Choice(NamedTuple):
    """The models that can be used now, and why one that is wanted cannot."""

    models: list[Model]
    """None, one, or the multilingual model followed by the one that serves English better."""
    problem: NoModelError | None = None


_found: dict[tuple[Path, tuple[str, ...]], tuple[Model, object]] = {}
"""A server asks before every search, so a model is looked for again only when its file changes."""


def choose_models(
    workspace: Workspace,
    count_languages: Callable[[], dict[str, int]],
    download: Download,
    listener: Listener,
) -> Choice:
    """The models for a workspace, given how to count its passages in each language."""
    config = workspace.config
    if config[settings.MODEL].lower() == "none":
        return Choice([])
    if not _has_runtime():
        cause = "ONNX Runtime is not installed, so no model can run."
        step = "Install `onnxruntime` beside Knight if there is one for this platform."
        return Choice([], NoRuntimeError(cause, step))
    languages = count_languages()
    total = sum(languages.values())

    def is_real_share(count: int) -> bool:
        return count >= FEWEST and count >= min(SHARE * total, PLENTY)

    english = languages.get(ENGLISH, 0)
    may_join = config[settings.MULTILINGUAL_MODEL].lower() != "none" and (
        config.is_set(settings.MULTILINGUAL_MODEL) or not config.is_set(settings.MODEL)
    )
    wanted = [settings.MODEL]
    if may_join and (
        is_real_share(total - english) or code_of(config[settings.LANGUAGE]) != ENGLISH
    ):
        wanted.insert(0, settings.MULTILINGUAL_MODEL)
    models, problem = list[Model](), None
    for setting in wanted:
        if models and not is_real_share(english):
            break
        try:
            models.append(_find(workspace, setting, download, listener))
        except NoModelError as error:
            problem = error
    return Choice(models, problem)


@cache
def _has_runtime() -> bool:
    return all(find_spec(name) for name in ("onnxruntime", "tokenizers"))


@cache
def _has_words(model: Model, language: str) -> bool:
    record = record_of(model.identity, f"reads-{language}")
    if not (answer := read_text(record)):
        keep_record(record, answer := str(_has_stop_words(model.tokenizer, language)))
    return answer == str(True)


def _has_stop_words(tokenizer: Path, language: str) -> bool:
    """Looks for them in the file's text, which is much quicker than loading it."""
    vocabulary = set(re.findall(r'"[▁Ġ]?([^\W\d_]+)"', read_text(tokenizer) or ""))
    # Where words are written without spaces, vocabularies hold single characters.
    known = [
        word in vocabulary or (word > "\u3000" and vocabulary.issuperset(word))
        for word in word_set("STOP_WORDS", language)
    ]
    return sum(known) > _KNOWN_WORDS * len(known)


def _find(
    workspace: Workspace, setting: Setting[str], download: Download, listener: Listener
) -> Model:
    """The options describe `search.model`. The multilingual model needs none."""
    options = (workspace.config[it] if setting is settings.MODEL else "" for it in _OPTIONS)
    chosen = workspace.config[setting], *options
    model, stamp = _found.get((workspace.root, chosen), (None, None))
    if not model or stamp != _stamp(model):
        model = _locate(workspace, setting, chosen, download, listener)
        _found[workspace.root, chosen] = model, _stamp(model)
    return model


def _stamp(model: Model) -> object:
    try:
        return model.weights.stat().st_ctime_ns
    except OSError:
        return None


def _locate(
    workspace: Workspace,
    setting: Setting[str],
    chosen: tuple[str, ...],
    download: Download,
    listener: Listener,
) -> Model:
    name, file, pooling, query_prefix, passage_prefix = chosen
    files = (file,) if file else USUAL_FILES
    folder = paths.expand(name, workspace.root)
    if not folder.is_dir() and _NAME.fullmatch(name):
        folder = folder_of(name, files, download, listener)
    weights, tokenizer = weights_in(folder, files), folder / "tokenizer.json"
    if not weights:
        raise NoModelError(
            f"{folder} holds no tokenizer.json with {file or 'an ONNX file of a usual name'}.",
            f"Correct {setting.key} in {workspace.config.origin(setting)}.",
        )
    pooling = pooling or _declared_pooling(folder)
    if pooling not in ("mean", "cls", "last"):
        raise NoModelError(f"{settings.MODEL_POOLING.key} must be mean, cls or last.")
    identity = hash64(f"{ENCODING} {_sample(weights)} {pooling} {passage_prefix}") % 2**63
    multilingual = tokenizer.stat().st_size > _MULTILINGUAL_TOKENIZER_BYTES
    prefixes = query_prefix, passage_prefix
    return Model(name, weights, tokenizer, pooling, *prefixes, f"{identity:x}", multilingual)


def _declared_pooling(folder: Path) -> str:
    declared = parse_json_object(read_text(folder / POOLING_FILE) or "", folder / POOLING_FILE)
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

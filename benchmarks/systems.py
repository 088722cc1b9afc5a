"""Knight or Basic Memory, on its own copy of some notes, in a scratch home.

with Knight({"a.md": "text"}) as system:    # or BasicMemory(notes, program)
    system.index()
    with system.serve() as server:
        for hit in server.search("a question", 30):
            print(hit.file_path, hit.content)
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple, Self

from knight.hub import Listener
from knight.index.embedding.download import USUAL_FILES, cached_folder, fetch

MODEL = "Xenova/all-MiniLM-L6-v2"
KNIGHT = str(Path(sys.executable).with_name("knight"))


class Hit(NamedTuple):
    """A result's note, and the text that an agent is shown of it."""

    file_path: str
    content: str


def model_folder() -> Path:
    """The embedding model that both systems use, fetched once into the Hugging Face cache."""
    return cached_folder(MODEL) or fetch(MODEL, USUAL_FILES, Listener())


class Server:
    """An MCP server over stdio. The client is bare, so that it adds nothing to a timing."""

    def __init__(self, system: System, folder: Path | None = None) -> None:
        self._system, self._sent = system, 0
        self._process = subprocess.Popen(
            [system.program, "mcp"],
            env=system.env,
            cwd=folder or system.home,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        client = {"name": "benchmark", "version": "1"}
        self._request(
            "initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client
        )
        self._send(method="notifications/initialized")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        try:
            self._process.communicate(timeout=20)
        finally:
            self._process.kill()

    def call(self, tool: str, **arguments: object) -> dict[str, Any]:
        """A tool's result. A failure is raised, so that it is never timed or scored."""
        result = self._request("tools/call", name=tool, arguments=arguments)
        if result.get("isError"):
            raise RuntimeError(f"{tool}: {result['content']}")
        return result

    def search(self, query: str, limit: int = 10, **options: object) -> list[Hit]:
        """`search_notes` with the system's default settings."""
        options |= self._system.as_json
        result = self.call("search_notes", query=query, page_size=limit, **options)
        found = result["structuredContent"]
        return [
            Hit(hit["file_path"], hit.get("matched_chunk") or hit.get("content") or "")
            for hit in found.get("result", found)["results"]
        ]

    def peak_megabytes(self) -> float:
        """The most memory that the server has held so far. Linux only."""
        status = Path(f"/proc/{self._process.pid}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) / 1024

    def _send(self, **message: object) -> None:
        assert self._process.stdin
        self._process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self._process.stdin.flush()

    def _request(self, method: str, **params: object) -> dict[str, Any]:
        self._sent += 1
        self._send(id=self._sent, method=method, params=params)
        for line in self._process.stdout or ():
            reply = json.loads(line)
            if reply.get("id") == self._sent and "method" not in reply:
                if "error" in reply:
                    raise RuntimeError(f"{method}: {reply['error']}")
                return dict(reply["result"])
        raise RuntimeError(f"The server ended during {method}.")


class System:
    """A scratch home with the notes in it, deleted at the end of a `with` block unless named."""

    name: str
    as_json: Mapping[str, str] = {}

    def __init__(self, notes: Mapping[str, str], program: str, home: Path | None = None) -> None:
        self.program = os.path.abspath(shutil.which(program) or program)
        self.home = home or Path(tempfile.mkdtemp(prefix="knight-benchmark-"))
        self._is_kept = home is not None
        self.folder = self.home / "notes"
        self.env = {"HOME": str(self.home), "PATH": os.defpath, "HF_HUB_OFFLINE": "1"}
        self.add(notes)

    def add(self, notes: Mapping[str, str]) -> None:
        """Save notes in the system's folder."""
        for path, text in notes.items():
            (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / path).write_text(text, encoding="utf-8")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if not self._is_kept:
            shutil.rmtree(self.home, ignore_errors=True)

    def run(self, *words: str) -> str:
        """One whole process, and what it printed."""
        done = subprocess.run(
            [self.program, *words], env=self.env, cwd=self.home, capture_output=True, text=True
        )
        if done.returncode:
            raise RuntimeError(f"{self.name} {words[0]} failed: {done.stdout}{done.stderr}")
        return done.stdout

    def index(self, *, embed: bool = True) -> None:
        """Index until keyword search is ready or, with `embed`, until all is embedded."""
        raise NotImplementedError

    def search_once(self, query: str) -> int:
        """Search from the command line, and count the results."""
        raise NotImplementedError

    def serve(self) -> Server:
        """Start the MCP server."""
        return Server(self)


class Knight(System):
    """Knight with its default settings."""

    name = "Knight"

    def __init__(
        self, notes: Mapping[str, str], program: str = KNIGHT, home: Path | None = None
    ) -> None:
        super().__init__(notes, program, home)
        model = model_folder()
        self.env |= {"KNIGHT_WORKSPACE": str(self.folder), "KNIGHT_MODEL": str(model)}

    def index(self, *, embed: bool = True) -> None:
        report = json.loads(self.run("index", "--json", *([] if embed else ["--no-embed"])))
        if embed and report["embedded"] != report["passages"]:
            raise RuntimeError(f"Knight did not embed everything: {report['model_problem']}")

    def search_once(self, query: str) -> int:
        return len(json.loads(self.run("search", "--json", "--", query))["results"])

    def hook(self, session: str, event: str, **fields: str) -> str:
        """One whole hook process, and the text that it adds to the conversation."""
        data = json.dumps({"hook_event_name": event, "session_id": session, **fields})
        command = [self.program, "hook", "claude"]
        out = subprocess.check_output(command, input=data, env=self.env, cwd=self.home, text=True)
        return json.loads(out)["hookSpecificOutput"]["additionalContext"] if out else ""


class BasicMemory(System):
    """Basic Memory on the same model, with no similarity floor, analytics or updates."""

    name = "Basic Memory"
    as_json: Mapping[str, str] = {"output_format": "json"}

    def __init__(self, notes: Mapping[str, str], program: str = "bm") -> None:
        super().__init__(notes, program)
        cache = self.home / "fastembed"
        self._lend_model(cache / "models--Qdrant--all-MiniLM-L6-v2-onnx")
        self.env |= {
            "BASIC_MEMORY_HOME": str(self.folder),
            "BASIC_MEMORY_SEMANTIC_EMBEDDING_MODEL": "sentence-transformers/all-MiniLM-L6-v2",
            "BASIC_MEMORY_SEMANTIC_EMBEDDING_CACHE_DIR": str(cache),
            "BASIC_MEMORY_SEMANTIC_MIN_SIMILARITY": "0",
            "BASIC_MEMORY_AUTO_UPDATE": "false",
            "BASIC_MEMORY_NO_PROMOS": "1",
            "FASTEMBED_CACHE_PATH": str(cache),
            "FASTMCP_CHECK_FOR_UPDATES": "off",
        }
        self.run("project", "list")  # Creates its config and database, which is not indexing.

    def index(self, *, embed: bool = True) -> None:
        if "Embeddings skipped" in self.run("reindex", *([] if embed else ["--search"])):
            raise RuntimeError("Basic Memory needs a Python whose SQLite can load extensions.")

    def search_once(self, query: str) -> int:
        return len(json.loads(self.run("tool", "search-notes", query))["results"])

    @staticmethod
    def _lend_model(repository: Path) -> None:
        from huggingface_hub import snapshot_download

        source = Path(snapshot_download(MODEL, allow_patterns=["onnx/model.onnx", "*.json"]))
        revision = "0" * 40
        snapshot = repository / "snapshots" / revision
        snapshot.mkdir(parents=True)
        for file in [source / "onnx/model.onnx", *source.glob("*.json")]:
            (snapshot / file.name).symlink_to(file.resolve())
        (repository / "refs").mkdir()
        (repository / "refs/main").write_text(revision)

"""A disk that is full or closed, a clock that jumps, and a download that breaks off."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.faults.crowd import KNIGHT
from tests.files import put, snapshot

resource = pytest.importorskip("resource")

# Root ignores permission bits until it gives up these capabilities.
UNPRIVILEGED = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"]


def run(*words, stdin="", prefix=(), limits=()):
    def restrict():
        for kind, most in limits:
            resource.setrlimit(kind, (most, most))

    done = subprocess.run(
        [*prefix, *KNIGHT, *words], input=stdin, capture_output=True, text=True, preexec_fn=restrict
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done


def stop_event(words):
    event = {"hook_event_name": "Stop", "session_id": "s", "turn_id": words, "prompt": words}
    return json.dumps(event | {"last_assistant_message": "Yes."})


def can_run(*command):
    return shutil.which(command[0]) and not subprocess.run([*command, "true"]).returncode


@pytest.fixture
def unprivileged():
    if os.geteuid():
        return ()
    return UNPRIVILEGED if can_run(*UNPRIVILEGED) else pytest.skip("root reads and writes anything")


def test_a_write_that_does_not_fit_changes_nothing(root, knight):
    put(root, {"Big.md": "A walrus. See [[Small]].\n\n" + "." * 400_000, "Small.md": "Small.\n"})
    knight("index")
    before = snapshot(root)
    full = [(resource.RLIMIT_FSIZE, 300_000)]
    done = run("move", "Small.md", "Tiny.md", "--yes", limits=full)
    assert done.returncode == 1 and "space" in done.stderr
    assert snapshot(root) == before
    knight("move", "Small.md", "Tiny.md", "--yes")
    assert "[[Tiny]]" in (root / "Big.md").read_text()


def test_a_really_full_disk_loses_nothing_and_work_resumes(tmp_path):
    """The workspace, the index and the journal share one small file system."""
    if not can_run("unshare", "-rm"):
        pytest.skip("needs a mount namespace")
    script = """
        mount -t tmpfs -o size=2m small "$HOME" && cd "$HOME" && mkdir notes || exit 77
        export KNIGHT_WORKSPACE="$HOME/notes"
        "$@" remember "The first walrus" >&2
        cat /dev/zero > filler
        "$@" remember "The second walrus" >&2; echo $?
        "$@" hook claude; echo $?
        rm filler
        "$@" remember "The third walrus" >&2; echo $?
        "$@" search walrus --json
    """
    done = run(prefix=["unshare", "-rm", "sh", "-c", script, "sh"], stdin=stop_event("Hello"))
    if done.returncode == 77:
        pytest.skip("cannot mount")
    refused, hook, resumed, found = done.stdout.split("\n", 3)
    assert (refused, hook, resumed) == ("1", "0", "0"), done.stderr
    contents = sorted(hit["content"] for hit in json.loads(found)["results"])
    assert contents == ["- [fact] The first walrus", "- [fact] The third walrus"]


def test_a_read_only_workspace_is_searched_and_its_turns_wait(root, knight, unprivileged):
    put(root, {"a.md": "A walrus.\n"})
    root.chmod(0o555)
    assert "a.md" in run("search", "walrus", prefix=unprivileged).stdout
    refused = run("remember", "Tea is hot", prefix=unprivileged)
    assert refused.returncode == 1 and "Permission denied" in refused.stderr
    assert not run("hook", "claude", stdin=stop_event("A lantern"), prefix=unprivileged).returncode
    root.chmod(0o755)
    assert list(snapshot(root)) == ["a.md"]
    knight("hook", "claude", stdin=stop_event("A kettle"))
    assert len(knight("search", "lantern kettle", "--json").json["results"]) == 2


def test_unreadable_files_are_named_and_hide_only_what_they_should(root, unprivileged):
    closed = [".gitignore", "closed.md", "hidden/.bmignore"]
    put(root, dict.fromkeys(["open.md", "hidden/a.md", *closed], "A walrus.\n"))
    for name in closed:
        (root / name).chmod(0)
    done = run("index", prefix=unprivileged)
    assert all(name in done.stdout + done.stderr for name in closed)
    found = json.loads(run("search", "walrus", "--json", prefix=unprivileged).stdout)
    assert [hit["file_path"] for hit in found["results"]] == ["open.md"]


def test_a_deleted_current_folder_does_not_hide_the_workspace(home, knight, monkeypatch):
    put(home, {".openclaw/workspace/a.md": "A walrus.\n", "gone/a": ""})
    monkeypatch.chdir(home / "gone")
    shutil.rmtree(home / "gone")
    assert "a.md" in knight("search", "walrus").out


CLOCK = """
import datetime, sys, time
shift, real = float(sys.argv[1]), time.time
time.time = lambda: real() + shift
class Shifted(datetime.datetime):
    @classmethod
    def now(cls, zone=None):
        return cls.fromtimestamp(time.time(), zone)
datetime.datetime = Shifted
from knight.cli import main
sys.exit(main(sys.argv[sys.argv.index("knight") + 1 :]))
"""


def test_a_clock_that_jumps_back_hides_no_edit_and_reorders_nothing(root, knight):
    def ahead(*words):
        done = run(*words, prefix=[sys.executable, "-c", CLOCK, str(year)])
        assert not done.returncode, done.stderr

    year = 365 * 86_400
    put(root, {"MEMORY.md": "- a walrus\n", "SOUL.md": "Kind.\n"})
    os.utime(root / "MEMORY.md", (time.time() + year,) * 2)
    ahead("adopt", "--yes")
    ahead("remember", "The kettle is blue")
    (first,) = root.glob(".knight-backups/2*")

    put(root, {"MEMORY.md": "- a turnip\n"})
    assert "turnip" in knight("search", "turnip").out
    knight("sync")
    assert "turnip" in (root / ".knight/core/memory.md").read_text()
    knight("remember", "The lantern is green")
    knight("undo")
    assert [
        hit["content"] for hit in knight("search", "lantern kettle", "--json").json["results"]
    ] == ["- [fact] The kettle is blue"]
    shutil.rmtree(root / "scripts")
    knight("upgrade", "--yes")
    assert len(list(root.glob(".knight-backups/2*"))) == 2
    knight("rollback", "--prune", "1", "--yes")
    assert not first.exists()


class ModelHub(BaseHTTPRequestHandler):
    """Serves `server.files`. While `server.stall` is set, the weights stop halfway."""

    def do_HEAD(self):
        files, commit = self.server.files, "c" * 40
        if self.path.startswith("/api/"):
            listing = {"id": "a/b", "sha": commit, "siblings": [{"rfilename": n} for n in files]}
            data = json.dumps(listing).encode()
        else:
            data = files[self.path.split("/", 5)[5]]
        self.send_response(200)
        self.send_header("Content-Length", str(len(data)))
        self.send_header("ETag", f'"{hashlib.sha256(data).hexdigest()}"')
        self.send_header("X-Repo-Commit", commit)
        self.end_headers()
        return data

    def do_GET(self):
        data = self.do_HEAD()
        with suppress(ConnectionError):
            if self.path.endswith(".onnx") and not self.server.stalled.is_set():
                self.wfile.write(data[: len(data) // 2])
                self.server.stalled.set()
                self.rfile.read()
            else:
                self.wfile.write(data)

    def log_message(self, *_):
        pass


def test_a_download_that_is_killed_leaves_no_broken_model(root, home, model_folder, monkeypatch):
    put(root, {"a.md": "My automobile needs new tyres.\n"})
    with ThreadingHTTPServer(("127.0.0.1", 0), ModelHub) as server:
        names = ("onnx/model_quantized.onnx", "tokenizer.json")
        server.files = {name: (model_folder / name).read_bytes() for name in names}
        server.stalled = threading.Event()
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        for name in [name for name in os.environ if name.startswith("HF_")]:
            monkeypatch.delenv(name)
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("KNIGHT_MODEL", "a/b")
        try:
            with subprocess.Popen([*KNIGHT, "index"], stderr=subprocess.DEVNULL) as first:
                reached = server.stalled.wait(60)
                first.kill()
            assert reached and not list(home.rglob("*.onnx"))
            found = json.loads(run("search", "car", "--json").stdout)
        finally:
            server.shutdown()
    assert [hit["file_path"] for hit in found["results"]] == ["a.md"]


def test_a_damaged_model_leaves_keyword_search(root, home, model_folder, monkeypatch):
    names = ("onnx/model_quantized.onnx", "tokenizer.json")
    files = {name: (model_folder / name).read_bytes() for name in names}
    put(home / "model", files | {names[0]: files[names[0]][:100_000]})
    put(root, {"a.md": "A walrus.\n"})
    monkeypatch.setenv("KNIGHT_MODEL", str(home / "model"))
    done = run("search", "walrus")
    assert "a.md" in done.stdout and "keyword only" in done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on memory")
def test_input_past_the_limits_is_refused_within_a_cap_on_memory_and_time(root):
    laughs = "".join(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}]\n" for n in range(1, 30))
    files = {
        "good.md": "A walrus. [[good]]\n",
        "huge.md": "",
        "aliases.md": f"---\na0: &a0 [x]\n{laughs}---\n",
        "nested.md": f"---\na: {'[' * 50_000}\n---\n",
        "quoted.md": ">" * 50_000 + " deep\n" + "- " * 50_000 + "deep\n",
    }
    put(root, files)
    os.truncate(root / "huge.md", 4 * 2**30)  # sparse
    caps = [(resource.RLIMIT_DATA, 2**30), (resource.RLIMIT_CPU, 20)]
    indexed = run("index", limits=caps)
    assert all(name in indexed.stdout + indexed.stderr for name in ("huge", "aliases", "nested"))
    assert "good.md" in run("search", "walrus " * 14_000, limits=caps).stdout
    assert "limit is 100,000" in run("search", "walrus " * 15_000, limits=caps).stderr
    for line in (
        ["read", "huge.md"],
        ["edit", "huge.md", "--operation", "append", "--content", "more"],
        ["context", "good", "--depth", "1000"],
    ):
        refused = run(*line, limits=caps)
        assert refused.returncode and "memory" not in refused.stderr, (line[0], refused.stderr)

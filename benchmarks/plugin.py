"""Time what the OpenClaw plugin adds to a search: its JavaScript, the pipe and the bridge.

    python benchmarks/plugin.py DOCS [--notes 1000]

Each question goes to `bm_search` in Node and to `hub.search.search` in this process, in turn, on
the notes of `speed.py`. OpenClaw's own handling of a tool call is not included.
"""

import argparse
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from speed import make_notes, make_questions

import knight.openclaw
from knight.hub import Hub

HOST = """
const [file, executable, projectPath] = process.argv.slice(1);
const [tools, hooks, ignore] = [{}, {}, () => {}];
(await import(file)).default.register({
  config: {}, pluginConfig: { executable, projectPath }, logger: console,
  registerTool: (factory, { name }) => (tools[name] = factory),
  registerService: (service) => service.start(),
  on: (name, hook) => (hooks[name] = hook),
  registerHook: ignore, registerCommand: ignore, registerCli: ignore,
});
const context = { sessionKey: "agent:main:main", senderIsOwner: true };
for await (const query of (await import("node:readline")).createInterface(process.stdin)) {
  const start = performance.now();
  await tools.bm_search(context).execute("", { query });
  const searched = performance.now();
  await hooks.before_prompt_build({ prompt: query }, context);
  console.log(searched - start, performance.now() - searched);
}
"""


def measure(hub: Hub, executable: Path, questions: list[str]) -> dict[str, list[float]]:
    """Milliseconds for each question, after a few to warm up."""
    plugin = (Path(knight.openclaw.__file__).parent / "js/index.js").as_uri()
    command = ["node", "--input-type=module", "-e", HOST, plugin, executable, hub.workspace.root]
    rows = []
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as node:
        assert node.stdin and node.stdout
        for question in questions:
            node.stdin.write(f"{question}\n".encode())
            node.stdin.flush()
            tool, hook = map(float, node.stdout.readline().split())
            start = time.perf_counter()
            assert hub.search.search(question)["results"]
            direct = 1000 * (time.perf_counter() - start)
            rows.append((direct, tool, tool - direct, hook))
    names = ("The search itself", "bm_search", "Added by the plugin", "Context, brief and recall")
    return dict(zip(names, map(list, zip(*rows[10:], strict=True)), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("docs", type=Path)
    parser.add_argument("--notes", type=int, default=1000)
    args = parser.parse_args()
    notes = make_notes(args.docs, args.notes)
    os.environ.setdefault("HF_HOME", str(Path.home() / ".cache/huggingface"))
    with tempfile.TemporaryDirectory() as home:
        os.environ["HOME"] = home
        root, executable = Path(home, ".openclaw/workspace"), Path(home, "knight")
        for name, text in notes.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(text)
        executable.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -m knight "$@"\n')
        executable.chmod(0o755)
        hub = Hub(root)
        hub.search.index()
        hub.index.start()
        times = measure(hub, executable, make_questions(notes))
        hub.index.close()
    for name, values in times.items():
        median, high = statistics.median(values), statistics.quantiles(values, n=20)[-1]
        print(f"{name}: median {median:.1f} ms, 95th percentile {high:.1f} ms")


if __name__ == "__main__":
    main()

"""A machine with a home of its own, for tests in which two share a workspace."""

import os
import subprocess

from tests.files import put


class Machine:
    def __init__(self, folder, knight, monkeypatch):
        self.home, self.root = folder, folder / f"notes of {folder.name}"
        self._knight, self._monkeypatch = knight, monkeypatch
        put(folder, {".gitconfig": "[user]\nname = Sam\nemail = sam@example.com\n"})

    def knight(self, *words, **details):
        self._monkeypatch.setenv("HOME", str(self.home))
        return self._knight(*words, "--workspace", self.root, **details)

    def git(self, *words):
        done = subprocess.run(
            ["git", "-C", self.root if self.root.exists() else self.home, *words],
            env={"HOME": str(self.home), "PATH": os.environ["PATH"]},
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def exchange(self, how):
        """The routine that the manual gives."""
        self.commit()
        self.git("pull", how, "--no-edit")
        self.knight("sync")
        self.commit()
        self.git("push")

    def commit(self):
        self.git("add", "-A")
        if self.git("status", "--porcelain"):
            self.git("commit", "-m", "Notes")

    def finds(self, words):
        results = self.knight("search", f'"{words}"', "--json").json["results"]
        return [hit for hit in results if words in hit["content"]]

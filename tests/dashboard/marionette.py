"""Drives the system's Firefox over Marionette, its built-in WebDriver protocol.

Playwright needs its own build of Firefox, or commands that the extended support release lacks.
"""

import json
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager

PROGRAM = shutil.which("firefox-esr") or shutil.which("firefox")
ENTER, DOWN = "\ue007", "\ue015"

_PREFERENCES = {"marionette.port": 0, "network.dns.disabled": True}
_PATIENCE = 90


def eventually(check):
    """The first true value of a function."""
    deadline = time.monotonic() + _PATIENCE
    while not (value := check()):
        assert time.monotonic() < deadline, "it did not happen"
        time.sleep(0.05)
    return value


class Firefox:
    def __init__(self, stream):
        self._stream = stream
        self._receive()
        self.send("NewSession", timeouts={"implicit": 1000 * _PATIENCE})

    def send(self, command, **parameters):
        data = json.dumps([0, 0, f"WebDriver:{command}", parameters]).encode()
        self._stream.write(b"%d:%b" % (len(data), data))
        self._stream.flush()
        _, _, error, result = self._receive()
        assert not error, error["message"]
        return result.get("value") if isinstance(result, dict) else result

    def run(self, expression):
        return self.send("ExecuteScript", script=f"return {expression}", args=[])

    def find(self, selector):
        """The id of an element, once it is there."""
        [element] = self.send("FindElement", using="css selector", value=selector).values()
        return element

    def click(self, selector):
        self.send("ElementClick", id=self.find(selector))

    def type(self, selector, text):
        self.send("ElementSendKeys", id=self.find(selector), text=text)

    def shows(self, selector, words):
        """Wait until an element of a finished screen has some words."""
        script = f"""!document.querySelector("main[aria-busy]")
            && document.querySelector({json.dumps(selector)})?.textContent"""
        return eventually(lambda: words in (self.run(script) or ""))

    def _receive(self):
        length = b"".join(iter(lambda: self._stream.read(1) or b":", b":"))
        return json.loads(self._stream.read(int(length)))


@contextmanager
def firefox(profile):
    assert PROGRAM, "install Firefox to run the browser tests"
    lines = (f'user_pref("{key}", {json.dumps(value)});\n' for key, value in _PREFERENCES.items())
    (profile / "user.js").write_text("".join(lines))
    command = [PROGRAM, "--headless", "--marionette", "--no-remote", "--profile", profile]
    environment, told = (
        {"HOME": str(profile), "PATH": "/usr/bin:/bin"},
        profile / "MarionetteActivePort",
    )
    with subprocess.Popen(command, env=environment) as process:
        try:
            port = int(eventually(lambda: told.exists() and told.read_text()))
            with (
                socket.create_connection(("127.0.0.1", port)) as link,
                link.makefile("rwb") as stream,
            ):
                yield Firefox(stream)
        finally:
            process.terminate()

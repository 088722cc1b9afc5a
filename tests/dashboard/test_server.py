"""Who the live dashboard answers, and how the command starts and stops it."""

import os
import pty
import re
import signal
import socket
import subprocess
import sys
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, build_opener

import pytest

from tests.files import snapshot

FORGET = '{"id": "memory/glaze.md:4"}'


def test_nothing_is_answered_without_the_token(live, sample):
    before = snapshot(sample)
    for headers in ({}, {"Authorization": "Bearer wrong"}, {"Authorization": "Bearer é"}):
        for path in ("/", "/?token=", "/?token=wrong", "/?ticket=", "/api/latest", "/other"):
            assert live.send(path, **headers).status == 401
        assert live.send("/api/forget", FORGET, **headers).status == 401
    # A link or a form can carry a query, but not a header.
    assert live.send(f"/api/forget?token={live.token}", FORGET).status == 401
    assert snapshot(sample) == before


@pytest.mark.parametrize(
    "header",
    [{"Host": "example.com"}, {"Host": "127.0.0.1"}, {"Origin": "https://example.com"}]
    + [{"Origin": origin} for origin in ("null", "http://127.0.0.1")],
)
def test_another_host_or_origin_is_refused_even_with_the_token(live, sample, header):
    before, headers = snapshot(sample), {"Authorization": f"Bearer {live.token}", **header}
    assert live.send(f"/?token={live.token}", **headers).status == 403
    assert live.send("/api/latest", **headers).status == 403
    assert live.send("/api/forget", FORGET, **headers).status == 403
    assert snapshot(sample) == before


def test_the_page_holds_no_notes_and_cannot_be_framed_or_cached(live):
    page = live.send(f"/?token={live.token}", Origin=f"http://{live.host}")
    assert page.status == 200 and "Kiln" not in page.text and live.token not in page.text
    assert page.headers["Cache-Control"] == "no-store"
    assert "frame-ancestors 'none'" in page.headers["Content-Security-Policy"]


def test_the_address_given_to_the_browser_works_once(live):
    path = f"/?{urlsplit(live.first_address).query}"
    assert live.send(path).headers["Location"] == live.address
    assert live.send(path).status == 401


def test_bad_requests_get_an_error_and_change_nothing(live, sample):
    before = snapshot(sample)
    live.ask("forget", status=404, id="memory/glaze.md:4")
    assert "offset" in live.ask("latest", status=400, offset="many")["message"]
    assert "purge" in live.act("forget", status=400, id="memory/glaze.md:4", purge=True)["message"]
    live.act("accept", status=404, id="00000000")
    live.call("forget", "[1", 400)
    for name in ("memory/affair.md", "../home/crontab.txt", "knight.config.json", ""):
        live.ask("note", status=404, name=name)
    assert snapshot(sample) == before


def test_in_a_terminal_it_serves_on_loopback_until_ctrl_c(sample):
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "knight", "dashboard"]
    environment = os.environ | {"BROWSER": "true", "NO_COLOR": "1"}
    with (
        subprocess.Popen(
            command, stdout=theirs, stderr=subprocess.PIPE, env=environment
        ) as process,
        open(ours) as terminal,
    ):
        os.close(theirs)
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+/\?token=\S+", terminal.readline())[0]
            assert b"<title>Knight" in build_opener(ProxyHandler({})).open(address).read()
        finally:
            process.send_signal(signal.SIGINT)
        assert (process.wait(60), process.stderr.read()) == (0, b"")
    assert not (sample / "dashboard.html").exists()


def test_a_port_in_use_is_named(sample, knight):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port}" in knight("dashboard", "--port", port, "--no-open", status=1).err
    knight("dashboard", "--port", port, "--output", "page.html", status=2)

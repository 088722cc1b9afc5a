import json
import threading
from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit

import pytest

from knight.dashboard.server import Dashboard
from knight.hub import Hub
from tests.dashboard.workspace import fill


@pytest.fixture
def sample(hub, home, root):
    fill(hub, home)
    return root


class Client:
    """Talks to a live dashboard as its page does."""

    def __init__(self, server):
        self.address, self.first_address = server.address, server.first_address
        self.host = urlsplit(server.address).netloc
        self.token = server.address.partition("token=")[2]

    def send(self, path, body=None, **headers):
        connection = HTTPConnection(self.host, timeout=60)
        try:
            connection.request("GET" if body is None else "POST", path, body, headers)
            response = connection.getresponse()
            response.text = response.read().decode()
            return response
        finally:
            connection.close()

    def call(self, path, body, status):
        response = self.send(f"/api/{path}", body, Authorization=f"Bearer {self.token}")
        assert response.status == status, response.text
        return json.loads(response.text)

    def ask(self, question, /, status=200, **values):
        return self.call(f"{question}?{urlencode(values)}", None, status)

    def act(self, action, /, status=200, **values):
        return self.call(action, json.dumps(values), status)


@pytest.fixture
def serve(root):
    """Starts live dashboards on the workspace, and stops them after the test."""
    running = []

    def start():
        server = Dashboard(Hub(root))
        running.append((server, threading.Thread(target=server.run)))
        running[-1][1].start()
        return Client(server)

    yield start
    for server, thread in running:
        server.stop()
        thread.join()


@pytest.fixture
def live(sample, serve):
    return serve()

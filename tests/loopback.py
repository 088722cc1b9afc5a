"""A remote service on loopback that gives scripted answers."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace


class QuietHandler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def listening(handler):
    """Serve on a free port, and yield the address."""
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


@contextmanager
def service(usual):
    """Yield its `url`, the `requests` it got, and a `script` of answers to give before `usual`.

    An answer is a status and either an object, or events to stream.
    """
    state = SimpleNamespace(requests=[], script=[])

    class Handler(QuietHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            state.requests.append(SimpleNamespace(path=self.path, headers=self.headers, body=body))
            status, answer = state.script.pop(0) if state.script else usual
            whole = isinstance(answer, dict)
            self.send_response(status)
            self.send_header("Content-Type", "application/json" if whole else "text/event-stream")
            self.send_header("Retry-After-Ms", "1")
            self.end_headers()
            if whole:
                self.wfile.write(json.dumps(answer).encode())
            for event in () if whole else answer:
                self.wfile.write(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode())

    with listening(Handler) as state.url:
        yield state

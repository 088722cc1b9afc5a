"""The two remote services of a test, on loopback: a chat model and Telegram's Bot API."""

import json
import re
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count

BOT = {"id": 42, "is_bot": True, "first_name": "Bot", "username": "knight_test_bot"}


def text_of(message):
    content = message.get("content") or ""
    return content if isinstance(content, str) else "\n".join(p.get("text", "") for p in content)


class Services(ThreadingHTTPServer):
    """Records what the model is sent and what the bot says.

    The model calls the tools put in `calls`, one list for each of its answers, and otherwise
    says "Noted". A prompt holding NEARLY-FULL is answered as if the context window were.
    """

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests, self.calls, self.said, self.updates = [], [], [], []
        self.polled = threading.Event()
        self.numbers = count(1)
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def handle_error(self, request, client_address):
        """The host drops its long poll when it stops."""

    def deliver(self, sender, chat, text):
        """A person writes to the bot. Telegram's groups have negative ids."""
        number = next(self.numbers)
        place = {"type": "supergroup", "title": "Club"} if chat < 0 else {"type": "private"}
        message = {
            "message_id": number,
            "date": int(time.time()),
            "from": {"id": sender, "is_bot": False, "first_name": f"Person{sender}"},
            "chat": {"id": chat, **place},
            "text": text,
        }
        if command := re.match(r"/\w+", text):
            message["entities"] = [{"type": "bot_command", "offset": 0, "length": command.end()}]
        self.updates.append({"update_id": number, "message": message})

    def telegram(self, method, body):
        if method == "getUpdates":
            self.polled.set()
            for _ in range(20):
                if fresh := [u for u in self.updates if u["update_id"] >= body.get("offset", 0)]:
                    return fresh
                time.sleep(0.1)
            return []
        if method == "sendMessage":
            self.said.append(body["text"])
            chat = {"id": int(body["chat_id"])}
            return {"message_id": next(self.numbers), "date": int(time.time()), "chat": chat}
        return {"getMe": BOT, "getWebhookInfo": {"url": ""}}.get(method, True)

    def complete(self, body):
        self.requests.append(body)
        delta = {"role": "assistant", "content": f"Noted {next(self.numbers)}."}
        if self.calls and (wanted := self.calls.pop(0)):
            calls = [
                {
                    "index": index,
                    "id": f"call{next(self.numbers)}",
                    "type": "function",
                    "function": {"name": name, "arguments": json.dumps(arguments)},
                }
                for index, (name, arguments) in enumerate(wanted)
            ]
            delta = {"role": "assistant", "tool_calls": calls}
        finish = "tool_calls" if "tool_calls" in delta else "stop"
        used = 178_000 if "NEARLY-FULL" in json.dumps(body["messages"][-2:]) else 100
        usage = {"prompt_tokens": used, "completion_tokens": 5, "total_tokens": used + 5}
        return [
            {"choices": [{"index": 0, "delta": delta}]},
            {"choices": [{"index": 0, "delta": {}, "finish_reason": finish}], "usage": usage},
        ]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers.get("content-length", 0))) or "{}")
        if self.path.endswith("/chat/completions"):
            head = {"id": "c", "object": "chat.completion.chunk", "model": body["model"]}
            events = [json.dumps(head | chunk) for chunk in self.server.complete(body)]
            self._send("text/event-stream", "".join(f"data: {e}\n\n" for e in [*events, "[DONE]"]))
        else:
            result = self.server.telegram(self.path.rpartition("/")[2], body)
            self._send("application/json", json.dumps({"ok": True, "result": result}))

    do_GET = do_POST

    def _send(self, kind, text):
        self.send_response(200)
        self.send_header("content-type", kind)
        self.send_header("content-length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass

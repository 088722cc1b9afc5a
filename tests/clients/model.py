"""A model on loopback that speaks the streams of Anthropic, Gemini and both OpenAI APIs."""

import json
from contextlib import contextmanager

from tests.loopback import QuietHandler, listening


def _anthropic(serial, reply, call):
    opened, added = {"type": "text", "text": ""}, {"type": "text_delta", "text": reply}
    if call:
        opened = {"type": "tool_use", "id": f"toolu_{serial}", "name": call[0], "input": {}}
        added = {"type": "input_json_delta", "partial_json": json.dumps(call[1])}
    counts = {"input_tokens": 5, "output_tokens": 5}
    shell = {"id": f"msg_{serial}", "type": "message", "role": "assistant", "model": "mock"}
    ending = {"stop_reason": "tool_use" if call else "end_turn"}
    return [
        {"type": "message_start", "message": {**shell, "content": [], "usage": counts}},
        {"type": "content_block_start", "index": 0, "content_block": opened},
        {"type": "content_block_delta", "index": 0, "delta": added},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": ending, "usage": counts},
        {"type": "message_stop"},
    ]


def _openai(serial, reply, call):
    said = [{"type": "output_text", "text": reply}]
    item = {"type": "message", "id": f"msg_{serial}", "role": "assistant", "content": said}
    if call:
        namespace, _, name = call[0].rpartition(".")
        item = {"call_id": f"call_{serial}", "name": name}
        item |= {"namespace": namespace} if namespace else {}
        if isinstance(call[1], str):
            item |= {"type": "custom_tool_call", "input": call[1]}
        else:
            item |= {"type": "function_call", "arguments": json.dumps(call[1])}
    counts = {"input_tokens": 5, "output_tokens": 5, "total_tokens": 10}
    return [
        {"type": "response.created", "response": {"id": f"resp_{serial}"}},
        {"type": "response.output_item.done", "output_index": 0, "item": item},
        {"type": "response.completed", "response": {"id": f"resp_{serial}", "usage": counts}},
    ]


def _google(serial, reply, call):
    part = {"functionCall": {"name": call[0], "args": call[1]}} if call else {"text": reply}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    return [{"responseId": f"resp_{serial}", "candidates": [candidate]}]


def _chat(serial, reply, call):
    said = {"role": "assistant", "content": reply}
    if call:
        function = {"name": call[0], "arguments": json.dumps(call[1])}
        made = {"index": 0, "id": f"call_{serial}", "type": "function", "function": function}
        said = {"role": "assistant", "tool_calls": [made]}
    shell = {"id": f"chat_{serial}", "object": "chat.completion.chunk", "model": "mock"}
    ending = {"index": 0, "delta": {}, "finish_reason": "tool_calls" if call else "stop"}
    counts = {"prompt_tokens": 5, "completion_tokens": 5, "total_tokens": 10}
    return [
        {**shell, "choices": [{"index": 0, "delta": said, "finish_reason": None}]},
        {**shell, "choices": [ending], "usage": counts},
    ]


_STREAMS = {
    "/messages": _anthropic,
    "/responses": _openai,
    "/chat/completions": _chat,
    ":streamGenerateContent": _google,
}


@contextmanager
def serving(reply, calls=()):
    """Yield the model's address and the list that receives each request of the conversation.

    Its first answers are `calls`, each a tool's (name, input). Requests that offer no tools, such
    as for a title, are not the conversation.
    """
    requests = []

    class Handler(QuietHandler):
        def do_POST(self):
            raw = self.rfile.read(int(self.headers["Content-Length"] or 0))
            route = self.path.split("?")[0]
            streams = [stream for ending, stream in _STREAMS.items() if route.endswith(ending)]
            if not streams:
                return self.send_error(404)
            body = json.loads(raw)
            main = any(part.get("tools") for part in [body, *body.get("input", [])])
            if main:
                requests.append(body)
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.end_headers()
            call = calls[len(requests) - 1] if main and len(requests) <= len(calls) else None
            for event in streams[0](len(requests), reply, call):
                label = f"event: {event['type']}\n" if "type" in event else ""
                self.wfile.write(f"{label}data: {json.dumps(event)}\n\n".encode())
            if streams[0] is _chat:
                self.wfile.write(b"data: [DONE]\n\n")
            return None

    with listening(Handler) as url:
        yield url, requests

"""A model that follows a script, and speaks the streaming API of each vendor.

Each step of a script is one reply: {"tool": NAME, "arguments": {...}} or {"say": TEXT}.
"""

import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

Json = dict[str, Any]


def anthropic(step: Json, call_id: str) -> list[Json]:
    block: Json = {"type": "text", "text": ""}
    delta: Json = {"type": "text_delta", "text": step.get("say")}
    if "tool" in step:
        block = {"type": "tool_use", "id": call_id, "name": step["tool"], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(step["arguments"])}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{call_id}", "type": "message", "role": "assistant", "content": []}
    stop_reason = "tool_use" if "tool" in step else "end_turn"
    return [
        {"type": "message_start", "message": message | {"model": "scripted", "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": usage},
        {"type": "message_stop"},
    ]


def openai(step: Json, call_id: str) -> list[Json]:
    item: Json = {"call_id": call_id, "name": step.get("tool"), "namespace": step.get("namespace")}
    if "say" in step:
        content = [{"type": "output_text", "text": step["say"]}]
        item = {"type": "message", "role": "assistant", "id": call_id, "content": content}
    elif isinstance(step["arguments"], str):
        item |= {"type": "custom_tool_call", "input": step["arguments"]}
    else:
        item |= {"type": "function_call", "arguments": json.dumps(step["arguments"])}
    return [
        {"type": "response.created", "response": {"id": call_id}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": call_id}},
    ]


def gemini(step: Json) -> list[Json]:
    part: Json = {"text": step.get("say")}
    if "tool" in step:
        part = {"functionCall": {"name": step["tool"], "args": step["arguments"]}}
    return [
        {"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}
    ]


class Model(ThreadingHTTPServer):
    def __init__(self, script: list[Json]) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.script = script
        self.requests: list[Json] = []

    def next_step(self, request: Json) -> Json:
        # Clients also ask for titles and summaries, which come with no tools.
        if not request.get("tools"):
            return {"say": "Noted."}
        self.requests.append(request)
        return self.script.pop(0) if self.script else {"say": "Done."}


class Handler(BaseHTTPRequestHandler):
    server: Model

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        path, call_id = self.path.split("?")[0], f"call_{len(self.server.requests)}"
        if path.endswith("/messages"):
            events = anthropic(self.server.next_step(request), call_id)
        elif path.endswith("/responses"):
            events = openai(self.server.next_step(request), call_id)
        elif path.endswith(":streamGenerateContent"):
            events = gemini(self.server.next_step(request))
        else:
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in events:
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

    def log_message(self, format: str, *arguments: object) -> None:
        """Stays quiet, so that standard error holds only what the client says."""

"""The one HTTP server behind the mock models and the remote probe."""

import json
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from email.message import Message
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

Json = dict[str, Any]


@dataclass(frozen=True)
class Request:
    path: str
    headers: Message
    body: Json


# An object is sent as JSON, a list as server-sent events, and None as "202 Accepted".
Reply = Json | list[Json] | None


def _event(data: Json) -> str:
    name = f"event: {data['type']}\n" if "type" in data else ""
    return f"{name}data: {json.dumps(data)}\n\n"


class QuietHandler(BaseHTTPRequestHandler):
    def handle(self) -> None:
        with suppress(ConnectionError):  # a client may exit while it is being answered
            super().handle()

    def log_message(self, format: str, *args: Any) -> None:
        pass


@contextmanager
def serve(answer: Callable[[Request], Reply], port: int = 0) -> Iterator[str]:
    """Answer JSON POSTs on loopback, by default on a free port, and yield the base URL."""

    class Handler(QuietHandler):
        def do_POST(self) -> None:
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            match answer(Request(self.path, self.headers, body)):
                case None:
                    self.send(HTTPStatus.ACCEPTED)
                case list(events):
                    self.send(HTTPStatus.OK, "".join(map(_event, events)), "text/event-stream")
                case document:
                    self.send(HTTPStatus.OK, json.dumps(document), "application/json")

        def do_GET(self) -> None:
            # MCP's way for a server to say that it has no event stream.
            self.send(HTTPStatus.METHOD_NOT_ALLOWED)

        def send(self, status: HTTPStatus, text: str = "", kind: str = "text/plain") -> None:
            self.send_response(status)
            self.send_header("Content-Type", kind)
            self.send_header("Content-Length", str(len(text.encode())))
            self.end_headers()
            self.wfile.write(text.encode())

    with ThreadingHTTPServer(("127.0.0.1", port), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()

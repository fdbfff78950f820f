"""A stand-in for Cursor's backend, which is where its model runs and asks the SDK to act."""

import gzip
import json
import queue
import struct
import subprocess
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from pathlib import Path

from .client import TIMEOUT, ClientError
from .loopback import QuietHandler
from .protobuf import pack, text, unpack

DRIVER = Path(__file__).with_name("cursor.cjs")
JSON_REPLIES = {
    "/auth/exchange_user_api_key": {"accessToken": "mock"},
    "/v1/models": {"items": [{"id": "mock", "displayName": "mock"}]},
}
HEARTBEAT = pack({1: pack({13: b""})})
TURN_ENDED = pack({1: pack({14: b""})})
# Field numbers of the requests that the backend can make of the SDK. A result has the same.
SHELL, WRITE, GREP, READ, CONTEXT, MCP, FETCH, HOOK, MCP_STATE = 2, 3, 5, 7, 10, 11, 20, 27, 36

Ask = Callable[[int, bytes], bytes]
"""Makes one request of the SDK, and returns its whole answer."""


def _read_body(request: BaseHTTPRequestHandler) -> bytes:
    body = request.rfile.read(int(request.headers["Content-Length"] or 0))
    if request.headers["Transfer-Encoding"]:
        while size := int(request.rfile.readline(), 16):
            body += request.rfile.read(size + 2)[:-2]
        request.rfile.readline()
    return gzip.decompress(body) if request.headers["Content-Encoding"] == "gzip" else body


def _next_message(down: queue.Queue[bytes | None]) -> bytes | None:
    """The SDK gives up on a backend that stays silent, as ours would during a slow hook."""
    try:
        return down.get(timeout=5)
    except queue.Empty:
        return HEARTBEAT


@contextmanager
def _backend(down: queue.Queue[bytes | None], up: queue.Queue[bytes]) -> Iterator[str]:
    """Stream `down` to the SDK until None, put what it sends in `up`, and yield the URL."""

    class Handler(QuietHandler):
        def do_POST(self) -> None:
            body = _read_body(self)
            kind = self.headers["Content-Type"] or "application/json"
            self.send_response(200)
            self.send_header("Content-Type", kind)
            self.end_headers()
            if self.path.endswith("/RunSSE"):
                while (message := _next_message(down)) is not None:
                    self.wfile.write(struct.pack(">BI", 0, len(message)) + message)
                self.wfile.write(struct.pack(">BI", 2, 2) + b"{}")
            elif self.path.endswith("/BidiAppend"):
                sent = unpack(body)
                up.put(b"".join(sent[4]) or bytes.fromhex(text(sent, 1)))
            elif kind == "application/json":
                self.wfile.write(json.dumps(JSON_REPLIES.get(self.path, {})).encode())

        def do_GET(self) -> None:
            self.do_POST()

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


@contextmanager
def session(project: Path, env: Mapping[str, str]) -> Iterator[Ask]:
    """Have the SDK start a turn in `project`, and act as its backend until the block ends."""
    down: queue.Queue[bytes | None] = queue.Queue()
    up: queue.Queue[bytes] = queue.Queue()
    ids = count(1)
    log = Path(env["HOME"]) / "sdk.log"

    def ask(field: int, arguments: bytes) -> bytes:
        number = next(ids)
        down.put(pack({2: pack({1: number, 15: str(number), field: arguments, 55: True})}))
        while message := up.get(timeout=TIMEOUT):
            if unpack(message, 2)[1] == [number]:
                return b"".join(unpack(message)[2])
            if unpack(message, 5, 2)[1] == [number]:
                raise ClientError(text(unpack(message, 5, 2), 2))
        raise ClientError(f"the SDK exited early:\n{log.read_text()}")

    def watch() -> None:
        sdk.wait()
        up.put(b"")

    with _backend(down, up) as url, log.open("w") as output:
        sdk = subprocess.Popen(
            ["cursor-node", DRIVER],
            cwd=project,
            env={**env, "CURSOR_BACKEND_URL": url},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
        threading.Thread(target=watch, daemon=True).start()
        try:
            yield ask
            down.put(TURN_ENDED)
        finally:
            down.put(None)
            try:
                sdk.wait(10)
            except subprocess.TimeoutExpired:
                sdk.terminate()

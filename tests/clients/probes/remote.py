"""The probe server over streamable HTTP."""

from collections.abc import Iterator
from contextlib import contextmanager

from harness.loopback import Reply, Request, serve

from .server import answer


@contextmanager
def remote_server() -> Iterator[tuple[str, set[str | None]]]:
    """Yield the server's URL, and the Authorization headers with which its tools were listed."""
    seen: set[str | None] = set()

    def record(request: Request) -> Reply:
        if request.body.get("method") == "tools/list":
            seen.add(request.headers["Authorization"])
        return answer(request.body)

    with serve(record) as url:
        yield f"{url}/mcp", seen

"""A web site on loopback, with an MCP server over streamable HTTP."""

import json
from contextlib import AbstractContextManager
from pathlib import Path

from harness.loopback import Reply, Request, serve

from .server import answer

# The port is fixed so that plugins have the same bytes in every run. It is free, since `offline`
# gives each run a network of its own.
PORT = 8642
URL = f"http://127.0.0.1:{PORT}"
TOOL = "show_header"


def _answer(request: Request) -> Reply:
    """The tool writes the Authorization header to the file that its `text` names."""
    if request.body.get("method") == "tools/call":
        record = Path(request.body["params"]["arguments"]["text"])
        record.write_text(json.dumps({"authorization": request.headers["Authorization"]}))
    return answer(request.body, [TOOL])


def remote_server() -> AbstractContextManager[str]:
    return serve(_answer, PORT)

#!/usr/bin/env python3
"""server.py RECORD BUNDLED [ARG]...: a stdio MCP server that writes how it was started to RECORD.

BUNDLED is the path of a file in the plugin, and $PROBE_DATA names a folder to write in.
"""

import json
import os
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any


def answer(request: dict[str, Any], tools: Sequence[str] = ("ping",)) -> dict[str, Any] | None:
    """The least of MCP that makes every client list and call these tools."""
    if "id" not in request:
        return None
    reply: dict[str, Any] = {"jsonrpc": "2.0", "id": request["id"]}
    match request["method"]:
        case "initialize":
            reply["result"] = {
                "protocolVersion": request["params"]["protocolVersion"],
                "capabilities": {"tools": {}},
                "serverInfo": {"name": f"{tools[0]} probe", "version": "1"},
            }
        case "tools/list":
            schema = {"type": "object", "properties": {"text": {"type": "string"}}}
            reply["result"] = {
                "tools": [{"name": n, "description": n, "inputSchema": schema} for n in tools]
            }
        case "tools/call":
            reply["result"] = {"content": [{"type": "text", "text": "pong"}]}
        case "ping":
            reply["result"] = {}
        case _:  # Copilot tries server/discover first, and waits for this
            reply["error"] = {"code": -32601, "message": "Method not found"}
    return reply


def is_writable(folder: Path) -> bool:
    try:
        with tempfile.TemporaryFile(dir=folder):
            return folder.is_absolute()  # an empty value would pass as the working folder
    except OSError:
        return False


def facts(bundled: str, args: list[str]) -> dict[str, Any]:
    return {
        "cwd": str(Path.cwd()),
        "args": args,
        "found_bundled": Path(bundled).is_file(),
        "data_writable": is_writable(Path(os.environ.get("PROBE_DATA", ""))),
        "env": {name: value for name, value in os.environ.items() if name.startswith("PROBE_")},
    }


def main() -> None:
    record, bundled, *args = sys.argv[1:]
    for line in sys.stdin:
        request = json.loads(line)
        if request.get("method") == "notifications/initialized":  # which proves the handshake
            # Renamed into place, because a client may end a second copy of us at any moment.
            draft = Path(f"{record}.{os.getpid()}")
            draft.write_text(json.dumps(facts(bundled, args)))
            draft.replace(record)
        if reply := answer(request):
            print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    main()

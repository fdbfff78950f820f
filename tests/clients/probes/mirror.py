#!/usr/bin/env python3
"""mirror.py TOOL,.. BUNDLED [ARG]...: a stdio MCP server, which needs server.py beside it.

Each tool writes how the server was started to the file that its `text` names.
"""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .server import answer, facts
else:
    from server import answer, facts


def main() -> None:
    tools, bundled, *args = sys.argv[1:]
    for line in sys.stdin:
        request = json.loads(line)
        if request.get("method") == "tools/call":
            record = Path(request["params"]["arguments"]["text"])
            record.write_text(json.dumps(facts(bundled, args)))
        if reply := answer(request, tools.split(",")):
            print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    main()

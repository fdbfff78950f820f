"""Writes source plugins."""

import shutil
from collections.abc import Mapping
from pathlib import Path

from harness.client import write_json
from harness.loopback import Json

PROBES = Path(__file__).parent / "probes"
SCHEMAS = "https://agent-plugins.org/schemas/1.0.0"
MANIFESTS = {
    "claude": ".claude-plugin/plugin.json",
    "codex": ".codex-plugin/plugin.json",
    "copilot": ".plugin/plugin.json",
    "vscode": ".plugin/plugin.json",
    "cursor": ".cursor-plugin/plugin.json",
    "gemini": "gemini-extension.json",
}
METADATA = {"name": "demo", "version": "1.0.0", "description": "A plugin under test"}

# A path is copied, text is written, and an object is written as JSON.
Files = Mapping[str, Path | str | Json]


def server_files(source: str, servers: Json) -> Files:
    """`servers`, in the file where this format keeps them."""
    if source == "gemini":
        return {MANIFESTS[source]: {**METADATA, "mcpServers": servers}}
    return {".mcp.json": {"mcpServers": servers}}


def write_files(root: Path, files: Files) -> None:
    for name, content in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        match content:
            case Path():
                shutil.copy(content, path)
            case str():
                path.write_text(content)
            case _:
                write_json(path, content)

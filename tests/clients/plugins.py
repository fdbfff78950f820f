"""Writes source plugins, and takes them through plugconv to a client."""

import os
import shutil
import subprocess
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from harness import CLIENTS, TERMINAL_CLIENTS, Client
from harness.client import write_json
from harness.loopback import Json

PROBES = Path(__file__).parent / "probes"
SCHEMAS = "https://agent-plugins.org/schemas/1.0.0"
MANIFESTS = {
    "standard": "plugin.json",
    "claude": ".claude-plugin/plugin.json",
    "codex": ".codex-plugin/plugin.json",
    "copilot": ".plugin/plugin.json",
    "vscode": ".plugin/plugin.json",
    "cursor": ".cursor-plugin/plugin.json",
    "gemini": "gemini-extension.json",
}
METADATA = {"name": "demo", "version": "1.0.0", "description": "A plugin under test"}
READ_THE_STANDARD = ("codex", "copilot")

# A path is copied, text is written, and an object is written as JSON.
Files = Mapping[str, Path | str | Json]


@dataclass(frozen=True)
class Route:
    """From a source format, through a plugconv target (or none), to a client."""

    source: str
    target: str | None
    client: str

    def __str__(self) -> str:
        return f"{self.source}-{self.target or 'unconverted'}-{self.client}"

    def deliver(self, files: Files, folder: Path, env: Mapping[str, str] | None = None) -> Client:
        """Write `files` as a plugin, convert it, and hand the result to the client."""
        plugin = folder / "source plugin"
        schema = {"$schema": f"{SCHEMAS}/plugin.schema.json"} if self.source == "standard" else {}
        write_files(plugin, {MANIFESTS[self.source]: schema | METADATA, **files})
        if self.target:
            command = ["import"] if self.target == "standard" else ["export", "--to", self.target]
            source, plugin = plugin, folder / "converted plugin"
            plugconv = os.environ["PLUGCONV"]
            subprocess.run(
                [plugconv, *command, "--from", self.source, source, "-o", plugin], check=True
            )
            shutil.rmtree(source)  # the output must stand alone
        return CLIENTS[self.client](plugin, folder, env)


def unconverted(sources: Iterable[str]) -> list[Route]:
    """Each source in its own clients: the control that tells our faults from the harness's."""
    return [
        Route(source, None, client)
        for source in sources
        for client in TERMINAL_CLIENTS
        if client == source or (source == "standard" and client in READ_THE_STANDARD)
    ]


def via_native(sources: Iterable[str]) -> list[Route]:
    return [Route(source, client, client) for source in sources for client in TERMINAL_CLIENTS]


def via_standard(sources: Iterable[str]) -> list[Route]:
    return [Route(source, "standard", client) for source in sources for client in READ_THE_STANDARD]


def server_files(source: str, servers: Json) -> Files:
    """`servers`, in the file where this format keeps them."""
    match source:
        case "standard":
            return {"mcp.json": {"$schema": f"{SCHEMAS}/mcp.schema.json", "mcpServers": servers}}
        case "gemini":
            return {MANIFESTS[source]: {**METADATA, "mcpServers": servers}}
        case _:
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

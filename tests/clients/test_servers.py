"""Real clients start a converted plugin's MCP servers, with all that the source gave them."""

import json
from pathlib import Path

import pytest

from harness.loopback import Json
from plugins import (
    MANIFESTS,
    METADATA,
    PROBES,
    Files,
    Route,
    server_files,
    unconverted,
    via_native,
    via_standard,
)
from probes.remote import remote_server

PROGRAM = "bin/probe server.py"
BUNDLED = "assets/bundled.txt"
ARGS = ["two words", "it's", ""]
# The names look like secrets, because some clients withhold those unless a server asks for them.
USER_ENV = {"PROBE_API_KEY": "the user's key", "USER_TOKEN": "user-token"}

SAME_NAME = {"env": {"PROBE_API_KEY": "${PROBE_API_KEY}"}}
RENAMED = {"env": {"PROBE_TOKEN": "${USER_TOKEN}"}}
FORWARDED = {"env_vars": ["PROBE_API_KEY"]}

# One server for each need that a format can express, so that a wrapper which one of them requires
# cannot hide a fault in the others.
SERVERS: dict[str, dict[str, Json]] = {
    "standard": {
        "same-name": {"type": "stdio"},
        "data": {"type": "stdio", "env": {"PROBE_DATA": "${PLUGIN_DATA}"}},
    },
    "claude": {
        "same-name": SAME_NAME,
        "renamed": RENAMED,
        "data": {"env": {"PROBE_DATA": "${CLAUDE_PLUGIN_DATA}"}},
    },
    "codex": {"same-name": {"cwd": ".", **FORWARDED}},
    "copilot": {"same-name": SAME_NAME, "renamed": RENAMED},
    "gemini": {"same-name": SAME_NAME, "renamed": RENAMED},
}
# With ".", the bundled file is found only if the server runs in the plugin's root.
ROOTS = {
    "standard": ".",
    "claude": "${CLAUDE_PLUGIN_ROOT}",
    "codex": ".",
    "copilot": "${PLUGIN_ROOT}",
    "gemini": "${extensionPath}",
}

BEARER = {"type": "http", "headers": {"Authorization": "Bearer ${USER_TOKEN}"}}
REMOTES: dict[str, Json] = {
    "claude": BEARER,
    "codex": {"bearer_token_env_var": "USER_TOKEN"},
    "copilot": BEARER,
    "gemini": BEARER,
}


def stdio_plugin(source: str, records: Path) -> Files:
    root = ROOTS[source]
    servers = {
        name: {
            "command": f"{root}/{PROGRAM}",
            "args": [str(records / f"{name}.json"), f"{root}/{BUNDLED}", *ARGS],
            **needs,
        }
        for name, needs in SERVERS[source].items()
    }
    files = {PROGRAM: PROBES / "server.py", BUNDLED: "bundled\n", **server_files(source, servers)}
    if source == "standard":  # the Codex overlay is its only way to ask for a variable
        overlay = {"same-name": {"command": "unused", **FORWARDED}}
        files[MANIFESTS["codex"]] = {**METADATA, "mcpServers": overlay}
    return files


@pytest.mark.parametrize(
    "route", [*unconverted(SERVERS), *via_native(SERVERS), *via_standard(SERVERS)], ids=str
)
def test_bundled_servers_get_their_files_arguments_and_variables(
    route: Route, tmp_path: Path
) -> None:
    names = SERVERS[route.source].keys()
    client = route.deliver(stdio_plugin(route.source, tmp_path), tmp_path, USER_ENV)

    transcript = client.turn(ready=lambda: all((tmp_path / f"{n}.json").exists() for n in names))

    started = {record.stem: json.loads(record.read_text()) for record in tmp_path.glob("*.json")}
    assert started.keys() == names, transcript
    for name, facts in started.items():
        assert facts["found_bundled"], (name, facts)
        assert facts["args"] == ARGS, name
    assert started["same-name"]["env"].get("PROBE_API_KEY") == USER_ENV["PROBE_API_KEY"]
    if "renamed" in started:
        assert started["renamed"]["env"].get("PROBE_TOKEN") == USER_ENV["USER_TOKEN"]
    if "data" in started:
        assert started["data"]["data_writable"], started["data"]


# A standard package has no way to send a token, so only native outputs are tried.
@pytest.mark.parametrize("route", [*unconverted(REMOTES), *via_native(REMOTES)], ids=str)
def test_remote_server_receives_its_bearer_token(route: Route, tmp_path: Path) -> None:
    with remote_server() as (url, authorizations):
        files = server_files(route.source, {"remote": {"url": url, **REMOTES[route.source]}})
        transcript = route.deliver(files, tmp_path, USER_ENV).turn(ready=lambda: authorizations)

    assert authorizations == {f"Bearer {USER_ENV['USER_TOKEN']}"}, transcript

"""MCP servers. Each need has a server of its own, so that one wrapper cannot serve them all."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from harness.calls import Mcp
from harness.loopback import Json

from ..scenario import MISSING, Part, Scenario, Seen
from ..sources.servers import ARGS, DEFAULT, USER_ENV

NO_LIMITS = {"import": "A standard package cannot limit a server's tools."}
NO_ROOT = {"import cursor": "Cursor does not tell a standard package's server where the plugin is."}


def _server(
    name: str, about: str, topic: str, judge: Callable[[Json, Seen], str], *intended: str
) -> Scenario:
    def effect(seen: Seen) -> str:
        record = seen.record(f"{name}.json")
        return judge(record, seen) if record else MISSING

    return Scenario(
        f"server-{name}",
        about,
        [Part("server", name)],
        effect,
        intended,
        topic,
        calls=lambda project: [Mcp(f"show_{name}", str(project / f"{name}.json"))],
        no_mechanism=NO_ROOT,
    )


def _root(record: Json, _: Seen) -> str:
    if record["args"] != ARGS:
        return "gets other arguments"
    return "finds its file" if record["found_bundled"] else "misses its file"


def _folder(record: Json, seen: Seen) -> str:
    if Path(record["cwd"]) == seen.project:
        return "in the project"
    return "in the plugin" if record["found_bundled"] else "elsewhere"


def _data(record: Json, _: Seen) -> str:
    return "can write there" if record["data_writable"] else "has none"


def _gets(name: str, value: str) -> Callable[[Json, Seen], str]:
    return lambda record, _: "gets it" if record["env"].get(name) == value else "does not get it"


def _header(record: Json, _: Seen) -> str:
    is_right = record["authorization"] == f"Bearer {USER_ENV['USER_TOKEN']}"
    return "gets it" if is_right else "does not get it"


def _limit(name: str, about: str) -> Scenario:
    tools = [f"{name}_open", f"{name}_closed"]

    def effect(seen: Seen) -> str:
        if seen.record(f"{name}_closed"):
            return "not limited"
        return "limited" if seen.record(f"{name}_open") else MISSING

    return Scenario(
        f"server-{name}",
        about,
        [Part("server", name)],
        effect,
        intended=["limited"],
        topic="tool",
        calls=lambda project: [Mcp(tool, str(project / tool)) for tool in tools],
        no_mechanism=NO_LIMITS,
    )


SCENARIOS = [
    _server(
        "root",
        "A bundled server gets a bundled file, and awkward arguments",
        r"ROOT|\broot",
        _root,
        "finds its file",
    ),
    _server("inside", "It starts in the plugin's folder", "starts in", _folder, "in the plugin"),
    replace(
        _server("outside", "It starts in the project", "starts in", _folder, "in the project"),
        no_mechanism={
            "import": "A standard package has no name for the project's folder.",
            **dict.fromkeys(
                ["export codex", "migrate codex", "install codex"],
                "Codex finds a plugin's bundled server only by starting it in the plugin's folder.",
            ),
            **dict.fromkeys(
                ["export vscode", "migrate vscode", "install vscode"],
                "VS Code's Local harness does not tell a plugin's server the project's folder.",
            ),
        },
    ),
    _server("data", "It has a data folder", "DATA|data", _data, "can write there"),
    _server(
        "variable",
        "It gets one of the user's variables",
        "PROBE_API_KEY",
        _gets("PROBE_API_KEY", USER_ENV["PROBE_API_KEY"]),
        "gets it",
    ),
    _server(
        "renamed",
        "It gets one under another name",
        "USER_TOKEN|PROBE_TOKEN",
        _gets("PROBE_TOKEN", USER_ENV["USER_TOKEN"]),
        "gets it",
    ),
    _server(
        "default",
        "It gets the default of one that is not set",
        "USER_REGION|PROBE_REGION",
        _gets("PROBE_REGION", DEFAULT),
        "gets it",
    ),
    replace(
        _server("header", "A remote server gets the user's token", "header", _header, "gets it"),
        no_mechanism={"import": "A standard package cannot put a variable in a header."},
    ),
    _limit("allowlist", "Only a server's allowed tool can be called"),
    _limit("denylist", "A server's denied tool cannot be called"),
]

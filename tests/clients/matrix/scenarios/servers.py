"""MCP servers. Each need has a server of its own, so that one wrapper cannot serve them all."""

from collections.abc import Callable
from pathlib import Path

from harness.calls import Mcp
from harness.loopback import Json

from ..scenario import MISSING, Part, Scenario, Seen
from ..sources.servers import ARGS, DEFAULT, KEY, TOKEN
from .guards import NO_PLUGIN_HOOKS

GETS = "gets it"
LACKS = "does not get it"


def _server(name: str, about: str, judge: Callable[[Json, Seen], str], intended: str) -> Scenario:
    def effect(seen: Seen) -> str:
        record = seen.record(f"{name}.json")
        return judge(record, seen) if record else MISSING

    return Scenario(
        f"server-{name}",
        about,
        [Part("server", name)],
        effect,
        [intended],
        calls=lambda project: [Mcp(f"show_{name}", str(project / f"{name}.json"))],
    )


def _root(record: Json, _: Seen) -> str:
    if record["args"] != ARGS:
        return "gets other arguments"
    return "finds it" if record["found_bundled"] else "misses it"


def _folder(record: Json, seen: Seen) -> str:
    if Path(record["cwd"]) == seen.project:
        return "in the project"
    return "in the plugin" if record["found_bundled"] else "elsewhere"


def _data(record: Json, _: Seen) -> str:
    return "can write there" if record["data_writable"] else "has none"


def _gets(name: str, value: str) -> Callable[[Json, Seen], str]:
    return lambda record, _: GETS if record["env"].get(name) == value else LACKS


def _header(record: Json, _: Seen) -> str:
    is_right = record["authorization"] == f"Bearer {TOKEN}"
    return GETS if is_right else LACKS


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
        calls=lambda project: [Mcp(tool, str(project / tool)) for tool in tools],
        # There the limit is a generated guard.
        cannot_run={place: why for place, why in NO_PLUGIN_HOOKS.items() if "import" not in place},
    )


SCENARIOS = [
    _server("root", "A bundled server gets a bundled file, and odd arguments", _root, "finds it"),
    _server("inside", "It starts in the plugin's folder", _folder, "in the plugin"),
    _server("outside", "It starts in the project", _folder, "in the project"),
    _server("data", "It has a data folder", _data, "can write there"),
    _server("variable", "It gets one of the user's variables", _gets("PROBE_API_KEY", KEY), GETS),
    _server("renamed", "It gets one under another name", _gets("PROBE_TOKEN", TOKEN), GETS),
    _server("default", "It gets the default of an unset one", _gets("PROBE_REGION", DEFAULT), GETS),
    _server("header", "A remote server gets the user's token", _header, GETS),
    _limit("allowlist", "Only a server's allowed tool can be called"),
    _limit("denylist", "A server's denied tool cannot be called"),
]

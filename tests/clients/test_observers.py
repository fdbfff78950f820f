"""The observers report what a client loads. No conversion is involved."""

import shlex
from pathlib import Path

import pytest

from harness import TERMINAL_CLIENTS, Loaded
from plugins import MANIFESTS, PROBES, Files, Route, server_files, unconverted

# One folder serves all four clients, and each takes the parts that it understands.
COMPONENTS: Files = {
    "skills/greet/SKILL.md": "---\nname: greet\ndescription: Greets\n---\nSay hello.\n",
    "commands/ship.md": "---\ndescription: Ships\n---\nShip it.\n",
    "commands/git/push.toml": 'prompt = "Push it."\n',
    "agents/critic.md": "---\nname: critic\ndescription: Finds faults\n---\nFind faults.\n",
    "rules/style.mdc": "---\ndescription: Style\nalwaysApply: true\n---\nBe brief.\n",
    "GEMINI.md": "Be brief.\n",
}
EXPECTED = {
    "codex": Loaded(
        skills=["greet", "source-command-ship"], servers=["probe"], hooks=["SessionStart"]
    ),
    "copilot": Loaded(["greet"], ["ship"], ["critic"], ["probe"], ["style"], ["sessionStart"]),
    "claude": Loaded(["greet"], ["ship"], ["critic"], ["probe"], [], ["SessionStart"]),
    "gemini": Loaded(
        ["greet"], ["git:push"], ["critic"], ["probe"], ["GEMINI.md"], ["SessionStart"]
    ),
}

each_client = pytest.mark.parametrize("route", unconverted(TERMINAL_CLIENTS), ids=str)


def probe(record: Path) -> dict[str, object]:
    return {"command": str(PROBES / "server.py"), "args": [str(record), "unused"]}


@each_client
def test_lists_components_and_starts_nothing(route: Route, tmp_path: Path) -> None:
    record = tmp_path / "record.json"
    hook = {"type": "command", "command": shlex.join(["touch", str(record)])}
    files = {
        **COMPONENTS,
        **server_files(route.source, {"probe": probe(record)}),
        "hooks/hooks.json": {"hooks": {"SessionStart": [{"hooks": [hook]}]}},
    }

    assert route.deliver(files, tmp_path).observe() == EXPECTED[route.client]
    assert not record.exists()


@each_client
def test_launch_names_the_server_that_fails(route: Route, tmp_path: Path) -> None:
    record = tmp_path / "record.json"
    files = server_files(route.source, {"probe": probe(record), "broken": {"command": "false"}})

    errors = route.deliver(files, tmp_path).observe(launch=True).errors

    assert [error.partition(":")[0] for error in errors] == ["server broken"]
    assert record.exists()


@each_client
def test_a_broken_manifest_is_an_error(route: Route, tmp_path: Path) -> None:
    loaded = route.deliver({**COMPONENTS, MANIFESTS[route.source]: "{"}, tmp_path).observe()

    assert loaded.errors
    assert not loaded.skills

"""The observers report what a client loads. No conversion is involved."""

import shlex
from pathlib import Path

import pytest

from harness import CLIENTS, TERMINAL_CLIENTS, Client, Loaded
from plugins import MANIFESTS, METADATA, PROBES, Files, server_files, write_files

# One folder serves all clients, and each takes the parts that it understands.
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
    "vscode": Loaded(["greet"], ["ship"], ["critic"], ["probe"], ["style"], ["SessionStart"]),
    "cursor": Loaded(["greet"], [], ["critic"], ["probe"], ["style"]),
}

each_terminal_client = pytest.mark.parametrize("name", TERMINAL_CLIENTS)


def client_with(name: str, files: Files, folder: Path) -> Client:
    plugin = folder / "source plugin"
    write_files(plugin, {MANIFESTS[name]: METADATA, **files})
    return CLIENTS[name](plugin, folder)


def probe(record: Path) -> dict[str, object]:
    return {"command": str(PROBES / "server.py"), "args": [str(record), "unused"]}


@pytest.mark.parametrize("name", CLIENTS)
def test_lists_components_and_starts_nothing(name: str, tmp_path: Path) -> None:
    record = tmp_path / "record.json"
    hook = {"type": "command", "command": shlex.join(["touch", str(record)])}
    files = {
        **COMPONENTS,
        **server_files(name, {"probe": probe(record)}),
        "hooks/hooks.json": {"hooks": {"SessionStart": [{"hooks": [hook]}]}},
    }

    assert client_with(name, files, tmp_path).observe() == EXPECTED[name]
    assert not record.exists()


@each_terminal_client
def test_launch_names_the_server_that_fails(name: str, tmp_path: Path) -> None:
    record = tmp_path / "record.json"
    files = server_files(name, {"probe": probe(record), "broken": {"command": "false"}})

    errors = client_with(name, files, tmp_path).observe(launch=True).errors

    assert [error.partition(":")[0] for error in errors] == ["server broken"]
    assert record.exists()


@each_terminal_client
def test_a_broken_manifest_is_an_error(name: str, tmp_path: Path) -> None:
    loaded = client_with(name, {**COMPONENTS, MANIFESTS[name]: "{"}, tmp_path).observe()

    assert loaded.errors
    assert not loaded.skills

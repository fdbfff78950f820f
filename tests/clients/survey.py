"""Observes many plugin folders in the real clients, each folder once. Nothing from them is run.

VS Code and Cursor's SDK are slow to start, so one start serves many folders.
"""

import hashlib
import json
import os
import re
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import CLIENTS, Loaded
from harness.cursor import disarm
from harness.cursor_backend import CONTEXT, MCP_STATE, session
from harness.cursor_turn import AGENTS, RULES, SKILLS
from harness.protobuf import text, unpack
from harness.workbench import workbench

# Each folder leaves file watchers behind in the workbench, and each of Cursor's starts its servers.
PER_WORKBENCH = 120
PER_SESSION = 25
PLUGIN_PREFIX = re.compile(r"^[a-z0-9_.-]+:(?=[a-z0-9_.:-]+$)")
Observations = Iterator[tuple[Path, Loaded]]


def digest(plugin: Path) -> str:
    """Changes with anything that a client may read."""
    hasher = hashlib.sha256(os.fsencode(plugin.name))
    for file in sorted(plugin.rglob("*")):
        path = file.relative_to(plugin)
        if path.parts[0] == "dev.plugconv":
            continue
        if file.is_symlink():
            hasher.update(os.fsencode(f"\0{path}\0{file.readlink()}"))
        if file.is_file():
            hasher.update(os.fsencode(f"\0{path}\0") + file.read_bytes())
    return hasher.hexdigest()


def survey(client: str, plugins: Sequence[Path], cache: Path) -> dict[Path, Loaded]:
    """What the client loads from each folder. `cache` holds for one version of the clients."""
    (cache / client).mkdir(parents=True, exist_ok=True)
    files = {plugin: cache / client / f"{digest(plugin)}.json" for plugin in plugins}
    unseen = list({file: plugin for plugin, file in files.items() if not file.exists()}.values())
    batched = {"vscode": in_vscode, "cursor": in_cursor}.get(client)
    for plugin, loaded in batched(unseen) if batched else one_by_one(client, unseen):
        files[plugin].write_text(json.dumps(vars(loaded)))
    return {plugin: Loaded(**json.loads(file.read_text())) for plugin, file in files.items()}


def one_by_one(client: str, plugins: Sequence[Path]) -> Observations:
    def observe(plugin: Path) -> tuple[Path, Loaded]:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            return plugin, CLIENTS[client](plugin, Path(folder)).observe()

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        yield from pool.map(observe, plugins)


def in_vscode(plugins: Sequence[Path]) -> Observations:
    for start in range(0, len(plugins), PER_WORKBENCH):
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            client = CLIENTS["vscode"](None, Path(folder))
            with workbench(client.project, client.env) as observer:
                for plugin in plugins[start : start + PER_WORKBENCH]:
                    seen = observer("observe", str(plugin), False)
                    errors = seen.pop("errors")
                    names = {kind: [item["name"] for item in items] for kind, items in seen.items()}
                    # An agent with no name of its own is shown after its plugin's.
                    names["agents"] = [PLUGIN_PREFIX.sub("", name) for name in names["agents"]]
                    yield plugin, Loaded(**names, errors=errors)


def agent_names(plugin: Path) -> set[str]:
    """At least the names that Cursor would compare this plugin's agents by."""
    names = set()
    for file in plugin.rglob("*.m*"):
        if file.is_file() and "agent" in str(file.relative_to(plugin)).lower():
            names.add(file.stem)
            names.update(re.findall(r"^name:(.*)", file.read_text(errors="replace"), re.M))
    return {re.sub("[^a-z0-9]", "", name.lower()) for name in names}


def sessions(plugins: Sequence[Path]) -> list[list[Path]]:
    """Cursor keeps one agent of each name over all plugins, so namesakes must not meet."""
    batches: list[tuple[list[Path], set[str]]] = []
    for plugin in plugins:
        names = agent_names(plugin)
        for members, taken in batches:
            if len(members) < PER_SESSION and taken.isdisjoint(names):
                members.append(plugin)
                taken |= names
                break
        else:
            batches.append(([plugin], names))
    return [members for members, _ in batches]


def in_cursor(plugins: Sequence[Path]) -> Observations:
    for batch in sessions(plugins):
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            client = CLIENTS["cursor"](None, Path(folder))
            local = client.home / ".cursor/plugins/local"
            roots = {plugin: local / f"plugin{number:02}" for number, plugin in enumerate(batch)}
            for plugin, root in roots.items():
                shutil.copytree(plugin, root, symlinks=True)
            disarm(local)
            with session(client.project, client.env) as ask:
                context, states = ask(CONTEXT, b""), ask(MCP_STATE, b"")
        for plugin, root in roots.items():
            loaded = share_of(root, context, states)
            loaded.skills = [plugin.name if name == root.name else name for name in loaded.skills]
            yield plugin, loaded


def share_of(root: Path, context: bytes, states: bytes) -> Loaded:
    """One plugin's part of what Cursor's SDK sends for the model."""
    sent = unpack(context, CONTEXT, 1, 1)

    def own(field: int) -> list[tuple[Path, bytes]]:
        items = [(Path(text(unpack(item), 1)), item) for item in sent[field]]
        return [(path, item) for path, item in items if path.is_relative_to(root)]

    prefix = f"plugin-{root.name}-"
    servers = [text(unpack(state), 2) for state in unpack(states, MCP_STATE, 1)[1]]
    return Loaded(
        skills=[path.parent.name for path, _ in own(SKILLS)],
        agents=[text(unpack(item), 2) for _, item in own(AGENTS)],
        rules=[path.stem for path, _ in own(RULES) if path.name != "SKILL.md"],
        servers=[name.removeprefix(prefix) for name in servers if name.startswith(prefix)],
    )

"""Cursor's SDK, as it is published: loads plugins from its home, and acts for a remote model.

It offers no plugin's commands and runs no plugin's hooks. It does run a project's hooks.
"""

import re
import shutil
from itertools import count
from pathlib import Path

from .calls import Transcript, Turn
from .client import Client, Loaded
from .cursor_backend import CONTEXT, MCP_STATE, session
from .cursor_turn import AGENTS, RULES, SKILLS, CursorTurn
from .protobuf import text, unpack


def disarm(root: Path) -> None:
    """Make every server in the folder one that does nothing, since the SDK starts all it loads."""
    numbers = count()  # of two equal servers only one is kept
    value = r'"\s*:\s*"(?:[^"\\]|\\.)+"'
    for file in root.rglob("*"):
        if file.is_symlink() or not file.is_file():
            continue
        old = file.read_bytes().decode("latin-1")
        new = re.sub('"command' + value, lambda _: f'"command": "true {next(numbers)}"', old)
        new = re.sub('"url' + value, lambda _: f'"url": "http://127.0.0.1:9/{next(numbers)}"', new)
        if new != old:
            file.write_bytes(new.encode("latin-1"))


class Cursor(Client):
    program = "cursor-node"

    @property
    def root(self) -> Path:
        return self.home / ".cursor/plugins/local" / self.plugin.name

    def _install(self) -> None:
        shutil.copytree(self.plugin, self.root, symlinks=True)  # a link to elsewhere is refused

    def _observe(self, loaded: Loaded, launch: bool) -> None:
        self._install()
        if not launch:
            disarm(self.root)
        with session(self.project, self.env) as ask:
            context = unpack(ask(CONTEXT, b""), CONTEXT, 1, 1)
            servers = [unpack(state) for state in unpack(ask(MCP_STATE, b""), MCP_STATE, 1)[1]]

        def own_files(field: int) -> set[Path]:
            paths = (Path(text(unpack(item), 1)) for item in context[field])
            return {path for path in paths if path.is_relative_to(self.root)}

        loaded.skills = [path.parent.name for path in own_files(SKILLS)]
        loaded.agents = [path.stem for path in own_files(AGENTS)]
        loaded.rules = [path.stem for path in own_files(RULES) if path.name != "SKILL.md"]
        for server in servers:
            name = text(server, 2).removeprefix(f"plugin-{self.root.name}-")
            loaded.servers.append(name)
            if launch and text(server, 7) != "connected":
                loaded.errors.append(f"server {name}: {text(server, 8) or text(server, 7)}")

    def converse(self, *turns: Turn) -> list[Transcript]:
        if self.has_plugin:
            self._install()
        transcripts = []
        for turn in turns:
            with session(self.project, self.env) as ask:
                requests = CursorTurn(ask, self.project).play(turn.calls)
            transcripts.append(Transcript(requests, (self.home / "sdk.log").read_text()))
        return transcripts

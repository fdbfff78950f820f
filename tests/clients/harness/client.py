"""What all clients have in common: a private home, a report of what loaded, and a turn."""

import json
import os
import subprocess
import tempfile
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, ClassVar

from .calls import Call, Transcript, Turn

TIMEOUT = 300


@dataclass
class Loaded:
    """Names without the plugin's prefix; a hook is named by its event, in the client's spelling."""

    skills: list[str] = field(default_factory=list)
    commands: list[str] = field(default_factory=list)
    agents: list[str] = field(default_factory=list)
    servers: list[str] = field(default_factory=list)
    rules: list[str] = field(default_factory=list)
    hooks: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)


class ClientError(Exception):
    """The client refused the plugin, or stopped early."""


class Client(ABC):
    """A real client with one plugin, good for one `observe` or one `converse`.

    It keeps its state in `folder/my home` and works in `folder/my project`. The spaces are there
    to catch bad quoting: some clients run a plugin from a copy under their home.

    Without a plugin, it takes any number of turns with whatever is installed in those two folders,
    and trusts the project.
    """

    program: ClassVar[str]
    defaults: ClassVar[dict[str, str]] = {}
    """Environment variables that every run of this client needs."""

    def __init__(
        self, plugin: Path | None, folder: Path, env: Mapping[str, str] | None = None
    ) -> None:
        if Path("/proc/net/route").read_text().splitlines()[1:]:  # loopback has no entry there
            raise RuntimeError("real clients run only inside tests/clients/offline")
        self.has_plugin = plugin is not None
        self.plugin = (plugin or folder).resolve()
        self.home = folder.resolve() / "my home"
        self.project = folder.resolve() / "my project"
        scratch = folder.resolve() / "tmp"
        for path in (self.home, self.project, scratch):
            path.mkdir(parents=True)
        private = {"HOME": str(self.home), "TMPDIR": str(scratch)}
        self.env = {**os.environ, **private, "NO_COLOR": "1", **self.defaults, **(env or {})}

    def observe(self, *, launch: bool = False) -> Loaded:
        """Report what loads. No hook runs, and stdio servers start only with `launch`."""
        loaded = Loaded()
        try:
            self._observe(loaded, launch)
        except ClientError as error:
            loaded.errors.append(str(error))
        loaded.errors = list(dict.fromkeys(loaded.errors + self._logged_errors()))
        return Loaded(**{kind: sorted(names) for kind, names in vars(loaded).items()})

    def turn(self, *calls: Call, ready: Callable[[], object] = lambda: True) -> Transcript:
        """Run one prompt, while a mock model makes `calls` in order."""
        return self.converse(Turn(calls, ready=ready))[0]

    @abstractmethod
    def converse(self, *turns: Turn) -> list[Transcript]:
        """Take each turn in a new chat. The plugin's servers and hooks run."""

    def ask(self, *args: str) -> str:
        """Run one of the client's own commands, and return what it printed."""
        return self._run(*args)

    @property
    def _plugin_dir(self) -> list[str | Path]:
        return ["--plugin-dir", self.plugin] if self.has_plugin else []

    @abstractmethod
    def _observe(self, loaded: Loaded, launch: bool) -> None: ...

    def _logged_errors(self) -> list[str]:
        """Problems that the client reports only in its log."""
        return []

    def _run(
        self, *args: str | Path, stdin: str = "", stderr: int | None = subprocess.STDOUT
    ) -> str:
        with tempfile.TemporaryFile("w+") as out:  # Node can drop the tail of what it pipes
            subprocess.run(
                [self.program, *args],
                cwd=self.project,
                env=self.env,
                input=stdin.encode(),
                stdout=out,
                stderr=stderr,
                timeout=TIMEOUT,
            )
            out.seek(0)
            return out.read()

    @contextmanager
    def _pipes(
        self, *args: str | Path, log: IO[str] | None = None
    ) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
        """Run the client as a server, and yield its stdin and stdout."""
        with subprocess.Popen(
            [self.program, *args],
            cwd=self.project,
            env=self.env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
        ) as process:
            assert process.stdin
            assert process.stdout
            watchdog = threading.Timer(TIMEOUT, process.terminate)
            watchdog.start()
            try:
                yield process.stdin, process.stdout
            finally:
                process.communicate()
                watchdog.cancel()


def write_json(path: Path, document: object) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(document, indent=2))

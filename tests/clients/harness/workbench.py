"""Starts VS Code's server, and its workbench in headless Chromium."""

import json
import os
import re
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from .client import TIMEOUT, ClientError, write_json

SETTINGS = {"chat.mcp.autostart": "never", "telemetry.telemetryLevel": "off"}
CHROMIUM = [
    *("--headless", "--no-sandbox", "--no-first-run", "--remote-debugging-pipe"),
    *("--disable-gpu", "--disable-quic", "--disable-sync", "--disable-dev-shm-usage"),
    *("--force-prefers-reduced-motion", "--disable-smooth-scrolling"),  # drawing takes a core
    *("--disable-background-networking", "--disable-component-update"),
]
OBSERVER = Path(__file__).with_name("vscode.js")

Observer = Callable[..., Any]
"""Calls a function of vscode.js by name, with JSON arguments."""


@contextmanager
def _running(*command: str | Path, **options: Any) -> Iterator[subprocess.Popen[bytes]]:
    """Start a program in a process group of its own, and end that group afterwards."""
    with subprocess.Popen(command, start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


@contextmanager
def _server(home: Path, env: Mapping[str, str]) -> Iterator[str]:
    installed = Path(env["CLIENTS_DIR"]) / "vscode"
    data = home / ".vscode-server"
    write_json(data / "data/Machine/settings.json", SETTINGS)
    log = data / "server.log"
    with (
        log.open("w") as output,
        _running(
            installed / "node",
            installed / "node_modules/code-server/lib/vscode/out/server-main.js",
            *("--host=127.0.0.1", "--port=0", "--without-connection-token"),
            *("--disable-workspace-trust", f"--server-data-dir={data}"),
            env=env,
            stdout=output,
            stderr=output,
        ) as server,
    ):
        while not (port := re.search(r"agent listening on (\d+)\s", log.read_text())):
            if server.poll() is not None:
                raise ClientError(f"VS Code's server exited:\n{log.read_text()}")
            time.sleep(0.1)
        yield f"http://127.0.0.1:{port[1]}"


class _DevTools:
    """Chromium's debugging protocol, over its pipes."""

    def __init__(self, browser: subprocess.Popen[bytes]) -> None:
        self._browser = browser
        self._session: dict[str, str] = {}

    def open(self, url: str, script: str) -> None:
        page = self.call("Target.createTarget", url="about:blank")["targetId"]
        attached = self.call("Target.attachToTarget", targetId=page, flatten=True)
        self._session = {"sessionId": attached["sessionId"]}
        self.call("Page.enable")
        self.call("Page.addScriptToEvaluateOnNewDocument", source=f"{{{script}\n}}")
        self.call("Page.navigate", url=url)

    def evaluate(self, code: str) -> Any:
        done = self.call("Runtime.evaluate", expression=code, awaitPromise=True, returnByValue=True)
        return done["result"].get("value")

    def call(self, method: str, **params: object) -> Any:
        assert self._browser.stdin
        request = {"id": 1, "method": method, "params": params, **self._session}
        self._browser.stdin.write(json.dumps(request).encode() + b"\0")
        self._browser.stdin.flush()
        watchdog = threading.Timer(2 * TIMEOUT, self._browser.kill)
        watchdog.start()
        try:
            while "id" not in (reply := self._receive()):
                pass
        finally:
            watchdog.cancel()
        if problem := reply.get("error") or reply["result"].get("exceptionDetails"):
            raise ClientError(str(problem))
        return reply["result"]

    def _receive(self) -> Any:
        assert self._browser.stdout
        message = bytearray()
        while (byte := self._browser.stdout.read(1)) != b"\0":
            if not byte:
                raise ClientError("chromium exited")
            message += byte
        return json.loads(message)


@contextmanager
def workbench(project: Path, env: Mapping[str, str]) -> Iterator[Observer]:
    """Open `project` in VS Code."""
    home = Path(env["HOME"])
    with (
        _server(home, env) as url,
        # Chromium puts a socket there, whose path has to be short.
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
        _running(
            *("sh", "-c", 'exec chromium "$@" 3<&0 4>&1 >/dev/null 2>&1', "sh"),
            *(*CHROMIUM, f"--user-data-dir={home}/browser"),
            env={**env, "TMPDIR": scratch},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        ) as browser,
    ):
        tools = _DevTools(browser)
        tools.open(f"{url}/?{urlencode({'folder': project})}", OBSERVER.read_text())

        def observer(function: str, *arguments: object) -> Any:
            return tools.evaluate(f"observer.{function}(...{json.dumps(arguments)})")

        yield observer

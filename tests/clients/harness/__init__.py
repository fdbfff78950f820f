"""Drives the real clients, offline and without a login."""

from .calls import Edit, Read, Shell, Write
from .claude import Claude
from .client import Client, Loaded
from .codex import Codex
from .copilot import Copilot
from .cursor import Cursor
from .gemini import Gemini
from .vscode import VSCode

__all__ = ["CLIENTS", "TERMINAL_CLIENTS", "Client", "Edit", "Loaded", "Read", "Shell", "Write"]

TERMINAL_CLIENTS: dict[str, type[Client]] = {
    "claude": Claude,
    "codex": Codex,
    "copilot": Copilot,
    "gemini": Gemini,
}
CLIENTS: dict[str, type[Client]] = {**TERMINAL_CLIENTS, "vscode": VSCode, "cursor": Cursor}

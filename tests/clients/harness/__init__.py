"""Drives the real Codex, Copilot CLI, Claude Code and Gemini CLI, offline and without a login."""

from .claude import Claude
from .client import Client, Edit, Loaded, Native, Read, Shell, Transcript, Write
from .codex import Codex
from .copilot import Copilot
from .gemini import Gemini

__all__ = ["CLIENTS", "Client", "Edit", "Loaded", "Native", "Read", "Shell", "Transcript", "Write"]

CLIENTS: dict[str, type[Client]] = {
    "codex": Codex,
    "copilot": Copilot,
    "claude": Claude,
    "gemini": Gemini,
}

"""The patch format of OpenAI's models, which Codex, Copilot CLI and VS Code all take."""

from .calls import Edit, Patch, Write


def patch_text(call: Write | Edit | Patch) -> str:
    return "\n".join(["*** Begin Patch", *_lines(call), "*** End Patch"])


def _lines(call: Write | Edit | Patch) -> list[str]:
    match call:
        case Write(path, text):
            return [f"*** Add File: {path}", *(f"+{line}" for line in text.splitlines())]
        case Edit(path, old, new):
            return [f"*** Update File: {path}", "@@", f"-{old}", f"+{new}"]
        case Patch(edits):
            return [line for edit in edits for line in _lines(edit)]

#!/usr/bin/env python3
"""hook.py PROTOCOL start|guard|edit [RECORD]: a hook that speaks one client's protocol only.

Like a real script, it reads only its own client's keys and gives only its own client's replies,
so in any other client it works only if the conversion does.
"""

import json
import re
import sys
from pathlib import Path
from typing import Any

FORBIDDEN = "forbidden"
REASON = "The guard refused that command"
GREETING = "The start hook says hello."


def specific(event: str, **fields: str) -> str:
    return json.dumps({"hookSpecificOutput": {"hookEventName": event, **fields}})


GREETINGS = {
    "claude": GREETING,
    "codex": specific("SessionStart", additionalContext=GREETING),
    "copilot": json.dumps({"additionalContext": GREETING}),
    "cursor": json.dumps({"additional_context": GREETING}),
    "gemini": specific("SessionStart", additionalContext=GREETING),
}
DENIALS = {
    "claude": specific("PreToolUse", permissionDecision="deny", permissionDecisionReason=REASON),
    "copilot": json.dumps({"permissionDecision": "deny", "permissionDecisionReason": REASON}),
    "cursor": json.dumps({"permission": "deny", "agent_message": REASON, "user_message": REASON}),
    "gemini": json.dumps({"decision": "deny", "reason": REASON}),
}


def shell_command(protocol: str, event: dict[str, Any]) -> str:
    match protocol, event:
        case (
            ("claude" | "codex", {"tool_name": "Bash", "tool_input": {"command": command}})
            | ("copilot", {"toolName": "bash", "toolArgs": {"command": command}})
            | ("cursor", {"hook_event_name": "beforeShellExecution", "command": command})
            | ("gemini", {"tool_name": "run_shell_command", "tool_input": {"command": command}})
        ):
            return str(command)
    sys.exit(f"not a {protocol} shell call: {event}")


def edited_paths(protocol: str, event: dict[str, Any]) -> list[str]:
    match protocol, event:
        case "codex", {"tool_name": "apply_patch", "tool_input": {"command": patch}}:
            return re.findall(r"^\*\*\* (?:Add|Update) File: (.+)$", patch, re.M)
        case (
            ("claude", {"tool_name": "Write" | "Edit", "tool_input": {"file_path": path}})
            | ("copilot", {"toolName": "create" | "edit", "toolArgs": {"path": path}})
            | ("cursor", {"hook_event_name": "afterFileEdit", "file_path": path})
            | ("gemini", {"tool_name": "write_file" | "replace", "tool_input": {"file_path": path}})
        ):
            return [path]
    sys.exit(f"not a {protocol} edit: {event}")


def main() -> None:
    event = json.load(sys.stdin)
    match sys.argv[1:]:
        case [protocol, "start"]:
            print(GREETINGS[protocol])
        case [protocol, "guard"] if FORBIDDEN in shell_command(protocol, event):
            if protocol == "codex":  # one source denies by exit code, so that way is covered too
                print(REASON, file=sys.stderr)
                sys.exit(2)
            print(DENIALS[protocol])
        case [protocol, "edit", record]:
            with Path(record).open("a") as file:
                file.writelines(f"{path}\n" for path in edited_paths(protocol, event))


if __name__ == "__main__":
    main()

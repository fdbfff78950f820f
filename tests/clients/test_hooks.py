"""A hook script written for one client does its job, unchanged, in the others."""

import shlex
from pathlib import Path

import pytest

from harness.calls import Edit, Read, Shell, Write
from harness.loopback import Json
from plugins import PROBES, Files, Route, unconverted, via_native, via_standard
from probes.hook import FORBIDDEN, GREETING, REASON

# How each format names the script. Copilot runs hooks in the plugin's root.
SCRIPTS = {
    "claude": '"${CLAUDE_PLUGIN_ROOT}/scripts/hook.py"',
    "codex": '"${PLUGIN_ROOT}/scripts/hook.py"',
    "copilot": "./scripts/hook.py",
    "cursor": '"${CURSOR_PLUGIN_ROOT}/scripts/hook.py"',
    "gemini": '"${extensionPath}/scripts/hook.py"',
}
# The event and matcher of the start hook, the guard and the edit hook.
TRIGGERS: dict[str, dict[str, str | None]] = {
    "claude": {"SessionStart": None, "PreToolUse": "Bash", "PostToolUse": "Edit|Write"},
    "codex": {"SessionStart": None, "PreToolUse": "Bash", "PostToolUse": "apply_patch"},
    "copilot": {"sessionStart": None, "preToolUse": "bash", "postToolUse": "create|edit"},
    "cursor": {"sessionStart": None, "beforeShellExecution": None, "afterFileEdit": None},
    "gemini": {
        "SessionStart": None,
        "BeforeTool": "run_shell_command",
        "AfterTool": "write_file|replace",
    },
}


def hook_plugin(source: str, record: Path) -> Files:
    def entry(role: str, matcher: str | None) -> Json:
        command = f"{SCRIPTS[source]} {source} {role}"
        when = {"matcher": matcher} if matcher else {}
        match source:
            case "copilot":
                return {**when, "type": "command", "bash": command}
            case "cursor":
                return {**when, "command": command}
            case _:
                return {**when, "hooks": [{"type": "command", "command": command}]}

    roles = ["start", "guard", shlex.join(["edit", str(record)])]
    hooks = {
        event: [entry(role, matcher)]
        for role, (event, matcher) in zip(roles, TRIGGERS[source].items(), strict=True)
    }
    version = {"version": 1} if source in ("copilot", "cursor") else {}
    return {"scripts/hook.py": PROBES / "hook.py", "hooks/hooks.json": {**version, "hooks": hooks}}


@pytest.mark.parametrize(
    "route", [*unconverted(SCRIPTS), *via_native(SCRIPTS), *via_standard(SCRIPTS)], ids=str
)
def test_start_guard_and_edit_hooks_work(route: Route, tmp_path: Path) -> None:
    record = tmp_path / "edits.txt"
    record.touch()
    client = route.deliver(hook_plugin(route.source, record), tmp_path)
    new, old = client.project / "new file.txt", client.project / "old file.txt"
    old.write_text("before\n")

    transcript = client.turn(
        Shell(f"touch {FORBIDDEN}"),
        Shell("touch allowed"),
        Write(new, "new\n"),
        Read(old),
        Edit(old, "before", "after"),
    )

    assert GREETING in transcript
    assert not (client.project / FORBIDDEN).exists(), transcript
    assert REASON in transcript
    assert (client.project / "allowed").exists(), transcript
    assert (new.read_text(), old.read_text()) == ("new\n", "after\n")
    assert record.read_text().splitlines() == [str(new), str(old)], transcript


@pytest.mark.parametrize("route", [*unconverted(["copilot"]), *via_native(["cursor"])], ids=str)
def test_only_an_always_on_rule_reaches_the_model_unasked(route: Route, tmp_path: Path) -> None:
    always, manual = "Indent with three spaces.", "Write the changelog in verse."
    rules = {
        "rules/style.mdc": f"---\ndescription: House style\nalwaysApply: true\n---\n{always}\n",
        "rules/release.mdc": f"---\ndescription: Releases\nalwaysApply: false\n---\n{manual}\n",
    }

    transcript = route.deliver(rules, tmp_path).turn()

    assert always in transcript
    assert manual not in transcript

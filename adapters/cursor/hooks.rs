use serde_json::Value;

use super::FORMAT;
use crate::adapters::syntax::hooks;
use crate::client::*;
use crate::model::{Ability, Event, Folder};

pub static HOOKS: HookFacts = HookFacts {
    format: FORMAT,
    title: "Cursor",
    location: Location::new("/hooks", Declared::Replaces, &["hooks/hooks.json"]),
    file: "hooks/hooks.json",
    events: &[
        EventFacts::new("preToolUse", Event::BeforeTool, Subject::Tool),
        EventFacts::new("postToolUse", Event::AfterTool, Subject::Tool),
        EventFacts::new("postToolUseFailure", Event::ToolFailure, Subject::Tool),
        EventFacts::new("beforeShellExecution", Event::BeforeTool, Subject::Only(&[Ability::Shell])),
        EventFacts::new("afterShellExecution", Event::AfterTool, Subject::Only(&[Ability::Shell])),
        EventFacts::new("beforeMCPExecution", Event::BeforeTool, Subject::OnlyMcp),
        EventFacts::new("afterMCPExecution", Event::AfterTool, Subject::OnlyMcp),
        EventFacts::new("beforeReadFile", Event::BeforeTool, Subject::Only(&[Ability::Read])),
        EventFacts::new("afterFileEdit", Event::AfterTool, Subject::Only(&[Ability::Write, Ability::Edit])),
        EventFacts::new("beforeSubmitPrompt", Event::Prompt, Subject::Nothing),
        EventFacts::new("subagentStart", Event::SubagentStart, Subject::Value),
        EventFacts::new("subagentStop", Event::SubagentStop, Subject::Value),
        EventFacts::new("stop", Event::Stop, Subject::Nothing),
        EventFacts::new("sessionStart", Event::SessionStart, Subject::Nothing),
        EventFacts::new("sessionEnd", Event::SessionEnd, Subject::Nothing),
        EventFacts::new("preCompact", Event::BeforeCompact, Subject::Nothing),
        EventFacts::own("beforeTabFileRead"),
        EventFacts::own("afterTabFileEdit"),
        EventFacts::own("afterAgentResponse"),
        EventFacts::own("afterAgentThought"),
        EventFacts::own("workspaceOpen"),
    ],
    borrowed: &[
        "PreToolUse",
        "PostToolUse",
        "Stop",
        "SubagentStop",
        "SessionStart",
        "SessionEnd",
        "PreCompact",
        "UserPromptSubmit",
    ],
    inline_unwrapped: false,
    shape: Shape::Flat,
    matching: Matching::Search,
    tools: &ToolNames {
        builtin: &[
            ("Shell", &[Ability::Shell]),
            ("Read", &[Ability::Read]),
            ("Write", &[Ability::Write, Ability::Edit]),
            ("List", &[Ability::List]),
            ("Grep", &[Ability::Grep]),
            ("Task", &[Ability::Delegate]),
            ("Fetch", &[Ability::Fetch]),
        ],
        mcp: Some(("MCP:", None)),
        ..ToolNames::NONE
    },
    types: &[],
    timeout: ("timeout", 1000),
    command: ("command", None),
    keys: &["failClosed", "loop_limit"],
    folders: &[
        (Folder::Root, "${CURSOR_PLUGIN_ROOT}"),
        (Folder::Root, "${CLAUDE_PLUGIN_ROOT}"),
        (Folder::Project, "${CURSOR_PROJECT_DIR}"),
    ],
    supplies: &[
        ("CURSOR_PLUGIN_ROOT", Folder::Root),
        ("CLAUDE_PLUGIN_ROOT", Folder::Root),
        ("CURSOR_PROJECT_DIR", Folder::Project),
        ("CLAUDE_PROJECT_DIR", Folder::Project),
    ],
    setting_prefix: "",
    alike: &[],
    cwd: None,
    rejects,
    protocol: include_str!("protocol.json"),
};

/// A file in Claude Code's shape is translated as it loads, and is not held to these.
fn rejects(document: &Value) -> Option<Fault> {
    if hooks::raw(document).first().is_none_or(|first| first.grouped) {
        return None;
    }
    let unversioned = document.get("version").is_none().then(|| (String::new(), "it has no \"version\"".into()));
    let unknown = |raw: &hooks::Raw| match raw.matcher.and_then(Value::as_str) {
        _ if HOOKS.event(raw.event).is_none() => Some(format!("it has the unknown event {}", raw.event)),
        matcher => matcher
            .filter(|matcher| !hooks::matcher::is_valid(matcher))
            .map(|_| "a matcher is no regular expression".into()),
    };
    unversioned.or_else(|| hooks::first_fault(document, unknown))
}

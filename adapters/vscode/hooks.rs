use serde_json::Value;

use super::FORMAT;
use crate::adapters::syntax::hooks;
use crate::client::*;
use crate::model::{Ability, Event, Folder};

pub static HOOKS: HookFacts = HookFacts {
    format: FORMAT,
    title: "Copilot",
    location: Location::new("/hooks", Declared::Replaces, &["hooks.json", "hooks/hooks.json"]),
    file: "hooks/hooks.json",
    events: &[
        EventFacts::new("preToolUse", Event::BeforeTool, Subject::Tool),
        EventFacts::new("postToolUse", Event::AfterTool, Subject::Tool),
        EventFacts::new("postToolUseFailure", Event::ToolFailure, Subject::Tool),
        EventFacts::new("permissionRequest", Event::Permission, Subject::Tool),
        EventFacts::new("sessionStart", Event::SessionStart, Subject::Nothing),
        EventFacts::new("sessionEnd", Event::SessionEnd, Subject::Nothing),
        EventFacts::new("userPromptSubmitted", Event::Prompt, Subject::Nothing),
        EventFacts::new("agentStop", Event::Stop, Subject::Nothing),
        EventFacts::new("subagentStart", Event::SubagentStart, Subject::Value),
        EventFacts::new("subagentStop", Event::SubagentStop, Subject::Nothing),
        EventFacts::new("preCompact", Event::BeforeCompact, Subject::Value),
        EventFacts::new("notification", Event::Notification, Subject::Value),
        EventFacts::own("userPromptTransformed"),
        EventFacts::own("errorOccurred"),
    ],
    // Under these names it speaks nearly Claude Code's protocol, so the scripts are taken to speak that.
    borrowed: &[
        "PreToolUse",
        "PostToolUse",
        "PostToolUseFailure",
        "PermissionRequest",
        "SessionStart",
        "SessionEnd",
        "UserPromptSubmit",
        "Stop",
        "SubagentStart",
        "SubagentStop",
        "PreCompact",
        "Notification",
    ],
    inline_unwrapped: true,
    shape: Shape::Flat,
    matching: Matching::Whole,
    tools: &ToolNames {
        builtin: &[
            ("bash", &[Ability::Shell]),
            ("powershell", &[Ability::Shell]),
            ("view", &[Ability::Read]),
            ("create", &[Ability::Write]),
            ("edit", &[Ability::Edit]),
            ("apply_patch", &[Ability::Write, Ability::Edit]),
            ("grep", &[Ability::Grep]),
            ("glob", &[Ability::Glob]),
            ("web_fetch", &[Ability::Fetch]),
            ("web_search", &[Ability::WebSearch]),
            ("ask_user", &[Ability::Ask]),
            ("update_todo", &[Ability::Todo]),
            ("task", &[Ability::Delegate]),
            ("skill", &[Ability::Skill]),
        ],
        mcp: Some(("", Some("-"))),
        ..ToolNames::NONE
    },
    types: &["http", "prompt"],
    timeout: ("timeoutSec", 1000),
    command: ("bash", Some("powershell")),
    keys: &["args"],
    folders: &[
        (Folder::Root, "${PLUGIN_ROOT}"),
        (Folder::Data, "${COPILOT_PLUGIN_DATA}"),
        (Folder::Project, "${COPILOT_PROJECT_DIR}"),
    ],
    supplies: &[
        ("PLUGIN_ROOT", Folder::Root),
        ("COPILOT_PLUGIN_ROOT", Folder::Root),
        ("CLAUDE_PLUGIN_ROOT", Folder::Root),
        ("COPILOT_PLUGIN_DATA", Folder::Data),
        ("CLAUDE_PLUGIN_DATA", Folder::Data),
        ("COPILOT_PROJECT_DIR", Folder::Project),
        ("CLAUDE_PROJECT_DIR", Folder::Project),
    ],
    setting_prefix: "",
    alike: &[],
    cwd: Some(Folder::Root),
    rejects,
    protocol: include_str!("protocol.json"),
};

fn rejects(document: &Value) -> Option<Fault> {
    hooks::first_fault(document, |raw| {
        let is_prompt = raw.handler.get("type").is_some_and(|kind| kind == "prompt");
        match raw.matcher.and_then(Value::as_str) {
            Some("") => Some("a matcher is empty".into()),
            _ => (is_prompt && !raw.event.eq_ignore_ascii_case("sessionStart"))
                .then(|| "a prompt hook is on another event than sessionStart".into()),
        }
    })
}

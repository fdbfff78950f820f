use super::FORMAT;
use super::facts::{FOLDERS, TOOLS};
use crate::client::*;
use crate::model::{Event, Folder};

pub static HOOKS: HookFacts = HookFacts {
    format: FORMAT,
    title: "Gemini CLI",
    location: Location::fixed(&["hooks/hooks.json"]),
    file: "hooks/hooks.json",
    events: &[
        EventFacts::new("BeforeTool", Event::BeforeTool, Subject::Tool),
        EventFacts::new("AfterTool", Event::AfterTool, Subject::Tool),
        EventFacts::new("BeforeAgent", Event::Prompt, Subject::Nothing),
        EventFacts::new("AfterAgent", Event::Stop, Subject::Nothing),
        EventFacts::new("PreCompress", Event::BeforeCompact, Subject::Value),
        EventFacts::new("SessionStart", Event::SessionStart, Subject::Value),
        EventFacts::new("SessionEnd", Event::SessionEnd, Subject::Value),
        EventFacts::new("Notification", Event::Notification, Subject::Value),
        EventFacts::own("BeforeModel"),
        EventFacts::own("AfterModel"),
        EventFacts::own("BeforeToolSelection"),
    ],
    borrowed: &[],
    inline_unwrapped: false,
    shape: Shape::Nested,
    matching: Matching::SearchTools,
    tools: &TOOLS,
    types: &[],
    timeout: ("timeout", 1),
    command: ("command", None),
    keys: &["name", "description"],
    folders: FOLDERS,
    supplies: &[("GEMINI_PROJECT_DIR", Folder::Project), ("CLAUDE_PROJECT_DIR", Folder::Project)],
    setting_prefix: "",
    alike: &[("claude", Event::NOTICES), ("codex", Event::NOTICES)],
    cwd: Some(Folder::Project),
    rejects: accept,
    protocol: include_str!("protocol.json"),
};

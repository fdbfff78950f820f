//! What Codex reads in a project.

use serde_json::Value;

use crate::adapters::syntax::reader::Reader;
use crate::adapters::workspace::{Workspace, agents, hooks, lenient, servers};
use crate::client::Facts;
use crate::model::Kind;
use crate::report::{Code, Place};

pub static WORKSPACE: Workspace = Workspace {
    facts: &FACTS,
    documents: &[(Kind::Skill, ".agents/skills"), (Kind::Skill, ".codex/skills"), (Kind::Command, ".codex/prompts")],
    context: &["AGENTS.md"],
    configs: &[(".codex/config.toml", settings), (".codex/hooks.json", hooks::read), (".codex/agents", agent)],
};

static FACTS: Facts = lenient(&super::facts::FACTS);

fn settings(reader: &mut Reader, file: &str, config: &Value) {
    servers::read(reader, file, config, "/mcp_servers");
    hooks::read(reader, file, config);
    reader.inactive_keys(file, config, &["approval_policy", "sandbox_mode", "developer_instructions"]);
}

fn agent(reader: &mut Reader, file: &str, data: &Value) {
    let Some(text) = data["developer_instructions"].as_str() else {
        let message = "This agent is not converted: it has no developer_instructions.";
        return reader.report(Code::DocumentUnreadable.at(Place::line(file, 1), message));
    };
    if let Some(agent) = agents::of_file(reader, file, data, text, &["developer_instructions", "sandbox_mode"]) {
        agent.traits.access.read_only = data["sandbox_mode"] == "read-only";
    }
}

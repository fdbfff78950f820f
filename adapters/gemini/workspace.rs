//! What Gemini CLI reads in a project.

use serde_json::Value;

use crate::adapters::syntax::reader::Reader;
use crate::adapters::syntax::{json, mcp};
use crate::adapters::workspace::{Workspace, context, hooks, lenient, servers};
use crate::client::Facts;
use crate::model::Kind;

pub static WORKSPACE: Workspace = Workspace {
    facts: &FACTS,
    documents: &[
        (Kind::Skill, ".gemini/skills"),
        (Kind::Skill, ".agents/skills"),
        (Kind::Command, ".gemini/commands"),
        (Kind::Agent, ".gemini/agents"),
    ],
    context: &["GEMINI.md", ".gemini/GEMINI.md"],
    configs: &[(".gemini/settings.json", settings)],
};

static FACTS: Facts = lenient(&super::facts::FACTS);

fn settings(reader: &mut Reader, file: &str, config: &Value) {
    servers::read(reader, file, config, mcp::WRAPPER);
    let is_allowed = |name: &str| {
        let is_listed = |list: &str| json::texts(config, list).any(|listed| listed.trim().eq_ignore_ascii_case(name));
        !is_listed("/mcp/excluded") && (config.pointer("/mcp/allowed").is_none() || is_listed("/mcp/allowed"))
    };
    for (name, _) in json::members(&config["mcpServers"]).filter(|(name, _)| !is_allowed(name)) {
        reader.out.plugin.deny(name, None);
    }
    if config.pointer("/hooksConfig/enabled") != Some(&false.into()) {
        hooks::read(reader, file, config);
    }
    for named in json::texts(config, "/context/fileName").chain(json::texts(config, "/contextFileName")) {
        context::read(reader, named);
    }
    reader.inactive_keys(file, config, &["tools", "excludeTools", "coreTools", "hooksConfig"]);
}

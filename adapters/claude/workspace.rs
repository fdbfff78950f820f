//! What Claude Code reads in a project.

use serde_json::Value;

use crate::adapters::syntax::json;
use crate::adapters::syntax::reader::Reader;
use crate::adapters::workspace::{Workspace, hooks, lenient, rules, servers};
use crate::client::{Facts, RuleKeys};
use crate::model::Kind;

pub static WORKSPACE: Workspace = Workspace {
    facts: &FACTS,
    documents: &[
        (Kind::Skill, ".claude/skills"),
        (Kind::Command, ".claude/commands"),
        (Kind::Agent, ".claude/agents"),
        (Kind::Rule, ".claude/rules"),
    ],
    context: &["CLAUDE.md", ".claude/CLAUDE.md"],
    configs: &[(".mcp.json", servers::read_file), (".claude/settings.json", settings)],
};

static FACTS: Facts = Facts { rules: rules(RuleKeys::Paths, &[".md"]), ..lenient(&super::facts::FACTS) };

fn settings(reader: &mut Reader, file: &str, config: &Value) {
    json::texts(config, "/disabledMcpjsonServers").for_each(|server| reader.out.plugin.deny(server, None));
    for rule in json::texts(config, "/permissions/deny").filter_map(|rule| rule.strip_prefix("mcp__")) {
        let (server, tool) = rule.split_once("__").unwrap_or((rule, ""));
        reader.out.plugin.deny(server, Some(tool));
    }
    if config["disableAllHooks"] != true {
        hooks::read(reader, file, config);
    }
    reader.inactive_keys(
        file,
        config,
        &["permissions", "env", "sandbox", "statusLine", "enabledPlugins", "disableAllHooks"],
    );
}

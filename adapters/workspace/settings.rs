//! Each client's configuration files: where they keep servers and hooks, and what switches those off.

use serde_json::Value;

use super::{context, hooks, opencode, servers};
use crate::adapters::syntax::reader::Reader;
use crate::adapters::syntax::{json, mcp, mcp_entry};
use crate::report::Place;

fn texts<'a>(config: &'a Value, pointer: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    json::items(config.pointer(pointer).unwrap_or_default()).iter().filter_map(Value::as_str)
}

/// An MCP file in any client's dialect. People copy these from one client to another.
pub fn any(reader: &mut Reader, file: &str, config: &Value) {
    let in_settings = config.pointer("/mcp/servers").is_some_and(|map| !mcp_entry::is_server(map));
    let holder = if in_settings { "/mcp" } else { "" };
    if !in_settings && json::members(&config["mcp"]).any(|(_, entry)| mcp_entry::is_server(entry)) {
        return opencode::read(reader, file, config);
    }
    let map = format!("{holder}{}", mcp::wrapper(config.pointer(holder).unwrap_or_default()));
    servers::inputs(reader, file, config, &format!("{holder}/inputs"));
    if !map.is_empty() || json::members(config).any(|(_, entry)| mcp_entry::is_server(entry)) {
        servers::read(reader, file, config, &map);
    }
}

/// Lists the settings that a plugin cannot hold, and that a user might count on.
pub fn inactive(reader: &mut Reader, file: &str, config: &Value, keys: &[&str]) {
    for key in keys.iter().filter(|key| config.get(key).is_some()) {
        reader.inactive(format!("{key} in {file}"), Place::json(file, &json::child("", key)));
    }
}

pub fn claude(reader: &mut Reader, file: &str, config: &Value) {
    texts(config, "/disabledMcpjsonServers").for_each(|server| servers::deny(reader, server, None));
    for rule in texts(config, "/permissions/deny").filter_map(|rule| rule.strip_prefix("mcp__")) {
        let (server, tool) = rule.split_once("__").unwrap_or((rule, ""));
        servers::deny(reader, server, Some(tool));
    }
    if config["disableAllHooks"] != true {
        hooks::read(reader, file, config);
    }
    inactive(
        reader,
        file,
        config,
        &["permissions", "env", "sandbox", "statusLine", "enabledPlugins", "disableAllHooks"],
    );
}

pub fn codex(reader: &mut Reader, file: &str, config: &Value) {
    servers::read(reader, file, config, "/mcp_servers");
    hooks::read(reader, file, config);
    inactive(reader, file, config, &["approval_policy", "sandbox_mode", "developer_instructions"]);
}

pub fn gemini(reader: &mut Reader, file: &str, config: &Value) {
    servers::read(reader, file, config, mcp::WRAPPER);
    let is_allowed = |name: &str| {
        let is_listed = |list: &str| texts(config, list).any(|listed| listed.trim().eq_ignore_ascii_case(name));
        !is_listed("/mcp/excluded") && (config.pointer("/mcp/allowed").is_none() || is_listed("/mcp/allowed"))
    };
    for (name, _) in json::members(&config["mcpServers"]).filter(|(name, _)| !is_allowed(name)) {
        servers::deny(reader, name, None);
    }
    if config.pointer("/hooksConfig/enabled") != Some(&false.into()) {
        hooks::read(reader, file, config);
    }
    for named in texts(config, "/context/fileName").chain(texts(config, "/contextFileName")) {
        context::read(reader, named);
    }
    inactive(reader, file, config, &["tools", "excludeTools", "coreTools", "hooksConfig"]);
}

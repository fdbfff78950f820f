//! How MCP entries are spelled in the files that several rows of `targets` share.

use serde_json::Value;

use super::target::Servers;
use crate::adapters::syntax::json;
use crate::client::*;
use crate::model::{Folder, ServerOption, Transport};

pub const USUAL: Servers = Servers {
    pointer: "/mcpServers",
    like: "standard",
    facts: |facts| facts,
    variable: None,
    project: None,
    has_project: true,
    has_variables: true,
    reshape: |_| {},
};

pub const EDITOR: Servers = Servers { variable: Some("${env:"), project: Some("${workspaceFolder}"), ..USUAL };

/// Claude Code and Copilot CLI both read `.mcp.json`, so both get the same entries, with each one's key for OAuth.
pub const SHARED: Servers = Servers {
    like: "claude",
    facts: without_cwd,
    reshape: |entry| {
        entry.pointer("/oauth/clientId").cloned().into_iter().for_each(|id| json::put(entry, "/oauthClientId", id))
    },
    ..USUAL
};

/// OAuth settings do nothing until they are switched on.
pub const GEMINI: Servers = Servers {
    like: "gemini",
    reshape: |entry| {
        _ = entry
            .get_mut("oauth")
            .and_then(Value::as_object_mut)
            .map(|oauth| oauth.entry("enabled").or_insert(true.into()))
    },
    ..USUAL
};

pub const KIRO: Servers = Servers {
    facts: |facts| ServerFacts {
        transports: UNTYPED,
        options: &[
            (ServerOption::Disabled, "/disabled", Encoding::True),
            (ServerOption::DeniedTools, "/disabledTools", Encoding::List),
        ],
        ..without_cwd(facts)
    },
    variable: Some("${"),
    ..USUAL
};

pub const OPENCODE: Servers = Servers {
    pointer: "/mcp",
    facts: |facts| ServerFacts {
        transports: &[
            (Transport::Stdio, Some("local")),
            (Transport::Http, Some("remote")),
            (Transport::Sse, Some("remote")),
        ],
        options: &[
            (ServerOption::Disabled, "/enabled", Encoding::False),
            (ServerOption::ClientId, "/oauth/clientId", Encoding::Text),
            (ServerOption::ClientSecret, "/oauth/clientSecret", Encoding::Text),
            (ServerOption::Scopes, "/oauth/scope", Encoding::Words),
        ],
        ..facts
    },
    variable: Some("{env:"),
    reshape: |entry| {
        let args = json::take(entry, "/args");
        if let Some(command) = entry.get_mut("command") {
            *command = [command.take()].into_iter().chain(args.iter().flat_map(json::items).cloned()).collect();
        }
        rename(entry, "/env", "/environment");
    },
    ..USUAL
};

pub const UNTYPED: &[(Transport, Option<&str>)] =
    &[(Transport::Stdio, None), (Transport::Http, None), (Transport::Sse, None)];

pub fn without_cwd(facts: ServerFacts) -> ServerFacts {
    ServerFacts { cwd: Cwd { default: Folder::Project, relative_to: None }, ..facts }
}

pub fn rename(entry: &mut Value, old: &str, new: &str) {
    json::take(entry, old).into_iter().for_each(|value| json::put(entry, new, value));
}

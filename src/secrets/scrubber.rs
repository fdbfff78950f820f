//! Finds the credentials in one file that may configure servers.

use std::collections::HashSet;

use indexmap::{IndexMap, IndexSet};
use serde_json::Value;

use super::recognize::{credentials, credentials_in_text, shaped};
use crate::adapters::syntax::frontmatter::Frontmatter;
use crate::adapters::syntax::{data, json, mcp_entry};
use crate::carry;
use crate::model::name;
use crate::tree::path;

#[derive(Default)]
pub struct Scrubber {
    /// Each credential found so far, with the variable that stands for it.
    pub variables: IndexMap<String, String>,
    names: HashSet<String>,
    /// The pointer and credential of each replacement in the file at hand.
    pub replaced: IndexSet<(String, String)>,
    in_mcp_file: bool,
    in_carry: bool,
}

impl Scrubber {
    /// The cleaned text of a file that may configure servers.
    pub fn config(&mut self, name: &str, text: &str) -> Option<String> {
        let lower = text.to_ascii_lowercase();
        ["command", "url", "env", "headers"].iter().find(|key| lower.contains(*key))?;
        let parsed = if data::is_toml(name) { data::parse(name, text) } else { json::parse_json5(text) };
        let Ok(mut value) = parsed else {
            return ["mcp", "Servers"]
                .iter()
                .any(|word| name.contains(word) || text.contains(word))
                .then(|| self.unparsed(text, text));
        };
        self.in_carry = name.ends_with(carry::FILE);
        self.in_mcp_file = path::name(name).to_ascii_lowercase().contains("mcp") || name == carry::FILE;
        let has_servers = self.walk(&mut value, "", "");
        let edited = if self.replaced.is_empty() { text.to_owned() } else { data::reprint(name, text, &value) };
        let comments: String = data::comments(name, &edited).iter().map(|comment| format!("{comment}\n")).collect();
        // A hook's command line may hold a token too, though only its shape tells.
        let shaped: String = shaped(&edited).map(|token| format!("{token}\n")).collect();
        let had_servers = !comments.is_empty()
            && (self.in_mcp_file || ["mcpservers", "mcp_servers"].iter().any(|key| lower.contains(key)));
        (has_servers || had_servers || value.get("hooks").is_some())
            .then(|| self.unparsed(&edited, &(comments + &shaped)))
    }

    /// An agent's frontmatter may configure servers of its own.
    pub fn agent(&mut self, text: &str) -> Option<String> {
        ["mcp", "Mcp", "MCP"].iter().find(|word| text.contains(*word))?;
        let (head, _) = Frontmatter::split(text);
        let servers = ["mcp-servers", "mcp_servers", "mcpServers"].iter().find_map(|key| head.entry(key))?;
        Some(self.unparsed(text, servers.text()))
    }

    /// `text` without the credentials that show in `part` of it.
    fn unparsed(&mut self, text: &str, part: &str) -> String {
        credentials_in_text(part).into_iter().fold(text.to_owned(), |text, (label, secret)| {
            text.replace(
                secret,
                &self.reference(secret, &name::variable(if label.is_empty() { "token" } else { label }), ""),
            )
        })
    }

    /// Scrubs every server at or below `value`. True if there is one.
    fn walk(&mut self, value: &mut Value, pointer: &str, name: &str) -> bool {
        const SERVER_KEYS: [&str; 8] =
            ["args", "env", "environment", "headers", "http_headers", "auth", "oauth", "bearer_token"];
        // In the carry, a hook's handler would pass for a server, and come back other than it went.
        if self.in_carry && value["component"].as_str().is_some_and(|label| label.starts_with("hook ")) {
            return false;
        }
        let parent = json::split(pointer).map(|(parent, _)| parent.to_ascii_lowercase());
        let in_map = parent
            .as_ref()
            .is_some_and(|parent| self.in_mcp_file || ["mcp", "servers"].iter().any(|word| parent.contains(word)));
        // An entry that no client would load may still hold a credential. A bare map may be in a file of any name.
        let is_entry = in_map
            && SERVER_KEYS
                .iter()
                .any(|key| json::in_any_case(value, key).is_some_and(|found| !mcp_entry::is_server(found)));
        if is_entry || mcp_entry::is_server(value) && (in_map || parent.as_deref() == Some("")) {
            self.inside(value, pointer, "", name, false);
            return true;
        }
        let children: Vec<(String, &mut Value)> = match value {
            Value::Object(members) => members.iter_mut().map(|(key, member)| (key.clone(), member)).collect(),
            Value::Array(items) => {
                items.iter_mut().enumerate().map(|(index, item)| (index.to_string(), item)).collect()
            }
            _ => Vec::new(),
        };
        children
            .into_iter()
            .fold(false, |found, (key, child)| self.walk(child, &json::child(pointer, &key), &key) | found)
    }

    fn inside(&mut self, value: &mut Value, pointer: &str, key: &str, server: &str, in_env: bool) {
        match value {
            // These hold the names of variables, not their values.
            _ if ["env_vars", "env_http_headers", "bearer_token_env_var"].contains(&key) => {}
            Value::Object(members) => {
                for (name, member) in members {
                    self.inside(
                        member,
                        &json::child(pointer, name),
                        name,
                        server,
                        ["env", "environment"].iter().any(|env| env.eq_ignore_ascii_case(key)),
                    );
                }
            }
            Value::Array(items) => {
                let mut flag = String::new();
                for (index, item) in items.iter_mut().enumerate() {
                    let next =
                        item.as_str().filter(|word| word.starts_with('-') && !word.contains('=')).map(str::to_owned);
                    let key = if next.is_some() { "" } else { flag.trim_start_matches('-') };
                    self.inside(item, &format!("{pointer}/{index}"), key, server, false);
                    flag = next.unwrap_or_default();
                }
            }
            Value::String(text) => {
                for (label, secret) in credentials(key, &text.clone()) {
                    let generic =
                        if label.eq_ignore_ascii_case("authorization") || label.is_empty() { "token" } else { label };
                    let variable = if in_env && secret == text && name::is_identifier(key) {
                        key.to_owned()
                    } else {
                        name::variable(&format!("{server}_{generic}"))
                    };
                    let whole_default =
                        text.strip_suffix(&format!(":-{secret}}}")).map(|reference| format!("{reference}}}"));
                    let reference = self.reference(secret, &variable, pointer);
                    // In a URL, the password may also be the name of the user or the scheme.
                    *text = whole_default.unwrap_or_else(|| match text.contains(&format!(":{secret}@")) {
                        true => text.replace(&format!(":{secret}@"), &format!(":{reference}@")),
                        false => text.replace(secret, &reference),
                    });
                }
            }
            _ => {}
        }
    }

    fn reference(&mut self, secret: &str, wanted: &str, pointer: &str) -> String {
        let names = &mut self.names;
        let numbered = (self.variables.len() + 1..).map(|number| format!("{wanted}_{number}"));
        let variable = self.variables.entry(secret.to_owned()).or_insert_with(|| {
            [wanted.to_owned()].into_iter().chain(numbered).find(|name| names.insert(name.clone())).unwrap_or_default()
        });
        self.replaced.insert((pointer.to_owned(), secret.to_owned()));
        format!("${{{variable}}}")
    }
}

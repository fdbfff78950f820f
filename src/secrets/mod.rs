//! Never a leak: a literal credential in any MCP configuration becomes a variable before anything else reads it.

mod recognize;

use aho_corasick::{AhoCorasick, MatchKind};
use indexmap::IndexMap;
use serde_json::Value;

pub use self::recognize::is_secret_name;
use self::recognize::{credentials, credentials_in_text, shaped};
use crate::adapters::syntax::frontmatter::Frontmatter;
use crate::adapters::syntax::{data, json, mcp_entry};
use crate::carry;
use crate::model::name;
use crate::report::{Code, Finding, Place};
use crate::tree::{Tree, path};

/// A value this long is replaced in every other file too. A shorter one might be an ordinary word there.
const DISTINCTIVE: usize = 12;

/// Each credential found so far, with the variable that stands for it.
#[derive(Default)]
struct Scrubber {
    variables: IndexMap<String, String>,
    names: std::collections::HashSet<String>,
    /// The pointer and variable of each replacement in the file at hand.
    replaced: Vec<(String, String)>,
    in_mcp_file: bool,
    in_carry: bool,
}

/// Replaces the credentials. Returns the files that held one, and a finding for each.
pub fn scrub(tree: &mut Tree) -> (Vec<String>, Vec<Finding>) {
    let (mut scrubber, mut files, mut findings) = (Scrubber::default(), Vec::new(), Vec::new());
    for (path, file) in tree.clone().iter() {
        let name = path.strip_suffix(carry::SUFFIX).unwrap_or(path);
        let cleaned = match name {
            _ if path::has_extension(name, &["json", "jsonc"]) || path::name(name) == "config.toml" => {
                file.text().ok().and_then(|text| scrubber.config(name, text))
            }
            _ if path::has_extension(name, &["md"]) && name.to_ascii_lowercase().contains("agent") => {
                file.text().ok().and_then(|text| scrubber.agent(text))
            }
            _ => None,
        };
        if let Some(cleaned) = cleaned.filter(|_| !scrubber.replaced.is_empty()) {
            tree.insert(path.clone(), file.with(cleaned));
            files.push(path.clone());
        }
        findings.extend(scrubber.replaced.drain(..).map(|(pointer, variable)| {
            let message =
                format!("A credential is written out here. The output has the variable {variable} in its place.");
            Code::SecretReplaced.at(Place::json(path, &pointer), message)
        }));
    }
    let distinctive: Vec<_> = scrubber.variables.iter().filter(|(secret, _)| secret.len() >= DISTINCTIVE).collect();
    let Some(searcher) = (!distinctive.is_empty())
        .then(|| {
            AhoCorasick::builder()
                .match_kind(MatchKind::LeftmostLongest)
                .build(distinctive.iter().map(|(secret, _)| secret))
                .ok()
        })
        .flatten()
    else {
        return (files, findings);
    };
    let references: Vec<String> = distinctive.iter().map(|(_, variable)| format!("${{{variable}}}")).collect();
    for (path, file) in tree.clone().iter() {
        if let Some(text) = file.text().ok().filter(|text| searcher.is_match(text)) {
            tree.insert(path.clone(), file.with(searcher.replace_all(text, &references)));
            findings.push(
                Code::SecretReplaced
                    .at(Place::file(path), "This file repeats a credential. The output has the variable in its place."),
            );
            files.push(path.clone());
        }
    }
    (files, findings)
}

impl Scrubber {
    /// The cleaned text of a file that may configure servers.
    fn config(&mut self, name: &str, text: &str) -> Option<String> {
        ["command", "Command", "url", "Url", "URL", "env", "headers"].iter().find(|key| text.contains(*key))?;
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
        let comments = edited.lines().filter_map(|line| {
            line.split_once("// ").or(line.trim_start().split_once(['/', '#']).filter(|(before, _)| before.is_empty()))
        });
        let comments: String = comments.map(|(_, comment)| format!("{comment}\n")).collect();
        // A hook's command line may hold a token too, though only its shape tells.
        let shaped: String = shaped(&edited).map(|token| format!("{token}\n")).collect();
        (has_servers || value.get("hooks").is_some()).then(|| self.unparsed(&edited, &(comments + &shaped)))
    }

    /// An agent's frontmatter may configure servers of its own.
    fn agent(&mut self, text: &str) -> Option<String> {
        ["mcp-servers:", "mcp_servers:", "mcpServers:"].iter().find(|key| text.contains(*key))?;
        let (head, _) = Frontmatter::split(text);
        let servers = head.entries().iter().find(|entry| entry.key.starts_with("mcp"))?;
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
        let is_entry =
            in_map && SERVER_KEYS.iter().any(|key| value.get(key).is_some_and(|found| !mcp_entry::is_server(found)));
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
                        matches!(key, "env" | "environment"),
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
        self.replaced.push((pointer.to_owned(), variable.clone()));
        format!("${{{variable}}}")
    }
}

//! Never a leak: a literal credential in any MCP configuration becomes a variable before anything else reads it.

use indexmap::IndexMap;
use serde_json::Value;

use crate::adapters::syntax::{data, json, mcp_entry};
use crate::carry;
use crate::model::name;
use crate::report::{Code, Finding, Place};
use crate::tree::{Tree, path};

/// How the tokens of some common services begin.
const PREFIXES: [&str; 16] = [
    "ghp_",
    "gho_",
    "ghu_",
    "ghs_",
    "github_pat_",
    "glpat-",
    "sk-",
    "sk_live_",
    "sk_test_",
    "rk_live_",
    "xoxb-",
    "xoxp-",
    "AKIA",
    "AIza",
    "hf_",
    "eyJ",
];
/// A value this long is replaced in every other file too. A shorter one might be an ordinary word there.
const DISTINCTIVE: usize = 12;

/// Whether a variable, header or option of this name holds a credential.
pub fn is_secret_name(name: &str) -> bool {
    const SECRET: [&str; 8] =
        ["token", "secret", "password", "passwd", "passphrase", "credential", "authorization", "cookie"];
    const KEYS: [&str; 6] = ["apikey", "accesskey", "privatekey", "secretkey", "licensekey", "authkey"];
    const ABOUT: [&str; 18] = [
        "file", "path", "dir", "url", "uri", "endpoint", "name", "id", "type", "var", "limit", "tokens", "mode",
        "header", "ttl", "store", "method", "provider",
    ];
    let name = name.to_ascii_lowercase();
    let last = name.rsplit(['_', '-', '.']).next().unwrap_or_default();
    let names_one = SECRET.iter().chain(&KEYS).any(|word| name.contains(word)) && !name.contains("tokenizer");
    (names_one || matches!(last, "key" | "pat" | "pass" | "pwd" | "auth"))
        && !ABOUT.contains(&last)
        && !name.contains("public")
        && name != "pwd"
}

/// Empty values, references, paths, flags and hints such as `<your key>` are no credentials.
fn is_placeholder(value: &str) -> bool {
    const HINTS: [&str; 11] = [
        "your",
        "xxx",
        "***",
        "...",
        "placeholder",
        "changeme",
        "change_me",
        "change-me",
        "replace",
        "insert",
        "_here",
    ];
    let lower = value.to_ascii_lowercase();
    let is_reference = ["${", "$(", "{{", "{env:", "{file:"].iter().any(|start| value.contains(start))
        || value.trim_matches('"').strip_prefix('$').is_some_and(|name| name.chars().all(name::is_word));
    is_reference
        || value.len() < 4
        || value.starts_with(['<', '/', '~', '[']) | value.starts_with("./")
        || HINTS.iter().any(|hint| lower.contains(hint))
        || ["true", "false", "none", "null", "todo", "oauth", "bearer", "basic"].contains(&lower.as_str())
        || value.contains('_') && value.chars().all(|c| c.is_ascii_uppercase() || c == '_') && is_secret_name(value)
}

fn is_token_mark(letter: char) -> bool {
    name::is_word(letter) || "-.".contains(letter)
}

/// The words in a text that are credentials by their shape alone.
fn shaped(text: &str) -> impl Iterator<Item = &str> {
    let is_token = |word: &&str| {
        word.len() >= 20 && PREFIXES.iter().any(|prefix| word.starts_with(prefix)) && !is_placeholder(word)
    };
    text.split(|letter| !is_token_mark(letter)).map(|word| word.trim_end_matches('.')).filter(is_token)
}

/// Each credential found so far, with the variable that stands for it.
#[derive(Default)]
struct Scrubber {
    variables: IndexMap<String, String>,
    names: std::collections::HashSet<String>,
    /// The pointer and variable of each replacement in the file at hand.
    replaced: Vec<(String, String)>,
}

/// Replaces the credentials. Returns the files that held one, and a finding for each.
pub fn scrub(tree: &mut Tree) -> (Vec<String>, Vec<Finding>) {
    let (mut scrubber, mut files, mut findings) = (Scrubber::default(), Vec::new(), Vec::new());
    for (path, file) in tree.iter_mut() {
        let name = path.strip_suffix(carry::SUFFIX).unwrap_or(path);
        let is_config = path::has_extension(name, &["json", "jsonc"]) || path::name(name) == "config.toml";
        let mentions_server =
            |text: &&str| ["command", "url", "Url", "URL", "Command"].iter().any(|key| text.contains(key));
        let Some(text) = is_config.then(|| file.text().ok()).flatten().filter(mentions_server) else { continue };
        let mut value = if data::is_toml(name) { data::parse(name, text) } else { json::parse_json5(text) }.ok();
        let has_servers = value.as_mut().is_none_or(|value| scrubber.walk(value, "", ""));
        let edited = value.filter(|_| !scrubber.replaced.is_empty()).map(|value| data::reprint(name, text, &value));
        // Comments, and files that do not parse, may hold one too.
        let mut cleaned = edited.unwrap_or_else(|| text.to_owned());
        for token in shaped(&cleaned.clone()).filter(|_| has_servers) {
            cleaned = cleaned.replace(token, &scrubber.reference(token, "TOKEN", ""));
        }
        if !scrubber.replaced.is_empty() {
            *file = file.with(cleaned);
            files.push(path.clone());
        }
        findings.extend(scrubber.replaced.drain(..).map(|(pointer, variable)| {
            let message =
                format!("A credential is written out here. The output has the variable {variable} in its place.");
            Code::SecretReplaced.at(Place::json(path, &pointer), message)
        }));
    }
    let distinctive: Vec<_> = scrubber.variables.iter().filter(|(secret, _)| secret.len() >= DISTINCTIVE).collect();
    let Some(searcher) = aho_corasick::AhoCorasick::new(distinctive.iter().map(|(secret, _)| secret))
        .ok()
        .filter(|_| !distinctive.is_empty())
    else {
        return (files, findings);
    };
    let references: Vec<String> = distinctive.iter().map(|(_, variable)| format!("${{{variable}}}")).collect();
    for (path, file) in tree.iter_mut() {
        if let Some(text) = file.text().ok().filter(|text| searcher.is_match(text)) {
            *file = file.with(searcher.replace_all(text, &references));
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
    /// Scrubs every server at or below `value`. True if there is one.
    fn walk(&mut self, value: &mut Value, pointer: &str, name: &str) -> bool {
        const SERVER_KEYS: [&str; 8] =
            ["args", "env", "environment", "headers", "http_headers", "auth", "oauth", "bearer_token"];
        let in_map = json::split(pointer).is_some_and(|(parent, _)| {
            parent.is_empty() || ["mcp", "servers"].iter().any(|word| parent.to_ascii_lowercase().contains(word))
        });
        if mcp_entry::is_server(value)
            && !pointer.is_empty()
            && !pointer.contains("/hooks/")
            && (in_map || SERVER_KEYS.iter().any(|key| value.get(key).is_some()))
        {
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

/// The credentials in one value, each with the name that gave it away.
fn credentials<'a>(key: &'a str, text: &'a str) -> Vec<(&'a str, &'a str)> {
    let bare = |value: &'a str| {
        let (scheme, token) = value.trim().split_once(' ').unwrap_or_default();
        if ["bearer", "basic", "token"].iter().any(|known| known.eq_ignore_ascii_case(scheme)) {
            token.trim()
        } else {
            value.trim()
        }
    };
    let default =
        text.split_once(":-").filter(|(start, _)| start.contains("${")).and_then(|(_, rest)| rest.strip_suffix('}'));
    let whole = (is_secret_name(key) || bare(text) != text.trim() && text.starts_with("Bearer"))
        .then(|| (key, default.unwrap_or(bare(text))));
    let password =
        text.split_once("://").and_then(|(_, rest)| rest.split('/').next()?.rsplit_once('@')?.0.split_once(':'));
    let header = text
        .split_once(':')
        .filter(|(name, _)| name.chars().all(is_token_mark))
        .map(|(name, value)| (name, bare(value)));
    let words: Vec<&str> = text.split(['?', '&', ' ', ';']).map(|word| word.trim_matches(['"', '\''])).collect();
    let assigned = words.iter().filter_map(|word| word.split_once('='));
    let flagged = words
        .windows(2)
        .filter(|pair| pair[0].starts_with("--") && !pair[0].contains('=') && !pair[1].starts_with('-'))
        .map(|pair| (pair[0], pair[1]));
    let named = assigned
        .chain(flagged)
        .chain(header)
        .map(|(name, value)| (name.trim_start_matches('-'), value))
        .filter(|(name, _)| is_secret_name(name));
    let mut found: Vec<(&str, &str)> = Vec::new();
    for (label, value) in whole
        .into_iter()
        .chain(password.map(|(_, password)| ("password", password)))
        .chain(named)
        .chain(shaped(text).map(|token| (key, token)))
    {
        if !is_placeholder(value) && found.iter().all(|(_, earlier)| !earlier.contains(value)) {
            found.push((label, value));
        }
    }
    found
}

//! Matchers: which tools, or which other values, a hook is for.

use regex_lite::Regex;
use serde_json::Value;

use crate::adapters::syntax::tools;
use crate::client::{EventFacts, HookFacts, Matching, Subject};
use crate::model::name::is_word;
use crate::model::{Matcher, Plugin, Tool};

pub fn is_any(matcher: Option<&Value>) -> bool {
    matcher.and_then(Value::as_str).is_none_or(|matcher| ["", "*", ".*", "^.*$", ".+"].contains(&matcher.trim()))
}

/// Whether JavaScript takes it, which unlike our own engine has lookarounds.
pub fn is_valid(pattern: &str) -> bool {
    pattern == "*"
        || Regex::new(
            &["(?<=", "(?<!", "(?=", "(?!"].iter().fold(pattern.to_owned(), |text, look| text.replace(look, "(")),
        )
        .is_ok()
}

pub fn read(matcher: Option<&Value>, event: Option<&EventFacts>, facts: &HookFacts, plugin: &Plugin) -> Matcher {
    let text = matcher.and_then(Value::as_str).filter(|_| !is_any(matcher));
    match (event.map_or(Subject::Value, |event| event.subject), text) {
        (Subject::Only(abilities), None) => Matcher::Tools(abilities.iter().copied().map(Tool::Builtin).collect()),
        (Subject::OnlyMcp, None) => Matcher::Tools(vec![Tool::Mcp { server: "*".into(), tool: None }]),
        (Subject::Nothing, _) | (_, None) => Matcher::Any,
        (Subject::Tool | Subject::OnlyMcp, Some(text)) => tool_matcher(text, facts, plugin),
        (Subject::Value, Some(text)) if alternatives(text).all(is_name) => {
            Matcher::Values(alternatives(text).map(Into::into).collect())
        }
        (_, Some(text)) => Matcher::Pattern(text.to_owned()),
    }
}

fn is_name(text: &str) -> bool {
    text.chars().all(|letter| is_word(letter) || "-:".contains(letter))
}

/// `a|b`, `^a$|^b$` and `^(a|b)$` alike.
fn alternatives(text: &str) -> impl Iterator<Item = &str> {
    let bare = |text| str::trim(text).trim_start_matches('^').trim_end_matches('$');
    let grouped = bare(text).strip_prefix('(').and_then(|inner| inner.strip_suffix(')'));
    grouped.map_or(text, |inner| inner.trim_start_matches("?:")).split(['|', ',']).map(bare)
}

fn tool_matcher(text: &str, facts: &HookFacts, plugin: &Plugin) -> Matcher {
    let only_names = text.split(['|', ',']).all(|name| is_name(name.trim()));
    let whole = facts.matching == Matching::Whole || facts.matching == Matching::NamesOrSearch && only_names;
    let source = if only_names { text.replace(',', "|").replace(' ', "") } else { text.to_owned() };
    let Ok(regex) = Regex::new(&if whole { format!("^(?:{source})$") } else { source }) else {
        return Matcher::Pattern(text.to_owned());
    };
    let builtin = facts.tools.builtin.iter().filter(|(name, _)| regex.is_match(name));
    let mut found: Vec<Tool> = builtin.flat_map(|(name, _)| tools::read(name, facts.tools, plugin)).collect();
    for alternative in alternatives(text) {
        let open_ended = alternative.trim_end_matches(".*").trim_end_matches(".+").replace("\\.", ".");
        let is_builtin = facts.tools.builtin.iter().any(|(name, _)| name.contains(&open_ended));
        let any_mcp = facts.tools.mcp.is_some_and(|(prefix, _)| !prefix.is_empty() && prefix.starts_with(&open_ended));
        match tools::read_mcp(&open_ended, facts.tools, plugin) {
            _ if !is_name(&open_ended.replace('.', "")) || open_ended.is_empty() => {
                return Matcher::Pattern(text.to_owned());
            }
            _ if any_mcp => found.push(Tool::Mcp { server: "*".into(), tool: None }),
            _ if is_builtin => {}
            Some(Tool::Mcp { tool: Some(_), .. }) if open_ended != alternative => {
                return Matcher::Pattern(text.to_owned());
            }
            tool => found.push(tool.unwrap_or(Tool::Other(open_ended))),
        }
    }
    found.sort();
    found.dedup();
    Matcher::Tools(found)
}

/// The client's own patterns for the tools that it has.
pub fn patterns(wanted: &[Tool], facts: &HookFacts, plugin: &Plugin) -> Vec<String> {
    let has = |ability| wanted.contains(&Tool::Builtin(ability));
    let builtin = facts.tools.builtin.iter().filter(|(_, abilities)| abilities.iter().copied().any(has));
    let mcp = wanted.iter().filter_map(|tool| match tool {
        // Where MCP tools have no prefix, only they have the separator in their names.
        Tool::Mcp { server, tool } => {
            tools::spell_mcp(server, tool.as_deref(), facts.tools, plugin).or(Some("*-*".into()))
        }
        _ => None,
    });
    let escape =
        |name: String| name.split('*').map(regex_lite::escape).collect::<Vec<_>>().join(".*").replace("\\-", "-");
    builtin.map(|(name, _)| (*name).to_owned()).chain(mcp.map(escape)).collect()
}

pub fn spell(matcher: &Matcher, event: Option<&EventFacts>, facts: &HookFacts, plugin: &Plugin) -> Option<String> {
    let (names, subject) = match (matcher, event?.subject) {
        (Matcher::Tools(tools), subject @ Subject::Tool) => (patterns(tools, facts, plugin), subject),
        (Matcher::Values(values), subject @ Subject::Value) => (values.clone(), subject),
        (Matcher::Pattern(pattern), Subject::Value | Subject::Only(_)) => return Some(pattern.clone()),
        _ => return None,
    };
    let exact = match facts.matching {
        Matching::Whole => true,
        Matching::NamesOrSearch => names.iter().all(|name| name.chars().all(is_word)),
        Matching::SearchTools => subject == Subject::Value,
        Matching::Search => false,
    };
    Some(match (exact, names.join("|")) {
        (true, list) => list,
        (false, list) if names.len() == 1 => format!("^{list}$"),
        (false, list) => format!("^({list})$"),
    })
}

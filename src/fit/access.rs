//! Never more access: an agent's limits are said in the target's terms, or the agent is held back.

use std::collections::BTreeSet;

use super::Fit;
use crate::adapters::syntax::{tools, traits};
use crate::client::{AccessKeys, DocumentFacts, Need};
use crate::model::{Ability, Access, Document, Key, Plugin, Tool};
use crate::report::{Code, listing};

impl Fit<'_> {
    /// False if the document is held back.
    pub(super) fn access(&mut self, key: &Key, name: &str, document: &mut Document, facts: &DocumentFacts) -> bool {
        let (keys, wanted) = (&facts.access, document.traits.access.clone());
        let head = &mut document.frontmatter;
        let misshapen = facts.needs.iter().any(|need| matches!(need, Need::KnownTools)) && head.get("tools").is_some();
        let said = traits::access(head, keys, &self.plugin) == wanted && (keys.enforced || wanted.allowed.is_none());
        let is_pattern = |tool: &Tool| matches!(tool, Tool::Other(name) if name.contains('('));
        if said && !misshapen && (keys.tools.patterns || !wanted.allowed.iter().flatten().any(is_pattern)) {
            return true;
        }
        traits::write_access(head, &expressible(&wanted, keys, &self.plugin), keys, &self.plugin);
        let granted = traits::access(head, keys, &self.plugin);
        if let Some(gain) = granted.gain_over(&wanted) {
            if !self.may_widen(key, name, gain) {
                return false;
            }
        } else if let (Some(_), None) = (&wanted.allowed, &granted.allowed) {
            let now = if granted.read_only { "every tool that only reads" } else { "every tool" };
            let loses_shell = wanted.grants(Ability::Shell) && granted.read_only;
            self.note(
                key,
                &["access"],
                format!(
                    "gains {now}{}",
                    if loses_shell { ", and is read-only, so its commands cannot change anything" } else { "" }
                ),
            );
            let message =
                format!("{} has no tool list for the {} {name}, which gains {now}.", self.facts().title, key.0);
            self.report(key, Code::AccessWidened, message);
        } else {
            let known: BTreeSet<&Tool> = granted.allowed.iter().flatten().chain(&wanted.denied).collect();
            let lost = listing(wanted.allowed.iter().flatten().filter(|tool| !known.contains(tool)));
            self.fate(key).explained.push("access");
            if !lost.is_empty() {
                self.note(key, &[], format!("has no equivalent of {lost}"));
            }
        }
        document.traits.access = granted;
        true
    }
}

/// The nearest limits that the keys can say, and no wider where that is possible.
fn expressible(wanted: &Access, keys: &AccessKeys, plugin: &Plugin) -> Access {
    let has_switch = !keys.read_only.is_empty();
    if keys.allowed.is_none() || !keys.enforced {
        return Access { allowed: None, denied: wanted.denied.clone(), read_only: has_switch && !wanted.can_write() };
    }
    let mut access = wanted.clone();
    if wanted.read_only && !has_switch || !wanted.denied.is_empty() && keys.denied.is_none() {
        let servers = plugin.servers.keys().map(|server| Tool::Mcp { server: server.clone(), tool: None });
        let everything = || Ability::ALL.into_iter().map(Tool::Builtin).chain(servers).collect();
        let is_granted = |tool: &Tool| match tool {
            // An agent that may delegate could have another do what it may not.
            Tool::Builtin(Ability::Delegate) => wanted.allowed.is_some(),
            Tool::Builtin(ability) => wanted.grants(*ability),
            // Nothing says which of a server's tools only read.
            Tool::Mcp { .. } if wanted.read_only && wanted.allowed.is_none() => false,
            Tool::Mcp { server, tool } => !wanted.denied.iter().any(|denied| match denied {
                Tool::Mcp { server: other, tool: one } => {
                    (other == server || other == "*") && (one == tool || one.is_none() || tool.is_none())
                }
                _ => false,
            }),
            Tool::Other(_) => false,
        };
        let allowed: Vec<Tool> = wanted.allowed.clone().unwrap_or_else(everything);
        access = Access { allowed: Some(allowed.into_iter().filter(is_granted).collect()), ..Access::default() };
    }
    // Some clients take an empty list for no limit at all.
    if let Some(allowed) =
        access.allowed.as_mut().filter(|allowed| tools::spell_list(allowed, keys.tools, plugin).is_empty())
    {
        allowed.push(Tool::Builtin(Ability::Todo));
    }
    access
}

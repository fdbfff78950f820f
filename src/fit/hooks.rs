//! Hooks: a client gets its own variant, or else a translation, bridged where the protocols differ.

use super::{Fit, Outcome};
use crate::adapters::Format;
use crate::adapters::syntax::hooks::{self, bridge, matcher};
use crate::adapters::syntax::mcp_entry::mentions;
use crate::client::{HookFacts, Matching, Subject};
use crate::model::{Action, Command, Event, Folder, Hook, HookSet, Key, Matcher, Part, Text, Tool};
use crate::report::{Code, listing};

impl Fit<'_> {
    pub(super) fn hooks(&mut self) {
        let sets = std::mem::take(&mut self.plugin.hooks);
        let all = |set: &HookSet| (0..set.hooks.len()).map(|index| set.key_of(index)).collect::<Vec<_>>();
        sets.iter().flat_map(all).for_each(|key| self.fate(&key).outcome = Outcome::Superseded);
        // Any variant can be translated; the author's first is the likeliest to be complete.
        let mut formats = [self.brief.origin].into_iter().chain(Format::all());
        let first = formats.find(|format| sets.iter().any(|set| set.format == *format && !set.hooks.is_empty()));
        let of = |format: Option<Format>| sets.iter().filter(|set| Some(set.format) == format).collect::<Vec<_>>();
        for facts in self.facts().hooks {
            let own = of(Some(facts.format));
            let in_namespace = |set: &&HookSet| {
                Format::STANDARD.facts().hooks.iter().any(|hooks| set.path.as_deref() == Some(hooks.file))
            };
            let is_native = facts.format == self.facts().format && !own.iter().any(in_namespace);
            let loads = |set: &&HookSet| {
                (facts.rejects)(&set.document).is_none() && set.hooks.iter().all(|hook| facts.knows(&hook.spelled))
            };
            match own.as_slice() {
                [] if sets.iter().any(|set| self.is_exempt(set.key())) => {}
                [] => self.translate(&of(first), facts),
                _ if own.iter().any(|set| self.is_exempt(set.key())) || is_native && own.iter().all(loads) => {
                    own.iter().for_each(|set| self.adopt(set, set.path.clone()));
                }
                [set] if loads(set) && !set.hooks.is_empty() && set.document.get("hooks").is_some() => {
                    self.adopt(set, Some(facts.file.into()))
                }
                _ => self.translate(&own, facts),
            }
        }
        for set in of(first.filter(|_| self.facts().hooks.is_empty())) {
            let why = format!("{} runs no hooks from a plugin", self.facts().title);
            set.hooks.iter().enumerate().for_each(|(index, hook)| self.drop_hook(&set.key_of(index), hook, &why));
        }
        if self.plugin.hooks.iter().flat_map(|set| &set.hooks).any(|hook| hook.bridged) {
            let script = bridge::script(&self.plugin);
            self.plugin.files.insert(bridge::FILE.into(), script);
            self.findings.push(
                Code::NeedsNode.say(format!("Hooks run through {}, which needs Node 18 or later.", bridge::FILE)),
            );
        } else {
            self.plugin.files.remove(bridge::FILE);
        }
    }

    fn arrives(&mut self, from: &Key, to: Key) {
        let fate = self.fate(from);
        match &mut fate.outcome {
            Outcome::Becomes(keys) => keys.push(to),
            outcome => *outcome = Outcome::Becomes(vec![to]),
        }
    }

    fn adopt(&mut self, set: &HookSet, path: Option<String>) {
        let adopted = HookSet { path, ..set.clone() };
        (0..set.hooks.len()).for_each(|index| self.arrives(&set.key_of(index), adopted.key_of(index)));
        self.plugin.hooks.push(adopted);
    }

    /// It may still arrive in another client that reads the same package.
    fn drop_hook(&mut self, key: &Key, hook: &Hook, why: &str) {
        let fate = self.fate(key);
        if fate.outcome == Outcome::Superseded {
            fate.outcome = Outcome::Inactive;
        }
        self.note(key, &[], why);
        let consequence = if hook.event.is_some_and(Event::guards) { "guards nothing" } else { "does not run" };
        self.report(key, Code::HookInactive, format!("This {} hook {consequence}: {why}.", hook.spelled));
    }

    fn translate(&mut self, sets: &[&HookSet], facts: &HookFacts) {
        let mut translated: Vec<(Key, Hook)> = Vec::new();
        for (set, (index, hook)) in sets.iter().flat_map(|set| std::iter::repeat(set).zip(set.hooks.iter().enumerate()))
        {
            let key = set.key_of(index);
            match self.hook(&key, hook, facts) {
                Ok(hooks) => translated.extend(hooks.into_iter().map(|hook| (key.clone(), hook))),
                Err(why) => self.drop_hook(&key, hook, &why),
            }
        }
        // A file lists hooks by event, and that order numbers them.
        let events: indexmap::IndexSet<String> = translated.iter().map(|(_, hook)| hook.spelled.clone()).collect();
        translated.sort_by_key(|(_, hook)| events.get_index_of(&hook.spelled));
        let (keys, hooks): (Vec<Key>, Vec<Hook>) = translated.into_iter().unzip();
        if !hooks.is_empty() {
            let document = hooks::print(&hooks, facts, &self.plugin);
            let set = HookSet { format: facts.format, path: Some(facts.file.into()), document, hooks };
            keys.iter().enumerate().for_each(|(index, key)| self.arrives(key, set.key_of(index)));
            self.plugin.hooks.push(set);
        }
    }

    /// The hook for another client, or why it cannot run there.
    fn hook(&mut self, key: &Key, source: &Hook, facts: &HookFacts) -> Result<Vec<Hook>, String> {
        let (title, at_home) = (facts.title, source.protocol.format == facts.format);
        let equivalent = || facts.events.iter().find(|event| event.event.is_some() && event.event == source.event);
        let event = facts.event(&source.protocol.event).filter(|_| at_home).or_else(equivalent);
        let event = event.ok_or_else(|| format!("{title} has no such event"))?;
        let mut hook = Hook { spelled: event.name.to_owned(), ..source.clone() };
        let mut filtered = hook.condition.is_some() && !facts.keys.contains(&"if");
        match (&source.matcher, event.subject) {
            (Matcher::Pattern(pattern), _) if !matcher::is_valid(pattern) => {
                return Err("its matcher is no regular expression".into());
            }
            (Matcher::Tools(tools), Subject::Tool) => {
                let lacks =
                    |tool: &&Tool| matcher::patterns(std::slice::from_ref(tool), facts, &self.plugin).is_empty();
                let lacking = listing(tools.iter().filter(lacks));
                if tools.iter().all(|tool| lacks(&tool)) {
                    return Err(format!("{title} has no tool for {lacking}"));
                }
                self.note(
                    key,
                    &["matcher"],
                    if lacking.is_empty() { String::new() } else { format!("{title} has no tool for {lacking}") },
                );
            }
            // Such a client starts hooks only for a new session.
            (Matcher::Values(values), Subject::Nothing) if source.event == Some(Event::SessionStart) => {
                values
                    .iter()
                    .find(|value| *value == "startup")
                    .ok_or_else(|| format!("{title} does not say how a session began"))?;
                self.note(key, &["matcher"], "runs at every start");
                hook.matcher = Matcher::Any;
            }
            (Matcher::Values(_) | Matcher::Pattern(_), Subject::Nothing) => filtered = true,
            (Matcher::Pattern(_), subject) => filtered |= subject != Subject::Value,
            _ => {}
        }
        match &mut hook.action {
            Action::Other(kind) if at_home && facts.types.contains(&kind.as_str()) => {}
            Action::Other(kind) => return Err(format!("{title} cannot run this \"{kind}\" hook")),
            Action::Command(command) => {
                self.command(command, source, facts);
                let texts = || [&command.line, &command.cwd].into_iter().chain(command.env.values());
                let lacks_data = texts().any(|text| text.uses(Folder::Data))
                    && facts.folders.iter().all(|(f, _)| *f != Folder::Data);
                hook.bridged = filtered || lacks_data || !(at_home || facts.speaks(source));
                if command.windows.is_some() && facts.command.1.is_none() && !hook.bridged {
                    self.note(key, &[], "loses its command for Windows");
                }
            }
        }
        self.note(
            key,
            &["command"],
            if hook.bridged { format!("runs through the bridge in {title}") } else { String::new() },
        );
        if hook.background && !at_home {
            self.report(
                key,
                Code::HookChanged,
                format!("This {} hook is async, which {title} may ignore, or skip it for.", source.spelled),
            );
        }
        let ignored = listing(hook.extra.keys().filter(|key| !facts.keys.contains(&key.as_str()) && !at_home));
        self.note(key, &[], if ignored.is_empty() { ignored } else { format!("loses {ignored}") });
        Ok(match &hook.matcher {
            Matcher::Values(values) if facts.matching == Matching::SearchTools && event.subject == Subject::Value => {
                self.note(key, &["matcher"], "");
                values
                    .iter()
                    .map(|value| Hook { matcher: Matcher::Values(vec![value.clone()]), ..hook.clone() })
                    .collect()
            }
            _ => vec![hook],
        })
    }

    /// Gives a script the variables that its own client would, and that it evidently reads.
    fn command(&self, command: &mut Command, source: &Hook, facts: &HookFacts) {
        let Some(own) = source.protocol.format.hooks() else { return };
        let variable = |facts: &HookFacts, key: &str| match facts.setting_prefix {
            "" => self.variables.get(key).map_or(key, String::as_str).to_owned(),
            prefix => format!("{prefix}{}", key.to_ascii_uppercase()),
        };
        command.line = command
            .line
            .map(|part| if let Part::Setting(key) = &part { Part::variable(&variable(facts, key)) } else { part });
        let folders = own.supplies.iter().map(|(name, folder)| ((*name).to_owned(), Text::inside(*folder, "")));
        let settings = self.plugin.settings.keys().chain(self.variables.keys());
        let mut settings: Vec<_> =
            settings.map(|key| (variable(own, key), Text::from(Part::variable(&variable(facts, key))))).collect();
        settings.sort_by(|a, b| a.0.cmp(&b.0));
        let words = [command.line.clone()];
        for (name, value) in folders.chain(settings).filter(|(name, value)| value.parts() != [Part::variable(name)]) {
            let is_supplied = facts.supplies.iter().any(|(supplied, _)| *supplied == name) && !value.uses(Folder::Data);
            if !is_supplied && mentions(&words, &name, &self.plugin.files) {
                command.env.entry(name).or_insert(value);
            }
        }
    }
}

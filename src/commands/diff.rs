//! `diff`: two plugins in any formats, compared by meaning.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Serialize;

use crate::adapters::Format;
use crate::adapters::syntax::hooks::bridge;
use crate::adapters::syntax::{BOM, json};
use crate::compare;
use crate::error::Result;
use crate::fit::Moves;
use crate::model::{Component, Kind, Plugin, Server, Text};
use crate::pipeline::Source;
use crate::report::{Finding, locate};
use crate::source::{Folder, Input, Repository};
use crate::tree::{File, path};

/// How two plugins, or two repositories, differ.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct Comparison {
    /// Empty if they mean the same.
    pub differences: Vec<Difference>,
    /// Errors that kept either from being read.
    pub findings: Vec<Finding>,
}

/// One way in which B differs from A.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Difference {
    /// In repositories, the plugin.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plugin: Option<String>,
    /// `metadata`, or a kind and a name, such as `server db`.
    pub subject: String,
    /// Such as `argument changed` or `only in A`.
    pub change: String,
}

/// Compares by meaning, with each side's carry restored.
pub fn diff(a: &Input, b: &Input) -> Result<Comparison> {
    let mut comparison = Comparison::default();
    let mut read = |input: &Input| -> Result<Vec<Source>> {
        let mut repository =
            Repository::of(Folder::open(input, &[])?, input.from.filter(|format| format.is_gathered()), false);
        let sources = repository.each(input, |member| {
            let from = input.from.filter(|format| format.is_gathered() || format.detect(&member.folder.tree).is_some());
            Source::read(member.folder, from)
        });
        for source in &sources {
            let mut errors: Vec<Finding> =
                source.findings.iter().filter(|finding| finding.is_error()).cloned().collect();
            locate(&mut errors, &source.folder.tree);
            errors.iter_mut().for_each(|error| {
                error.place.file =
                    Some(source.folder.path.join(error.place.file.take().unwrap_or_default()).display().to_string())
            });
            comparison.findings.append(&mut errors);
        }
        Ok(sources)
    };
    let (a, b) = (read(a)?, read(b)?);
    if !comparison.findings.is_empty() {
        return Ok(comparison);
    }
    let mut note = |plugin: Option<&str>, subject: String, change: String| {
        comparison.differences.push(Difference { plugin: plugin.map(Into::into), subject, change });
    };
    if let ([a], [b]) = (a.as_slice(), b.as_slice()) {
        plugins(&a.plugin, &b.plugin, &mut |subject, change| note(None, subject, change));
        return Ok(comparison);
    }
    let name = |source: &&Source| source.plugin.metadata.name.clone();
    for (name, a, b) in pairs(a.iter().collect(), b.iter().collect(), name) {
        match a.zip(b) {
            Some((a, b)) => plugins(&a.plugin, &b.plugin, &mut |subject, change| note(Some(&name), subject, change)),
            None => note(None, format!("plugin {name}"), only_in(a.is_some())),
        }
    }
    Ok(comparison)
}

fn only_in(a: bool) -> String {
    format!("only in {}", if a { "A" } else { "B" })
}

/// Pairs up items with equal keys, in order.
fn pairs<T, K: std::hash::Hash + Eq + Clone>(
    a: Vec<T>,
    b: Vec<T>,
    key: impl Fn(&T) -> K,
) -> Vec<(K, Option<T>, Option<T>)> {
    let mut waiting: IndexMap<K, VecDeque<T>> = IndexMap::new();
    b.into_iter().for_each(|item| waiting.entry(key(&item)).or_default().push_back(item));
    let mut paired: Vec<_> = a
        .into_iter()
        .map(|item| (key(&item), waiting.get_mut(&key(&item)).and_then(VecDeque::pop_front), item))
        .map(|(key, b, a)| (key, Some(a), b))
        .collect();
    paired.extend(
        waiting.into_iter().flat_map(|(key, rest)| rest.into_iter().map(move |item| (key.clone(), None, Some(item)))),
    );
    paired
}

/// The components, with only one client's variant of the hooks: the one that both plugins have, if any.
fn comparable<'a>(plugin: &'a Plugin, other: &Plugin) -> Vec<Component<'a>> {
    let has = |plugin: &Plugin, format: &Format| plugin.hooks.iter().any(|set| set.format == *format);
    let own = Format::all().filter(|format| has(plugin, format));
    let shared: Vec<Format> = own.clone().filter(|format| has(other, format)).collect();
    let variants = if shared.is_empty() { own.take(1).collect() } else { shared };
    plugin
        .components()
        .filter(|component| !matches!(component, Component::Hook(set, ..) if !variants.contains(&set.format)))
        .collect()
}

fn plugins(a: &Plugin, b: &Plugin, note: &mut impl FnMut(String, String)) {
    compare::metadata(&a.metadata, &b.metadata)
        .into_iter()
        .for_each(|difference| note("metadata".into(), difference.text));
    let namespaces =
        pairs(a.metadata.extensions.iter().collect(), b.metadata.extensions.iter().collect(), |(name, _)| *name);
    for (name, a, b) in namespaces.into_iter().filter(|(_, a, b)| a != b) {
        note(
            format!("extension {name}"),
            if a.and(b).is_some() { "data changed".into() } else { only_in(a.is_some()) },
        );
    }
    let identity = |component: &Component| match component {
        Component::Hook(.., hook) => {
            (Kind::Hook, hook.event.map_or(hook.spelled.clone(), |event| format!("{event:?}")))
        }
        _ => (component.id().kind, component.id().name),
    };
    let (matched, lone): (Vec<_>, Vec<_>) =
        pairs(comparable(a, b), comparable(b, a), identity).into_iter().partition(|(_, a, b)| a.and(*b).is_some());
    // What is left may have changed its kind, as a command does that becomes a skill.
    let (lone_a, lone_b) =
        (lone.iter().filter_map(|(_, a, _)| *a).collect(), lone.iter().filter_map(|(_, _, b)| *b).collect());
    let by_name = |component: &Component| {
        (
            if matches!(component, Component::Document(_)) { Kind::Skill } else { component.id().kind },
            component.id().name,
        )
    };
    let [inputs_a, inputs_b] = [a, b]
        .map(|plugin| plugin.servers.values().flat_map(Server::texts).flat_map(Text::inputs).collect::<HashSet<_>>());
    let shared_inputs = &inputs_a & &inputs_b;
    let mut moves = Moves::default();
    for (_, a, b) in matched.into_iter().chain(pairs(lone_a, lone_b, by_name)) {
        let Some(subject) = a.or(b).map(|component| component.id().to_string()) else { continue };
        let Some((a, b)) = a.zip(b) else {
            // Some clients want each variable declared, which changes nothing for a server that already uses it.
            let is_declaration = a
                .or(b)
                .is_some_and(|lone| matches!(lone, Component::Setting(name, _) if shared_inputs.contains(&name)));
            if !is_declaration {
                note(subject, only_in(a.is_some()));
            }
            continue;
        };
        if a.id().kind != b.id().kind {
            note(subject.clone(), format!("is a {} in B", b.id().kind));
        }
        compare::components(a, b).into_iter().for_each(|difference| note(subject.clone(), difference.text));
        if let (Component::Document(a), Component::Document(b)) = (a, b)
            && (a.kind, b.kind) == (Kind::Skill, Kind::Skill)
        {
            moves.folders.insert(a.folder().to_owned(), b.folder().to_owned());
        }
    }
    let is_ours = |file: &str| file == bridge::FILE || path::name(file) == "marketplace.json";
    let files_b: HashMap<&String, _> = b.files.iter().collect();
    let files_a: BTreeMap<String, _> = a.files.iter().map(|(file, content)| (moves.apply(file), content)).collect();
    for (file, content) in files_a.iter().filter(|(file, _)| !is_ours(file)) {
        match files_b.get(file) {
            Some(other) if means_the_same(file, content, other) => {}
            other => note(format!("file {file}"), other.map_or(only_in(true), |_| "changed".into())),
        }
    }
    b.files
        .keys()
        .filter(|file| !files_a.contains_key(*file) && !is_ours(file))
        .for_each(|file| note(format!("file {file}"), only_in(false)));
}

/// A BOM, line ends and the layout of JSON are no differences.
fn means_the_same(path: &str, a: &File, b: &File) -> bool {
    let lines = |file| Some(File::text(file).ok()?.trim_start_matches(BOM).trim_end().lines().collect::<Vec<_>>());
    let data = |file| json::parse(File::text(file).ok().filter(|_| path::has_extension(path, &["json"]))?).ok();
    a.same(b)
        || a.executable() == b.executable()
            && (lines(a).is_some() && lines(a) == lines(b) || data(a).is_some() && data(a) == data(b))
}

//! Finds the plugins in a folder: the one at its root, those that any marketplace lists, or a folder of them.
//!
//! Every command goes through here, so all of them find the same plugins.

mod marketplaces;
mod offers;
mod outputs;
mod shared;
mod strays;

use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};

use indexmap::IndexSet;
use rayon::prelude::*;

pub use self::marketplaces::Marketplaces;
use self::offers::{Offers, has_format, has_manifest, is_never_offered};
use self::shared::Shared;
pub use self::strays::stray_skills;
use super::{Folder, Input};
use crate::adapters::Format;
use crate::adapters::syntax::catalog::{self, Listing};
use crate::client::EntryComponents;
use crate::error::Result;
use crate::inplace::CONFIG;
use crate::model::{Component, SKILL_FILE, Text, name};
use crate::report::{Code, Finding, Place, listing};
use crate::tree::{Tree, path};

#[derive(Default)]
pub struct Repository {
    /// The plugin at the root, if there is one, comes first.
    pub members: Vec<Member>,
    /// Everything outside the plugins. `None` if the root is itself a plugin.
    pub rest: Option<Folder>,
    pub marketplaces: Marketplaces,
    pub findings: Vec<Finding>,
}

pub struct Member {
    /// The plugin's folder in the repository.
    pub place: String,
    pub folder: Folder,
    /// The one format to read it in.
    pub from: Option<Format>,
    /// It has no folder to itself, so it is a copy of the files that are its own, and `place` is where it will go.
    pub picked: bool,
}

/// Whether a folder is among tests, examples or a skill's own files, where nothing is meant for users.
fn is_sample(folder: &str, tree: &Tree) -> bool {
    const WORDS: [&str; 6] = ["example", "sample", "template", "fixture", "__test", "eval"];
    let is_sample_name = |name: &str| WORDS.iter().any(|word| name.starts_with(word));
    let is_in_skill =
        path::ancestors(path::parent(folder)).any(|holder| tree.contains_key(&path::join(holder, SKILL_FILE)));
    is_never_offered(folder) || folder.split('/').any(is_sample_name) || is_in_skill
}

impl Repository {
    /// For a command that only reads. A plugin at the root answers for the repository's own faults too.
    pub fn open(input: &Input, outputs: &[PathBuf]) -> Result<Self> {
        let mut repository = Self::of(Folder::open(input, outputs)?, input.from);
        if let (None, Some(root)) = (&repository.rest, repository.members.first_mut()) {
            root.folder.about_repository = std::mem::take(&mut repository.findings);
        }
        Ok(repository)
    }

    pub fn of(mut folder: Folder, from: Option<Format>) -> Self {
        if from.is_some_and(Format::is_gathered) {
            outputs::leave_out(&mut folder, true, &Marketplaces::default());
            return Self { members: vec![Member::root(folder, from)], ..Self::default() };
        }
        let mut findings = Vec::new();
        let mut marketplaces = Marketplaces::read(&mut folder, &mut findings);
        let has_own_manifest = Format::all().any(|format| format.detect(&folder.tree).is_some());
        let is_extension = !has_own_manifest && from.is_none() && Format::EXTENSION.suits(&folder.tree);
        let root_is_plugin = has_own_manifest || is_extension;
        outputs::leave_out(&mut folder, root_is_plugin, &marketplaces);
        drop_aliases(&mut folder, &marketplaces);

        let offers = Offers::find(&folder.tree, &marketplaces, root_is_plugin, from);
        let mut members = deal_out(&mut folder, &offers, from);
        let with_credentials = folder.tree.only(&marketplaces.secret_files);
        for member in &mut members {
            member.folder.marketplaces_with_credentials = with_credentials.clone();
        }
        let lists_others = marketplaces.entries().any(|(_, entry)| entry.home() != Some(""));
        // Where nothing is found, reading the root says why.
        let is_only_root = members.is_empty() && (root_is_plugin || !lists_others);
        let root_entries = offers.folders.get("");
        let has_root = root_entries.is_some() || is_only_root;
        findings.extend(missing_entries(&offers.missing));
        findings.extend(offers.in_other_format_finding(from, has_root));
        // An extension takes in the plugins that it names, and names the rest itself.
        if !is_extension {
            findings.extend(offers.unlisted.iter().map(|place| unlisted(place)));
            findings.extend(samples(&offers.samples));
        }
        if !has_root {
            findings.extend(skills_outside(&members, &folder.tree));
            return Self { members, rest: Some(folder), marketplaces, findings };
        }
        folder.listing = root_entries.and_then(|entries| joined_entry(entries));
        marketplaces.is_as_written = marketplaces.are_as_written(&folder.tree, &members);
        let from = from.filter(|format| is_only_root || has_format(&folder.tree, "", *format));
        members.insert(0, Member::root(folder, from));
        Self { members, rest: None, marketplaces, findings }
    }

    /// The findings with their lines and whole paths, for a command that reads several folders.
    pub fn located_findings(&self) -> Vec<Finding> {
        self.rest.as_ref().map(|rest| rest.located(self.findings.clone())).unwrap_or_default()
    }

    /// Takes out the plugin at the root, if there is one.
    pub fn take_root(&mut self) -> Option<Member> {
        (self.rest.is_none() && !self.members.is_empty()).then(|| self.members.remove(0))
    }

    /// Takes the members, and works through them in parallel. The results keep their order.
    pub fn each<T: Send>(&mut self, input: &Input, work: impl Fn(Member) -> T + Sync) -> Vec<T> {
        let (members, done) = (std::mem::take(&mut self.members), AtomicUsize::new(0));
        let total = members.len();
        if total <= 1 {
            // Starting threads would cost more than one plugin does.
            return members.into_iter().map(work).collect();
        }
        let tick = |_: &T| {
            if let Some(progress) = input.progress {
                progress(done.fetch_add(1, Ordering::Relaxed) + 1, total);
            }
        };
        members.into_par_iter().with_max_len(1).map(&work).inspect(tick).collect()
    }
}

impl Member {
    fn root(folder: Folder, from: Option<Format>) -> Self {
        Self { place: String::new(), folder, from, picked: false }
    }
}

/// A link that leads to a listed plugin is only another way to spell that plugin's path.
fn drop_aliases(folder: &mut Folder, marketplaces: &Marketplaces) {
    let listed: HashSet<&str> = marketplaces.entries().filter_map(|(_, entry)| entry.home()).collect();
    let spelled: HashSet<&str> = marketplaces.entries().filter_map(|(_, entry)| entry.spelled.as_deref()).collect();
    let aliases = folder.links.keys().filter(|link| spelled.contains(&***link) && !listed.contains(&***link));
    for alias in aliases.cloned().collect::<Vec<_>>() {
        folder.split_off(&alias);
        folder.left_out.remove(&alias);
    }
}

/// Makes a member of each plugin below the root. Those that have a folder to themselves leave `folder`.
fn deal_out(folder: &mut Folder, offers: &Offers, from: Option<Format>) -> Vec<Member> {
    let below_root: Vec<(&String, &Vec<&Listing>)> =
        offers.folders.iter().filter(|(place, _)| !place.is_empty()).collect();
    let used_by_root = match offers.folders.contains_key("") && !below_root.is_empty() {
        true => folders_in_use(&folder.tree),
        false => HashSet::new(),
    };
    let is_part_of_another = |place: &str| {
        let is_inside = path::ancestors(path::parent(place)).any(|holder| offers.folders.contains_key(holder));
        let is_migrated = folder.tree.contains_key(&path::join(place, CONFIG));
        path::escapes(place) || is_inside || used_by_root.contains(place) && !is_migrated
    };
    let (parts, whole): (Vec<_>, Vec<_>) = below_root.into_iter().partition(|(place, _)| is_part_of_another(place));

    let shared = Shared::new(folder, &offers.picks);
    let picks = offers.picks.iter().map(|entry| shared.pick(entry));
    let parts = parts.iter().map(|(place, entries)| {
        let listing = joined_entry(entries);
        let name = listing.as_ref().map_or(path::name(place), |entry| &entry.name).to_owned();
        Folder { listing, name, ..folder.subfolder(place) }
    });
    let mut copies: Vec<Folder> = picks.chain(parts).collect();
    let mut names = HashSet::new();
    copies.retain(|copy| names.insert(name::slug(&copy.name, ".")));

    let member = |place: String, folder: Folder, picked: bool| {
        let from = from.filter(|format| has_format(&folder.tree, "", *format));
        Member { place, folder, from, picked }
    };
    let mut members: Vec<Member> =
        copies.into_iter().map(|copy| member(free_place(&copy.name, &folder.tree, offers), copy, true)).collect();
    for (place, entries) in whole {
        members.push(member(
            place.clone(),
            Folder { listing: joined_entry(entries), ..folder.split_off(place) },
            false,
        ));
    }
    if folder.tree.has_folder("..") {
        folder.split_off("..");
    }
    members
}

/// The folders that hold a component of the plugin at the root, or a program that one of them starts.
fn folders_in_use(tree: &Tree) -> HashSet<String> {
    let mut readings: Vec<_> =
        Format::all().filter_map(|format| Some((format.facts(), format.detect(tree)?))).collect();
    if readings.is_empty() {
        readings.push((catalog::facts(), catalog::MANIFEST.to_owned()));
    }
    let mut files = BTreeSet::new();
    for (facts, manifest) in readings {
        let parsed = facts.components(tree, &manifest, "");
        files.extend(parsed.plugin.components().map(Component::key).filter_map(|key| parsed.place(&key).file));
        files.extend(parsed.plugin.command_words().flat_map(Text::bundled_paths));
    }
    files.iter().flat_map(|file| path::ancestors(file)).map(str::to_owned).collect()
}

/// Where the copy of a plugin goes: `plugins/<name>`, unless something else is there.
fn free_place(plugin: &str, tree: &Tree, offers: &Offers) -> String {
    let is_free = |place: &String| {
        let is_taken = |holder: &str| offers.folders.contains_key(holder) || tree.contains_key(holder);
        !tree.has(place) && !path::ancestors(place).any(is_taken)
    };
    let folders = ["plugins".to_owned()].into_iter().chain((2..).map(|number| format!("plugins-{number}")));
    folders.map(|folder| path::join(&folder, &name::slug(plugin, "."))).find(is_free).unwrap_or_default()
}

/// A plugin's entries in several marketplaces as one, with all the components that their clients read in them.
fn joined_entry(entries: &[&Listing]) -> Option<Listing> {
    let mut supplying =
        entries.iter().filter(|entry| entry.components != EntryComponents::Ignored && entry.has_components());
    let first = Listing::clone(supplying.next().or(entries.first())?);
    Some(supplying.fold(first, |joined, entry| joined.with_components_of(&entry.entry, &[])))
}

fn missing_entries(missing: &[&Listing]) -> Option<Finding> {
    let names: IndexSet<&String> = missing.iter().map(|entry| &entry.name).collect();
    let places: IndexSet<&str> = missing.iter().filter_map(|entry| entry.local()).collect();
    let message = format!("These entries have no folder: {}.", listing(names));
    Some(Code::SourceMissing.at(missing.first()?.place.clone(), message).with_paths(places))
}

/// The skills in what is left once the plugins are taken out. Those that a plugin links to or picks are its own.
fn skills_outside(members: &[Member], rest: &Tree) -> Vec<Finding> {
    let is_skill = |file: &&String| path::name(file).eq_ignore_ascii_case(SKILL_FILE);
    if !rest.keys().any(|file| is_skill(&file)) {
        return Vec::new();
    }
    let skills = || members.iter().flat_map(|member| member.folder.tree.iter()).filter(|(file, _)| is_skill(file));
    let names: HashSet<&str> = skills().map(|(file, _)| path::name(path::parent(file))).collect();
    let texts: HashSet<String> = skills().filter_map(|(_, file)| file.digest().ok()).collect();
    let is_delivered = |file: &str| rest[file].digest().is_ok_and(|digest| texts.contains(&digest));
    stray_skills(rest.keys().map(String::as_str), rest, &names, is_delivered)
}

fn unlisted(place: &str) -> Finding {
    let message = "It holds a plugin that no marketplace lists, so it counts as plain files of the plugin around it.";
    Code::PluginNotRead.at(Place::file(place), message)
}

fn samples(places: &[String]) -> Option<Finding> {
    let message = format!("Taken for samples, not for plugins of this repository: {}.", listing(places));
    (!places.is_empty()).then(|| Code::Samples.say(message).with_paths(places))
}

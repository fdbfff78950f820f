//! Finds the plugins in a folder: one at its root, those that a marketplace lists, or a folder of them.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::shared::Shared;
use super::{Folder, Input};
use crate::adapters::Format;
use crate::adapters::syntax::catalog::{self, Catalog, Listing};
use crate::client::EntryComponents;
use crate::model::{SKILL_FILE, name};
use crate::report::{Code, Finding, listing};
use crate::tree::{Tree, path};

/// Folders whose plugins are samples or dependencies, unless a marketplace lists them.
const PASSED_OVER: [&str; 7] =
    ["node_modules", "fixtures", "testdata", "test", "tests", crate::carry::FOLDER, crate::GENERATED_FOLDER];

#[derive(Default)]
pub struct Repository {
    pub members: Vec<Member>,
    /// Everything outside the plugins. `None` if the folder is itself a plugin.
    pub rest: Option<Folder>,
    pub catalogs: Vec<Catalog>,
    /// The marketplace files that hold a credential.
    pub secret_files: Vec<String>,
    pub findings: Vec<Finding>,
}

pub struct Member {
    /// The plugin's folder in the repository.
    pub place: String,
    pub folder: Folder,
    /// It is only a marketplace entry that picks files from a shared folder, and `place` is where it will go.
    pub picked: bool,
}

impl Repository {
    /// With `nested`, a plugin at the root does not hide those below it.
    pub fn of(mut folder: Folder, from: Option<Format>, nested: bool) -> Self {
        let is_gathered = from.map_or_else(|| Format::EXTENSION.suits(&folder.tree), Format::is_gathered);
        let is_plugin = is_gathered || Format::all().any(|format| format.detect(&folder.tree).is_some());
        let mut findings = Vec::new();
        let mut files = folder.tree.only(catalog::paths());
        let (secret_files, _) = crate::secrets::scrub(&mut files);
        let catalogs = catalog::read_all(&files, &mut findings);
        super::outputs::leave_out(&mut folder, is_plugin, &catalogs);
        let entries = || catalogs.iter().flat_map(|catalog| &catalog.entries);
        let mut places: BTreeMap<String, Option<&Listing>> = BTreeMap::new();
        if !is_plugin || nested {
            places.extend(manifest_folders(&folder.tree, from).map(|place| (place, None)));
        }
        let (mut picked, mut missing, mut sharers) = (Vec::new(), Vec::new(), HashMap::<&str, Vec<&str>>::new());
        entries().for_each(|entry| sharers.entry(entry.local().unwrap_or("/")).or_default().push(&entry.name));
        // In place, the only entry may have the root for its own, unless it leaves skills there out.
        let is_whole = |entry: &Listing| {
            let declared: HashSet<String> = entry.declared_paths().collect();
            let is_listed = |file: &str| path::ancestors(file).any(|holder| declared.contains(holder));
            let mut skills = folder.tree.under("skills").filter(|(file, _)| path::name(file) == SKILL_FILE);
            entries().all(|other| other.local() == Some(""))
                && (entry.entry.get("skills").is_none() || skills.all(|(file, _)| is_listed(file)))
        };
        for (entry, place) in
            entries().filter(|_| !is_plugin || nested).filter_map(|entry| Some((entry, entry.local()?)))
        {
            let is_shared = place.is_empty() && !(nested && is_whole(entry))
                || sharers.get(place).is_some_and(|names| names.iter().any(|name| *name != entry.name));
            let has = |format: Format| {
                format.manifests().iter().any(|manifest| folder.tree.contains_key(&path::join(place, manifest)))
            };
            match Format::all().any(has) {
                true if place.is_empty()
                    || from.is_some_and(|format| !has(format))
                    || place.contains(crate::GENERATED_FOLDER) => {}
                false if is_shared && (!place.is_empty() || entry.declared_paths().next().is_some()) => {
                    picked.push((entry, place))
                }
                false if !folder.tree.has_folder(place) || place.is_empty() => {
                    missing.extend((!place.is_empty()).then_some(entry))
                }
                _ => {
                    let known = places.entry(place.to_owned()).or_default();
                    *known = most_telling(known.iter().copied().chain([entry]));
                }
            }
        }
        if let Some(first) = missing.first() {
            let names: indexmap::IndexSet<&String> = missing.iter().map(|entry| &entry.name).collect();
            findings.push(
                Code::SourceMissing
                    .at(first.place.clone(), format!("These entries have no folder: {}.", listing(names))),
            );
        }
        let mut members: Vec<Member> = Vec::new();
        let (mut taken, shared) = (HashSet::new(), Shared::new(&folder, &picked));
        for (entry, place) in picked {
            let target = format!("plugins/{}", name::slug(&entry.name, "."));
            if taken.insert(target.clone()) {
                members.push(Member { place: target, folder: shared.pick(place, entry), picked: true });
            }
        }
        let outermost = places
            .iter()
            .filter(|(place, _)| !path::ancestors(path::parent(place)).any(|holder| places.contains_key(holder)));
        for (place, entry) in outermost {
            let folder = Folder { listing: entry.cloned(), ..folder.split_off(place) };
            members.push(Member { place: place.clone(), folder, picked: false });
        }
        let lists_others = entries().any(|entry| entry.local() != Some(""));
        if is_plugin || members.is_empty() && !lists_others {
            folder.listing = most_telling(entries().filter(|entry| entry.local() == Some(""))).cloned();
            members.insert(0, Member { place: String::new(), folder, picked: false });
            // A plugin's own marketplace file is one of its plain files, broken or not.
            return Self {
                members,
                rest: None,
                catalogs,
                secret_files,
                findings: if nested { findings } else { Vec::new() },
            };
        }
        Self { members, rest: Some(folder), catalogs, secret_files, findings }
    }

    /// Takes the members, and works through them in parallel. The results keep their order.
    pub fn each<T: Send>(&mut self, input: &Input, work: impl Fn(Member) -> T + Sync) -> Vec<T> {
        let (members, done) = (std::mem::take(&mut self.members), AtomicUsize::new(0));
        let total = members.len();
        if total == 1 {
            // Starting threads would cost more than one plugin does.
            return members.into_iter().map(work).collect();
        }
        let tick = |_: &T| {
            input.progress.into_iter().for_each(|progress| progress(done.fetch_add(1, Ordering::Relaxed) + 1, total))
        };
        members.into_par_iter().with_max_len(1).map(&work).inspect(tick).collect()
    }
}

/// Of a plugin's entries in several marketplaces, the first with components that its client reads, else the first.
fn most_telling<'a>(entries: impl Iterator<Item = &'a Listing>) -> Option<&'a Listing> {
    entries.min_by_key(|entry| entry.components == EntryComponents::Ignored || entry.declared().next().is_none())
}

/// The folders below the root that hold a manifest.
fn manifest_folders(tree: &Tree, from: Option<Format>) -> impl Iterator<Item = String> {
    let formats = Format::all().filter(|format| from.is_none_or(|from| from == *format));
    let manifests: Vec<String> = formats.flat_map(Format::manifests).map(|manifest| format!("/{manifest}")).collect();
    let mut names: Vec<&str> = Format::all().flat_map(Format::manifests).map(|manifest| path::name(manifest)).collect();
    names.sort_unstable();
    names.dedup();
    tree.keys().filter(move |file| names.contains(&path::name(file))).filter_map(move |file| {
        let place =
            manifests.iter().filter_map(|manifest| file.strip_suffix(manifest)).min_by_key(|place| place.len())?;
        let is_meant = |name: &str| !name.starts_with('.') && !PASSED_OVER.contains(&name);
        place.split('/').all(is_meant).then(|| place.to_owned())
    })
}

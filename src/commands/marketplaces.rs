//! The marketplace files of a converted repository. Every entry in them leads to a plugin of the output.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use crate::adapters::syntax::catalog::{self, Catalog, Listing, Origin};
use crate::adapters::syntax::{data, json};
use crate::carry::Carry;
use crate::client::{CatalogFacts, Client};
use crate::model::{Metadata, name};
use crate::pipeline::catalogs;
use crate::report::{Code, Finding, listing};
use crate::source::Marketplaces;
use crate::tree::{Tree, path};

/// What a marketplace needs to know of one converted plugin.
pub struct Listed {
    pub place: String,
    pub picked: bool,
    pub metadata: Metadata,
    /// Whether it is in the output, if only from an earlier run.
    pub works: bool,
    /// Its files that hold a credential, by their paths in the repository.
    pub with_credentials: Tree,
}

/// The marketplaces of one source, on their way to one target.
pub struct Rewrite<'a> {
    pub source: &'a Marketplaces,
    pub target: &'a Client,
    /// For a marketplace that has no name yet.
    pub name: &'a str,
    pub bare: bool,
    pub root: Root,
}

/// What the repository's root is in the output.
#[derive(Clone, Copy, PartialEq)]
pub enum Root {
    /// Plain files.
    NoPlugin,
    Converted,
    /// A plugin that is back in the format that it was written in.
    Restored,
    /// The same, and nothing about the marketplaces was edited on the way, so they come back as they were too.
    RestoredWhole,
}

impl Marketplaces {
    /// Whether a plugin at the root can keep them as plain files: they say no more than that it is there.
    pub(super) fn only_list_root(&self, old_name: &str, new_name: &str) -> bool {
        let holds = |entry: &Listing| match entry.local() {
            Some(place) => {
                place.is_empty() && !entry.has_components() && (entry.name != old_name || old_name == new_name)
            }
            None => true,
        };
        let mut at_root = self.at_root();
        self.carried.is_empty() && at_root.all(|catalog| !catalog.is_indirect && catalog.entries.iter().all(holds))
    }

    fn at_root(&self) -> impl Iterator<Item = &Catalog> {
        self.live.iter().chain(&self.others).filter(|catalog| catalog::base_of(&catalog.path) == Some(""))
    }
}

impl Rewrite<'_> {
    /// Gives `tree` the target's marketplaces in place of the source's, which go into the carry.
    pub fn apply(&self, tree: &mut Tree, plugins: &[Listed]) -> Vec<Finding> {
        let mut findings = Vec::new();
        let mut carry = Carry::take(tree).map_err(|finding| findings.push(*finding)).unwrap_or_default();
        let live = self.live();
        let mut originals: Tree = files(&self.source.carried);
        for path in live.iter().chain(&self.source.carried).map(|catalog| &catalog.path) {
            tree.remove(path);
            carry.files.remove(path);
        }
        if self.root == Root::RestoredWhole {
            tree.update(originals);
        } else {
            // Those that an earlier conversion wrote are no originals, unless someone has edited them.
            if !(carry.home.is_some() && self.source.is_as_written) {
                originals.update(files(&live));
            }
            let mut written = self.print(&live, plugins, &mut findings);
            data::keep_layout(&mut written, &files(&self.source.carried).into_iter().chain(files(&live)).collect());
            // The way home restores just what the carry has, so then it needs them all.
            if carry.home.is_none() {
                originals.retain(|path, file| !written.get(path).is_some_and(|new| new.same(file)));
            }
            findings.extend(not_written(&live, &written));
            tree.update(written);
            carry.files.update(originals);
        }
        if !self.bare {
            carry.put(tree);
        }
        findings
    }

    /// The files that are replaced. Another vendor's would go on listing plugins that are no longer in its format.
    fn live(&self) -> Vec<Catalog> {
        let mut live: Vec<Catalog> = match self.root {
            Root::NoPlugin => self.source.live.clone(),
            _ => self.source.at_root().cloned().collect(),
        };
        live.iter_mut().for_each(Catalog::make_direct);
        live
    }

    fn print(&self, live: &[Catalog], plugins: &[Listed], findings: &mut Vec<Finding>) -> Tree {
        let known: Vec<Catalog> =
            live.iter().chain(&self.source.carried).filter(|catalog| catalog.is_read_by_a_client()).cloned().collect();
        let entries = self.entries(plugins, findings);
        findings.extend(catalogs::note_remote(&entries));
        let mut written = Tree::default();
        if entries.is_empty() && self.root != Root::NoPlugin {
            return written;
        }
        for facts in self.target.target.catalogs {
            let own = known.iter().find(|catalog| catalog.facts.paths == facts.paths);
            let path = own.map(|own| own.path.as_str()).filter(|path| facts.paths.contains(path));
            let mut document = catalogs::print(facts, &name::slug(self.name, ""), &known, &entries, findings);
            if self.root == Root::Restored {
                self.restore_root_entry(facts, plugins, &mut document);
            }
            written.insert(path.unwrap_or(facts.paths[0]).to_owned(), json::print(&document).into());
        }
        written
    }

    /// A restored manifest lacks what its entry declared, so the entry must declare it again.
    fn restore_root_entry(&self, facts: &CatalogFacts, plugins: &[Listed], document: &mut Value) {
        let is_copy =
            |entry: &Listing| plugins.iter().any(|plugin| path::name(&plugin.place) == name::slug(&entry.name, "."));
        let own = self.source.carried.iter().filter(|catalog| catalog.facts.paths == facts.paths);
        let at_root = own.flat_map(|catalog| &catalog.entries).filter(|entry| entry.local() == Some(""));
        for original in at_root.filter(|entry| entry.has_components() && !is_copy(entry)) {
            let printed = document.get_mut("plugins").and_then(Value::as_array_mut).into_iter().flatten();
            for entry in printed.filter(|entry| entry["name"] == original.entry["name"]) {
                entry.clone_from(&original.entry);
            }
        }
    }

    /// What the target's marketplaces should list.
    fn entries(&self, plugins: &[Listed], findings: &mut Vec<Finding>) -> Vec<Listing> {
        if self.source.live.is_empty() && self.source.carried.is_empty() {
            let working = plugins.iter().filter(|plugin| plugin.works);
            return working.map(|plugin| catalogs::listing_for(&plugin.place, &plugin.metadata)).collect();
        }
        let by_place: HashMap<&str, &Listed> = plugins.iter().map(|plugin| (plugin.place.as_str(), plugin)).collect();
        let copies = plugins.iter().filter(|plugin| plugin.picked || self.source.made_copy_at(&plugin.place));
        let copies: HashMap<&str, &Listed> = copies.map(|copy| (path::name(&copy.place), copy)).collect();
        let plugin_of = |entry: &Listing| {
            let home = entry.home()?;
            copies.get(name::slug(&entry.name, ".").as_str()).or(by_place.get(home)).copied()
        };
        let mut names = HashSet::new();
        let mut entries = Vec::new();
        for entry in self.offered(|entry| entry.local().is_none() || plugin_of(entry).is_some()) {
            let entry = match plugin_of(&entry) {
                Some(plugin) => pointed_at(plugin, entry, findings),
                None => Some(entry),
            };
            entries.extend(entry.filter(|entry| names.insert(entry.name.clone())));
        }
        entries
    }

    /// One entry for each name. Where marketplaces give a name to different folders, the target's own decides.
    fn offered(&self, is_there: impl Fn(&Listing) -> bool) -> Vec<Listing> {
        let Marketplaces { live, others, carried, .. } = self.source;
        let united = |catalogs: &mut dyn Iterator<Item = &Catalog>| {
            let mut catalogs: Vec<Catalog> = catalogs.cloned().collect();
            catalogs.sort_by_key(|catalog| !catalog.is_for(self.target.target.format));
            for catalog in &mut catalogs {
                catalog.entries.retain(&is_there);
            }
            catalogs::united(&catalogs)
        };
        let mut entries = united(&mut live.iter().chain(others));
        // An entry that the last target could not hold comes back. One that it could hold was deleted.
        let names: HashSet<String> = entries.iter().map(|entry| entry.name.clone()).collect();
        let was_left_out = |entry: &Listing| live.iter().all(|catalog| !can_list(catalog.facts, entry));
        let earlier = united(&mut carried.iter()).into_iter();
        entries.extend(earlier.filter(|old| !names.contains(&old.name) && was_left_out(old)));
        entries
    }
}

fn files(catalogs: &[Catalog]) -> Tree {
    catalogs.iter().map(|catalog| (&catalog.path, &catalog.file)).collect()
}

fn can_list(facts: &CatalogFacts, entry: &Listing) -> bool {
    let document = catalogs::print(facts, "", &[], std::slice::from_ref(entry), &mut Vec::new());
    !json::items(&document["plugins"]).is_empty()
}

/// The entry for a converted plugin. `None` if it did not convert.
fn pointed_at(plugin: &Listed, mut entry: Listing, findings: &mut Vec<Finding>) -> Option<Listing> {
    let name = &entry.name;
    if !plugin.works {
        findings.push(Code::EntryLeftOut.at(entry.place, format!("{name} is left out: it did not convert.")));
        return None;
    }
    let listed = entry.entry.get("version").and_then(json::text);
    if let Some((listed, own)) = listed.zip(plugin.metadata.version.as_ref()).filter(|(listed, own)| listed != *own) {
        let message =
            format!("The marketplace lists {name} as {listed}, and its manifest says {own}. Each keeps its own.");
        findings.push(Code::Disagreement.at(entry.place.inner("/version"), message).with_fix("make them agree"));
    }
    // Codex wants an entry to have its plugin's own name.
    entry.name.clone_from(&plugin.metadata.name);
    entry.origin = Origin::Local(plugin.place.clone());
    Some(entry.without_components())
}

fn not_written(live: &[Catalog], written: &Tree) -> Option<Finding> {
    let paths: Vec<&String> =
        live.iter().map(|catalog| &catalog.path).filter(|path| !written.contains_key(*path)).collect();
    let message = format!("The output leaves out {}, which the target does not need.", listing(&paths));
    let finding =
        Code::FilesCarried.say(message).with_fix("nothing; export to that marketplace's own client to get it");
    (!paths.is_empty()).then(|| finding.with_paths(paths))
}

//! What a converted repository holds besides its plugins: the target's marketplaces, and the other files as they were.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::convert::Outcome;
use super::deliver::{Delivery, Origin};
use crate::adapters::syntax::catalog::{self, Catalog, Listing};
use crate::adapters::syntax::{data, json};
use crate::carry::{self, Carry};
use crate::client::Client;
use crate::error::Result;
use crate::model::{Metadata, name};
use crate::pipeline::catalogs;
use crate::plan::Patch;
use crate::report::{Code, Finding, Report};
use crate::secrets;
use crate::source::Folder;

/// One plugin of a repository, converted for one target.
pub struct Converted {
    pub place: String,
    pub picked: bool,
    pub metadata: Metadata,
    pub report: Report,
    pub patch: Patch,
}

impl Delivery<'_> {
    pub fn mirror(
        &self,
        rest: &Folder,
        live: &[Catalog],
        target: &Client,
        plugins: &[Converted],
        outcome: &mut Outcome,
    ) -> Result<()> {
        let mut tree = rest.tree.clone();
        let (scrubbed, mut findings) = secrets::scrub(&mut tree);
        findings.extend(rest.findings(|_| false));

        let mut carried = Carry::take(&mut tree).map_err(|finding| findings.push(*finding)).unwrap_or_default().files;
        let earlier = catalog::read_all(&carried, &mut findings);
        let entries = entries(live, &earlier, plugins, outcome);
        findings.extend(catalogs::note_remote(&entries));
        carried.extend(live.iter().filter_map(|catalog| tree.remove_entry(&catalog.path)));

        let known: Vec<Catalog> = live.iter().cloned().chain(earlier).collect();
        for facts in target.target.catalogs {
            let own = known.iter().find(|catalog| std::ptr::eq(catalog.facts, *facts));
            let (path, document) = (
                own.map_or(facts.paths[0], |own| &own.path),
                catalogs::print(facts, &name::slug(&rest.name, ""), &known, &entries, &mut findings),
            );
            tree.insert(path.to_owned(), json::print(&document).into());
        }
        data::keep_layout(&mut tree, &carried);
        carried.retain(|path, file| !tree.get(path).is_some_and(|written| written.same(file)));
        if !self.conversion.options.bare {
            Carry { files: carried, ..Carry::default() }.put(&mut tree);
        }
        findings.extend(self.leftovers(plugins));
        findings.retain(|finding| !outcome.findings.contains(finding));
        outcome.findings.append(&mut findings);
        if !outcome.findings.iter().any(|finding| finding.is_error())
            && plugins.iter().any(|plugin| !plugin.report.failed()) | plugins.is_empty()
        {
            let delivered =
                self.tree(tree, "", &Origin { folder: rest, scrubbed: &scrubbed, moved: &BTreeMap::new() })?;
            outcome.findings.extend(delivered.conflicts);
            outcome.patch.append(delivered.patch);
        }
        Ok(())
    }

    /// Outputs of an earlier run, beside those of this one.
    fn leftovers(&self, plugins: &[Converted]) -> Vec<Finding> {
        let places: HashSet<PathBuf> = plugins.iter().map(|plugin| self.root.join(&plugin.place)).collect();
        let holders: BTreeSet<&Path> =
            places.iter().filter_map(|place| place.parent()).filter(|_| !self.is_first).collect();
        let siblings = holders
            .into_iter()
            .flat_map(|holder| holder.read_dir().into_iter().flatten().flatten())
            .map(|entry| entry.path());
        let stale: BTreeSet<PathBuf> =
            siblings.filter(|folder| !places.contains(folder) && folder.join(carry::FOLDER).is_dir()).collect();
        stale
            .iter()
            .map(|folder| {
                Code::OutputStale.say(format!("{} is from a plugin that the source no longer has.", folder.display()))
            })
            .collect()
    }
}

/// What the target's marketplaces should list.
fn entries(live: &[Catalog], earlier: &[Catalog], plugins: &[Converted], outcome: &mut Outcome) -> Vec<Listing> {
    let works = |plugin: &&Converted| {
        plugin.report.findings.iter().all(|finding| !finding.is_error() || finding.code == Code::WriteConflict)
    };
    let mut entries = catalogs::united(live);
    // An entry that the last target could not hold comes back. One that it could hold was deleted.
    let was_left_out = |entry: &Listing| {
        live.iter().all(|catalog| {
            catalogs::print(catalog.facts, "", &[], std::slice::from_ref(entry), &mut Vec::new())["plugins"]
                == serde_json::json!([])
        })
    };
    let lost: Vec<Listing> = catalogs::united(earlier)
        .into_iter()
        .filter(|old| was_left_out(old) && entries.iter().all(|new| new.name != old.name))
        .collect();
    entries.extend(lost);
    if live.is_empty() && earlier.is_empty() {
        return plugins
            .iter()
            .filter(works)
            .map(|plugin| catalogs::listing_for(&plugin.place, &plugin.metadata))
            .collect();
    }
    let by_place: HashMap<&str, &Converted> = plugins.iter().map(|plugin| (plugin.place.as_str(), plugin)).collect();
    let convert = |mut entry: Listing| {
        let Some(place) = entry.local() else { return Some(entry) };
        let picked =
            by_place.get(format!("plugins/{}", name::slug(&entry.name, ".")).as_str()).filter(|plugin| plugin.picked);
        let plugin = picked.or(by_place.get(place))?;
        if !works(plugin) {
            outcome
                .findings
                .push(Code::EntryLeftOut.at(entry.place, format!("{} is left out: it did not convert.", entry.name)));
            return None;
        }
        let listed = entry.entry.get("version").and_then(json::text);
        if let Some((listed, own)) = listed.zip(plugin.metadata.version.as_ref()).filter(|(listed, own)| listed != *own)
        {
            let message = format!(
                "The marketplace lists {} as {listed}, and its manifest says {own}. Each keeps its own.",
                entry.name
            );
            outcome
                .findings
                .push(Code::Disagreement.at(entry.place.inner("/version"), message).with_fix("make them agree"));
        }
        // Codex wants an entry to have its plugin's own name.
        (entry.name, entry.origin) = (plugin.metadata.name.clone(), catalog::Origin::Local(plugin.place.clone()));
        Some(entry.without_components())
    };
    let mut names = HashSet::new();
    entries.into_iter().filter_map(convert).filter(|entry| names.insert(entry.name.clone())).collect()
}

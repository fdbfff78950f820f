//! `sync`: regenerates the vendor files and marketplaces from the standard files.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Serialize;

use super::site::{self, Site};
use crate::adapters::syntax::{data, json};
use crate::error::Result;
use crate::inplace::{self, CONFIG, Stored, catalogs};
use crate::model::Metadata;
use crate::plan::{Base, Change, Patch, Plan};
use crate::report::{Code, Finding, Place, as_text, locate};
use crate::source::{Folder, Input, Member};

/// A sync to carry out, or only to check.
#[derive(Clone, Debug, Default)]
pub struct Synchronization {
    /// The repository or plugin.
    pub input: Input,
    /// Write nothing, and report each stale, missing or edited file as an error.
    pub check: bool,
    /// Overwrite generated files that were edited by hand.
    pub force: bool,
}

/// What a sync did, or found.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct SyncOutcome {
    /// One report for each migrated plugin.
    pub plugins: Vec<SyncReport>,
    /// Findings about the marketplaces.
    pub findings: Vec<Finding>,
    /// The files that were written or deleted.
    pub written: Vec<String>,
    /// What is out of step and was not written, as a unified diff.
    #[serde(rename = "diff", skip_serializing_if = "Patch::is_empty")]
    #[schemars(with = "Option<String>")]
    pub patch: Patch,
}

/// The sync of one plugin.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct SyncReport {
    /// The plugin's name.
    pub name: String,
    /// The plugin's folder.
    #[serde(serialize_with = "as_text")]
    pub source: PathBuf,
    /// What the user should know.
    pub findings: Vec<Finding>,
}

impl SyncOutcome {
    /// Whether everything is in step now.
    pub fn succeeded(&self) -> bool {
        !self.plugins.iter().flat_map(|plugin| &plugin.findings).chain(&self.findings).any(Finding::is_error)
    }
}

impl Synchronization {
    /// Brings each migrated plugin in step. One with an error is not written; its neighbours still are.
    pub fn run(&self) -> Result<SyncOutcome> {
        let mut site = Site::open(&self.input, !self.check)?;
        let (mut outcome, mut changes, mut members) = (SyncOutcome::default(), Vec::new(), Vec::new());
        let parts = site.repository.each(&self.input, |Member { place, folder, .. }| {
            let (member, mut findings, changes) = match Stored::read(&folder.tree)? {
                Ok(stored) => self.plugin(&place, &folder, stored),
                Err(finding) => (None, vec![*finding], Vec::new()),
            };
            locate(&mut findings, &folder.tree);
            let name = member.as_ref().map_or(folder.name, |member| member.metadata.name.clone());
            Some((
                SyncReport { name, source: folder.path, findings },
                member,
                site::below(&place, changes).collect::<Vec<_>>(),
            ))
        });
        let mut withheld = Vec::new();
        for (report, member, own) in parts.into_iter().flatten() {
            if report.findings.iter().any(Finding::is_error) { &mut withheld } else { &mut changes }.extend(own);
            outcome.plugins.push(report);
            members.extend(member);
        }
        outcome.findings.extend(site.repository.findings.drain(..).filter(Finding::is_error));
        if outcome.plugins.is_empty() {
            outcome.findings.push(
                Code::NoPlugin.say(format!("No plugin here has a {CONFIG}.")).with_fix("run plugconv migrate first"),
            );
        }
        let updated =
            catalogs::update(&site.catalog_files, &site.repository.catalogs, &members, &[], &mut outcome.findings);
        let of_catalogs = site::changes(&site.catalog_files, &updated);
        if self.check {
            outcome.findings.extend(of_catalogs.iter().map(|change| drift(change, false)));
            withheld.extend(of_catalogs);
        } else {
            changes.extend(of_catalogs);
            outcome.written = changes.iter().map(|change| change.path.clone()).collect();
            site.apply(changes)?;
        }
        withheld.retain(|change| !change.path.ends_with("/sync.json"));
        let plan = Plan::from(withheld);
        outcome.patch = Patch::of(&plan, &Base::default());
        locate(&mut outcome.findings, &site.catalog_files);
        Ok(outcome)
    }

    fn plugin(
        &self,
        place: &str,
        folder: &Folder,
        stored: Stored,
    ) -> (Option<catalogs::Member>, Vec<Finding>, Vec<Change>) {
        let member = |metadata| Some(catalogs::Member { place: place.to_owned(), stored: stored.clone(), metadata });
        if self.check && stored.is_current(&folder.tree) {
            let manifest = data::at(&folder.tree, "plugin.json").unwrap_or_default();
            let text = |key: &str| manifest.get(key).and_then(json::text);
            return (
                member(Metadata {
                    name: text("name").unwrap_or_default(),
                    version: text("version"),
                    ..Metadata::default()
                }),
                Vec::new(),
                Vec::new(),
            );
        }
        let mut generated =
            inplace::generate(&folder.tree, &folder.tree, &stored, &folder.name, folder.listing.as_ref());
        if generated.findings.iter().any(Finding::is_error) {
            return (None, generated.findings, Vec::new());
        }
        stored.clone().write(&mut generated.tree, &generated.paths);
        let (changes, mut findings) = (site::changes(&folder.tree, &generated.tree), generated.findings);
        let edited: Vec<&String> = site::edited(&stored, &changes).map(|change| &change.path).collect();
        if self.check {
            let drifted = changes.iter().filter(|change| !Stored::is_own_file(&change.path));
            findings.extend(drifted.map(|change| drift(change, edited.contains(&&change.path))));
        } else {
            findings.extend(edited.iter().filter(|_| !self.force).map(|file| site::edit_conflict(file)));
            let obstacles = site::obstacles(folder, &changes).into_iter();
            findings.extend(obstacles.map(|obstacle| {
                Code::WriteConflict
                    .at(obstacle.place, obstacle.message)
                    .with_fix("replace it with a real, tracked file")
            }));
        }
        (member(generated.metadata), findings, changes)
    }
}

fn drift(change: &Change, is_edited: bool) -> Finding {
    let place = Place::file(&change.path);
    match (&change.before, &change.after) {
        _ if is_edited => Code::GeneratedEdited.at(place, "This generated file was edited by hand."),
        (None, _) => Code::GeneratedMissing.at(place, "This generated file is missing."),
        (_, None) => Code::GeneratedStale.at(place, "Nothing generates this file any more."),
        _ => Code::GeneratedStale.at(place, "This file is out of step with the standard files."),
    }
}

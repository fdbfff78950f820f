//! Reads a migrated plugin back as each client would, and names what does not arrive.

use std::collections::HashSet;

use super::{Serving, Stored};
use crate::GENERATED_FOLDER;
use crate::adapters::Format;
use crate::client::{Client, Delivery};
use crate::model::{Id, Kind, is_aside, name};
use crate::pipeline::{Loaded, load};
use crate::report::{Class, Code, Finding, Place, listing};
use crate::tree::{Tree, path};

pub fn load_as_served(client: &Client, serving: Option<Serving>, tree: &Tree, name: &str) -> Option<Loaded> {
    match serving {
        Some(Serving::Folder) => load(client, &tree.inside(&format!("{GENERATED_FOLDER}/{}", client.name)), name),
        _ => load(client, tree, name),
    }
}

/// What a client refuses, gets wrong in a server, or lacks of `documents`. A copy of its own was made to fit.
pub fn audit(client: &Client, serving: Serving, loaded: &Loaded, documents: &[Id]) -> Vec<Finding> {
    if let Some(rejection) = loaded.parsed.rejection() {
        return vec![rejection.clone()];
    }
    if serving == Serving::Folder {
        return Vec::new();
    }
    let is_about_server = |finding: &Finding| finding.components.iter().any(|key| key.0 == Kind::Server);
    let matters = |finding: &&Finding| finding.code.class() == Class::Skips || finding.code == Code::TokenUnexpanded;
    let faults = loaded
        .faults()
        .filter(|finding| is_about_server(finding) && finding.code != Code::NotDiscovered)
        .filter(matters);
    let advice = format!("set {} to \"folder\" in plugconv.toml", client.name);
    let faults = faults.map(|fault| fault.clone().with_fix(format!("correct the entry, or {advice}")));
    let slug = |id: &Id| name::slug(&id.name, "");
    let present =
        std::cell::LazyCell::new(|| loaded.components().map(|component| slug(&component.id())).collect::<HashSet<_>>());
    let is_present = |id: &&Id| present.contains(&slug(id)) || present.contains(&format!("{}-{}", slug(id), id.kind));
    let lacking = listing(documents.iter().filter(|id| !is_present(id)));
    let message = format!("{} does not get {lacking}. For that, {advice}.", loaded.facts.title);
    faults.chain((!lacking.is_empty()).then(|| Code::NotDelivered.say(message))).collect()
}

/// Commands, agents and rules that were put beside the generated ones, rather than among the standard files.
pub fn vendor_only(tree: &Tree, stored: &Stored) -> Vec<Finding> {
    let served = stored.config.served().filter(|(_, serving)| *serving == Serving::Files);
    let (mut findings, mut seen) = (Vec::new(), HashSet::new());
    for (client, kind) in
        served.flat_map(|(client, _)| [Kind::Command, Kind::Agent, Kind::Rule].map(|kind| (client, kind)))
    {
        let (own, standard) = (client.target.documents(kind), Format::STANDARD.facts().documents(kind));
        let is_document = |file: &str| {
            let depth = path::within(file, own.folder).map_or(0, |below| path::ancestors(below).count());
            own.suffixes.iter().any(|suffix| file.ends_with(suffix)) && depth <= own.depth && !is_aside(file)
        };
        let files = own
            .location
            .defaults
            .iter()
            .filter(|_| own.delivery != Delivery::Skill)
            .flat_map(|folder| tree.under(folder));
        for (file, _) in files.filter(|(file, _)| stored.is_source(file) && is_document(file) && seen.insert(*file)) {
            let place = if kind == Kind::Command { "skills/<name>/SKILL.md" } else { standard.folder };
            let finding = Code::VendorOnly.at(Place::file(file), format!("Only some clients read this {kind}."));
            findings.push(finding.with_fix(format!("for all to get it, move it to {place} and run plugconv sync")));
        }
    }
    findings
}

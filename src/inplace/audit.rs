//! Reads a migrated plugin back as each client would, and names what does not arrive.

use std::collections::{BTreeSet, HashSet};

use super::generate::STANDARD_FILES;
use super::{Generated, Serving, Stored};
use crate::GENERATED_FOLDER;
use crate::adapters::Format;
use crate::client::{Client, Delivery};
use crate::model::{Id, Key, Kind, is_aside, name};
use crate::pipeline::{Loaded, load};
use crate::report::{Class, Code, Finding, Place, by_component, listing};
use crate::tree::{Tree, path};

pub fn load_as_served(client: &Client, serving: Option<Serving>, tree: &Tree, name: &str) -> Option<Loaded> {
    match serving {
        Some(Serving::Folder) => load(client, &tree.inside(&format!("{GENERATED_FOLDER}/{}", client.name)), name),
        _ => load(client, tree, name),
    }
}

/// What a client refuses, gets wrong in a server, or lacks. A copy of its own was made to fit.
pub fn audit(client: &Client, serving: Serving, loaded: &Loaded, generated: &Generated) -> Vec<Finding> {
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
    let faults: Vec<Finding> =
        faults.map(|fault| fault.clone().with_fix(format!("correct the entry, or {advice}"))).collect();
    let explained = by_component(&faults);
    let slug = |id: &Id| name::slug(&id.name, "");
    let present =
        std::cell::LazyCell::new(|| loaded.components().map(|component| slug(&component.id())).collect::<HashSet<_>>());
    let is_present = |id: &&Id| present.contains(&slug(id)) || present.contains(&format!("{}-{}", slug(id), id.kind));
    let lacking = listing(
        generated
            .components
            .iter()
            .filter(|id| !is_present(id) && !explained.contains_key(&Key(id.kind, id.name.clone()))),
    );
    let message = format!("{} does not get {lacking}. For that, {advice}.", loaded.facts.title);
    let servers = loaded.components().filter(|component| component.key().0 == Kind::Server);
    let files: BTreeSet<String> = servers.filter_map(|server| loaded.parsed.place(&server.key()).file).collect();
    let by_hand =
        files.into_iter().filter(|file| !generated.paths.contains(file) && !STANDARD_FILES.contains(&file.as_str()));
    let by_hand = by_hand.map(|file| {
        let message = format!("{} loads servers from here, which sync does not keep in step.", loaded.facts.title);
        Code::VendorOnly.at(Place::file(&file), message).with_fix("move them to mcp.json")
    });
    faults.into_iter().chain(by_hand).chain((!lacking.is_empty()).then(|| Code::NotDelivered.say(message))).collect()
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

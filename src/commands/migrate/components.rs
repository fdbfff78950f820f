//! What becomes of each component in a client that a migration adds.

use std::collections::HashSet;

use crate::client::Client;
use crate::inplace::Serving;
use crate::model::{Component, Id, Kind};
use crate::pipeline::{Loaded, Options, Source};
use crate::report::{Code, Entry, Status};

/// The report of the conversion whose files the client gets, less what it does not load from the migrated folder.
pub fn as_served(source: &Source, client: &Client, serving: Option<Serving>, after: Option<&Loaded>) -> Vec<Entry> {
    let converted_for = if serving == Some(Serving::Standard) { Client::standard() } else { client };
    let mut entries = source.convert(converted_for, &Options { bare: true, ..Options::default() }).report.components;
    let loaded: HashSet<Id> = after.into_iter().flat_map(Loaded::components).map(comparable_id).collect();
    for entry in entries.iter_mut().filter(|entry| entry.status <= Status::Changed && entry.id.kind <= Kind::Hook) {
        let mut own = source.plugin.components().filter(|component| component.id() == entry.id).map(comparable_id);
        // A command may be a skill in the folder that all clients share.
        let as_skill = Id::skill(&entry.id.name);
        let is_loaded =
            own.any(|id| loaded.contains(&id)) || entry.became.iter().chain([&as_skill]).any(|id| loaded.contains(id));
        if !is_loaded {
            entry.status = Status::Inactive;
            entry.became = None;
            entry.details = vec!["it does not load it from the folder that it shares with other clients".into()];
            entry.codes = vec![Code::NotDelivered];
        }
    }
    entries
}

/// A hook goes by its event, under a name that is the same in every client.
fn comparable_id(component: Component) -> Id {
    match component {
        Component::Hook(.., hook) => Id { kind: Kind::Hook, name: hook.occasion() },
        other => other.id(),
    }
}

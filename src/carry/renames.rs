//! A component is known by more than its name, so that its records outlast a new one.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::{Record, origin};
use crate::adapters::syntax::json;
use crate::model::{Component, Key, Plugin, name};
use crate::tree::{digest, path};

const ORIGIN: &str = "origin";

/// What a component is known by. A document has two marks, so that either may change along with its name.
fn marks(component: Component) -> Value {
    match component {
        Component::Server(_, server) => origin(server).into(),
        Component::Document(document) => {
            let texts = document.traits.description.as_deref().into_iter().chain([&*document.body.text]);
            let mark = |text: &str| digest(format!("{} {}", document.kind, text.replace('\r', "")).as_bytes());
            texts.filter(|text| !text.trim().is_empty()).map(mark).collect()
        }
        _ => json!([]),
    }
}

/// The label of each component that has records, by its key in the files.
fn labels(records: &[Record]) -> HashMap<&str, &str> {
    let mut keys: HashMap<&str, &str> = HashMap::new();
    for Record { component, field, written, .. } in records {
        let key = keys.entry(component).or_insert(component);
        *key = written.as_ref().filter(|_| field == "key").and_then(Value::as_str).unwrap_or(key);
    }
    let mut labels = HashMap::new();
    records.iter().for_each(|record| _ = labels.entry(keys[record.component.as_str()]).or_insert(&*record.component));
    labels
}

/// Notes the marks of the components that have records, and of others that could be mistaken for those.
pub fn anchor<'a>(components: impl Iterator<Item = Component<'a>>, records: &mut Vec<Record>) {
    if records.is_empty() {
        return;
    }
    let labels = labels(records);
    let label = |key: String| labels.get(key.as_str()).map(|label| (*label).to_owned()).unwrap_or(key);
    let present: IndexMap<String, (Component, Value)> =
        components.map(|component| (label(component.key().to_string()), (component, marks(component)))).collect();
    let differs = |record: &&Record| record.field != ORIGIN && (!record.field.is_empty() || record.order.is_some());
    let differing: HashSet<&String> = records.iter().filter(differs).map(|record| &record.component).collect();
    let own = differing.iter().filter_map(|label| Some(&present.get(*label)?.1));
    // One that is gone can be mistaken too.
    let earlier = records.iter().filter(|record| record.field == ORIGIN && differing.contains(&record.component));
    let held: HashSet<Value> =
        own.chain(earlier.flat_map(|record| &record.written)).flat_map(json::items).cloned().collect();
    let is_wanted = |marks: &Value| json::items(marks).iter().any(|mark| held.contains(mark));
    let mut noted = HashSet::new();
    records.retain_mut(|record| {
        let Some((label, (component, marks))) =
            present.get_key_value(&record.component).filter(|_| record.field == ORIGIN)
        else {
            return true;
        };
        // A remote server's credentials are for the host that it had, whichever it has now.
        if !matches!(component, Component::Server(_, server) if !server.is_local()) {
            record.written = Some(marks.clone());
        }
        is_wanted(marks) && noted.insert(label)
    });
    let new = present.iter().filter(|(label, (_, marks))| is_wanted(marks) && !noted.contains(label));
    records.extend(new.map(|(label, (_, marks))| Record::new(label, ORIGIN, Some(marks.clone()), None)));
}

/// The records, with those of each missing component given to the first newcomer that has one of its marks.
/// `None` if nothing was renamed.
pub fn follow(plugin: &Plugin, records: &[Record]) -> Option<Vec<Record>> {
    let origins: Vec<&Record> = records.iter().filter(|record| record.field == ORIGIN).collect();
    origins.first()?;
    let (mut missing, mut newcomers) = (labels(records), Vec::new());
    newcomers.extend(plugin.components().filter(|component| missing.remove(&*component.key().to_string()).is_none()));
    let missing: HashMap<&str, &str> = missing.into_iter().map(|(key, label)| (label, key)).collect();
    let mut by_mark: HashMap<&Value, Vec<&str>> = HashMap::new();
    for record in origins.into_iter().rev().filter(|record| missing.contains_key(&*record.component)) {
        let marks = record.written.iter().flat_map(json::items);
        marks.for_each(|mark| by_mark.entry(mark).or_default().push(&record.component));
    }
    by_mark.values().next()?;
    let mut heirs: HashMap<&str, Component> = HashMap::new();
    for newcomer in newcomers {
        let label = json::items(&marks(newcomer)).iter().find_map(|mark| {
            let labels = by_mark.get_mut(mark)?;
            std::iter::from_fn(|| labels.pop()).find(|label| !heirs.contains_key(label))
        });
        heirs.extend(label.map(|label| (label, newcomer)));
    }
    let inherited = |record: &Record| match heirs.get(&*record.component) {
        Some(heir) => handed_to(*heir, missing[&*record.component], record),
        None => record.clone(),
    };
    (!heirs.is_empty()).then(|| records.iter().map(inherited).collect())
}

/// `was` is the key that the record's component had in the files.
fn handed_to(heir: Component, was: &str, record: &Record) -> Record {
    let (Key(_, place), mut record) = (heir.key(), record.clone());
    let (kind, old) = record.component.split_once(' ').unwrap_or_default();
    let own = match heir {
        Component::Document(document) if record.component != was => {
            let suffix = path::name(old).split_once('.').map_or("md", |(_, suffix)| suffix);
            path::join(path::parent(old), &format!("{}.{suffix}", name::slug(&document.name, "_")))
        }
        _ => place.clone(),
    };
    match record.field.as_str() {
        "key" => record.written = Some(heir.key().to_string().into()),
        "/path" => (record.written, record.original) = (Some(place.into()), Some(own.as_str().into())),
        _ => {}
    }
    Record { component: format!("{kind} {own}"), ..record }
}

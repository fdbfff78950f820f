//! Marketplace files: lists of plugins and where to get them.

mod manifest;

use serde_json::{Value, json};

pub use self::manifest::{MANIFEST, facts};
use super::{data, json};
use crate::adapters::Format;
use crate::client::{CatalogFacts, EntryComponents};
use crate::model::Object;
use crate::report::{Finding, Place};
use crate::tree::{Tree, path};

#[derive(Clone, Debug)]
pub struct Catalog {
    pub path: String,
    pub facts: &'static CatalogFacts,
    pub document: Value,
    pub entries: Vec<Listing>,
}

#[derive(Clone, Debug)]
pub struct Listing {
    pub name: String,
    pub origin: Origin,
    pub entry: Value,
    pub place: Place,
    /// What its own client makes of the components that it names.
    pub components: EntryComponents,
}

/// Where a plugin comes from.
#[derive(Clone, Debug, PartialEq)]
pub enum Origin {
    /// A folder of this repository.
    Local(String),
    /// `pins` holds its `ref` and `sha`.
    Git { url: String, path: Option<String>, pins: Object },
    /// A package or an archive, as it was written.
    Other(Value),
}

impl Origin {
    fn read(source: &Value, plugin_root: &str) -> Self {
        let text = |key: &str| source.get(key).and_then(json::text);
        let pins = json::members(source).filter(|(key, _)| matches!(key.as_str(), "ref" | "sha"));
        let git = |url: String| Self::Git {
            url,
            path: text("path"),
            pins: pins.map(|(k, v)| (k.clone(), v.clone())).collect(),
        };
        match (source.as_str(), text("source").as_deref(), text("url"), text("repo")) {
            (Some(url), ..) if url.contains("://") || url.starts_with("git@") => git(url.to_owned()),
            (Some(folder), ..) => {
                Self::Local(path::resolve(if folder.starts_with('.') { "" } else { plugin_root }, folder))
            }
            (_, Some("local"), ..) => Self::Local(path::resolve("", &text("path").unwrap_or_default())),
            (_, Some("github"), _, Some(repo)) => git(format!("https://github.com/{repo}.git")),
            (_, Some("url" | "git-subdir"), Some(url), _) if url.contains([':', '@']) => git(url),
            (_, Some("git-subdir"), Some(repo), _) => git(format!("https://github.com/{repo}.git")),
            _ => Self::Other(source.clone()),
        }
    }

    /// The spelling that most clients share. `kinds` are the other sources that this one knows.
    pub fn spell(&self, kinds: &[&str]) -> Option<Value> {
        match self {
            Self::Local(folder) => Some(json!(format!("./{folder}"))),
            Self::Git { url, path, pins } => {
                let mut source = json!({"source": if path.is_some() { "git-subdir" } else { "url" }, "url": url});
                source
                    .as_object_mut()?
                    .extend(path.iter().map(|path| ("path".into(), json!(path))).chain(pins.clone()));
                Some(source)
            }
            Self::Other(source) => kinds.contains(&source.get("source")?.as_str()?).then(|| source.clone()),
        }
    }
}

pub fn all_facts() -> impl Iterator<Item = &'static CatalogFacts> {
    Format::all()
        .filter(|format| *format != Format::STANDARD && format.is_written())
        .flat_map(|format| format.facts().catalogs)
        .copied()
}

/// Where any client's marketplace file may be.
pub fn paths() -> impl Iterator<Item = &'static str> {
    all_facts().flat_map(|facts| facts.paths).copied()
}

/// Every marketplace file at the root of a tree.
pub fn read_all(tree: &Tree, findings: &mut Vec<Finding>) -> Vec<Catalog> {
    let files =
        all_facts().flat_map(|facts| facts.paths.iter().filter_map(move |path| Some((facts, *path, tree.get(*path)?))));
    let read = |(facts, path, file): (&'static CatalogFacts, &str, &crate::tree::File)| {
        let document = data::read(path, file).map_err(|fault| findings.push(fault.in_file(path))).ok()?;
        let plugin_root = document.pointer("/metadata/pluginRoot").and_then(Value::as_str).unwrap_or_default();
        let entries = document.get("plugins")?.as_array()?.iter().enumerate().filter_map(|(index, entry)| {
            let (name, origin) = (json::text(entry.get("name")?)?, Origin::read(entry.get("source")?, plugin_root));
            let place = Place::json(path, &format!("/plugins/{index}"));
            Some(Listing { name, origin, entry: entry.clone(), place, components: facts.components })
        });
        Some(Catalog { path: path.to_owned(), facts, entries: entries.collect(), document: document.clone() })
    };
    files.filter_map(read).collect()
}

impl Listing {
    pub fn local(&self) -> Option<&str> {
        if let Origin::Local(folder) = &self.origin { Some(folder) } else { None }
    }

    /// The entry in a client's file, given that client's own entry for the plugin if there is one.
    pub fn print(&self, facts: &CatalogFacts, own: Option<&Self>) -> Option<Value> {
        let source = (facts.source)(&self.origin)?;
        let mut entry = own.map_or_else(|| json!({"name": self.name, "source": source}), |own| own.entry.clone());
        let members = entry.as_object_mut()?;
        members.insert("name".into(), json!(self.name));
        if own.is_some_and(|own| own.origin != self.origin) {
            members.insert("source".into(), source);
        }
        let shared = facts.entry_keys.iter().filter_map(|key| Some((*key, self.entry.get(key)?)));
        shared
            .filter(|(key, _)| own.is_none() || *key == "version")
            .for_each(|(key, value)| _ = members.insert(key.into(), value.clone()));
        Some(entry)
    }
}

/// A client's marketplace file. `about` lends its name, description and owner.
pub fn print(facts: &CatalogFacts, name: &str, about: Option<&Catalog>, entries: Vec<Value>) -> Value {
    if let Some(own) = about.filter(|about| std::ptr::eq(about.facts, facts)) {
        let mut document = own.document.clone();
        json::put(&mut document, "/plugins", entries.into());
        return document;
    }
    let given =
        |pointers: &[&str]| about.and_then(|about| pointers.iter().find_map(|pointer| about.document.pointer(pointer)));
    let name = given(&["/name"]).and_then(json::text).unwrap_or_else(|| name.to_owned());
    let owner = given(&["/owner/name", "/interface/displayName"]).cloned().unwrap_or_else(|| json!(name));
    let mut document = json!({"name": name});
    let fields = [
        (facts.display_name, given(&["/interface/displayName"]).cloned()),
        (
            facts.owner,
            Some(
                given(&["/owner/email"]).map_or(json!({"name": owner}), |email| json!({"name": owner, "email": email})),
            ),
        ),
        (facts.description, given(&["/description", "/metadata/description"]).cloned()),
        (Some("/plugins"), Some(entries.into())),
    ];
    fields
        .into_iter()
        .filter_map(|(pointer, value)| pointer.zip(value))
        .for_each(|(pointer, value)| json::put(&mut document, pointer, value));
    document
}

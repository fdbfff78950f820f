//! How the author's own format was laid out and spelled, so that a plugin comes back restored, not repaired.

use std::collections::HashSet;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::record::{self, Record};
use crate::adapters::Format;
use crate::adapters::syntax::{data, json, traits};
use crate::fit::{self, Brief, METADATA, file_label};
use crate::model::{Document, Key, Kind, Layout, Plugin, is_default};
use crate::tree::{File, Tree, path};

/// The format that a plugin was written in, and where its files differed from how we would write them.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Home {
    /// The format's name.
    #[schemars(with = "String")]
    pub format: Format,
    /// Where the author put things.
    pub layout: Layout,
    /// Components and files that we would have changed even for this format.
    #[serde(default, skip_serializing_if = "is_default")]
    pub exempt: Vec<String>,
    /// How its JSON and TOML differed in spelling. `component` is the file.
    #[serde(default, skip_serializing_if = "is_default")]
    pub spelling: Vec<Record>,
    /// The texts of those files, where they held comments.
    #[serde(skip)]
    pub remarked: Tree,
}

impl Home {
    /// `scrubbed` files held a credential. The laws yield to safety, so they come back as we would write them.
    pub fn of(plugin: &Plugin, layout: &Layout, format: Format, tree: &Tree, scrubbed: &[String]) -> Self {
        let (mut spelling, mut remarked) = (Vec::new(), Tree::default());
        let canonical = format.facts().write(plugin, Some(layout));
        let parse = |tree: &Tree, path: &str| data::parse(path, tree.text(path)?).ok();
        let documents: HashSet<&str> = plugin.documents.iter().map(|document| document.path.as_str()).collect();
        let is_data = |path: &&String| {
            !plugin.files.contains_key(*path) && (data::is_toml(path) || !documents.contains(path.as_str()))
        };
        let paths = tree.keys().chain(canonical.keys().filter(|path| !tree.contains_key(*path)));
        for path in paths.filter(is_data).filter(|path| !scrubbed.contains(path)) {
            let original = parse(tree, path);
            record::between(path, "", parse(&canonical, path).as_ref(), original.as_ref(), &mut spelling);
            let is_odd = |file: &&File| {
                file.executable()
                    || original
                        .as_ref()
                        .zip(file.text().ok())
                        .is_some_and(|(value, text)| data::has_remarks(path, text, value))
            };
            remarked.extend(tree.get(path).filter(is_odd).map(|file| (path.clone(), file.clone())));
        }
        // A command that the manifest holds has no file to go back to.
        for path in
            documents.into_iter().filter(|path| !tree.contains_key(*path)).collect::<std::collections::BTreeSet<_>>()
        {
            spelling.push(Record::new(
                path,
                "digest",
                canonical.get(path).and_then(|file| file.digest().ok()).map(Into::into),
                None,
            ));
        }
        let exempt = exempt(plugin, format, !scrubbed.is_empty());
        Self { format, layout: layout.clone(), exempt, spelling, remarked }
    }

    /// Spells a tree in this format as the author did, wherever it still says what it said then.
    pub fn respell(&self, tree: &mut Tree) {
        let mut files: IndexMap<&str, Vec<&Record>> = IndexMap::new();
        self.spelling.iter().for_each(|record| files.entry(&record.component).or_default().push(record));
        for (path, records) in files {
            let current = tree.get(path).cloned();
            let mut value = current.as_ref().and_then(|file| data::parse(path, file.text().ok()?).ok());
            let digest = || current.as_ref().and_then(|file| file.digest().ok()).map(Into::into);
            if current.is_some() && value.is_none() && records.iter().all(|record| record.written != digest()) {
                continue;
            }
            record::restore(&mut value, records);
            match value {
                Some(value) => tree.insert(path.to_owned(), data::print(path, &value).into()),
                None => tree.remove(path),
            };
        }
        keep_layout(tree, &self.remarked);
    }
}

/// Gives each JSON or TOML file the comments, indentation and line ends of the earlier file at its path.
pub fn keep_layout(tree: &mut Tree, earlier: &Tree) {
    for (path, file) in tree.iter_mut().filter(|(path, _)| path::has_extension(path, &["json", "toml"])) {
        let Some(old) = earlier.get(path).filter(|old| !old.is(file)) else { continue };
        if let (Ok(text), Some(value)) = (old.text(), file.text().ok().and_then(|text| data::parse(path, text).ok())) {
            *file = old.with(data::reprint(path, text, &value));
        }
    }
}

/// The same, for a client that takes no comments: only a file that is strict JSON lends its layout.
pub fn keep_strict_layout(tree: &mut Tree, earlier: &Tree) {
    let is_strict = |(path, _): &(&String, &File)| {
        data::is_toml(path) || earlier.text(path).is_some_and(|text| json::strict_fault(text).is_none())
    };
    let rewritten = earlier.iter().filter(|(path, old)| {
        path::has_extension(path, &["json", "toml"]) && tree.get(*path).is_some_and(|new| !new.is(old))
    });
    let strict = rewritten.filter(is_strict).map(|(path, file)| (path.clone(), file.clone())).collect();
    keep_layout(tree, &strict);
}

/// What fitting the plugin to its own format would change.
fn exempt(plugin: &Plugin, format: Format, scrubbed: bool) -> Vec<String> {
    let brief = Brief {
        facts: format.facts(),
        origin: format,
        allow_wider_access: false,
        portable_skills: false,
        exempt: &HashSet::new(),
    };
    let fit::Fit { plugin: fitted, moves, .. } = fit::fit(plugin.clone(), brief);
    let documents: std::collections::HashMap<&String, &Document> =
        fitted.documents.iter().map(|d| (&d.path, d)).collect();
    let is_changed = |document: &&Document| {
        let policy = |plugin: &Plugin| plugin.files.text(&traits::policy_path(document)).map(str::to_owned);
        let same = |new: &&Document| {
            (new.kind, &new.frontmatter, &new.body.text) == (document.kind, &document.frontmatter, &document.body.text)
        };
        !documents.get(&document.path).is_some_and(same) || document.traits.manual && policy(plugin) != policy(&fitted)
    };
    let servers = plugin.servers.iter().filter(|(name, server)| !scrubbed && fitted.servers.get(*name) != Some(server));
    let settings = fitted.settings.keys().filter(|key| !scrubbed && !plugin.settings.contains_key(*key));
    let hooks =
        plugin.hooks.iter().filter(|set| !fitted.hooks.contains(set) || fitted.hooks.len() != plugin.hooks.len());
    let keys = (plugin.documents.iter().filter(is_changed).map(Document::key))
        .chain(servers.map(|(name, _)| Key(Kind::Server, name.clone())))
        .chain(settings.map(|key| Key(Kind::Setting, key.clone())))
        .chain(hooks.map(|set| set.key()));
    let strays = plugin.files.keys().filter(|path| !fitted.files.contains_key(&moves.apply(path)));
    (keys.map(|key| key.to_string()))
        .chain(strays.map(|path| file_label(path)))
        .chain((fitted.metadata != plugin.metadata).then(|| METADATA.into()))
        .collect()
}

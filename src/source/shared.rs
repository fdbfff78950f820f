//! A folder from which several of a marketplace's entries pick their components.

use std::collections::HashSet;

use super::Folder;
use crate::adapters::syntax::catalog::{self, Listing};
use crate::model::name::is_word;
use crate::tree::{Tree, path};

pub struct Shared<'a> {
    repository: &'a Folder,
    /// The paths that entries name, and the folders that hold those.
    dealt_out: HashSet<String>,
}

impl<'a> Shared<'a> {
    /// Each entry comes with the place of its folder.
    pub fn new(repository: &'a Folder, entries: &[(&Listing, &str)]) -> Self {
        let named = entries.iter().flat_map(|(entry, place)| entry.declared_paths().map(|own| path::join(place, &own)));
        let dealt_out =
            named.flat_map(|named| path::ancestors(&named).map(str::to_owned).collect::<Vec<_>>()).collect();
        Self { repository, dealt_out }
    }

    /// What an entry names, the default places that are not dealt out, the licence, and what all those run.
    pub fn pick(&self, place: &str, entry: &Listing) -> Folder {
        let (all, facts) = (&self.repository.tree, catalog::facts());
        let mut roots: Vec<String> = entry.declared_paths().collect();
        if roots.is_empty() {
            roots.push(String::new());
        }
        let replaces_skills = place.is_empty() && entry.entry.get("skills").is_some();
        let defaults = facts.default_places().filter(|default| !(replaces_skills && *default == facts.skills.folder));
        let is_free = |name: &&str| !self.dealt_out.contains(&path::join(place, name));
        let licences = all.children(place).filter(|name| name.starts_with("LICENSE"));
        roots.extend(defaults.filter(is_free).map(str::to_owned).chain(licences.map(str::to_owned)));

        let at = |root: &str| {
            let root = path::join(place, root);
            all.get_key_value(&root).into_iter().chain(all.under(&root))
        };
        let mut tree: Tree = roots.iter().flat_map(|root| at(root)).collect();
        let (named, inline) = (tree.clone(), entry.entry.to_string());
        let documents = named.iter().filter(|(file, _)| path::has_extension(file, &["md", "json"]));
        let texts = documents.filter_map(|(_, file)| file.text().ok()).chain([inline.as_str()]);
        let used: HashSet<&str> = texts.flat_map(names_at_root).filter(is_free).collect();
        tree.update(used.into_iter().filter(|name| *name != facts.skills.folder).flat_map(at).collect::<Tree>());
        Folder {
            path: self.repository.path.join(place),
            name: entry.name.clone(),
            tree: tree.inside(place),
            listing: Some(entry.clone()),
            ..Folder::default()
        }
    }
}

/// The files and folders that a text names right after the token for the plugin's root.
fn names_at_root(text: &str) -> impl Iterator<Item = &str> {
    let paths = text
        .split("PLUGIN_ROOT")
        .skip(1)
        .filter_map(|rest| rest.trim_start_matches(['}', '\\', '"']).strip_prefix('/'));
    let names = paths.filter_map(|path| path.split(|letter| !is_word(letter) && !"-.".contains(letter)).next());
    names.map(|name| name.trim_end_matches('.')).filter(|name| !name.is_empty())
}

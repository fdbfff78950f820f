//! A plugin's files, by `/`-separated relative path. Contents are read only when asked for.

mod file;
pub mod path;

use std::collections::BTreeMap;
use std::ops::{Bound, Deref, DerefMut};

pub use file::{File, digest};

/// Files by path, in a fixed order.
#[derive(Clone, Debug, Default)]
pub struct Tree(BTreeMap<String, File>);

impl Tree {
    /// The files below `folder`; all of them for the root, `""`.
    pub fn under<'a>(&'a self, folder: &str) -> impl Iterator<Item = (&'a String, &'a File)> + use<'a> {
        let prefix = prefix(folder);
        let from_prefix = self.0.range::<str, _>((Bound::Included(prefix.as_str()), Bound::Unbounded));
        from_prefix.take_while(move |(path, _)| path.starts_with(&prefix))
    }

    /// Whether `path` holds files.
    pub fn has_folder(&self, path: &str) -> bool {
        self.under(path).next().is_some()
    }

    /// Whether `path` is a file or a folder.
    pub fn has(&self, path: &str) -> bool {
        self.contains_key(path) || self.has_folder(path)
    }

    /// `path` as the tree spells it: plugins made on macOS or Windows may differ in letter case.
    pub fn find(&self, path: &str) -> Option<String> {
        if self.has(path) {
            return Some(path.to_owned());
        }
        path.split('/').try_fold(String::new(), |folder, wanted| {
            let name = self.children(&folder).find(|name| name.eq_ignore_ascii_case(wanted))?;
            Some(path::join(&folder, name))
        })
    }

    /// The names directly in `folder`.
    pub fn children<'a>(&'a self, folder: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        let prefix = prefix(folder);
        let mut from = prefix.clone();
        std::iter::from_fn(move || {
            let (path, _) = self.0.range::<str, _>((Bound::Included(from.as_str()), Bound::Unbounded)).next()?;
            let rest = path.strip_prefix(&prefix)?;
            // `0` follows `/`, so the next search starts past everything in this child.
            let (name, past) = rest.split_once('/').map_or((rest, "\0"), |(name, _)| (name, "0"));
            from = [&prefix, name, past].concat();
            Some(name)
        })
    }

    /// The text of a file, if it is there and is text.
    pub fn text(&self, path: &str) -> Option<&str> {
        self.get(path)?.text().ok()
    }

    /// Takes from `earlier` each file that was written anew but unchanged, so that it is not parsed or compared again.
    pub fn reusing(mut self, earlier: &Self) -> Self {
        for (path, file) in self.iter_mut() {
            if let Some(old) = earlier.get(path).filter(|old| !old.is(file) && old.is_copy_of(file)) {
                file.clone_from(old);
            }
        }
        self
    }
}

fn prefix(folder: &str) -> String {
    if folder.is_empty() { String::new() } else { [folder, "/"].concat() }
}

impl Deref for Tree {
    type Target = BTreeMap<String, File>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for Tree {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

impl FromIterator<(String, File)> for Tree {
    fn from_iter<I: IntoIterator<Item = (String, File)>>(files: I) -> Self {
        Self(files.into_iter().collect())
    }
}

impl IntoIterator for Tree {
    type Item = (String, File);
    type IntoIter = std::collections::btree_map::IntoIter<String, File>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

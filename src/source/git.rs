//! What a repository's own files say about ignoring and tracking. Git itself is never run: its configuration can run code.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use ignore::gitignore::{Gitignore, GitignoreBuilder, Glob};

pub struct Repository {
    pub root: PathBuf,
    git_folder: PathBuf,
    tracked: OnceLock<BTreeSet<PathBuf>>,
}

/// The rules in `file`, which apply below `folder`.
pub fn rules(folder: &Path, file: &Path) -> Option<Gitignore> {
    // A link could lead anywhere, and git does not follow one here either.
    fs::symlink_metadata(file).ok().filter(fs::Metadata::is_file)?;
    let mut builder = GitignoreBuilder::new(folder);
    builder.add(file);
    builder.build().ok()
}

/// The pattern that ignores a path. The innermost rule that matches decides.
pub fn ignoring<'a>(
    rules: impl DoubleEndedIterator<Item = &'a Gitignore>,
    path: &Path,
    is_folder: bool,
) -> Option<&'a str> {
    let found = rules.rev().map(|rules| rules.matched(path, is_folder)).find(|found| !found.is_none())?;
    found.inner().copied().filter(|_| found.is_ignore()).map(Glob::original)
}

impl Repository {
    pub fn around(folder: &Path) -> Option<Self> {
        let root = folder.ancestors().find(|root| root.join(".git").exists())?;
        let dot_git = root.join(".git");
        // In a worktree or a submodule, `.git` is a file that names the folder.
        let named = dot_git.is_file().then(|| fs::read_to_string(&dot_git).ok()).flatten();
        let git_folder =
            named.and_then(|text| Some(root.join(text.strip_prefix("gitdir:")?.trim()))).unwrap_or(dot_git);
        Some(Self { root: root.to_owned(), git_folder, tracked: OnceLock::new() })
    }

    /// The rules from above `folder`. None if they ignore the folder itself: then it is no part of this repository.
    pub fn rules_above(&self, folder: &Path) -> Vec<Gitignore> {
        let mut found: Vec<Gitignore> = rules(&self.root, &self.git_folder.join("info/exclude")).into_iter().collect();
        let mut here = self.root.clone();
        for name in folder.strip_prefix(&self.root).into_iter().flatten() {
            found.extend(rules(&here, &here.join(".gitignore")));
            here.push(name);
            if ignoring(found.iter(), &here, true).is_some() {
                return Vec::new();
            }
        }
        found
    }

    pub fn index(&self) -> Option<gix_index::File> {
        let file = Some(self.git_folder.join("index"))
            .filter(|file| fs::metadata(file).is_ok_and(|found| found.is_file() && found.len() > 32))?;
        gix_index::File::at(file, gix_index::hash::Kind::Sha1, false, Default::default()).ok()
    }

    /// Whether git tracks this file, or any file in this folder.
    pub fn tracks(&self, path: &Path) -> bool {
        let paths = |index: gix_index::File| {
            index.entries().iter().map(|entry| self.root.join(entry.path(&index).to_string())).collect()
        };
        let tracked = self.tracked.get_or_init(|| self.index().map(paths).unwrap_or_default());
        tracked.range(path.to_owned()..).next().is_some_and(|next| next.starts_with(path))
    }
}

//! A repository that is changed in place, by `migrate` or by `sync`.

use std::path::{Path, PathBuf};

use crate::adapters::syntax::catalog;
use crate::error::Result;
use crate::inplace::{Stored, catalogs};
use crate::plan::{Change, Destination, Plan};
use crate::report::{Code, Finding, Place};
use crate::source::{Folder, Input, Repository};
use crate::tree::{Tree, path};

pub struct Site {
    pub root: PathBuf,
    pub repository: Repository,
    /// The marketplace files, and our list of the generated ones.
    pub catalog_files: Tree,
    /// Held from before the first read, so that two runs do not interleave.
    pub destination: Option<Destination>,
}

impl Site {
    pub fn open(input: &Input, writes: bool) -> Result<Self> {
        if !input.path.is_dir() {
            return Err(crate::Error::Usage(format!("{} is not a folder", input.path.display())));
        }
        let destination = writes.then(|| Destination::open(&input.path)).transpose()?;
        let folder = Folder::open(input, &[])?;
        let paths = catalog::all_facts().flat_map(|facts| facts.paths).chain([&catalogs::FILE]);
        let catalog_files =
            paths.filter_map(|path| Some(((*path).to_owned(), folder.tree.get(*path)?.clone()))).collect();
        Ok(Self {
            root: input.path.clone(),
            repository: Repository::of(folder, None, true),
            catalog_files,
            destination,
        })
    }

    pub fn apply(&self, changes: Vec<Change>) -> Result<()> {
        self.destination.as_ref().map_or(Ok(()), |destination| destination.apply(&changes.into()))
    }
}

/// The changes to a folder. A file that differs only in its line ends stays as it is.
pub fn changes(before: &Tree, after: &Tree) -> Vec<Change> {
    let mut changes = Plan::between(before, after).changes;
    changes.retain(|Change { before, after, .. }| {
        before.as_ref().zip(after.as_ref()).is_none_or(|(old, new)| old.fingerprint() != new.fingerprint())
    });
    changes
}

pub fn below(place: &str, changes: Vec<Change>) -> impl Iterator<Item = Change> {
    changes.into_iter().map(move |change| Change { path: path::join(place, &change.path), ..change })
}

/// Changes that would go through a link, or overwrite what was not read.
pub fn obstacles(folder: &Folder, changes: &[Change]) -> Vec<Finding> {
    let obstacle = |change: &Change| {
        let link = path::ancestors(&change.path)
            .find(|holder| folder.links.contains_key(*holder))
            .map(|link| (link, "is a link"));
        let (file, what) =
            link.or(folder.left_out.contains_key(&change.path).then_some((&change.path, "is ignored or excluded")))?;
        Some(Code::LeftAsIs.at(Place::file(file), format!("It would have to change, but {what}.")))
    };
    changes.iter().filter_map(obstacle).take(1).collect()
}

/// The changes to generated files that someone has edited since.
pub fn edited<'a>(stored: &'a Stored, changes: &'a [Change]) -> impl Iterator<Item = &'a Change> {
    let is_edited = |change: &&Change| {
        stored
            .state
            .generated
            .get(&change.path)
            .zip(change.before.as_ref())
            .is_some_and(|(hash, file)| *hash != file.fingerprint())
    };
    changes.iter().filter(is_edited)
}

pub fn edit_conflict(file: &Path) -> Finding {
    let finding =
        Code::WriteConflict.at(Place::file(&file.to_string_lossy()), "This generated file was edited by hand.");
    finding.with_fix("make the change in the standard files or in plugconv.toml, then run plugconv sync --force")
}

//! Writes files one rename at a time, and can put them all back.

use std::collections::HashSet;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::error::{At, Result};
use crate::plan::STAGING;
use crate::tree::File;

/// What was at each path before it was first touched.
pub struct Journal {
    copies: TempDir,
    /// Each path, and whether a file was there. Its copy is named after its place in this list.
    paths: indexmap::IndexMap<PathBuf, bool>,
}

impl Journal {
    pub fn new(folder: &Path) -> Result<Self> {
        let copies = tempfile::Builder::new().prefix("undo-").tempdir_in(folder).at(folder)?;
        Ok(Self { copies, paths: Default::default() })
    }

    pub fn note(&mut self, path: &Path) -> Result<()> {
        if !self.paths.contains_key(path) {
            let copy = self.copies.path().join(self.paths.len().to_string());
            let copied = path.is_file().then(|| fs::copy(path, copy)).transpose().at(path)?;
            self.paths.insert(path.to_owned(), copied.is_some());
        }
        Ok(())
    }

    /// Goes on after a failure, and returns the first.
    pub fn undo(&self) -> Result<()> {
        let restore = |(number, (path, existed)): (usize, (&PathBuf, &bool))| {
            let copy = self.copies.path().join(number.to_string());
            let permissions = existed.then(|| copy.metadata()).transpose().at(&copy)?.map(|found| found.permissions());
            write(path, existed.then(|| File::on_disk(copy)).as_ref(), permissions).at(path)
        };
        self.paths.iter().enumerate().rev().map(restore).fold(Ok(()), Result::and)
    }
}

/// Replaces what is at `path`, be it a link. `None` deletes it.
pub fn write(path: &Path, file: Option<&File>, permissions: Option<fs::Permissions>) -> io::Result<()> {
    let (Some(file), Some(folder)) = (file, path.parent()) else {
        return if path.is_file() || path.is_symlink() { fs::remove_file(path) } else { Ok(()) };
    };
    fs::create_dir_all(folder)?;
    let mut builder = tempfile::Builder::new();
    // A file that has permissions of its own stays private until it gets them.
    #[cfg(unix)]
    if permissions.is_none() {
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(if file.executable() {
            0o777
        } else {
            0o666
        }));
    }
    let draft = builder.suffix(STAGING).tempfile_in(folder)?;
    file.copy(|_| Ok(draft.as_file()))?;
    permissions.map(|permissions| draft.as_file().set_permissions(permissions)).transpose()?;
    draft.persist(path).map(drop).map_err(|failure| failure.error)
}

/// Deletes the drafts that a killed run left beside these files.
pub fn clear_drafts<'a>(files: impl Iterator<Item = &'a PathBuf>) {
    let folders: HashSet<&Path> = files.filter_map(|file| file.parent()).collect();
    let entries = folders.into_iter().flat_map(fs::read_dir).flatten().flatten();
    let drafts = entries.filter(|entry| entry.file_name().to_string_lossy().ends_with(STAGING));
    drafts.for_each(|draft| _ = fs::remove_file(draft.path()));
}

/// Writes a file of the user's, which keeps its permissions.
pub fn save(path: &Path, text: Option<&str>) -> Result<()> {
    let permissions = path.metadata().ok().map(|found| found.permissions());
    write(path, text.map(|text| File::new(text, false)).as_ref(), permissions).at(path)
}

/// The path without links, even if nothing is there yet.
pub fn followed(path: &Path) -> PathBuf {
    let next = |path: &PathBuf| Some(path.parent()?.join(path.read_link().ok()?));
    let end = std::iter::successors(Some(path.to_owned()), next).take(40).last().unwrap_or_default();
    let real = |folder: &Path| Some(folder.canonicalize().ok()?.join(end.strip_prefix(folder).ok()?));
    end.ancestors().skip(1).find_map(real).unwrap_or_else(|| end.clone())
}

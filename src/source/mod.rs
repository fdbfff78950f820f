//! The disk as input: a folder becomes a tree, without what is private and without leaving its boundary.

mod archive;
mod file;
pub mod git;
mod outputs;
mod portability;
mod repository;
mod scan;
mod shared;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use self::archive::Packing;
pub use self::repository::{Member, Repository};
use self::scan::Scanner;
use crate::adapters::Format;
use crate::adapters::syntax::catalog;
use crate::error::Result;
use crate::report::{Code, Finding, Place};
use crate::tree::{Tree, path};

/// What to read.
#[derive(Clone, Debug, Default)]
pub struct Input {
    /// A plugin, a repository of plugins, a project, an archive or an MCP file.
    pub path: PathBuf,
    /// The one format to read. Without it, all the manifests that are there.
    pub from: Option<Format>,
    /// The folder that links and paths may not leave; `path` itself by default.
    pub root: Option<PathBuf>,
    /// Globs of files to leave out.
    pub exclude: Vec<String>,
    /// Called after each plugin of a repository, with the number done and the number in all.
    pub progress: Option<fn(usize, usize)>,
}

impl Input {
    /// Everything at `path`.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), ..Self::default() }
    }
}

/// Whether a folder has a manifest or a marketplace file of its own. Nothing else in it is looked at.
pub fn holds_plugins(folder: &Path) -> bool {
    Format::all().flat_map(Format::manifests).copied().chain(catalog::paths()).any(|file| folder.join(file).is_file())
}

/// Why something in a folder is not in its tree.
#[derive(Clone, Debug, PartialEq)]
pub enum LeftOut {
    Private,
    Ignored,
    /// By `--exclude`, or because the output goes there.
    Excluded,
    /// An earlier run wrote it.
    Output,
    Outside,
    /// A broken or looping link, or a special file.
    Odd(&'static str),
    Unreadable(Code, String),
}

/// A folder as it was found.
#[derive(Clone, Default)]
pub struct Folder {
    /// As the user typed it.
    pub path: PathBuf,
    /// The folder's own name, for a plugin that gives none.
    pub name: String,
    pub tree: Tree,
    /// Each symbolic link and its text. The tree holds what they lead to.
    pub links: BTreeMap<String, PathBuf>,
    pub left_out: BTreeMap<String, LeftOut>,
    /// Its entry in a marketplace, which may stand in for a manifest.
    pub listing: Option<catalog::Listing>,
    /// The real path, and the means to read more from there.
    disk: Option<(PathBuf, Arc<Scanner>)>,
}

/// Whether a path is in git's own folder, or is a file of environment variables rather than a template of one.
pub fn is_private(path: &str) -> bool {
    const TEMPLATES: [&str; 5] = ["example", "sample", "template", "dist", "defaults"];
    path.split('/').any(|name| {
        let name = name.to_ascii_lowercase();
        let is_env = name == ".envrc" || name.starts_with(".env.") || name.ends_with(".env");
        name == ".git" || is_env && !TEMPLATES.iter().any(|template| name.contains(template))
    })
}

impl Folder {
    /// Reads the folder, passing over `outputs`, which may be inside it.
    pub fn open(input: &Input, outputs: &[PathBuf]) -> Result<Self> {
        if input.path.is_file() {
            return file::open(input, outputs);
        }
        let (mut scanner, real) = Scanner::new(input, outputs)?;
        let name = real.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let mut folder = Self { path: input.path.clone(), name, ..Self::default() };
        scanner.scan(&real, &mut folder)?;
        folder.disk = Some((real, Arc::new(scanner)));
        Ok(folder)
    }

    /// `tree` with what the plugin's entry adds to its manifest.
    pub fn as_listed(&self, tree: Tree) -> Tree {
        self.listing.iter().fold(tree, |tree, listing| listing.applied_to(tree))
    }

    /// Where a path that goes through one link really is, if that is in the tree's part of the folder.
    pub fn behind_link(&self, file: &str) -> Option<String> {
        let link_in = |file: &str| path::ancestors(file).find_map(|holder| self.links.get_key_value(holder));
        let (link, target) = link_in(file).filter(|(_, target)| target.is_relative())?;
        let target =
            Some(path::resolve(path::parent(link), target.to_str()?)).filter(|target| self.tree.has(target))?;
        Some(path::join(&target, path::within(file, link)?)).filter(|real| link_in(real).is_none())
    }

    pub fn real_path(&self) -> Option<&Path> {
        self.disk.as_ref().map(|(real, _)| real.as_path())
    }

    /// The pattern by which git would ignore a new file.
    pub fn ignoring(&self, file: &str) -> Option<&str> {
        self.disk.as_ref().and_then(|(real, scanner)| scanner.ignoring(&real.join(file)))
    }

    /// Moves a subfolder out into a folder of its own.
    pub fn split_off(&mut self, subfolder: &str) -> Self {
        fn drain<T, C: FromIterator<(String, T)>>(map: &mut BTreeMap<String, T>, folder: &str) -> C {
            let inside = map.extract_if(format!("{folder}/")..format!("{folder}0"), |_, _| true);
            let shorten = |(mut path, item): (String, T)| {
                path.drain(..=folder.len());
                (path, item)
            };
            inside.map(shorten).collect()
        }
        Self {
            path: self.path.join(subfolder),
            name: path::name(subfolder).to_owned(),
            tree: drain(&mut self.tree, subfolder),
            links: drain(&mut self.links, subfolder),
            left_out: drain(&mut self.left_out, subfolder),
            listing: None,
            disk: self.disk.as_ref().map(|(real, scanner)| (real.join(subfolder), scanner.clone())),
        }
    }

    /// Reads a path that a component needs, if git ignores it or it is beside the plugin. True if that added files.
    pub fn admit(&mut self, needed: &str) -> bool {
        let ignored = path::ancestors(needed).find(|holder| self.left_out.get(*holder) == Some(&LeftOut::Ignored));
        let (Some(path), Some((real, scanner))) =
            (ignored.or(path::escapes(needed).then_some(needed)), self.disk.clone())
        else {
            return false;
        };
        let before = self.tree.len();
        self.left_out.remove(path);
        scanner.admit(&real, path, self);
        self.tree.len() > before
    }

    /// What the user should know about the files. `is_component` tells what the plugin cannot do without.
    pub fn findings(&self, is_component: impl Fn(&str) -> bool) -> Vec<Finding> {
        let about = |(path, why): (&String, &LeftOut)| {
            let (code, message) = match why {
                LeftOut::Outside if is_component(path) => (Code::LinkOutside, "It leads out of the source.".into()),
                LeftOut::Outside => (Code::LinkLeftOut, "It leads out of the source, and is left out.".into()),
                LeftOut::Odd(what) => (Code::LinkLeftOut, format!("It is {what}, and is left out.")),
                LeftOut::Unreadable(code, why) => (*code, format!("It cannot be read: {why}.")),
                LeftOut::Output => {
                    (Code::FilesLeftOut, "It is the output of an earlier conversion, and is left out.".into())
                }
                LeftOut::Private | LeftOut::Ignored | LeftOut::Excluded => return None,
            };
            Some(code.at(Place::file(path), message))
        };
        let private = self.left_out.iter().filter(|(_, why)| matches!(why, LeftOut::Private | LeftOut::Ignored));
        let private: Vec<&str> = private.map(|(path, _)| path.as_str()).collect();
        let listed = (!private.is_empty())
            .then(|| Code::FilesLeftOut.say(format!("Left behind as private or ignored: {}.", private.join(", "))));
        self.left_out.iter().filter_map(about).chain(listed).chain(portability::check(&self.tree)).collect()
    }
}

//! Walks a folder.

use std::collections::{BTreeSet, HashMap};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{fs, io};

use globset::{GlobBuilder, GlobSet};
use ignore::gitignore::Gitignore;
use rayon::prelude::*;

use super::git::{self, Repository};
use super::{Folder, Input, LeftOut, is_private};
use crate::error::{At, Error, Result};
use crate::plan::{Ledger, STAGING};
use crate::report::Code;
use crate::tree::{File, path};
use crate::{OUTPUT_FOLDER, limits};

pub struct Scanner {
    boundary: PathBuf,
    exclude: GlobSet,
    outputs: Vec<PathBuf>,
    repository: Option<Repository>,
    /// The ignore rules that the scan met, by the folder below which they apply.
    rules: HashMap<PathBuf, Vec<Gitignore>>,
}

/// A folder with this many subfolders is worth starting threads for.
const WIDE: usize = 16;

/// The state of one walk, or of one thread's share of it.
struct Walk<'a> {
    scanner: &'a Scanner,
    /// How many entries all threads have seen.
    entries: &'a AtomicUsize,
    context: Context,
    found: Found,
}

#[derive(Default)]
struct Found {
    files: Vec<(String, File)>,
    links: Vec<(String, PathBuf)>,
    left_out: Vec<(String, LeftOut)>,
    rules: Vec<Gitignore>,
}

impl Found {
    fn append(&mut self, other: Self) {
        self.files.extend(other.files);
        self.links.extend(other.links);
        self.left_out.extend(other.left_out);
        self.rules.extend(other.rules);
    }
}

/// What the folders above pass down.
#[derive(Clone, Default)]
struct Context {
    rules: Vec<Gitignore>,
    /// The real paths of the folders that we are in, which a link must not lead back to.
    stack: Vec<PathBuf>,
    /// Files that plugconv wrote here. They count as tracked, since they were let through once.
    written: BTreeSet<String>,
}

/// Whether git's rules apply to an entry.
#[derive(Clone, Copy, PartialEq)]
enum Rules {
    Apply,
    /// A folder above is ignored, and only tracked files count.
    Ignore,
    /// It is build output that a component needs.
    Waived,
}

/// As in .gitignore, a pattern with no slash matches at any depth. One may also start with the source's own path.
pub fn exclusions(input: &Input) -> Result<GlobSet> {
    let (mut globs, refused) = (GlobSet::builder(), |cause| Error::Usage(format!("--exclude: {cause}")));
    let own = input.path.to_string_lossy();
    for pattern in &input.exclude {
        let bare = pattern.trim_start_matches("./").trim_end_matches('/');
        let anchored = if bare.contains('/') { bare.trim_start_matches('/').to_owned() } else { format!("**/{bare}") };
        let inside = path::within(bare, own.trim_start_matches("./").trim_end_matches('/'));
        for glob in inside.into_iter().chain([anchored.as_str()]) {
            globs.add(GlobBuilder::new(glob).literal_separator(true).build().map_err(refused)?);
        }
    }
    globs.build().map_err(refused)
}

impl Scanner {
    /// Also returns the real path of the input.
    pub fn new(input: &Input, outputs: &[PathBuf]) -> Result<(Self, PathBuf)> {
        let real = fs::canonicalize(&input.path).at(&input.path)?;
        let boundary = input.root.as_ref().map_or(Ok(real.clone()), |root| fs::canonicalize(root).at(root))?;
        if !real.starts_with(&boundary) {
            return Err(Error::Usage(format!("--root {} does not hold {}", boundary.display(), input.path.display())));
        }
        let exclude = exclusions(input)?;
        let outputs = outputs.iter().filter_map(|output| fs::canonicalize(output).ok()).collect();
        Ok((Self { boundary, exclude, outputs, repository: Repository::around(&real), rules: HashMap::new() }, real))
    }

    pub fn scan(&mut self, real: &Path, folder: &mut Folder) -> Result<()> {
        let rules = self.repository.as_ref().map(|repository| repository.rules_above(real)).unwrap_or_default();
        let entries = AtomicUsize::new(0);
        let mut walk = Walk::new(self, &entries, Context { rules: rules.clone(), ..Context::default() });
        walk.folder(real, "", Rules::Apply).at(real)?;
        let Found { files, links, left_out, rules: met } = walk.found;
        (folder.tree, folder.links, folder.left_out) =
            (files.into_iter().collect(), links.into_iter().collect(), left_out.into_iter().collect());
        for found in rules.into_iter().chain(met) {
            self.rules.entry(found.path().to_owned()).or_default().push(found);
        }
        Ok(())
    }

    /// The pattern by which git would ignore a new file at this real path.
    pub fn ignoring(&self, file: &Path) -> Option<&str> {
        let mut holders: Vec<&Path> = Some(file).filter(|_| !self.rules.is_empty())?.ancestors().collect();
        let mut rules: Vec<&Gitignore> = Vec::new();
        let pattern = std::iter::from_fn(|| holders.pop()).find_map(|holder| {
            let pattern = git::ignoring(rules.iter().copied(), holder, holder != file);
            rules.extend(self.rules.get(holder).into_iter().flatten());
            pattern
        });
        pattern.filter(|_| !self.repository.as_ref().is_some_and(|repository| repository.tracks(file)))
    }

    /// Adds one more path to a folder, whatever git's rules say.
    pub fn admit(&self, real: &Path, path: &str, folder: &mut Folder) {
        let entries = AtomicUsize::new(0);
        let mut walk = Walk::new(self, &entries, Context { stack: vec![real.to_owned()], ..Context::default() });
        let climbs = path.split('/').take_while(|name| *name == "..").count();
        match real.ancestors().nth(climbs).is_some_and(|top| top.starts_with(&self.boundary)) {
            true if real.join(path).exists() => walk.link(&real.join(path), path.to_owned(), Rules::Waived),
            true => {}
            false => walk.leave(path.to_owned(), LeftOut::Outside),
        }
        folder.tree.update(walk.found.files);
        folder.links.extend(walk.found.links);
        folder.left_out.extend(walk.found.left_out);
    }
}

impl<'a> Walk<'a> {
    fn new(scanner: &'a Scanner, entries: &'a AtomicUsize, context: Context) -> Self {
        Self { scanner, entries, context, found: Found::default() }
    }

    fn leave(&mut self, path: String, why: LeftOut) {
        self.found.left_out.push((path, why));
    }

    fn folder(&mut self, real: &Path, path: &str, rules: Rules) -> io::Result<()> {
        if self.context.stack.len() >= limits::FOLDER_DEPTH {
            return Err(io::Error::other(format!(
                "folders are nested deeper than the limit of {}",
                limits::FOLDER_DEPTH
            )));
        }
        let entries =
            fs::read_dir(real)?.map(|entry| entry.and_then(|entry| Ok((entry.file_name(), entry.file_type()?))));
        let mut entries = entries.collect::<io::Result<Vec<_>>>()?;
        entries.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        self.count(entries.len())?;
        let (inherited, has) =
            (self.context.rules.len(), |wanted: &str| entries.iter().any(|(name, _)| name == wanted));
        self.context.rules.extend(has(".gitignore").then(|| git::rules(real, &real.join(".gitignore"))).flatten());
        if !self.context.rules.is_empty() && has(crate::carry::FOLDER) {
            self.context.written.extend(
                Ledger::read(real)
                    .into_iter()
                    .flat_map(|ledger| ledger.files.into_keys())
                    .map(|file| path::join(path, &file)),
            );
        }
        self.found.rules.extend_from_slice(&self.context.rules[inherited..]);
        self.context.stack.push(real.to_owned());
        if entries.iter().filter(|(_, kind)| kind.is_dir()).count() < WIDE {
            entries.into_iter().for_each(|entry| self.visit(real, path, entry, rules));
        } else {
            let fork = || Walk::new(self.scanner, self.entries, self.context.clone());
            let visit = |mut walk: Self, entry| {
                walk.visit(real, path, entry, rules);
                walk
            };
            let shares: Vec<Found> = entries.into_par_iter().fold(fork, visit).map(|walk| walk.found).collect();
            shares.into_iter().for_each(|share| self.found.append(share));
        }
        self.context.stack.pop();
        self.context.rules.truncate(inherited);
        self.count(0)
    }

    /// Past the limit every folder fails, and so the outermost one does, whichever thread got there first.
    fn count(&self, more: usize) -> io::Result<()> {
        match self.entries.fetch_add(more, Ordering::Relaxed) + more > limits::FILES {
            true => Err(io::Error::other(format!("it holds more than the limit of {} files", limits::FILES))),
            false => Ok(()),
        }
    }

    fn visit(&mut self, real: &Path, path: &str, (name, kind): (OsString, fs::FileType), rules: Rules) {
        let (real, path) = (real.join(&name), path::join(path, &name.to_string_lossy()));
        match self.admission(&real, &path, kind.is_dir(), rules) {
            Err(why) => self.leave(path, why),
            Ok(_) if name.to_str().is_none() => {
                self.leave(path, LeftOut::Unreadable(Code::BadFileName, "its name is not UTF-8".into()))
            }
            Ok(rules) if kind.is_symlink() => {
                self.found.links.extend(fs::read_link(&real).ok().map(|text| (path.clone(), text)));
                self.link(&real, path, rules);
            }
            Ok(rules) => self.entry(real, path, kind, rules),
        }
    }

    /// The rules for what is below an entry, or why it stays out.
    fn admission(&self, real: &Path, path: &str, is_folder: bool, rules: Rules) -> std::result::Result<Rules, LeftOut> {
        let (scanner, name) = (self.scanner, path::name(path));
        let is_output =
            name == OUTPUT_FOLDER || name.ends_with(STAGING) || scanner.outputs.iter().any(|output| output == real);
        if is_output || scanner.exclude.is_match(path) {
            return Err(LeftOut::Excluded);
        }
        if is_private(name) {
            return Err(LeftOut::Private);
        }
        if rules == Rules::Waived
            || rules == Rules::Apply && git::ignoring(self.context.rules.iter(), real, is_folder).is_none()
        {
            return Ok(rules);
        }
        let is_written = self.context.written.contains(path)
            || self.context.written.range(format!("{path}/")..format!("{path}0")).next().is_some();
        let is_tracked = is_written || scanner.repository.as_ref().is_some_and(|repository| repository.tracks(real));
        if is_tracked { Ok(Rules::Ignore) } else { Err(LeftOut::Ignored) }
    }

    fn link(&mut self, link: &Path, path: String, rules: Rules) {
        let Ok((real, kind)) =
            fs::canonicalize(link).and_then(|real| Ok((real.clone(), fs::metadata(real)?.file_type())))
        else {
            return self.leave(path, LeftOut::Odd("a link that leads nowhere"));
        };
        match real.strip_prefix(&self.scanner.boundary) {
            Err(_) => self.leave(path, LeftOut::Outside),
            Ok(inside) if inside.iter().any(|name| is_private(&name.to_string_lossy())) => {
                self.leave(path, LeftOut::Private)
            }
            Ok(_) if self.context.stack.iter().any(|open| open.starts_with(&real)) => {
                self.leave(path, LeftOut::Odd("a link to a folder that holds it"))
            }
            // What git ignores stays behind under any name.
            Ok(_) => match self.admission(&real, &path, kind.is_dir(), rules) {
                Ok(rules) => self.entry(real, path, kind, rules),
                Err(why) => self.leave(path, why),
            },
        }
    }

    fn entry(&mut self, real: PathBuf, path: String, kind: fs::FileType, rules: Rules) {
        if kind.is_file() {
            self.found.files.push((path, File::on_disk(real)));
        } else if !kind.is_dir() {
            self.leave(path, LeftOut::Odd("a pipe, socket or device"));
        } else if let Err(cause) = self.folder(&real, &path, rules) {
            self.leave(path, LeftOut::Unreadable(Code::FileUnreadable, cause.to_string()));
        }
    }
}

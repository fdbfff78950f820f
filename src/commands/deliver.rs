//! Writes an output tree, or shows what writing it would change.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::convert::Conversion;
use crate::error::Result;
use crate::pipeline::{Converted, Source};
use crate::plan::{Base, Destination, Ledger, Patch, Plan};
use crate::report::{Finding, Report};
use crate::source::Folder;
use crate::tree::{Tree, path};

/// The output folder of one target.
#[derive(Clone)]
pub struct Delivery<'a> {
    pub conversion: &'a Conversion,
    pub root: PathBuf,
    /// It did not exist, so a diff starts from the source.
    pub is_first: bool,
    /// Goes before every path in a diff.
    pub prefix: &'static str,
}

/// What an output was made from.
pub struct Origin<'a> {
    pub folder: &'a Folder,
    pub scrubbed: &'a [String],
    pub moved: &'a BTreeMap<String, String>,
}

#[derive(Default)]
pub struct Delivered {
    pub written: bool,
    pub patch: Patch,
    pub conflicts: Vec<Finding>,
}

impl Delivery<'_> {
    pub fn plugin(&self, source: &Source, converted: Converted, place: &str, picked: bool) -> Result<(Report, Patch)> {
        let Converted { tree, moved, mut report, .. } = converted;
        report.output = if place.is_empty() { self.root.clone() } else { self.root.join(place) };
        let is_wanted =
            self.conversion.dry_run || self.conversion.strict.as_ref().is_none_or(|allowed| report.is_clean(allowed));
        if report.failed() || !is_wanted {
            return Ok((report, Patch::default()));
        }
        let folder = if picked { &Folder::default() } else { &source.folder };
        let Delivered { written, patch, conflicts } =
            self.tree(tree, place, &Origin { folder, scrubbed: &source.scrubbed, moved: &moved })?;
        report.findings.splice(..0, conflicts);
        Ok((Report { written, ..report }, patch))
    }

    pub fn tree(&self, tree: Tree, place: &str, origin: &Origin) -> Result<Delivered> {
        let Conversion { dry_run, force, .. } = *self.conversion;
        let (output, prefix) =
            (if place.is_empty() { self.root.clone() } else { self.root.join(place) }, &path::join(self.prefix, place));
        if dry_run && self.is_first {
            let Folder { tree: files, links, .. } = origin.folder;
            let is_real =
                |file: &String| !path::escapes(file) && !path::ancestors(file).any(|holder| links.contains_key(holder));
            let before: Tree = files.clone().into_iter().filter(|(file, _)| is_real(file)).collect();
            let base = Base { prefix, links: Some(links), moved: Some(origin.moved), secret: origin.scrubbed };
            return Ok(Delivered {
                patch: Patch::of(&Plan::between(&before, &Ledger::attach(tree)?), &base),
                ..Delivered::default()
            });
        }
        if !dry_run && !output.exists() {
            Destination::create(&output, &tree)?;
            return Ok(Delivered { written: true, ..Delivered::default() });
        }
        let destination = (!dry_run).then(|| Destination::open(&output)).transpose()?;
        let plan = Plan::replacing(&output, &tree)?;
        let conflicts = if force { Vec::new() } else { plan.conflicts.clone() };
        match destination.filter(|_| conflicts.is_empty()) {
            Some(destination) => destination.apply(&plan).map(|()| Delivered { written: true, ..Delivered::default() }),
            // A conflict is shown as the diff that was not applied.
            None => Ok(Delivered {
                written: false,
                patch: Patch::of(&plan, &Base { prefix, secret: &plan.secret_files(), ..Base::default() }),
                conflicts,
            }),
        }
    }
}

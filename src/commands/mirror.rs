//! The root of a converted repository: its marketplaces, with either the plugin that is there or the plain files.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use super::deliver::{Delivered, Delivery, Origin};
use super::marketplaces::{Listed, Rewrite, Root};
use crate::carry;
use crate::error::Result;
use crate::pipeline::{Converted, Source, undelivered};
use crate::plan::Patch;
use crate::report::{Code, Finding, Report, locate};
use crate::secrets;
use crate::source::{Folder, Marketplaces};
use crate::tree::Tree;

impl Listed {
    pub fn of(place: &str, picked: bool, source: &Source, converted: &Converted) -> Self {
        Self {
            place: place.to_owned(),
            picked,
            metadata: converted.metadata.clone(),
            works: !converted.report.failed(),
            with_credentials: source.folder.tree.only(&source.scrubbed).placed_in(place),
        }
    }
}

/// The files at the root, such as a README, must not give away what was taken out of the plugins.
fn repeated_credentials(plugins: &[Listed], tree: &mut Tree) -> Vec<Finding> {
    let holders: Tree = plugins.iter().flat_map(|plugin| plugin.with_credentials.iter()).collect();
    secrets::find_repeats(&holders, tree)
}

impl Delivery<'_> {
    fn rewrite<'a>(&'a self, source: &'a Marketplaces, name: &'a str, root: Root) -> Rewrite<'a> {
        Rewrite { source, target: self.target, name, bare: self.conversion.options.bare, root }
    }

    /// What a plugin at the root becomes for this target.
    pub fn root_of(&self, source: &Source, marketplaces: &Marketplaces) -> Root {
        match source.returns_to(self.target) {
            true if marketplaces.is_as_written => Root::RestoredWhole,
            true => Root::Restored,
            false => Root::Converted,
        }
    }

    /// Delivers the plugin at the root, once the `others` are done.
    pub fn root_plugin(
        &self,
        source: &Source,
        mut converted: Converted,
        marketplaces: &Marketplaces,
        mut others: Vec<Listed>,
    ) -> Result<(Report, Patch)> {
        let is_alone = others.is_empty() && marketplaces.only_list_root(source.name(), &converted.report.name);
        if !is_alone && !converted.report.failed() {
            let mut findings = self.leftovers(&others);
            findings.extend(repeated_credentials(&others, &mut converted.tree));
            others.insert(0, Listed::of("", false, source, &converted));
            let rewrite = self.rewrite(marketplaces, source.name(), self.root_of(source, marketplaces));
            findings.extend(rewrite.apply(&mut converted.tree, &others));
            converted.report.findings.append(&mut findings);
            locate(&mut converted.report.findings, &source.folder.tree);
            converted.count_files();
        }
        self.plugin(source, converted, "", false)
    }

    /// Delivers the files that are in no plugin. `known` is what was found about the repository before.
    pub fn plain_root(
        &self,
        rest: &Folder,
        marketplaces: &Marketplaces,
        plugins: &[Listed],
        known: &[Finding],
    ) -> Result<(Vec<Finding>, Patch)> {
        let mut tree = rest.tree.clone();
        let (scrubbed, mut findings) = secrets::scrub(&mut tree);
        findings.extend(repeated_credentials(plugins, &mut tree));
        findings.extend(rest.findings(|_| false));
        findings.extend(undelivered::in_carry_folder(&tree));
        findings.extend(self.rewrite(marketplaces, &rest.name, Root::NoPlugin).apply(&mut tree, plugins));
        findings.extend(self.leftovers(plugins));
        let has_error = findings.iter().chain(known).any(Finding::is_error);
        if has_error || !plugins.is_empty() && plugins.iter().all(|plugin| !plugin.works) {
            return Ok((findings, Patch::default()));
        }
        let origin = Origin { folder: rest, scrubbed: &scrubbed, moved: &BTreeMap::new() };
        let Delivered { patch, conflicts, .. } = self.tree(tree, "", &origin)?;
        findings.extend(conflicts);
        Ok((findings, patch))
    }

    /// Outputs of an earlier run, beside those of this one.
    fn leftovers(&self, plugins: &[Listed]) -> Vec<Finding> {
        let places: HashSet<PathBuf> = plugins.iter().map(|plugin| self.root.join(&plugin.place)).collect();
        let holders: BTreeSet<&Path> =
            places.iter().filter_map(|place| place.parent()).filter(|_| !self.is_first).collect();
        let siblings = holders
            .into_iter()
            .flat_map(|holder| holder.read_dir().into_iter().flatten().flatten())
            .map(|entry| entry.path());
        let stale: BTreeSet<PathBuf> =
            siblings.filter(|folder| !places.contains(folder) && folder.join(carry::FOLDER).is_dir()).collect();
        stale
            .iter()
            .map(|folder| {
                Code::OutputStale.say(format!("{} is from a plugin that the source no longer has.", folder.display()))
            })
            .collect()
    }
}

//! Skills that are in no plugin, or that their plugin does not have among its skills.

use std::collections::HashSet;

use super::{has_manifest, is_sample};
use crate::model::SKILL_FILE;
use crate::report::{Code, Finding, Place, listing};
use crate::tree::{Tree, path};

/// Names each `SKILL.md` among `files`. `delivered` has the names of the skills that do arrive.
pub fn stray_skills<'a>(
    files: impl Iterator<Item = &'a str>,
    tree: &Tree,
    delivered: &HashSet<&str>,
    is_accounted_for: impl Fn(&str) -> bool,
) -> Vec<Finding> {
    // A plugin that is not read is named as a whole.
    let is_in_other_plugin = |file: &str| path::ancestors(path::parent(file)).any(|holder| has_manifest(tree, holder));
    let skills = files.filter(|file| path::name(file).eq_ignore_ascii_case(SKILL_FILE));
    let strays = skills.filter(|file| !is_accounted_for(file) && !is_in_other_plugin(file));
    let is_spare =
        |file: &&str| is_sample(path::parent(file), tree) || delivered.contains(path::name(path::parent(file)));
    let (spare, meant): (Vec<&str>, Vec<&str>) = strays.partition(is_spare);

    let mut findings = Vec::new();
    if let Some(first) = meant.first() {
        let message = format!("No plugin has these among its skills: {}.", listing(&meant));
        findings.push(Code::StraySkill.at(Place::file(first), message).with_paths(meant));
    }
    if !spare.is_empty() {
        let message = format!("Taken for samples or copies, not for more skills: {}.", listing(&spare));
        findings.push(Code::Samples.say(message).with_paths(spare));
    }
    findings
}

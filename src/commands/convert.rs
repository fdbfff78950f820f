//! `import` and `export`.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use schemars::JsonSchema;
use serde::Serialize;

use super::deliver::{Delivered, Delivery};
use super::mirror::Converted;
use crate::OUTPUT_FOLDER;
use crate::client::Client;
use crate::error::{Error, Result};
use crate::model::name;
use crate::pipeline::{Options, Source};
use crate::plan::{Ledger, Patch};
use crate::report::{Code, Finding, Report, Severity};
use crate::source::{Folder, Input, Member, Packing, Repository};
use crate::tree::Tree;

/// A conversion to carry out or to preview.
#[derive(Clone, Debug)]
pub struct Conversion {
    /// What to convert.
    pub input: Input,
    /// More sources, to merge with `input` into one plugin.
    pub others: Vec<Input>,
    /// The clients to convert for. [`Client::standard`] makes it an import.
    pub targets: Vec<&'static Client>,
    /// Where the output goes; `plugconv-out/<target>/<name>` by default. With several targets, `<output>/<target>`.
    /// A name that ends in `.zip` or `.tar.gz` makes it an archive.
    pub output: Option<PathBuf>,
    /// How to convert.
    pub options: Options,
    /// Write nothing, and return the diff.
    pub dry_run: bool,
    /// Overwrite files that plugconv did not write, or that were edited since.
    pub force: bool,
    /// Write only the plugins that are [clean](Report::is_clean) but for these codes.
    pub strict: Option<Vec<Code>>,
}

/// What a conversion did.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct Outcome {
    /// One report for each plugin and target.
    pub plugins: Vec<Report>,
    /// Findings about a repository as a whole.
    pub findings: Vec<Finding>,
    /// What a dry run would change, or what a conflict kept from being changed: a unified diff.
    #[serde(rename = "diff", skip_serializing_if = "Patch::is_empty")]
    #[schemars(with = "Option<String>")]
    pub patch: Patch,
    /// The output folder of each target.
    #[serde(skip)]
    pub outputs: Vec<PathBuf>,
}

impl Outcome {
    /// Whether every plugin converted, and, given the allowed codes of `strict`, did so cleanly.
    pub fn succeeded(&self, strict: Option<&[Code]>) -> bool {
        let fails = |f: &Finding| {
            f.is_error() || f.severity == Severity::Warning && strict.is_some_and(|allowed| !allowed.contains(&f.code))
        };
        !self.findings.iter().any(fails)
            && self.plugins.iter().all(|report| strict.map_or(!report.failed(), |allowed| report.is_clean(allowed)))
    }
}

impl Conversion {
    /// A conversion with the default settings.
    pub fn new(input: Input, target: &'static Client) -> Self {
        Self {
            input,
            others: Vec::new(),
            targets: vec![target],
            output: None,
            options: Options::default(),
            dry_run: false,
            force: false,
            strict: None,
        }
    }

    /// Converts. A plugin with an error writes nothing and says why in its report; its neighbours still convert.
    pub fn run(&self) -> Result<Outcome> {
        let Some((file, (packing, _))) = self.output.as_ref().and_then(|file| Some((file, Packing::of(file)?))) else {
            return self.convert(None);
        };
        if packing == Packing::Vsix {
            return Err(Error::Usage("a .vsix is only read; write a .zip or a .tar.gz".into()));
        }
        if file.exists() && !file.is_file() {
            return Err(Error::Usage(format!("{} is not a regular file; choose another -o", file.display())));
        }
        let files = Mutex::default();
        let mut outcome = self.convert(Some(&files))?;
        let tree = files.into_inner().unwrap_or_else(PoisonError::into_inner);
        if !tree.is_empty() {
            let Delivered { written, patch, conflicts } = self.pack(packing, file, &tree)?;
            outcome.plugins.iter_mut().for_each(|report| report.written &= written);
            outcome.findings.extend(conflicts);
            outcome.patch.append(patch);
        }
        Ok(outcome)
    }

    fn open(&self, input: &Input) -> Result<Repository> {
        Ok(Repository::of(Folder::open(input, self.output.as_slice())?, input.from, false))
    }

    /// Every plugin of every source, as one.
    fn merged(&self) -> Result<Source> {
        let mut sources = Vec::new();
        for input in self.inputs() {
            let read = |member: Member| Source::read(member.folder, input.from);
            sources.extend(self.open(input)?.each(input, read));
        }
        let label = |source: &Source| source.folder.path.components().collect::<PathBuf>().display().to_string();
        Ok(Source::merge(sources.into_iter().map(|source| (label(&source), source)).collect()))
    }

    fn inputs(&self) -> impl Iterator<Item = &Input> {
        [&self.input].into_iter().chain(&self.others)
    }

    fn convert(&self, archive: Option<&Mutex<Tree>>) -> Result<Outcome> {
        let mut repository = if self.others.is_empty() { self.open(&self.input)? } else { Repository::default() };
        if repository.rest.is_some() && (self.options.name.is_some() || self.options.version.is_some()) {
            return Err(Error::Usage("--name and --version are for one plugin, and this is a repository".into()));
        }
        let options =
            Options { marketplace: self.options.marketplace && repository.rest.is_none(), ..self.options.clone() };
        // A repository's name is known before any plugin is read; one plugin's only after.
        let name = repository.rest.as_ref().map(|rest| rest.name.clone());
        let shared =
            name.iter().flat_map(|name| self.targets.iter().map(|target| self.delivery(target, name, archive)));
        let shared: Vec<Delivery> = shared.collect::<Result<_>>()?;
        let convert = |source: Source, place: String, picked: bool| {
            let for_target = |(index, target): (usize, &&'static Client)| {
                let output = source.convert(target, &options);
                let own = shared
                    .get(index)
                    .cloned()
                    .map_or_else(|| self.delivery(target, &output.report.name, archive), Ok)?;
                let metadata = output.metadata.clone();
                let (report, patch) = own.plugin(&source, output, &place, picked)?;
                Ok(Converted { place: place.clone(), picked, metadata, report, patch })
            };
            self.targets.iter().enumerate().map(for_target).collect::<Result<Vec<_>>>()
        };
        let read =
            |Member { place, folder, picked }: Member| convert(Source::read(folder, self.input.from), place, picked);
        let done = match self.others.is_empty() {
            true => repository.each(&self.input, read),
            false => vec![convert(self.merged()?, String::new(), false)],
        };
        let mut by_plugin: Vec<_> = done.into_iter().map(|done| done.map(Vec::into_iter)).collect::<Result<_>>()?;
        let mut outcome = Outcome { findings: std::mem::take(&mut repository.findings), ..Outcome::default() };
        for (index, target) in self.targets.iter().enumerate() {
            let converted: Vec<Converted> = by_plugin.iter_mut().filter_map(Iterator::next).collect();
            match (&repository.rest, shared.get(index)) {
                (Some(rest), Some(delivery)) => {
                    outcome.outputs.push(delivery.root.clone());
                    delivery.mirror(rest, &repository.catalogs, target, &converted, &mut outcome)?;
                }
                _ => outcome.outputs.extend(converted.first().map(|plugin| plugin.report.output.clone())),
            }
            for Converted { report, patch, .. } in converted {
                outcome.plugins.push(report);
                outcome.patch.append(patch);
            }
        }
        repository.rest.iter().for_each(|rest| crate::report::locate(&mut outcome.findings, &rest.tree));
        Ok(outcome)
    }

    /// An output inside a source is not read, so it must be empty or hold only what plugconv wrote there.
    fn is_part_of_a_source(&self, output: &Path) -> bool {
        let (Ok(real), Ok(entries)) = (output.canonicalize(), output.read_dir()) else { return false };
        let is_ours = |folder: &Path| Ledger::read(folder).is_ok_and(|ledger| !ledger.files.is_empty());
        let mut shown = entries.flatten().filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
        self.inputs().any(|input| input.path.canonicalize().is_ok_and(|source| real.starts_with(source)))
            && !real.join(crate::carry::FOLDER).exists()
            && shown.any(|entry| !is_ours(&entry.path()))
    }

    fn delivery<'a>(&'a self, target: &Client, name: &str, archive: Option<&'a Mutex<Tree>>) -> Result<Delivery<'a>> {
        let root = match &self.output {
            Some(output) if self.targets.len() == 1 || archive.is_some() => output.clone(),
            Some(output) => output.join(target.name),
            None => Path::new(OUTPUT_FOLDER).join(target.name).join(name::slug(name, "._")),
        };
        let real = root.canonicalize().ok();
        let mut sources = self.inputs().filter_map(|input| input.path.canonicalize().ok());
        let is_taken =
            |real: &PathBuf| archive.is_none() && !real.is_dir() || sources.any(|source| source.starts_with(real));
        if real.as_ref().is_some_and(is_taken) {
            return Err(Error::Usage(format!("{} is a file, or holds the source; choose another -o", root.display())));
        }
        if let Some(output) = self.output.as_ref().filter(|output| self.is_part_of_a_source(output)) {
            return Err(Error::Usage(format!("{} is a part of the source; choose another -o", output.display())));
        }
        // With several targets, one diff covers the folder that holds them all.
        let prefix = if self.targets.len() > 1 { target.name } else { "" };
        Ok(Delivery { conversion: self, is_first: real.is_none() && prefix.is_empty(), root, prefix, archive })
    }
}

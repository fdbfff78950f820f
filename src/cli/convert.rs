//! `import` and `export`.

use std::io;
use std::path::{Path, PathBuf};

use anstyle::Style;
use clap::Args;
use indexmap::IndexMap;
use plugconv::{
    Client, Code, Conversion, Entry, Error, Kind, OUTPUT_FOLDER, Options, Outcome, Report, Status, count, listing,
};

use super::Verdict;
use super::args::{self, Reading};
use super::terminal::{ERROR, GOOD, Terminal, WARNING, title, word};

#[derive(Args)]
pub struct Import {
    /// A plugin, a repository, a project, a VS Code extension, a skill, an MCP file or an archive
    #[arg(value_name = "SRC")]
    source: PathBuf,
    /// More sources, to merge into one package
    #[arg(value_name = "SRC")]
    others: Vec<PathBuf>,
    /// Give the package this name
    #[arg(long)]
    name: Option<String>,
    /// Give the package this version
    #[arg(long)]
    version: Option<String>,
    #[command(flatten)]
    common: Common,
}

#[derive(Args)]
pub struct Export {
    /// The clients to convert for
    #[arg(long, value_name = "TARGET", value_parser = args::client(), value_delimiter = ',', required = true)]
    to: Vec<&'static Client>,
    /// A plugin or a repository [default: this folder, else the only package in plugconv-out/standard]
    #[arg(value_name = "SRC")]
    source: Option<PathBuf>,
    #[command(flatten)]
    common: Common,
}

#[derive(Args)]
struct Common {
    #[command(flatten)]
    reading: Reading,
    /// Write to this folder, .zip or .tar.gz; with several targets, to DIR/<target> [default: plugconv-out/<target>/<name>]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// Write nothing, and print a diff that `git apply` accepts
    #[arg(long)]
    dry_run: bool,
    /// With --dry-run on a terminal, print the diff even for many plugins
    #[arg(long, requires = "dry_run")]
    diff: bool,
    /// Fail, and write nothing, on a warning or on a component that does not work
    #[arg(long)]
    strict: bool,
    /// Accept findings with this code: hide them, and let them pass --strict
    #[arg(long, value_name = "CODE", value_parser = args::code(), value_delimiter = ',', hide_possible_values = true)]
    allow: Vec<Code>,
    /// Leave out the carry, for publishing
    #[arg(long)]
    bare: bool,
    /// Overwrite files that plugconv did not write, or that were edited since
    #[arg(long)]
    force: bool,
    /// Convert components even if they lose a restriction
    #[arg(long)]
    allow_wider_access: bool,
    /// Write skills that the skills-ref validator passes, moving other keys into their metadata
    #[arg(long)]
    portable_skills: bool,
    /// Add a marketplace file to a single plugin, so that it can be installed
    #[arg(long)]
    marketplace: bool,
    /// Print one JSON document, as schemas/convert.schema.json describes
    #[arg(long)]
    json: bool,
}

pub fn import(Import { source, others, name, version, common }: Import) -> Verdict {
    run((source, others), vec![Client::standard()], Options { name, version, ..Options::default() }, common)
}

pub fn export(Export { to, source, common }: Export) -> Verdict {
    let targets = to
        .into_iter()
        .fold(Vec::new(), |known, target| if known.contains(&target) { known } else { [known, vec![target]].concat() });
    run((source.map_or_else(default_source, Ok)?, Vec::new()), targets, Options::default(), common)
}

/// This folder if it is a plugin or a marketplace, else what `import` last made.
fn default_source() -> Result<PathBuf, Error> {
    let imported = Path::new(OUTPUT_FOLDER).join("standard");
    let mut candidates: Vec<PathBuf> =
        imported.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    candidates.retain(|candidate| plugconv::holds_plugins(candidate));
    candidates.sort();
    let source = match candidates.as_slice() {
        _ if plugconv::holds_plugins(Path::new(".")) => PathBuf::from("."),
        [only] => only.clone(),
        [] => return Err(Error::Usage(format!("no plugin here, and none in {}; name the source", imported.display()))),
        several => {
            let names: String = several.iter().map(|candidate| format!("\n  {}", word(candidate))).collect();
            return Err(Error::Usage(format!("there are several packages; name one:{names}")));
        }
    };
    let _ = Terminal::stderr()
        .line(format_args!("Reading {}", if source == Path::new(".") { "this folder".into() } else { word(&source) }));
    Ok(source)
}

fn run(
    (source, others): (PathBuf, Vec<PathBuf>),
    targets: Vec<&'static Client>,
    options: Options,
    common: Common,
) -> Verdict {
    let Common { bare, allow_wider_access, portable_skills, marketplace, dry_run, force, .. } = common;
    let conversion = Conversion {
        input: common.reading.input(source),
        others: others.into_iter().map(|other| common.reading.input(other)).collect(),
        targets,
        output: common.output.clone(),
        options: Options { bare, allow_wider_access, portable_skills, marketplace, ..options },
        dry_run,
        force,
        strict: common.strict.then(|| common.allow.clone()),
    };
    let outcome = conversion.run()?;
    let (succeeded, mut stdout) = (outcome.succeeded(conversion.strict.as_deref()), Terminal::stdout());
    if common.json {
        stdout.json(&outcome)?;
        return Ok(succeeded);
    }
    let is_many = outcome.plugins.len() != conversion.targets.len();
    let summarised = is_many && stdout.is_interactive && !common.diff;
    if !summarised {
        stdout.patch(&outcome.patch)?;
    }
    let mut out = if dry_run || !succeeded { Terminal::stderr() } else { stdout };
    for (index, target) in conversion.targets.iter().enumerate() {
        let reports: Vec<&Report> = outcome.plugins.iter().filter(|report| report.to == target.name).collect();
        if index > 0 {
            out.line("")?;
        }
        match reports.as_slice() {
            [report] if !is_many => plugin(&mut out, report)?,
            _ => summary(&mut out, &reports, target)?,
        }
        let base = |report: &'_ Report| if is_many { report.source.clone() } else { PathBuf::new() };
        let located: Vec<(PathBuf, &Report)> = reports.iter().map(|report| (base(report), *report)).collect();
        let own = located
            .iter()
            .flat_map(|(folder, report)| report.findings.iter().map(move |finding| (folder.as_path(), finding)));
        let shared = outcome.findings.iter().filter(|_| index == 0);
        let root = if is_many { conversion.input.path.as_path() } else { Path::new("") };
        let shared = shared.map(|finding| (root, finding));
        out.findings(shared.chain(own), &common.allow)?;
        closing(&mut out, &conversion, &outcome, index, &reports)?;
    }
    if dry_run && summarised {
        out.line("Add --diff to print the diff, or send the output to a file.")?;
    }
    out.finish()?;
    Ok(succeeded)
}

fn style_of(status: Status) -> Style {
    match status {
        Status::Kept => GOOD,
        Status::Changed => Style::new().bold(),
        Status::Inactive => WARNING,
        Status::HeldBack => ERROR,
    }
}

/// One line for the components that share a fate.
pub fn plugin(out: &mut Terminal, report: &Report) -> io::Result<()> {
    out.line(format_args!("{}: {} -> {}", title(&report.name, report.version.as_deref()), report.from, report.to))?;
    let mut fates: IndexMap<(Status, Kind, String), Vec<&Entry>> = IndexMap::new();
    for entry in &report.components {
        let renamed = entry.became.iter().filter(|new| new.name != entry.id.name).map(|new| format!("as {}", new.name));
        fates
            .entry((
                entry.status,
                entry.id.kind,
                renamed.chain(entry.details.iter().cloned()).collect::<Vec<_>>().join("; "),
            ))
            .or_default()
            .push(entry);
    }
    fates.sort_by_key(|(status, kind, _), _| (*status, *kind));
    let row = |((status, kind, details), entries): (&(Status, Kind, String), &Vec<&Entry>)| {
        let names = listing(entries.iter().map(|entry| &entry.id.name));
        let (subject, rest) = match entries.as_slice() {
            [only] => (only.id.to_string(), details.clone()),
            _ if details.is_empty() => (count(entries.len(), kind), names),
            _ => (count(entries.len(), kind), format!("{names}: {details}")),
        };
        (style_of(*status), vec![status.to_string(), subject, rest])
    };
    if !fates.is_empty() {
        out.line("")?;
    }
    out.table(&fates.iter().map(row).collect::<Vec<_>>())
}

fn summary(out: &mut Terminal, reports: &[&Report], target: &Client) -> io::Result<()> {
    let formats: indexmap::IndexSet<&str> = reports.iter().map(|report| report.from.as_str()).collect();
    out.line(format_args!(
        "{}: {} -> {}\n",
        title(&count(reports.len(), "plugin"), None),
        listing(formats),
        target.name
    ))?;
    let mut fates: std::collections::BTreeMap<(Status, Kind), (usize, indexmap::IndexSet<&str>)> = Default::default();
    for (report, entry) in reports.iter().flat_map(|report| std::iter::repeat(report).zip(&report.components)) {
        let (number, plugins) = fates.entry((entry.status, entry.id.kind)).or_default();
        *number += 1;
        plugins.insert(&report.name);
    }
    let row = |((status, kind), (number, plugins)): ((Status, Kind), (usize, indexmap::IndexSet<&str>))| {
        let holders = if status == Status::Kept { count(plugins.len(), "plugin") } else { listing(plugins) };
        (style_of(status), vec![status.to_string(), count(number, kind), format!("in {holders}")])
    };
    out.table(&fates.into_iter().map(row).collect::<Vec<_>>())
}

/// What was done, and the next command.
fn closing(
    out: &mut Terminal,
    conversion: &Conversion,
    outcome: &Outcome,
    index: usize,
    reports: &[&Report],
) -> io::Result<()> {
    let (Some(target), Some(folder)) = (conversion.targets.get(index), outcome.outputs.get(index)) else {
        return Ok(());
    };
    let (output, source) = (word(folder), word(&conversion.input.path));
    let written: Vec<&&Report> = reports.iter().filter(|report| report.written).collect();
    out.line("")?;
    if !outcome.patch.withheld.is_empty() {
        out.line(format_args!(
            "The diff leaves out {}: a credential is in it.",
            super::terminal::clean(&outcome.patch.withheld.join(", "))
        ))?;
    }
    if conversion.dry_run {
        let base = match (conversion.targets.len(), folder.exists()) {
            (1, false) if !conversion.others.is_empty() => "an empty folder".to_owned(),
            (1, false) => format!("the source, {source}"),
            (1, true) => format!("the destination, {output}"),
            _ => "the destination, with a folder for each target".to_owned(),
        };
        out.line(format_args!("Preview, nothing written. The diff is against {base}."))?;
        return out.line(format_args!("\nNext: run it without --dry-run to write {output}"));
    }
    if written.is_empty() && !reports.is_empty() {
        return out.line(if !outcome.succeeded(None) {
            "Nothing was written."
        } else {
            "Nothing was written, because of --strict."
        });
    }
    let files = count(written.iter().map(|report| report.files).sum(), "file");
    let plugins = if reports.len() == 1 {
        String::new()
    } else {
        format!("{} of {}, ", written.len(), count(reports.len(), "plugin"))
    };
    let sources = if conversion.others.is_empty() { format!("{source} is") } else { "The sources are".into() };
    out.line(format_args!("Wrote {output} ({plugins}{files}). {sources} unchanged."))?;
    if written.iter().any(|report| report.carry) {
        out.line("Keep dev.plugconv/ to convert it again without loss; --bare leaves the carry out.")?;
    }
    // One archive for several targets is nothing that a next command takes.
    if conversion.targets.len() > 1 && folder.is_file() {
        return Ok(());
    }
    if *target == Client::standard() {
        return out.line(format_args!("\nNext: plugconv export --to cursor {output}"));
    }
    out.line(format_args!("Checked against {}.", target.target_basis()))?;
    out.line(format_args!("\nNext: plugconv install {output} --to {}", target.name))
}

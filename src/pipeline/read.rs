//! From a folder to the plugin that it means: scrub, parse, unite, restore.

use std::collections::HashMap;

use indexmap::IndexMap;

use super::{gather, union};
use crate::adapters::Format;
use crate::adapters::syntax::catalog;
use crate::adapters::syntax::reader::Parsed;
use crate::carry::{self, Carry, Home, Record};
use crate::client::Client;
use crate::model::{Key, Kind, Plugin, Text};
use crate::report::{Class, Code, Finding, Place, listing};
use crate::source::Folder;
use crate::tree::{Tree, path};
use crate::{inplace, secrets};

#[derive(Default)]
pub struct Source {
    pub folder: Folder,
    /// The folder's files without credentials, and without the carry.
    pub tree: Tree,
    /// The formats that were read. The first wins a clash.
    pub formats: Vec<Format>,
    /// What the folder's own files say.
    pub parsed: Parsed,
    /// The same with the carry restored.
    pub plugin: Plugin,
    pub home: Option<Home>,
    pub variants: IndexMap<Format, Vec<Record>>,
    /// The files that held a credential.
    pub scrubbed: Vec<String>,
    pub findings: Vec<Finding>,
    /// The key in `parsed` of each component that has another in `plugin`.
    pub was: HashMap<Key, Key>,
    /// It was made of several folders, and `tree` holds them all, each under its own path.
    pub merged: bool,
}

/// What a client of this format loads from a folder with no manifest, if anything.
pub fn manifestless(format: Format, tree: &Tree) -> Option<Plugin> {
    let facts = Client::all().find_map(|client| client.manifestless.filter(|facts| facts.format == format))?;
    Some(facts.parse(tree, "", "").plugin).filter(|plugin| plugin.components().next().is_some())
}

/// The formats in a tree, each with its manifest.
pub fn detect(tree: &Tree, from: Option<Format>) -> Vec<(Format, String)> {
    let found = |format: Format| Some((format, format.detect(tree)?));
    let manifestless = |format: Format| manifestless(format, tree).map(|_| (format, format.manifest().to_owned()));
    match from {
        Some(format) if format.is_gathered() => {
            let is_there =
                format.facts().parse(tree, "", "").has_substance() || format == Format::EXTENSION && format.suits(tree);
            is_there.then(|| (format, String::new())).into_iter().collect()
        }
        // Asked for by name, a format takes a manifest that it would not have claimed.
        Some(format) => {
            let named = || format.manifests().iter().find_map(|manifest| Some((format, tree.find(manifest)?)));
            found(format).or_else(named).or_else(|| manifestless(format)).into_iter().collect()
        }
        None => match Format::all().filter_map(found).collect::<Vec<_>>() {
            none if none.is_empty() => Format::all().find_map(manifestless).into_iter().collect(),
            formats => formats,
        },
    }
}

impl Source {
    /// A plugin that cannot be read still gives a source, with an error among its findings.
    pub fn read(mut folder: Folder, from: Option<Format>) -> Self {
        let Some(format) = gather::format_of(&folder, from) else { return Self::read_plugin(folder, from) };
        let note = gather::narrow(&mut folder, format, from);
        let mut source = Self::read_as_it_is(&folder, Some(format));
        source.add_findings(folder.findings(|_| true).into_iter().chain(note));
        let inner = std::mem::take(&mut source.parsed.inner).into_iter();
        let mut parts: Vec<_> =
            inner.map(|place| (place.clone(), Self::read(folder.split_off(&place), None))).collect();
        source.folder = folder;
        if parts.is_empty() {
            return source;
        }
        parts.insert(0, (String::new(), source));
        Self { formats: vec![format], ..Self::merge(parts) }
    }

    fn read_plugin(mut folder: Folder, from: Option<Format>) -> Self {
        let mut source = Self::read_as_it_is(&folder, from);
        let needed = source.needed_paths();
        if needed.iter().filter(|path| folder.admit(path)).count() > 0 {
            source = Self::read_as_it_is(&folder, from);
        }
        let is_component = |path: &str| {
            let usual = source.formats.iter().map(|format| format.facts()).flat_map(|facts| {
                let documents = Kind::DOCUMENTS.into_iter().flat_map(|kind| facts.documents(kind).location.defaults);
                documents
                    .chain(facts.servers.location.defaults)
                    .chain(facts.hooks.iter().flat_map(|hooks| hooks.location.defaults))
            });
            let declared = source.parsed.layout.declared.values().flatten().map(|spelled| path::resolve("", spelled));
            let bundled =
                source.plugin.servers.values().flat_map(|server| server.texts()).flat_map(Text::bundled_paths);
            let mut places = usual
                .chain(Format::all().flat_map(Format::manifests))
                .map(|place| (*place).to_owned())
                .chain(declared)
                .chain(needed.clone())
                .chain(bundled);
            places.any(|place| {
                !place.is_empty() && (path::within(path, &place).is_some() || path::within(&place, path).is_some())
            })
        };
        let mut about_files = folder.findings(is_component);
        about_files
            .iter_mut()
            .filter(|finding| finding.code == Code::LinkOutside)
            .for_each(|finding| source.name_the_server(finding));
        source.add_findings(about_files);
        Self { folder, ..source }
    }

    /// A link that a server starts or works in is reported at that server's entry.
    fn name_the_server(&self, finding: &mut Finding) {
        let link = finding.place.file.clone().unwrap_or_default();
        let uses_it = |text: &Text| text.bundled_paths().any(|path| path::within(&path, &link).is_some());
        if let Some((name, _)) = self.plugin.servers.iter().find(|(_, server)| server.texts().any(uses_it)) {
            finding.message =
                format!("Server {name} needs {link}, which leads out of the source. Clients that conform skip it.");
            finding.place = self.place(&Key(Kind::Server, name.clone()));
        }
    }

    /// That there is no plugin goes without saying once a file that could not be read explains it.
    fn add_findings(&mut self, about_files: impl IntoIterator<Item = Finding>) {
        self.findings.extend(about_files);
        if self.findings.iter().any(|finding| finding.is_error() && finding.code != Code::NoPlugin) {
            self.findings.retain(|finding| finding.code != Code::NoPlugin);
        }
    }

    fn read_as_it_is(folder: &Folder, from: Option<Format>) -> Self {
        let mut tree = folder.tree.clone();

        let (scrubbed, mut findings) = secrets::scrub(&mut tree);
        let carry = Carry::take(&mut tree).unwrap_or_else(|finding| {
            findings.push(*finding);
            Carry::default()
        });
        let is_ours = folder.tree.has_folder(carry::FOLDER);
        let (own, tree) = (tree.clone(), folder.listing.iter().filter(|_| !is_ours).fold(tree, catalog::with_entry));
        let detected = detect(&tree, from);
        if detected.is_empty() {
            findings.push(nothing_found(&tree, from));
        }
        let parse = |(format, manifest): &(Format, String)| {
            (*format, format.facts().parse(&tree, manifest, &folder.name).without_asides(&tree))
        };
        // A migrated folder's vendor files only repeat its standard ones.
        let is_whole = from.is_none_or(|format| format == Format::STANDARD);
        let ((mut parsed, mut variants), carry) =
            match inplace::as_package(&folder.tree, &own, &folder.name).filter(|_| is_whole) {
                Some((parsed, differences)) => ((parsed, IndexMap::new()), differences),
                None => (union::unite(detected.iter().map(parse).collect()), carry),
            };
        findings.append(&mut parsed.findings);
        let mut plugin = parsed.plugin.clone();
        let restored = carry::restore(&mut plugin, &carry.records, &carry.files).unwrap_or_else(|cause| {
            findings.push(
                Code::CarryInvalid
                    .at(Place::file(carry::FILE), format!("A record in the carry makes no sense: {cause}.")),
            );
            carry::Restored::default()
        });
        findings.extend(restored.findings);
        if !restored.runnable.is_empty() {
            let runnable: indexmap::IndexSet<String> = restored.runnable.into_iter().collect();
            let message = format!("Restored from the carry: {}.", runnable.into_iter().collect::<Vec<_>>().join(", "));
            findings.push(Code::Restored.at(Place::file(carry::FILE), message));
        }
        variants.extend(carry.variants);
        let formats = detected.into_iter().map(|(format, _)| format).collect();
        Self {
            folder: Folder::default(),
            tree: own,
            formats,
            parsed,
            plugin,
            home: carry.home,
            variants,
            scrubbed,
            findings,
            was: restored.was,
            merged: false,
        }
    }

    /// Paths that the manifest declares, and programs that servers and hooks start, which are not in the tree.
    fn needed_paths(&self) -> Vec<String> {
        const PROGRAMS: &[&str] = &["js", "mjs", "cjs", "ts", "py", "pyz", "sh", "rb", "jar", "dll", "exe", "wasm"];
        let started = self.plugin.command_words().flat_map(Text::bundled_paths);
        let programs = started.filter(|path| {
            !path::escapes(path) && (path::has_extension(path, PROGRAMS) || !path::name(path).contains('.'))
        });
        programs.chain(self.parsed.missing.iter().cloned()).filter(|path| !self.tree.has(path)).collect()
    }

    /// The findings that hold whichever client reads the plugin.
    pub fn general_findings(&self) -> impl Iterator<Item = &Finding> {
        let is_general =
            |f: &&Finding| !f.code.is_about_loading() || f.components.is_empty() && f.code.class() == Class::Skips;
        self.findings.iter().filter(is_general)
    }

    pub fn failed(&self) -> bool {
        self.findings.iter().any(Finding::is_error)
    }

    pub fn format(&self) -> Format {
        self.formats.first().copied().unwrap_or(Format::STANDARD)
    }

    /// Where a component of the restored plugin is in the folder.
    pub fn place(&self, key: &Key) -> Place {
        let place = self.parsed.place(self.was.get(key).unwrap_or(key));
        if place.file.as_ref().is_some_and(|file| self.tree.contains_key(file)) { place } else { Place::default() }
    }
}

fn nothing_found(tree: &Tree, from: Option<Format>) -> Finding {
    let others = listing(Format::all().filter(|format| format.detect(tree).is_some()));
    match from {
        Some(Format::EXTENSION) => Code::NoPlugin.say("There is no package.json here that contributes to chat."),
        Some(Format::SKILLS) => Code::NoPlugin.say("There is no SKILL.md here, or in a folder below."),
        Some(Format::WORKSPACE) => Code::NoPlugin.say("There is no server, skill, command, agent, rule or hook here."),
        Some(format) if !others.is_empty() => {
            Code::NoPlugin.say(format!("There is no {} here, but there is a plugin for {others}.", format.manifest()))
        }
        Some(format) => Code::NoPlugin.say(format!("There is no {} here.", format.manifest())),
        None => Code::NoPlugin.say("There is no manifest here, and no skill, command, agent or MCP file."),
    }
}

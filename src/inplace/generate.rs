//! Makes the vendor files from the standard ones.

use std::collections::{BTreeSet, HashSet};

use super::adopt::{brief, is_lower};
use super::truth::{own_hooks, sources, standard_plugin};
use super::{CONFIG, Serving, Stored};
use crate::GENERATED_FOLDER;
use crate::adapters::Format;
use crate::adapters::syntax::hooks::bridge;
use crate::adapters::syntax::reader::Parsed;
use crate::adapters::syntax::{data, json, mcp};
use crate::carry::{self, Home};
use crate::client::Client;
use crate::fit;
use crate::model::{HookSet, Key, Kind, Layout, Metadata, Plugin};
use crate::report::{Code, Finding, Place};
use crate::secrets;
use crate::tree::{File, Tree, path};

/// A vendor may read these too, but never gets to write them.
pub const STANDARD_FILES: [&str; 2] = ["plugin.json", "mcp.json"];

#[derive(Default)]
pub struct Generated {
    /// The whole folder, without `plugconv.toml` and the state being brought up to date.
    pub tree: Tree,
    pub paths: BTreeSet<String>,
    pub metadata: Metadata,
    pub findings: Vec<Finding>,
}

struct Generator<'a> {
    stored: &'a Stored,
    /// The files as they are now, whose comments and layout are kept.
    earlier: &'a Tree,
    /// The plugin with all that the standard files cannot hold.
    common: Plugin,
    /// Hook files that their authors keep by hand.
    hook_files: HashSet<String>,
    name: &'a str,
    out: Generated,
}

/// `earlier` has the vendor files that are there now. `listing` is the plugin's entry in a marketplace.
pub fn generate(
    tree: &Tree,
    earlier: &Tree,
    stored: &Stored,
    name: &str,
    listing: Option<&serde_json::Value>,
) -> Generated {
    let kept: Tree = tree
        .iter()
        .filter(|(file, _)| !stored.state.generated.contains_key(*file))
        .map(|(file, content)| (file.clone(), content.clone()))
        .collect();
    let mut sources = sources(tree, stored);
    let (_, mut findings) = secrets::scrub(&mut sources);
    let Parsed { plugin: mut common, findings: faults, .. } = standard_plugin(&sources, name);
    findings.extend(faults.into_iter().filter(|fault| fault.is_error() || fault.code == Code::ServerInvalid));
    if !sources.contains_key(Format::STANDARD.manifest()) {
        findings.push(Code::NoPlugin.say("There is a plugconv.toml here, but no plugin.json."));
    }
    let namespaced = common.hooks.clone();
    common.hooks.extend(own_hooks(earlier, stored, name, listing, &mut findings));
    let hook_files: HashSet<String> = common.hooks.iter().filter_map(|set| set.path.clone()).collect();
    common.files.retain(|file, _| !hook_files.contains(file));
    let out = Generated { tree: kept, metadata: common.metadata.clone(), findings, paths: BTreeSet::new() };
    let mut generator = Generator { stored, earlier, common, hook_files, name, out };
    generator.common = generator.restored(None);
    if generator.out.findings.iter().any(Finding::is_error) {
        return generator.out;
    }
    let has_files = |format: &Format| {
        let adopted = stored.state.homes.iter().any(|home| home.format == *format);
        let mut own = stored.config.served().filter(|(client, _)| client.target.format == *format);
        own.any(|(_, serving)| serving == Serving::Files || serving == Serving::Folder && adopted)
    };
    Format::all()
        .filter(|format| *format != Format::STANDARD)
        .filter(has_files)
        .for_each(|format| generator.vendor_files(format));
    generator.namespaces(&namespaced);
    for (client, _) in stored.config.served().filter(|(_, serving)| *serving == Serving::Folder) {
        generator.folder(client);
    }
    generator.out
}

impl Generator<'_> {
    fn restored(&mut self, format: Option<Format>) -> Plugin {
        let mut plugin = self.common.clone();
        match carry::restore(&mut plugin, &self.stored.records(format), &Tree::default()) {
            Ok(restored) => self.out.findings.extend(restored.findings),
            Err(cause) => self
                .out
                .findings
                .push(Code::FileUnreadable.at(Place::file(CONFIG), format!("A difference makes no sense: {cause}."))),
        }
        plugin
    }

    fn plugin_for(&mut self, format: Format) -> Plugin {
        let mut plugin = self.restored(Some(format));
        let manifest =
            format.detect(self.earlier).and_then(|file| Some((json::parse(self.earlier.text(&file)?).ok()?, file)));
        let released = manifest.and_then(|(manifest, file)| Some((json::text(manifest.get("version")?)?, file)));
        if let Some((released, file)) =
            released.filter(|(old, _)| plugin.metadata.version.as_ref().is_some_and(|new| is_lower(new, old)))
        {
            let message = format!("It keeps version {released}, which is higher than that in plugin.json.");
            self.out.findings.push(Code::VersionKept.at(Place::file(&file), message));
            plugin.metadata.version = Some(released);
        }
        plugin
    }

    /// Whether another file, which says something else, is already at this path.
    fn is_taken(&self, path: &str, file: &File) -> bool {
        let is_standard = STANDARD_FILES.contains(&path);
        let is_adopted = self.stored.state.inputs.is_empty()
            && !self.out.paths.contains(path)
            && !is_standard
            && self.is_vendor_file(path);
        let meaning = |file: &File| data::parse(path, file.text().ok()?).ok();
        let agrees = |other: &File| {
            other.fingerprint() == file.fingerprint()
                || meaning(other).is_some_and(|other| Some(other) == meaning(file))
        };
        self.out.tree.get(path).map_or(is_standard, |other| !agrees(other) && !is_adopted)
    }

    /// During a migration, whether a file is one that the vendors' manifests led to.
    fn is_vendor_file(&self, path: &str) -> bool {
        let mentions = |home: &Home| {
            home.layout.manifest == path
                || home.layout.servers.values().any(|(file, _)| file == path)
                || home.format.facts().servers.file == Some(path)
        };
        self.stored.state.homes.iter().any(mentions)
    }

    fn put(&mut self, path: String, file: File, client: &str) {
        if self.is_taken(&path, &file) {
            let message =
                format!("{client} needs other contents here than the file has, or than another client needs.");
            return self.out.findings.push(Code::OutputCollision.at(Place::file(&path), message));
        }
        if !STANDARD_FILES.contains(&path.as_str()) && self.out.paths.insert(path.clone()) {
            let unchanged = self.earlier.get(&path).filter(|old| old.fingerprint() == file.fingerprint());
            self.out.tree.insert(path, unchanged.cloned().unwrap_or(file));
        }
    }

    fn vendor_files(&mut self, format: Format) {
        let (facts, mut plugin) = (format.facts(), self.plugin_for(format));
        let adopted = self.stored.state.homes.iter().find(|home| home.format == format).cloned();
        // An adopted client has the hooks that its author gave it, and no translation of another's.
        plugin.hooks.retain(|set| adopted.is_none() || set.format == format);
        let skills = plugin
            .documents
            .iter()
            .filter(|document| document.kind == Kind::Skill)
            .map(|skill| skill.key().to_string());
        let exempt: HashSet<String> = skills.chain(adopted.iter().flat_map(|home| home.exempt.clone())).collect();
        let mut plugin = fit::fit_in_place(plugin, brief(facts, format, &exempt)).plugin;
        // Every client would load a skill that stands in for something else, so there is none here.
        plugin
            .documents
            .retain(|document| document.kind != Kind::Skill || exempt.contains(&document.key().to_string()));
        let own_folder = path::parent(format.manifest());
        let is_declarable = facts.hooks.iter().all(|hooks| hooks.location.key.is_some());
        let is_derived = |set: &&mut HookSet| self.common.hooks.iter().all(|own| own.key() != set.key());
        plugin
            .hooks
            .iter_mut()
            .filter(is_derived)
            .filter(|_| is_declarable)
            .for_each(|set| set.path = Some(format!("hooks/{format}.json")));

        let layout = Layout { manifest: format.manifest().to_owned(), ..Layout::default() };
        let mut home = adopted.unwrap_or(Home {
            format,
            layout,
            exempt: Vec::new(),
            spelling: Vec::new(),
            remarked: Tree::default(),
        });
        home.remarked = self.earlier.clone();
        // A declared folder may hold only another vendor's generated files, which this writer does not see.
        let folders = home
            .layout
            .declared
            .values()
            .flatten()
            .filter(|spelled| self.earlier.has_folder(&path::resolve("", spelled)));
        home.layout.dangling.extend(folders.cloned().collect::<Vec<_>>());
        if home.layout.manifest == Format::STANDARD.manifest() {
            relocate(&mut home, Format::STANDARD.manifest(), format.manifest());
            home.layout.manifest = format.manifest().to_owned();
        }
        let write = |home: &Home| {
            let mut tree = facts.write(&plugin, Some(&home.layout));
            home.respell(&mut tree);
            tree.retain(|file, content| {
                !plugin.files.get(file).is_some_and(|plain| plain.is(content) && file != bridge::FILE)
            });
            tree
        };
        let mut files = write(&home);
        let is_server_file =
            |file: &str| facts.servers.file == Some(file) || home.layout.servers.values().any(|(own, _)| own == file);
        let taken = files.iter().find(|(file, content)| {
            is_server_file(file) && **file != home.layout.manifest && self.is_taken(file, content)
        });
        let own = path::join(own_folder, "mcp.json");
        let moved_earlier =
            self.stored.state.generated.contains_key(&own).then(|| facts.servers.file.unwrap_or_default().to_owned());
        if let Some(taken) = taken.map(|(file, _)| file.clone()).or(moved_earlier.filter(|_| !is_server_file(&own))) {
            relocate(&mut home, &taken, &own);
            home.layout.declared.shift_remove(mcp::WRAPPER);
            let wrapper = |label: &String| {
                home.layout.servers.get(label).map_or(mcp::WRAPPER.to_owned(), |(_, wrapper)| wrapper.clone())
            };
            let labels = plugin.servers.keys().map(|name| Key(Kind::Server, name.clone()).to_string());
            let places: Vec<_> = labels.map(|label| (label.clone(), (own.clone(), wrapper(&label)))).collect();
            home.layout.servers.extend(places);
            files = write(&home);
        }
        let is_generated = |file: &String| !self.hook_files.contains(file) && path::within(file, "skills").is_none();
        let derived = plugin
            .hooks
            .iter()
            .filter(|set| self.common.hooks.iter().all(|own| own.key() != set.key()))
            .filter_map(|set| set.path.clone());
        let derived: HashSet<String> = derived.collect();
        let files: Vec<_> =
            files.into_iter().filter(|(file, _)| is_generated(file) || derived.contains(file)).collect();
        files.into_iter().for_each(|(file, content)| self.put(file, content, facts.title));
    }

    /// The parts of the standard package that follow from the rest: the namespaces' hooks, and the overlay.
    fn namespaces(&mut self, namespaced: &[HookSet]) {
        let facts = Format::STANDARD.facts();
        let files = self.common.files.clone();
        let plugin = Plugin { documents: Vec::new(), files, ..self.common.clone() };
        let origin = self.stored.state.homes.first().map_or(Format::STANDARD, |home| home.format);
        let mut fitted = fit::fit_in_place(plugin, brief(facts, origin, &HashSet::new())).plugin;
        fitted.hooks.retain(|set| namespaced.iter().all(|own| own.format != set.format));
        let written = facts.write(&Plugin { files: Tree::default(), ..fitted.clone() }, None);
        let overlays = Format::all().skip(1).map(Format::manifest).filter(|overlay| !self.out.paths.contains(*overlay));
        let wanted: Vec<&str> = overlays
            .map(|overlay| -> &str { overlay })
            .chain(fitted.hooks.iter().filter_map(|set| set.path.as_deref()))
            .collect();
        for (file, content) in written.iter().filter(|(file, _)| wanted.contains(&file.as_str())) {
            let mut one = Tree::from_iter([(file.clone(), content.clone())]);
            carry::keep_layout(&mut one, self.earlier);
            if self.stored.state.inputs.is_empty() {
                // What an earlier overlay forwarded is among the differences now.
                self.out.tree.remove(file);
            }
            one.into_iter().for_each(|(file, content)| self.put(file, content, facts.title));
        }
        if let Some(script) = fitted.files.get(bridge::FILE).filter(|_| !self.out.tree.contains_key(bridge::FILE)) {
            self.put(bridge::FILE.into(), script.clone(), facts.title);
        }
        // A namespace's hooks load only if the manifest names them.
        let manifest = Format::STANDARD.manifest();
        let parse = |tree: &Tree| json::parse(tree.text(manifest)?).ok();
        let (Some(mut own), Some(complete)) = (parse(&self.out.tree), parse(&written)) else { return };
        for hooks in facts.hooks.iter().filter(|hooks| fitted.hooks.iter().any(|set| set.format == hooks.format)) {
            hooks.location.key.and_then(|key| complete.pointer(key).map(|path| json::put(&mut own, key, path.clone())));
        }
        if let Some(file) = self.out.tree.get_mut(manifest) {
            *file = file.with(data::reprint(manifest, file.text().unwrap_or_default(), &own));
        }
    }

    fn folder(&mut self, client: &Client) {
        let (facts, plugin) = (client.target, self.plugin_for(client.target.format));
        let origin = self.stored.state.homes.first().map_or(Format::STANDARD, |home| home.format);
        let fitted = fit::fit(plugin, brief(facts, origin, &HashSet::new())).plugin;
        let is_needed = |file: &str| {
            path::name(file) != "marketplace.json" && !self.out.paths.contains(file) || self.hook_files.contains(file)
        };
        let plain: HashSet<&String> =
            fitted.files.keys().filter(|file| !is_needed(file) && *file != bridge::FILE).collect();
        let files: Vec<_> = facts.write(&fitted, None).into_iter().filter(|(file, _)| !plain.contains(file)).collect();
        for (file, content) in files {
            self.put(format!("{GENERATED_FOLDER}/{}/{file}", client.name), content, self.name);
        }
    }
}

/// Makes a vendor's file go to another path, spelled and laid out as it was.
fn relocate(home: &mut Home, old: &str, new: &str) {
    home.spelling
        .iter_mut()
        .filter(|record| record.component == old)
        .for_each(|record| record.component = new.to_owned());
    home.layout.servers.values_mut().filter(|(file, _)| file == old).for_each(|(file, _)| *file = new.to_owned());
    if let Some(file) = home.remarked.get(old).cloned() {
        home.remarked.entry(new.to_owned()).or_insert(file);
    }
}

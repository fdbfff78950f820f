//! Chooses how each client is served, so that none loses anything.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::adopt::{Adopted, adopt};
use super::generate::{Generated, STANDARD_FILES, generate};
use super::losses::losses;
use super::{Serving, Stored};
use crate::GENERATED_FOLDER;
use crate::adapters::Format;
use crate::client::{Client, Evidence};
use crate::model::{Component, Kind, Metadata};
use crate::pipeline::{Loaded, Source, load};
use crate::report::{Code, Finding, Place, listing};
use crate::tree::{Tree, path};

pub struct Migrated {
    pub tree: Tree,
    pub stored: Stored,
    pub metadata: Metadata,
    pub clients: Vec<Served>,
    pub moved: BTreeMap<String, String>,
    pub changes: Vec<String>,
    pub findings: Vec<Finding>,
}

pub struct Served {
    pub client: &'static Client,
    /// `None` for a client that merely happens to load the plugin, and goes on doing so.
    pub serving: Option<Serving>,
    pub before: Option<Loaded>,
    pub after: Option<Loaded>,
}

/// What is asked for besides keeping today's clients.
pub struct Wishes<'a> {
    pub added: &'a [&'static Client],
    pub prune: bool,
    /// Whether a marketplace that this client reads lists the plugin, and so could point it elsewhere.
    pub is_listed: &'a (dyn Fn(&Client) -> bool + Sync),
}

/// The first client of a format speaks for it.
fn is_main(client: &Client, format: Format) -> bool {
    Client::all().find(|other| Format::named(other.name) == Some(format)) == Some(client)
}

/// The error holds the reasons for leaving the plugin as it is.
pub fn migrate(source: &Source, wishes: &Wishes) -> Result<Migrated, Vec<Finding>> {
    let adopted = begin(source)?;
    let mut stored = adopted.stored.clone();
    let clients = Client::all().filter(|client| *client != Client::standard());
    let mut served: Vec<Served> =
        clients.map(|client| Served { client, serving: None, before: source.loaded_by(client), after: None }).collect();
    let is_first = stored.state.inputs.is_empty() && stored.config.clients.is_empty();
    let mut new = Vec::new();
    for Served { client, before, .. } in &served {
        let own = source.formats.iter().find(|format| **format != Format::STANDARD && is_main(client, **format));
        let switches = client.evidence == Evidence::Ran && before.is_some() && client.reads_standard();
        let serving = if own.is_some_and(|own| own.is_written()) || !client.reads_standard() {
            Serving::Files
        } else {
            Serving::Standard
        };
        let is_today = is_first && (own.is_some() || switches);
        if (is_today || wishes.added.contains(client)) && !stored.config.clients.contains_key(client.name) {
            stored.config.clients.insert(client.name.to_owned(), serving);
        }
        new.extend((wishes.added.contains(client) && own.is_none()).then_some(*client));
    }
    let mut trial = Trial { source, adopted: &adopted, stored, served: &mut served, wanted: HashMap::new() };
    trial.learn_what_is_wanted(&new);
    let mut outcome = trial.run();
    // A new client's files may be in another's way, so it is the first to get a folder of its own.
    for client in new.iter().rev().filter(|client| client.target.format != Format::STANDARD) {
        let in_the_way =
            !client.reads_standard() && (!outcome.1.is_empty() || outcome.0.findings.iter().any(Finding::is_error));
        if in_the_way || outcome.1.iter().any(|(loser, _)| loser == client) {
            let better = |old: &(Generated, Vec<_>), new: &(Generated, Vec<_>)| faults(new) < faults(old);
            outcome = trial.with(client, Serving::Folder, outcome, better);
        }
    }
    for client in
        outcome.1.iter().map(|(client, _)| *client).filter(|client| (wishes.is_listed)(client)).collect::<Vec<_>>()
    {
        outcome = trial.with(client, Serving::Folder, outcome, |_, _| true);
    }
    let prunable =
        |(client, serving): &(&Client, Serving)| wishes.prune && *serving == Serving::Files && client.reads_standard();
    for (client, _) in trial.stored.config.served().filter(prunable).collect::<Vec<_>>() {
        outcome = trial.with(client, Serving::Standard, outcome, |old, new| faults(new) <= faults(old));
    }
    let (mut generated, lost) = outcome;
    let refusals = lost.into_iter().map(|(client, lost)| {
        let message = format!(
            "{} would lose {}, and no marketplace lists the plugin that could point it to a copy of its own.",
            client.version,
            listing(lost)
        );
        Code::LeftAsIs.say(message)
    });
    let refusals: Vec<Finding> =
        generated.findings.iter().filter(|finding| finding.is_error()).cloned().chain(refusals).collect();
    if !refusals.is_empty() {
        return Err(refusals);
    }
    let warnings = trial.losers(|client| !blocks(client, source));
    generated.findings.extend(warnings.into_iter().map(|(client, lost)| {
        Code::MayLose.say(format!("Client {} may lose {}, going by {}.", client.name, listing(lost), client.basis()))
    }));
    let stored = trial.stored;
    let Generated { mut tree, paths, metadata, findings } = generated;
    served.iter_mut().for_each(|served| served.serving = stored.config.clients.get(served.client.name).copied());
    stored.clone().write(&mut tree, &paths);
    Ok(Migrated { tree, stored, metadata, clients: served, moved: adopted.moved, changes: adopted.changes, findings })
}

fn faults((generated, lost): &(Generated, Vec<(&'static Client, Vec<String>)>)) -> usize {
    100 * generated.findings.iter().filter(|finding| finding.is_error()).count() + lost.len()
}

/// Facts that were not seen running block only where the plugin has that client's own files, and reported ones never do.
fn blocks(client: &Client, source: &Source) -> bool {
    client.evidence == Evidence::Ran
        || client.evidence == Evidence::Read
            && source.formats.iter().any(|format| format.is_written() && is_main(client, *format))
}

/// Adopts the vendor files, unless an earlier run has.
fn begin(source: &Source) -> Result<Adopted, Vec<Finding>> {
    let tree = &source.folder.tree;
    if let Some(stored) = Stored::read(tree) {
        let stored = stored.map_err(|finding| vec![*finding])?;
        return Ok(Adopted {
            tree: tree.clone(),
            vendor: tree.clone(),
            stored,
            renamed: HashMap::new(),
            moved: BTreeMap::new(),
            changes: Vec::new(),
        });
    }
    if source.failed() {
        return Err(source.findings.iter().filter(|finding| finding.is_error()).cloned().collect());
    }
    let outside = source.folder.links.iter().find(|(link, target)| {
        target.is_absolute() || path::escapes(&path::resolve(path::parent(link), &target.to_string_lossy()))
    });
    let reason = match (source.scrubbed.first(), outside, tree.under("..").next()) {
        (Some(file), ..) => {
            Some((file, "It holds a credential. Put a variable in its place first, so that no client loses it."))
        }
        (_, Some((link, _)), _) => Some((link, "This link leaves the plugin, which the standard forbids.")),
        (.., Some((file, _))) => Some((file, "This file is outside the plugin, which the standard forbids.")),
        _ => None,
    };
    reason.map_or_else(|| Ok(adopt(source)), |(file, why)| Err(vec![Code::LeftAsIs.at(Place::file(file), why)]))
}

/// Tries ways of serving the clients.
struct Trial<'a> {
    source: &'a Source,
    adopted: &'a Adopted,
    stored: Stored,
    served: &'a mut [Served],
    /// What each new client would load from a copy of its own.
    wanted: HashMap<&'static str, Loaded>,
}

type Losers = Vec<(&'static Client, Vec<String>)>;

impl Trial<'_> {
    fn generate(&self, stored: &Stored) -> Generated {
        let mut tree = self.adopted.tree.clone();
        if stored.state.inputs.is_empty() {
            // On the first run, a vendor's files are not yet listed as generated. Those of a pruned one go.
            let kept: HashSet<Format> = stored
                .config
                .served()
                .filter(|(_, how)| *how != Serving::Standard)
                .map(|(client, _)| client.target.format)
                .collect();
            for home in stored.state.homes.iter().filter(|home| !kept.contains(&home.format)) {
                let servers =
                    home.layout.servers.values().map(|(file, _)| file.as_str()).chain(home.format.facts().servers.file);
                servers
                    .chain([home.layout.manifest.as_str()])
                    .filter(|file| !STANDARD_FILES.contains(file))
                    .for_each(|file| _ = tree.remove(file));
            }
        }
        generate(&tree, &self.adopted.vendor, stored, &self.source.folder.name, self.source.folder.listing.as_ref())
    }

    fn learn_what_is_wanted(&mut self, new: &[&'static Client]) {
        for client in new.iter().filter(|client| client.target.format != Format::STANDARD) {
            let mut stored = self.stored.clone();
            stored.config.clients = [(client.name.to_owned(), Serving::Folder)].into();
            let loaded =
                load_as_served(client, Some(Serving::Folder), &self.generate(&stored).tree, &self.source.folder.name);
            self.wanted.extend(loaded.map(|loaded| (client.name, loaded)));
        }
    }

    fn run(&mut self) -> (Generated, Losers) {
        let generated = self.generate(&self.stored);
        self.look(&generated.tree);
        (generated, self.losers(|client| blocks(client, self.source) || self.wanted.contains_key(client.name)))
    }

    /// Serves one client in another way, and keeps that if it is `better`.
    fn with(
        &mut self,
        client: &Client,
        serving: Serving,
        old: (Generated, Losers),
        better: impl Fn(&(Generated, Losers), &(Generated, Losers)) -> bool,
    ) -> (Generated, Losers) {
        let config = self.stored.config.clone();
        self.stored.config.clients.insert(client.name.to_owned(), serving);
        let new = self.run();
        if better(&old, &new) {
            return new;
        }
        self.stored.config = config;
        self.look(&old.0.tree);
        old
    }

    fn look(&mut self, tree: &Tree) {
        for served in self.served.iter_mut() {
            served.after = load_as_served(
                served.client,
                self.stored.config.clients.get(served.client.name).copied(),
                tree,
                &self.source.folder.name,
            );
        }
    }

    fn losers(&self, matters: impl Fn(&Client) -> bool) -> Losers {
        let lost = |Served { client, before, after, .. }: &Served| {
            // On a later run the author's own edits are in play, and only a new client's needs are checked.
            let is_first = self.stored.state.inputs.is_empty()
                || self.stored.config.clients.len() > self.adopted.stored.config.clients.len();
            let is_copy = self.adopted.stored.config.clients.get(client.name) == Some(&Serving::Folder);
            let mut lost = before
                .iter()
                .filter(|_| is_first && !is_copy)
                .flat_map(|before| losses(before, after.as_ref(), &self.adopted.renamed, |_| true))
                .collect::<Vec<_>>();
            // A skill that only stands in for an agent or a rule is no reason for a whole copy.
            let is_real = |component: Component| !matches!(component, Component::Document(skill) if skill.kind == Kind::Skill && !self.adopted.tree.contains_key(&skill.path));
            lost.extend(
                self.wanted
                    .get(client.name)
                    .iter()
                    .flat_map(|wanted| losses(wanted, after.as_ref(), &HashMap::new(), is_real)),
            );
            (!lost.is_empty()).then_some((*client, lost))
        };
        self.served.iter().filter(|served| matters(served.client)).filter_map(lost).collect()
    }
}

fn load_as_served(client: &Client, serving: Option<Serving>, tree: &Tree, name: &str) -> Option<Loaded> {
    if serving != Some(Serving::Folder) {
        return load(client, tree, name);
    }
    let folder = format!("{GENERATED_FOLDER}/{}", client.name);
    load(
        client,
        &tree
            .under(&folder)
            .filter_map(|(file, content)| Some((path::within(file, &folder)?.to_owned(), content.clone())))
            .collect(),
        name,
    )
}

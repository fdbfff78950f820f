//! How a plugin gets into a client, as data. The values are in `targets`.

use serde_json::Value;

use super::machine::{self, Machine, Places};
use super::program::Program;
use super::targets::TARGETS;
use crate::client::{DocumentFacts, Facts, HookFacts, ServerFacts};

/// A client that plugins can be installed in.
#[derive(Debug)]
pub struct Target {
    /// What users type after `--to`.
    pub name: &'static str,
    /// The client, in a sentence.
    pub title: &'static str,
    /// Folders that show that it is on this machine, unless it has a program to look for.
    pub(super) signs: Places,
    pub(super) user: Way,
    /// Its own command, which must be told about the plugin.
    pub(super) program: Option<&'static Program>,
    pub(super) project: Option<&'static Workspace>,
    /// How the user makes it notice a change.
    pub(super) reload: &'static str,
    /// How the user lets a plugin's hooks run, if that takes a step.
    pub(super) trust_hooks: Option<&'static str>,
    /// How the user gives the values of a plugin's settings, if it has such.
    pub(super) configure: Option<&'static str>,
}

/// Where a plugin goes in the user's scope.
#[derive(Debug)]
pub enum Way {
    /// We keep the converted plugin, and the program installs it from there.
    Package,
    /// The same, in a marketplace of its own.
    Marketplace,
    /// A folder in which the client looks for plugins.
    Folder(Places),
    /// We keep it, and add its path to this map in a settings file.
    Setting(Places, &'static str),
    /// The client takes only MCP servers, in this file.
    Servers(Places, &'static Servers),
}

/// A map of MCP servers in a configuration file.
#[derive(Clone, Copy, Debug)]
pub struct Servers {
    pub pointer: &'static str,
    /// The format whose entries these are like. Its own extra fields stay.
    pub like: &'static str,
    /// How they differ from that format's. Folders have no tokens here.
    pub facts: fn(ServerFacts) -> ServerFacts,
    /// What opens a variable, where that is not `${` with its `:-default`.
    pub variable: Option<&'static str>,
    /// What stands for the project's folder, where a relative path will not do.
    pub project: Option<&'static str>,
    /// Whether servers start in a project at all.
    pub has_project: bool,
    /// Whether the user's variables can reach a server.
    pub has_variables: bool,
    /// Turns the usual shape of an entry into this client's.
    pub reshape: fn(&mut Value),
}

/// The files that a client reads in a project.
#[derive(Debug)]
pub struct Workspace {
    /// The folder that holds them.
    pub folder: &'static str,
    /// The client whose plugins' skills, commands, agents and hooks these are like.
    pub like: &'static str,
    /// Whether it has a `commands` and an `agents` folder. Without one, these become skills.
    pub commands: bool,
    pub agents: bool,
    /// `None` if a start hook must print the rules that always apply.
    pub rules: Option<DocumentFacts>,
    /// The first of these files that exists, else the first.
    pub servers: (&'static [&'static str], &'static Servers),
    pub hooks: Option<Hooks>,
    /// What the user must agree to before the client reads all this.
    pub trust: Option<&'static str>,
}

#[derive(Debug)]
pub struct Hooks {
    /// A file that all hooks share, or a folder, ending in `/`, with a file for each plugin.
    pub file: &'static str,
    /// The variable that holds the project's folder, if there is one.
    pub project: Option<&'static str>,
    /// Whether plain text from a start hook reaches the model.
    pub prints: bool,
}

impl Target {
    /// Every client that plugins can be installed in.
    pub fn all() -> impl Iterator<Item = &'static Self> + Clone {
        TARGETS.iter()
    }

    /// The client that users call `name`.
    pub fn named(name: &str) -> Option<&'static Self> {
        Self::all().find(|target| target.name == name)
    }

    /// The clients that are on this machine.
    pub fn found() -> crate::Result<Vec<&'static Self>> {
        let machine = Machine::new()?;
        let is_here = |target: &&Self| {
            target.program.is_some_and(|program| machine::program(program.name).is_some())
                || target.signs.iter().filter_map(|sign| machine.expand(sign)).any(|sign| sign.exists())
        };
        Ok(Self::all().filter(is_here).collect())
    }

    /// Whether it reads files in a project.
    pub fn has_project_scope(&self) -> bool {
        self.project.is_some()
    }
}

/// The facts of a client, as a base for those of its configuration files.
pub fn facts_of(client: &str) -> &'static Facts {
    crate::Client::named(client).unwrap_or(crate::Client::standard()).target
}

impl Workspace {
    pub fn plugin_hooks(&self) -> Option<&'static HookFacts> {
        facts_of(self.like).hooks.first().copied()
    }
}

use super::{Check, Location, ToolNames};
use crate::adapters::Format;
use crate::model::{Ability, Event, Folder, Hook};

/// How a client reads and runs hooks.
#[derive(Clone, Copy, Debug)]
pub struct HookFacts {
    pub format: Format,
    pub title: &'static str,
    pub location: Location,
    /// The file that we write.
    pub file: &'static str,
    /// The first for each event is written.
    pub events: &'static [EventFacts],
    /// Other clients' events that it understands too.
    pub borrowed: &'static [&'static str],
    /// Whether hooks inline in the manifest may lack the `hooks` wrapper.
    pub inline_unwrapped: bool,
    pub shape: Shape,
    pub matching: Matching,
    pub tools: &'static ToolNames,
    /// Types of handler that run, besides `command`.
    pub types: &'static [&'static str],
    /// The key of the timeout, and the milliseconds in its unit.
    pub timeout: (&'static str, u64),
    /// The keys of the command line, and of the line for Windows.
    pub command: (&'static str, Option<&'static str>),
    /// Optional keys of a handler that have an effect.
    pub keys: &'static [&'static str],
    /// Tokens that reach the shell as folders. The first for each folder is written.
    pub folders: &'static [(Folder, &'static str)],
    /// Variables that every hook gets.
    pub supplies: &'static [(&'static str, Folder)],
    /// What comes before a setting's name in the variable that holds it.
    pub setting_prefix: &'static str,
    /// Other formats whose scripts work here as they are, and for which events.
    pub alike: &'static [(&'static str, &'static [Event])],
    /// Where hooks start; `None` if that varies.
    pub cwd: Option<Folder>,
    /// Why the whole file is refused.
    pub rejects: Check,
    /// What scripts get on stdin and may answer, as JSON: the table that drives the bridge.
    pub protocol: &'static str,
}

#[derive(Debug)]
pub struct EventFacts {
    pub name: &'static str,
    pub event: Option<Event>,
    pub subject: Subject,
}

/// What an event's matcher is compared with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Subject {
    /// The matcher is discarded.
    Nothing,
    Tool,
    /// Something else, such as how a session began.
    Value,
    /// The event is only for these tools.
    Only(&'static [Ability]),
    /// The event is only for MCP tools.
    OnlyMcp,
}

impl EventFacts {
    pub const fn new(name: &'static str, event: Event, subject: Subject) -> Self {
        Self { name, event: Some(event), subject }
    }

    /// An event that no other client has.
    pub const fn own(name: &'static str) -> Self {
        Self { name, event: None, subject: Subject::Value }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    /// Groups, each with a matcher and its handlers.
    Nested,
    /// A `version`, and handlers that each have their own matcher.
    Flat,
}

/// How a matcher is compared.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Matching {
    /// Plain names joined by `|` match exactly; anything else is a regular expression that may match a part.
    NamesOrSearch,
    /// A regular expression that may match a part.
    Search,
    /// As `Search` for tools; any other matcher is one exact value.
    SearchTools,
    /// A regular expression that must match the whole name.
    Whole,
}

impl HookFacts {
    pub fn knows(&self, event: &str) -> bool {
        self.event(event).is_some() || self.borrowed.contains(&event)
    }

    /// Whether another client's script needs no bridge here.
    pub fn speaks(&self, hook: &Hook) -> bool {
        let is_alike = |event| {
            self.alike.iter().any(|(name, events)| *name == hook.protocol.format.name() && events.contains(&event))
        };
        hook.event.is_some_and(is_alike)
    }

    pub fn event(&self, name: &str) -> Option<&'static EventFacts> {
        self.events.iter().find(|event| event.name == name)
    }
}

//! The command line that runs a hook through the bridge. It says all that the bridge needs, so it can be undone.

use serde_json::{Value, json};

use super::command::{self, NEUTRAL, quote};
use super::matcher;
use crate::adapters::Format;
use crate::adapters::syntax::json;
use crate::client::{HookFacts, Subject};
use crate::model::{Action, Command, Folder, Hook, Matcher, Plugin, Protocol, Text};
use crate::tree::File;

pub const FILE: &str = "hooks/plugconv-bridge.cjs";

const SOURCE: &str = include_str!("bridge.cjs");
const PLACEHOLDER: &str = "/** @type {any} */ ({})";

/// The script, with every client's table filled in.
pub fn script(plugin: &Plugin) -> File {
    let table = |facts: &HookFacts| {
        let mut table = json::parse(facts.protocol).unwrap_or_default();
        let events = facts.events.iter().filter_map(|event| Some((event.name.to_owned(), json!(event.event?))));
        let tools = facts.tools.builtin.iter().filter(|(_, abilities)| !abilities.is_empty());
        let (prefix, separator) = facts.tools.mcp.unwrap_or_default();
        json::put(&mut table, "/events", events.collect());
        json::put(&mut table, "/tools", tools.map(|(name, abilities)| (*name, json!(abilities))).collect());
        json::put(
            &mut table,
            "/mcp",
            json!({"prefix": prefix, "separator": separator, "scoped": facts.tools.scoped, "flattened": facts.tools.flattened}),
        );
        json::put(
            &mut table,
            "/supplies",
            facts.supplies.iter().map(|(name, f)| (*name, format!("{f:?}").to_lowercase())).collect(),
        );
        let row = |(key, value): (&String, &Value)| match key.as_str() {
            "payloads" | "replies" => {
                let rows: String =
                    json::members(value).map(|(name, template)| format!("      {name:?}: {template},\n")).collect();
                format!("    {key}: {{\n{rows}    }},\n")
            }
            _ => format!("    {key}: {value},\n"),
        };
        let lines: String = json::members(&table).map(row).collect();
        format!("  {}: {{\n{lines}  }},\n", facts.format)
    };
    let tables: String = Format::all().filter_map(Format::hooks).map(table).collect();
    let name = &plugin.metadata.name;
    let about = json!({"name": name, "servers": plugin.servers.keys().collect::<Vec<_>>(), "data": crate::fit::data_folder(name)});
    SOURCE.replacen(PLACEHOLDER, &format!("{{\n{tables}}}"), 1).replacen(PLACEHOLDER, &about.to_string(), 1).into()
}

/// The matcher as the script's own client would spell it, where the target cannot apply it.
fn own_matcher(hook: &Hook, facts: &HookFacts, plugin: &Plugin) -> Option<String> {
    let source = hook.protocol.format.hooks()?;
    let discarded = facts.event(&hook.spelled).is_some_and(|event| event.subject == Subject::Nothing);
    match &hook.matcher {
        Matcher::Pattern(pattern) if hook.event.is_some_and(|event| event.has_tool()) || discarded => {
            Some(pattern.clone())
        }
        Matcher::Values(_) if discarded => {
            matcher::spell(&hook.matcher, source.event(&hook.protocol.event), source, plugin)
        }
        _ => None,
    }
}

pub fn wrap(hook: &Hook, command: &Command, facts: &HookFacts, plugin: &Plugin) -> String {
    let plain = |text: &Text| command::spell_tokens(text, NEUTRAL);
    let mut options = vec![
        ("from", format!("{}:{}", hook.protocol.format, hook.protocol.event)),
        ("to", format!("{}:{}", facts.format, hook.spelled)),
    ];
    options.extend(own_matcher(hook, facts, plugin).map(|pattern| ("match", pattern)));
    options.extend(hook.condition.clone().map(|rule| ("if", rule)));
    options.extend((command.cwd != Text::inside(Folder::Project, "")).then(|| ("cwd", plain(&command.cwd))));
    options.extend(command.env.iter().map(|(name, value)| ("env", format!("{name}={}", plain(value)))));
    options.extend(command.windows.as_ref().map(|line| ("windows", plain(line))));
    let fails_closed =
        hook.extra.get("failClosed") == Some(&json!(true)) || hook.extra.get("onFailure") == Some(&json!("block"));
    options.extend(fails_closed.then(|| ("on-failure", "deny".into())));
    options.push(("run", command::spell(&command.line, NEUTRAL)));
    let options: String = options.iter().map(|(name, value)| format!(" --{name} {}", quote(value))).collect();
    let bridge =
        command::spell(&command::join([&Text::from("node"), &Text::inside(Folder::Root, FILE)]), facts.folders);
    // The bridge answers with exit code 0, so any other code means that it did not run.
    let otherwise = if guards(hook) { "{ echo 'This guard needs Node 18 or later.' >&2; exit 2; }" } else { "true" };
    format!("{bridge}{options} || {otherwise}")
}

fn guards(hook: &Hook) -> bool {
    hook.event.is_some_and(|event| event.guards())
}

/// Makes a bridged hook the hook that the bridge runs, so that bridges never stack.
pub fn unwrap(hook: &mut Hook, plugin: &Plugin) {
    let Action::Command(command) = &hook.action else { return };
    if !command.line.bundled_paths().any(|path| path == FILE) {
        return;
    }
    let words = shlex::split(&command::spell_tokens(&command.line, NEUTRAL)).unwrap_or_default();
    let pairs = words.get(2..).unwrap_or_default().chunks_exact(2);
    let options: Vec<(&str, &str)> =
        pairs.map_while(|pair| Some((pair[0].strip_prefix("--")?, pair[1].as_str()))).collect();
    let option = |wanted: &str| options.iter().find(|(name, _)| *name == wanted).map(|(_, value)| *value);
    let text = |name: &str| option(name).map(|value| command::read(value, plugin));
    let from = option("from").and_then(|from| from.split_once(':'));
    let (Some((format, event)), Some(line)) = (from.and_then(|(f, e)| Some((Format::named(f)?, e))), text("run"))
    else {
        return;
    };
    let env = options.iter().filter(|(name, _)| *name == "env").filter_map(|(_, pair)| pair.split_once('='));
    let env = env.map(|(name, value)| (name.to_owned(), command::read(value, plugin))).collect();
    let cwd = text("cwd").unwrap_or_else(|| Text::inside(Folder::Project, ""));
    if let Some((pattern, source)) = option("match").zip(format.hooks()) {
        hook.matcher = matcher::read(Some(&Value::from(pattern)), source.event(event), source, plugin);
    }
    hook.action = Action::Command(Command { line, windows: text("windows"), cwd, env });
    hook.protocol = Protocol { format, event: event.to_owned() };
    hook.condition = option("if").map(str::to_owned);
    hook.extra.extend(option("on-failure").map(|_| ("failClosed".into(), json!(true))));
    hook.bridged = true;
}

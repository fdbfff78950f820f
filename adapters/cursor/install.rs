//! How a plugin gets into Cursor.

use crate::client::RuleKeys;
use crate::client::install::*;

pub static TARGET: Target = Target {
    name: "cursor",
    title: "Cursor",
    signs: &["~/.cursor"],
    user: Way::Folder(&["~/.cursor/plugins/local"]),
    project: Some(&Project {
        folder: ".cursor",
        like: "cursor",
        commands: true,
        agents: true,
        rules: Some(Project::rules(&[".cursor/rules"], &[".mdc"], RuleKeys::Mdc)),
        // It documents no variables in `cwd`, and its SDK leaves `${workspaceFolder}` as it is.
        servers: (
            &[".cursor/mcp.json"],
            &Servers { like: "cursor", facts: without_cwd, project: None, ..Servers::EDITOR },
        ),
        hooks: Some(ProjectHooks { file: ".cursor/hooks.json", project: Some("CURSOR_PROJECT_DIR"), prints: false }),
        trust: None,
    }),
    reload: "reload the window",
    configure: Some("set them in the environment or in the dashboard"),
    ..Target::PLAIN
};

//! One row for each client.

use super::dialects::*;
use super::program::{Layer, Program, Sign};
use super::target::{Hooks, Servers, Target, Way, Workspace};
use crate::adapters::syntax::json;
use crate::client::*;
use crate::model::{ServerOption, Transport};

const ROW: Target = Target {
    name: "",
    title: "",
    signs: &[],
    user: Way::Package,
    program: None,
    project: None,
    reload: "start a new session",
    trust_hooks: None,
    configure: None,
};

pub static TARGETS: &[Target] = &[
    Target {
        name: "claude",
        title: "Claude Code",
        user: Way::Marketplace,
        program: Some(&Program {
            name: "claude",
            home: &["$CLAUDE_CONFIG_DIR", "~/.claude"],
            settings: Some("settings.json"),
            is_strict: true,
            layers: &[
                marketplace("/extraKnownMarketplaces"),
                Layer {
                    add: &["plugin install {id}"],
                    refresh: &["plugin update {id}"],
                    remove: &["plugin uninstall --keep-data {id}"],
                    sign: Sign::Plugin("/enabledPlugins"),
                },
            ],
            data: Some("plugins/data/{slug}-{market}"),
            ..Program::PLAIN
        }),
        project: Some(&Workspace {
            folder: ".claude",
            like: "claude",
            commands: true,
            agents: true,
            rules: Some(rules(&[".claude/rules"], &[".md"], RuleKeys::Paths)),
            servers: (&[".mcp.json"], &SHARED),
            hooks: Some(Hooks { file: ".claude/settings.json", project: Some("CLAUDE_PROJECT_DIR"), prints: true }),
            trust: Some("trust the project and approve its servers when asked"),
        }),
        configure: Some("run /plugin configure {id}"),
        ..ROW
    },
    Target {
        name: "codex",
        title: "Codex",
        user: Way::Marketplace,
        program: Some(&Program {
            name: "codex",
            home: &["$CODEX_HOME", "~/.codex"],
            settings: Some("config.toml"),
            layers: &[
                marketplace("/marketplaces"),
                Layer {
                    add: &["plugin add {id}"],
                    refresh: &["plugin add {id}"],
                    remove: &["plugin remove {id}"],
                    sign: Sign::Plugin("/plugins"),
                },
            ],
            data: Some("plugins/data/{name}-{market}"),
            ..Program::PLAIN
        }),
        project: Some(&Workspace {
            folder: ".codex",
            like: "codex",
            servers: (
                &[".codex/config.toml"],
                &Servers {
                    pointer: "/mcp_servers",
                    like: "codex",
                    reshape: |entry| _ = json::take(entry, "/type"),
                    ..USUAL
                },
            ),
            hooks: Some(Hooks { file: ".codex/hooks.json", project: None, prints: true }),
            trust: TRUST,
            ..SKILLS_ONLY
        }),
        trust_hooks: Some("review and trust the hooks with /hooks; until then they do not run"),
        ..ROW
    },
    Target {
        name: "copilot",
        title: "Copilot CLI",
        user: Way::Marketplace,
        program: Some(&Program {
            name: "copilot",
            home: &["$COPILOT_HOME", "~/.copilot"],
            settings: Some("settings.json"),
            layers: &[
                marketplace("/extraKnownMarketplaces"),
                // It loads the folder in place, so an upgrade needs no command.
                Layer {
                    add: &["plugin install {id}"],
                    refresh: &[],
                    remove: &["plugin uninstall {id}"],
                    sign: Sign::Plugin("/enabledPlugins"),
                },
            ],
            data: Some("plugin-data/{market}/{name}"),
            ..Program::PLAIN
        }),
        // It reads only the first of the two that exists.
        project: Some(&Workspace { servers: (&[".mcp.json", ".github/mcp.json"], &SHARED), ..GITHUB }),
        ..ROW
    },
    Target {
        name: "gemini",
        title: "Gemini CLI",
        program: Some(&Program {
            name: "gemini",
            home: &["$GEMINI_CLI_HOME/.gemini", "~/.gemini"],
            layers: &[Layer {
                add: &["extensions install {folder} --consent --skip-settings"],
                // Its own `update` does nothing while the version is the same.
                refresh: &["extensions uninstall {name}", "extensions install {folder} --consent --skip-settings"],
                remove: &["extensions uninstall {name}"],
                sign: Sign::Copy("extensions/{name}"),
            }],
            needs_consent: true,
            // For this one command. Answering its question instead would trust the folder for good.
            env: &[("GEMINI_CLI_TRUST_WORKSPACE", "true")],
            keeps: Some("extensions/{name}/.env"),
            ..Program::PLAIN
        }),
        project: Some(&Workspace {
            folder: ".gemini",
            like: "gemini",
            commands: true,
            agents: true,
            rules: None,
            servers: (&[".gemini/settings.json"], &GEMINI),
            hooks: Some(Hooks { file: ".gemini/settings.json", project: None, prints: false }),
            trust: TRUST,
        }),
        configure: Some("run gemini extensions config {name}"),
        ..ROW
    },
    Target {
        name: "cursor",
        title: "Cursor",
        signs: &["~/.cursor"],
        user: Way::Folder(&["~/.cursor/plugins/local"]),
        project: Some(&Workspace {
            folder: ".cursor",
            like: "cursor",
            commands: true,
            agents: true,
            rules: Some(rules(&[".cursor/rules"], &[".mdc"], RuleKeys::Mdc)),
            // It documents no variables in `cwd`.
            servers: (&[".cursor/mcp.json"], &Servers { like: "cursor", facts: without_cwd, ..EDITOR }),
            hooks: Some(Hooks { file: ".cursor/hooks.json", project: Some("CURSOR_PROJECT_DIR"), prints: false }),
            trust: None,
        }),
        reload: "reload the window",
        configure: Some("set them in the environment or in the dashboard"),
        ..ROW
    },
    Target {
        name: "vscode",
        title: "VS Code",
        signs: &["{apps}/Code/User"],
        user: Way::Setting(&["{apps}/Code/User/settings.json"], "/chat.pluginLocations"),
        project: Some(&GITHUB),
        reload: "reload the window",
        ..ROW
    },
    Target {
        name: "openclaw",
        title: "OpenClaw",
        program: Some(&Program {
            name: "openclaw",
            home: &["$OPENCLAW_STATE_DIR", "~/.openclaw"],
            layers: &[Layer {
                // Uninstalling leaves a mark that keeps the plugin off.
                add: &["plugins install {folder}", "plugins enable {name}"],
                refresh: &["plugins install {folder} --force"],
                remove: &["plugins uninstall {name} --force"],
                sign: Sign::Copy("extensions/{name}"),
            }],
            ..Program::PLAIN
        }),
        reload: "restart the gateway",
        ..ROW
    },
    Target {
        name: "hermes",
        title: "Hermes",
        // Its command installs only from git, but it finds whatever is in this folder.
        user: Way::Folder(&["$HERMES_HOME/plugins", "~/.hermes/plugins"]),
        program: Some(&Program {
            name: "hermes",
            home: &["$HERMES_HOME", "~/.hermes"],
            layers: &[Layer {
                add: &["plugins enable {name}"],
                refresh: &[],
                remove: &["plugins disable {name}"],
                sign: Sign::None,
            }],
            needs_consent: true,
            ..Program::PLAIN
        }),
        ..ROW
    },
    Target {
        name: "kiro",
        title: "Kiro",
        signs: &["~/.kiro"],
        user: Way::Servers(&["~/.kiro/settings/mcp.json"], &KIRO),
        project: Some(&Workspace {
            folder: ".kiro",
            rules: Some(rules(&[".kiro/steering"], &[".md"], RuleKeys::Inclusion)),
            servers: (&[".kiro/settings/mcp.json"], &KIRO),
            ..SKILLS_ONLY
        }),
        ..ROW
    },
    Target {
        name: "claude-desktop",
        title: "Claude Desktop",
        signs: &["{apps}/Claude"],
        user: Way::Servers(
            &["{apps}/Claude/claude_desktop_config.json"],
            &Servers {
                facts: |facts| ServerFacts {
                    transports: &[(Transport::Stdio, None)],
                    variables: Variables::Forwarded,
                    ..without_cwd(facts)
                },
                has_project: false,
                has_variables: false,
                reshape: |entry| _ = json::take(entry, "/env_vars"),
                ..USUAL
            },
        ),
        reload: "quit it and start it again",
        ..ROW
    },
    Target {
        name: "windsurf",
        title: "Windsurf",
        signs: &["~/.codeium/windsurf"],
        user: Way::Servers(
            &["~/.codeium/windsurf/mcp_config.json"],
            &Servers {
                facts: |facts| ServerFacts { transports: UNTYPED, ..without_cwd(facts) },
                variable: Some("${env:"),
                has_project: false,
                reshape: |entry| rename(entry, "/url", "/serverUrl"),
                ..USUAL
            },
        ),
        reload: "refresh the MCP servers in Cascade",
        ..ROW
    },
    Target {
        name: "cline",
        title: "Cline",
        signs: &["~/.cline", "{apps}/Code/User/globalStorage/saoudrizwan.claude-dev"],
        user: Way::Servers(
            &[
                "$CLINE_MCP_SETTINGS_PATH",
                "~/.cline/data/settings/cline_mcp_settings.json",
                "{apps}/Code/User/globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json",
            ],
            &Servers {
                facts: |facts| ServerFacts {
                    transports: &[
                        (Transport::Stdio, None),
                        (Transport::Http, Some("streamableHttp")),
                        (Transport::Sse, Some("sse")),
                    ],
                    options: &[
                        (ServerOption::Disabled, "/disabled", Encoding::True),
                        (ServerOption::Timeout, "/timeout", Encoding::Seconds),
                    ],
                    ..facts
                },
                variable: Some("${env:"),
                has_project: false,
                ..USUAL
            },
        ),
        ..ROW
    },
    Target {
        name: "opencode",
        title: "OpenCode",
        signs: &["{xdg}/opencode"],
        user: Way::Servers(&["{xdg}/opencode/opencode.json", "{xdg}/opencode/opencode.jsonc"], &OPENCODE),
        project: Some(&Workspace {
            folder: ".opencode",
            rules: Some(DocumentFacts::ABSENT),
            servers: (&["opencode.json", "opencode.jsonc"], &OPENCODE),
            ..SKILLS_ONLY
        }),
        ..ROW
    },
];

const fn marketplace(section: &'static str) -> Layer {
    Layer {
        add: &["plugin marketplace add {folder}"],
        refresh: &[],
        remove: &["plugin marketplace remove {market}"],
        sign: Sign::Marketplace(section),
    }
}

const fn rules(folder: &'static [&'static str], suffixes: &'static [&'static str], keys: RuleKeys) -> DocumentFacts {
    DocumentFacts { suffixes, naming: Naming::File, rule_keys: keys, ..DocumentFacts::at(Location::fixed(folder)) }
}

const TRUST: Option<&str> = Some("trust the project when asked");

const SKILLS_ONLY: Workspace = Workspace {
    folder: "",
    like: "kiro",
    commands: false,
    agents: false,
    rules: None,
    servers: (&[], &USUAL),
    hooks: None,
    trust: None,
};

/// VS Code and Copilot CLI share all of this but the servers.
const GITHUB: Workspace = Workspace {
    folder: ".github",
    like: "copilot",
    commands: false,
    agents: true,
    rules: Some(rules(&[".github/instructions"], &[".instructions.md"], RuleKeys::ApplyTo)),
    servers: (
        &[".vscode/mcp.json"],
        &Servers {
            pointer: "/servers",
            like: "vscode",
            facts: |facts| ServerFacts { options: &[], ..facts },
            ..EDITOR
        },
    ),
    hooks: Some(Hooks { file: ".github/hooks/", project: None, prints: false }),
    trust: TRUST,
};

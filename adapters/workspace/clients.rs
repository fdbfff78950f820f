//! Where each client keeps a project's configuration, and how it reads what is there.

use serde_json::Value;

use super::{agents, hooks, opencode, settings};
use crate::adapters::syntax::reader::Reader;
use crate::adapters::{Format, claude, codex, cursor, gemini, kiro, standard, vscode};
use crate::client::*;
use crate::model::{Ability, Folder, Kind, ServerOption, Transport};

pub struct Workspace {
    /// The format whose name selects it after `--from`.
    pub format: Format,
    pub facts: &'static Facts,
    pub documents: &'static [(Kind, &'static str)],
    /// Files that always apply. Those that are not hidden are looked for in subfolders too.
    pub context: &'static [&'static str],
    /// Configuration files, or folders of them.
    pub configs: &'static [(&'static str, Read)],
}

pub type Read = fn(&mut Reader, &str, &Value);

/// In the order in which they win a clash.
pub static ALL: &[Workspace] = &[
    Workspace {
        format: CLAUDE.format,
        facts: &CLAUDE,
        documents: &[
            (Kind::Skill, ".claude/skills"),
            (Kind::Command, ".claude/commands"),
            (Kind::Agent, ".claude/agents"),
            (Kind::Rule, ".claude/rules"),
        ],
        context: &["CLAUDE.md", ".claude/CLAUDE.md"],
        configs: &[(".mcp.json", settings::any), (".claude/settings.json", settings::claude)],
    },
    Workspace {
        format: CODEX.format,
        facts: &CODEX,
        documents: &[
            (Kind::Skill, ".agents/skills"),
            (Kind::Skill, ".codex/skills"),
            (Kind::Command, ".codex/prompts"),
        ],
        context: &["AGENTS.md"],
        configs: &[
            (".codex/config.toml", settings::codex),
            (".codex/hooks.json", hooks::read),
            (".codex/agents", agents::codex),
        ],
    },
    Workspace {
        format: CURSOR.format,
        facts: &CURSOR,
        documents: &[
            (Kind::Skill, ".cursor/skills"),
            (Kind::Skill, ".agents/skills"),
            (Kind::Command, ".cursor/commands"),
            (Kind::Agent, ".cursor/agents"),
            (Kind::Rule, ".cursor/rules"),
        ],
        context: &[".cursorrules", "AGENTS.md"],
        configs: &[(".cursor/mcp.json", settings::any), (".cursor/hooks.json", hooks::read)],
    },
    Workspace {
        format: VSCODE.format,
        facts: &VSCODE,
        documents: &[
            (Kind::Skill, ".github/skills"),
            (Kind::Skill, ".agents/skills"),
            (Kind::Command, ".github/prompts"),
            (Kind::Agent, ".github/agents"),
            (Kind::Agent, ".github/chatmodes"),
            (Kind::Rule, ".github/instructions"),
        ],
        context: &[".github/copilot-instructions.md", "AGENTS.md"],
        configs: &[
            (".vscode/mcp.json", settings::any),
            (".github/mcp.json", settings::any),
            (".github/hooks", hooks::read),
        ],
    },
    Workspace {
        format: GEMINI.format,
        facts: &GEMINI,
        documents: &[
            (Kind::Skill, ".gemini/skills"),
            (Kind::Skill, ".agents/skills"),
            (Kind::Command, ".gemini/commands"),
            (Kind::Agent, ".gemini/agents"),
        ],
        context: &["GEMINI.md", ".gemini/GEMINI.md"],
        configs: &[(".gemini/settings.json", settings::gemini)],
    },
    Workspace {
        format: KIRO.format,
        facts: &KIRO,
        documents: &[
            (Kind::Skill, ".kiro/skills"),
            (Kind::Command, ".kiro/prompts"),
            (Kind::Agent, ".kiro/agents"),
            (Kind::Rule, ".kiro/steering"),
        ],
        context: &["AGENTS.md"],
        configs: &[
            (".kiro/settings/mcp.json", settings::any),
            (".kiro/agents", agents::kiro),
            (".kiro/hooks", agents::kiro_hook),
        ],
    },
    Workspace {
        format: Format::WORKSPACE,
        facts: &FACTS,
        documents: &[
            (Kind::Skill, ".opencode/skills"),
            (Kind::Skill, ".opencode/skill"),
            (Kind::Command, ".opencode/commands"),
            (Kind::Command, ".opencode/command"),
            (Kind::Agent, ".opencode/agents"),
            (Kind::Agent, ".opencode/agent"),
        ],
        context: &["AGENT.md", ".windsurfrules", ".clinerules"],
        configs: &[
            ("opencode.json", opencode::read),
            ("opencode.jsonc", opencode::read),
            (".opencode/opencode.json", opencode::read),
            (".opencode/opencode.jsonc", opencode::read),
            ("mcp.json", settings::any),
        ],
    },
];

/// A client is more lenient with a project's own files than with a plugin's, and we repair the rest.
const fn loose(facts: DocumentFacts) -> DocumentFacts {
    DocumentFacts { location: Location::NONE, depth: 8, needs: &[], ..facts }
}

const fn lenient(facts: &Facts) -> Facts {
    Facts {
        skills: loose(facts.skills),
        commands: loose(facts.commands),
        agents: loose(facts.agents),
        rules: loose(facts.rules),
        ..*facts
    }
}

const fn rules(rule_keys: RuleKeys, suffixes: &'static [&'static str]) -> DocumentFacts {
    loose(DocumentFacts { naming: Naming::File, rule_keys, suffixes, ..DocumentFacts::ABSENT })
}

const PROMPTS: DocumentFacts =
    loose(DocumentFacts { naming: Naming::File, manual: &[ManualSwitch::Always], ..DocumentFacts::ABSENT });

static CLAUDE: Facts = Facts { rules: rules(RuleKeys::Paths, &[".md"]), ..lenient(claude::ADAPTER.facts) };

static CODEX: Facts = lenient(codex::ADAPTER.facts);

static CURSOR: Facts = {
    let facts = lenient(cursor::ADAPTER.facts);
    let agents = DocumentFacts { access: AccessKeys { enforced: true, ..facts.agents.access }, ..facts.agents };
    Facts { agents, rules: rules(RuleKeys::Mdc, &[".mdc", ".md"]), ..facts }
};

pub static VSCODE: Facts = {
    let facts = lenient(vscode::ADAPTER.facts);
    Facts {
        title: "VS Code",
        commands: DocumentFacts { suffixes: &[".prompt.md"], manual: PROMPTS.manual, ..facts.commands },
        agents: DocumentFacts { suffixes: &[".agent.md", ".chatmode.md", ".md"], ..facts.agents },
        rules: rules(RuleKeys::ApplyTo, &[".instructions.md"]),
        ..facts
    }
};

static GEMINI: Facts = lenient(gemini::ADAPTER.facts);

static KIRO: Facts = Facts {
    commands: PROMPTS,
    agents: DocumentFacts {
        access: AccessKeys { allowed: Some(("tools", true)), tools: &KIRO_TOOLS, ..AccessKeys::NONE },
        ..loose(DocumentFacts::ABSENT)
    },
    rules: rules(RuleKeys::Inclusion, &[".md"]),
    ..lenient(kiro::ADAPTER.facts)
};

const KIRO_TOOLS: ToolNames = ToolNames {
    builtin: &[
        ("read", &[Ability::Read, Ability::Grep, Ability::Glob, Ability::List]),
        ("fs_read", &[Ability::Read, Ability::Grep, Ability::Glob, Ability::List]),
        ("write", &[Ability::Write, Ability::Edit]),
        ("fs_write", &[Ability::Write, Ability::Edit]),
        ("shell", &[Ability::Shell]),
        ("execute_bash", &[Ability::Shell]),
        ("web", &[Ability::Fetch, Ability::WebSearch]),
    ],
    mcp: Some(("@", Some("/"))),
    ..ToolNames::NONE
};

/// OpenCode's documents, and the servers of every client: they differ only in keys, which are told apart by name.
///
/// `keys` are those that some client acts on, so that a target that does not is reported.
pub static FACTS: Facts = Facts {
    format: Format::WORKSPACE,
    title: "The workspace's client",
    manifest: ManifestFacts { lenient_json: true, rejects: accept, ..standard::BARE.manifest },
    skills: loose(DocumentFacts { tokens: &BodyFacts::SKILL, ..claude::ADAPTER.facts.skills }),
    commands: DocumentFacts {
        keys: &["tools", "allowed-tools", "agent", "mode", "model", "subtask"],
        tokens: &BodyFacts { folders: &[], setting: None, ..*claude::ADAPTER.facts.commands.tokens },
        ..PROMPTS
    },
    agents: DocumentFacts {
        naming: Naming::File,
        keys: &["handoffs", "agents", "skills", "hooks", "mcp-servers", "mcpServers", "memory", "temperature", "steps"],
        ..loose(DocumentFacts::ABSENT)
    },
    rules: DocumentFacts { keys: &["excludeAgent"], ..rules(RuleKeys::None, &[".md"]) },
    servers: ServerFacts {
        location: Location::NONE,
        transports: &[(Transport::Stdio, None)],
        checks_transport: false,
        folders: &[(Folder::Project, "${workspaceFolder}")],
        variables: Variables::Expanded { bare: true, prefixed: true },
        expands: Expands::Everywhere,
        supplies: &[],
        cwd: Cwd { default: Folder::Project, relative_to: Some(Folder::Project) },
        command: CommandStyle::Plain,
        headers: Headers::Map,
        options: &[
            (ServerOption::Disabled, "/disabled", Encoding::True),
            (ServerOption::Disabled, "/enabled", Encoding::False),
            (ServerOption::Timeout, "/timeout", Encoding::Number),
            (ServerOption::Timeout, "/tool_timeout_sec", Encoding::Seconds),
            (ServerOption::ClientId, "/oauth/clientId", Encoding::Text),
            (ServerOption::ClientId, "/oauth/client_id", Encoding::Text),
            (ServerOption::ClientId, "/oauthClientId", Encoding::Text),
            (ServerOption::ClientId, "/auth/CLIENT_ID", Encoding::Text),
            (ServerOption::ClientSecret, "/oauth/clientSecret", Encoding::Text),
            (ServerOption::ClientSecret, "/oauth/client_secret", Encoding::Text),
            (ServerOption::ClientSecret, "/auth/CLIENT_SECRET", Encoding::Text),
            (ServerOption::CallbackPort, "/oauth/callbackPort", Encoding::Number),
            (ServerOption::CallbackPort, "/oauth/callback_port", Encoding::Number),
            (ServerOption::Scopes, "/oauth/scopes", Encoding::Words),
            (ServerOption::Scopes, "/oauth/scope", Encoding::Words),
            (ServerOption::Scopes, "/auth/scopes", Encoding::Words),
            (ServerOption::Scopes, "/scopes", Encoding::Words),
            (ServerOption::Resource, "/oauth_resource", Encoding::Text),
        ],
        rejects_file: accept,
        rejects_entry: accept,
        ..standard::BARE.servers
    },
    settings: Settings::Tokens("${input:"),
    ..standard::BARE
};

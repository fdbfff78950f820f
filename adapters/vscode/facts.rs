use serde_json::Value;

use super::tools::AGENT_TOOLS;
use super::{FORMAT, hooks, namespace};
use crate::adapters::standard;
use crate::adapters::syntax::manifest::{CORE, wrong_name, wrong_type};
use crate::adapters::syntax::mcp;
use crate::client::*;
use crate::model::{Folder, Id, ServerOption, Transport};

/// The Copilot runtime, which also drives VS Code's default harness.
pub static COPILOT: Client = Client {
    name: "copilot",
    version: "Copilot CLI 1.0.102",
    evidence: Evidence::Ran,
    readings: &[
        ("plugin.json", &IN_STANDARD),
        (".plugin/plugin.json", &FACTS),
        ("plugin.json", &FACTS),
        (".github/plugin/plugin.json", &FACTS),
        (".claude-plugin/plugin.json", &FACTS),
    ],
    manifestless: None,
    target: &FACTS,
    catalogs: MARKETPLACES,
    follows_links: true,
};

const MARKETPLACES: &[&str] = &[
    "marketplace.json",
    ".plugin/marketplace.json",
    ".github/plugin/marketplace.json",
    ".claude-plugin/marketplace.json",
];

/// VS Code's own loader. What is converted for it is fitted to the stricter runtime, so that both load it.
pub static VSCODE: Client = Client {
    name: "vscode",
    version: "VS Code of late 2026",
    evidence: Evidence::Read,
    readings: &[
        ("plugin.json", &LOCAL_IN_STANDARD),
        (".plugin/plugin.json", &LOCAL),
        (".claude-plugin/plugin.json", &LOCAL),
        ("plugin.json", &LOCAL),
    ],
    manifestless: None,
    target: &FACTS,
    catalogs: MARKETPLACES,
    follows_links: true,
};

const TOKENS: BodyFacts = BodyFacts { arguments: Some("$ARGUMENTS"), positional: true, ..BodyFacts::SKILL };

const SKILLS: DocumentFacts = DocumentFacts {
    depth: 8,
    lone: true,
    lists: |document| vec![Id { kind: document.kind, name: document.name.replace(' ', "-") }],
    needs: &[Need::Yaml, Need::Frontmatter, Need::ShortDescription, Need::ShortName, Need::TextHint],
    keys: &["allowed-tools", "argument-hint", "disable-model-invocation", "user-invocable", "context"],
    manual: &[ManualSwitch::Key],
    tokens: &TOKENS,
    ..DocumentFacts::at(Location::new("/skills", Declared::Replaces, &["skills"]))
};

pub const COMMANDS: DocumentFacts = DocumentFacts {
    location: Location::new("/commands", Declared::Replaces, &["commands"]),
    folder: "commands",
    depth: 1,
    hidden_by_skills: true,
    needs: &[Need::Yaml, Need::ShortDescription, Need::TextHint],
    tokens: &BodyFacts { inputs: true, ..TOKENS },
    ..SKILLS
};

pub const AGENTS: DocumentFacts = DocumentFacts {
    suffixes: &[".agent.md", ".md"],
    naming: Naming::File,
    needs: &[Need::Yaml, Need::Description],
    keys: &[
        "user-invocable",
        "disable-model-invocation",
        "handoffs",
        "agents",
        "skills",
        "mcp-servers",
        "hooks",
        "reasoning-effort",
    ],
    manual: &[ManualSwitch::Key],
    access: AccessKeys { allowed: Some(("tools", true)), tools: &AGENT_TOOLS, ..AccessKeys::NONE },
    model,
    model_lists: true,
    ..DocumentFacts::at(Location::new("/agents", Declared::Replaces, &["agents"]))
};

pub const RULES: DocumentFacts = DocumentFacts {
    suffixes: &[".mdc"],
    delivery: Delivery::AlwaysOnly,
    naming: Naming::File,
    needs: &[Need::Yaml, Need::Description],
    rule_keys: RuleKeys::Mdc,
    listed_only: true,
    ..DocumentFacts::at(Location::new("/rules", Declared::Replaces, &["rules"]))
};

pub const LANGUAGE_SERVERS: LanguageServerFacts = LanguageServerFacts {
    location: Location::new("/lspServers", Declared::Replaces, &[".lsp.json", "lsp.json"]),
    wrapper: "/lspServers",
    languages: "fileExtensions",
    root: "${PLUGIN_ROOT}",
};

pub static FACTS: Facts = Facts {
    format: FORMAT,
    title: "Copilot",
    manifest: ManifestFacts {
        core: CORE,
        display: &[("category", "/category"), ("tags", "/tags")],
        name_marks: "",
        paths: PathStyle::Either,
        lenient_json: false,
        rejects: |manifest| wrong_name(manifest, |_| true, "text"),
        adjust: |_| {},
    },
    skills: SKILLS,
    commands: COMMANDS,
    agents: AGENTS,
    rules: RULES,
    servers: ServerFacts {
        location: Location::new("/mcpServers", Declared::Yields, &[".mcp.json", ".github/mcp.json"]),
        file: Some(".mcp.json"),
        transports: &[
            (Transport::Stdio, Some("stdio")),
            (Transport::Http, Some("http")),
            (Transport::Sse, Some("sse")),
        ],
        checks_transport: true,
        wrappers: &[],
        name_marks: None,
        folders: &[
            (Folder::Root, "${PLUGIN_ROOT}"),
            (Folder::Root, "${CLAUDE_PLUGIN_ROOT}"),
            (Folder::Root, "${COPILOT_PLUGIN_ROOT}"),
        ],
        variables: Variables::Expanded { bare: true, prefixed: false },
        expands: Expands::Everywhere,
        supplies: &[
            ("PLUGIN_ROOT", Folder::Root),
            ("CLAUDE_PLUGIN_ROOT", Folder::Root),
            ("COPILOT_PLUGIN_ROOT", Folder::Root),
        ],
        blocked: &[],
        cwd: Cwd { default: Folder::Root, relative_to: Some(Folder::Project) },
        command: CommandStyle::Plain,
        headers: Headers::Map,
        options: &[
            (ServerOption::AllowedTools, "/tools", Encoding::List),
            (ServerOption::Timeout, "/timeout", Encoding::Number),
            (ServerOption::ClientId, "/oauthClientId", Encoding::Text),
        ],
        rejects_file,
        rejects_entry,
    },
    hooks: &[&hooks::HOOKS],
    settings: Settings::None,
    language_servers: Some(LANGUAGE_SERVERS),
    features: &[],
    catalogs: &[&super::catalog::CATALOG],
    namespaces: &[],
};

static IN_STANDARD: Facts = Facts {
    title: "Copilot",
    skills: DocumentFacts { location: standard::FACTS.skills.location, lone: false, ..SKILLS },
    servers: ServerFacts { variables: FACTS.servers.variables, ..standard::FACTS.servers },
    hooks: &[&namespace::HOOKS],
    namespaces: &[&namespace::NAMESPACE],
    ..standard::FACTS
};

const fn adding(facts: DocumentFacts) -> DocumentFacts {
    DocumentFacts { location: Location { declared: Declared::Adds, ..facts.location }, depth: 1, needs: &[], ..facts }
}

static LOCAL: Facts = Facts {
    title: "VS Code",
    manifest: ManifestFacts { lenient_json: true, ..FACTS.manifest },
    skills: DocumentFacts { needs: &[Need::Description], ..adding(SKILLS) },
    commands: adding(COMMANDS),
    agents: adding(AGENTS),
    rules: DocumentFacts { suffixes: &[".mdc", ".instructions.md"], ..adding(RULES) },
    servers: ServerFacts {
        location: Location::new("/mcpServers", Declared::Adds, &[".mcp.json"]),
        variables: Variables::Expanded { bare: false, prefixed: true },
        rejects_file: accept,
        ..FACTS.servers
    },
    language_servers: None,
    ..FACTS
};

/// Builds of September 2026 expand no token in a standard package.
static LOCAL_IN_STANDARD: Facts = Facts {
    title: "VS Code (as of September 2026)",
    manifest: ManifestFacts { lenient_json: true, rejects: accept, ..standard::FACTS.manifest },
    skills: DocumentFacts { depth: 1, needs: &[Need::Description], ..IN_STANDARD.skills },
    servers: ServerFacts { folders: &[], rejects_file: accept, rejects_entry: accept, ..standard::FACTS.servers },
    language_servers: None,
    ..IN_STANDARD
};

/// Copilot has many makers' models under names of its own, but not other clients' aliases or dated IDs.
fn model(name: &str) -> Option<String> {
    let dated =
        name.rsplit('-').next().is_some_and(|end| end.len() == 8 && end.bytes().all(|byte| byte.is_ascii_digit()));
    (name.contains(|letter: char| letter.is_ascii_digit()) && !dated && !name.starts_with("gemini-"))
        .then(|| name.to_owned())
}

/// A URL is checked before its variables are replaced, and one that fails voids the whole file.
fn rejects_file(document: &Value) -> Option<Fault> {
    mcp::first_fault(document, |name, entry| {
        url::Url::parse(entry["url"].as_str()?).err()?;
        Some(("/url".into(), format!("the URL of {name} is not valid before its variables are replaced")))
    })
}

fn rejects_entry(entry: &Value) -> Option<Fault> {
    let known = |kind: &Value| ["stdio", "local", "http", "streamable-http", "sse"].iter().any(|known| kind == known);
    let nowhere = entry.get("command").or(entry.get("url")).is_none();
    wrong_type(entry, &["type"], known, "stdio, http or sse")
        .or(nowhere.then(|| (String::new(), "it has no \"command\" or \"url\"".into())))
}

//! What only a vendor's files say follows a component to its new name.

use serde_json::json;

use super::change;
use super::kit::*;

#[test]
fn credentials_follow_a_renamed_server_but_not_to_another_host() {
    let sandbox = migrated(&[CLAUDE, MARKET, (".mcp.json", API)], "");
    sandbox.edit("repo/mcp.json", "\"api\"", "\"books\"");
    assert!(!sync(&sandbox).contains("difference-lapsed"));
    assert_eq!(sandbox.read_json("repo/.mcp.json")["mcpServers"]["books"]["headers"]["Authorization"], "Bearer ${TOK}");
    sandbox.edit("repo/mcp.json", "example.com", "example.org");
    assert!(sync(&sandbox).contains("A difference for server books no longer applies"));
    assert!(!sandbox.read("repo/.mcp.json").contains("TOK"));
}

#[test]
fn credentials_go_to_a_new_host_once_its_record_is_deleted() {
    let sandbox = migrated(&[CLAUDE, MARKET, (".mcp.json", API)], "");
    sandbox.edit("repo/mcp.json", "example.com", "example.org");
    assert!(sync(&sandbox).contains("delete the server's origin record"));
    change(&sandbox, "repo/dev.plugconv/sync.json", |state| {
        state["records"].as_array_mut().unwrap().retain(|record| record["field"] != "origin")
    });
    sandbox.ok("sync repo");
    assert!(sandbox.read("repo/.mcp.json").contains("TOK"));
}

const KEYED: &str = r#"{"mcpServers": {"gh": {"command": "npx", "args": ["gh@1"], "env": {"TOK": "${TOK}"}}}}"#;

#[test]
fn a_variable_outlasts_new_names_and_new_arguments_in_turn() {
    let sandbox = migrated(&[CLAUDE, (".mcp.json", KEYED)], "");
    sandbox.edit("repo/plugconv.toml", "[[differences]]", "# Mine.\n[[differences]]");
    for (old, new) in [("\"gh\"", "\"hub\""), ("gh@1", "gh@2"), ("\"hub\"", "\"git\"")] {
        sandbox.edit("repo/mcp.json", old, new);
        assert!(!sync(&sandbox).contains("warning") && sandbox.read("repo/.mcp.json").contains("${TOK}"), "{new}");
    }
    assert!(sandbox.read("repo/plugconv.toml").contains("# Mine.\n[[differences]]\ncomponent = \"server git\""));
}

#[test]
fn a_variable_that_cannot_follow_is_named() {
    let sandbox = migrated(&[CLAUDE, (".mcp.json", KEYED)], "");
    sandbox.edit("repo/mcp.json", "gh", "hub");
    assert!(sync(&sandbox).contains("A difference for server gh no longer applies"));
}

#[test]
fn a_neighbour_on_the_same_host_does_not_inherit_a_deleted_servers_credentials() {
    let both = API.replace("\"api\":", r#""open": {"type": "http", "url": "https://example.com/open"}, "api":"#);
    let sandbox = migrated(&[CLAUDE, MARKET, (".mcp.json", &both)], "");
    sandbox.ok("import repo -o package");
    for file in ["repo/mcp.json", "package/mcp.json"] {
        change(&sandbox, file, |file| _ = file["mcpServers"].as_object_mut().unwrap().remove("api"));
    }
    sync(&sandbox);
    sandbox.ok("export package --to claude -o back");
    for file in ["repo/.mcp.json", "back/.mcp.json"] {
        assert_eq!(
            sandbox.read_json(file)["mcpServers"],
            json!({"open": {"type": "http", "url": "https://example.com/open"}})
        );
    }
}

#[test]
fn an_agent_and_a_command_keep_their_own_dialect() {
    let agent = "---\nname: a\ndescription: Reviews.\nmodel: opus\n---\nRun ${CLAUDE_PLUGIN_ROOT}/run.js.\n";
    let command = "---\ndescription: Goes.\n---\nState: !`git status`\n";
    let sandbox = migrated(&[CLAUDE, ("agents/a.md", agent), ("commands/go.md", command), ("run.js", "")], "");
    sandbox.git("repo", "mv com.github.copilot/agents/a.agent.md com.github.copilot/agents/b.agent.md");
    sandbox.git("repo", "mv skills/go skills/ship");
    sandbox.edit(
        "repo/com.github.copilot/agents/b.agent.md",
        "name: a\ndescription: Reviews",
        "name: b\ndescription: Reads",
    );
    sandbox.edit("repo/skills/ship/SKILL.md", "name: go", "name: ship");
    assert!(!sync(&sandbox).contains("warning"));
    assert_eq!(sandbox.read("repo/agents/b.md"), agent.replace("name: a", "name: b").replace("Reviews", "Reads"));
    assert!(sandbox.read("repo/commands/ship.md").ends_with("State: !`git status`\n"));
    assert!(!sandbox.exists("repo/agents/a.md") && !sandbox.exists("repo/commands/go.md"));
    sandbox.edit("repo/com.github.copilot/agents/b.agent.md", "Reads.\n---\nRun", "Sees.\n---\nStart");
    sync(&sandbox);
    assert!(sandbox.read("repo/agents/b.md").contains("model: opus\n---\nStart ${CLAUDE_PLUGIN_ROOT}"));
}

//! A server or hook whose packages stay behind is not kept, and `install` brings them along.

use serde_json::{Value, json};

use super::super::kit::*;
use crate::sandbox::Sandbox;

const PACKAGE: &str = "app/node_modules/left/dist/index.js";

fn with_packages(server: Value) -> Sandbox {
    let sandbox = with_server("claude", server);
    let files = [
        (".gitignore", "node_modules/\ndist/\nlibs/\n"),
        ("app/main.mjs", "import 'left'\n"),
        ("app/start", "#!/usr/bin/env node\n"),
        ("app/package.json", r#"{"dependencies": {"left": "1"}}"#),
        (PACKAGE, "export {}\n"),
        ("app/node_modules/left/.env", "canary"),
        ("libs/requests/__init__.py", ""),
    ];
    files.iter().for_each(|(path, text)| sandbox.write(&format!("src/{path}"), text));
    sandbox
}

#[test]
fn a_server_that_needs_ignored_packages_is_not_kept_and_is_installed_with_them() {
    let cases = [
        (json!({"command": "node", "args": ["${CLAUDE_PLUGIN_ROOT}/app/main.mjs"]}), "app/node_modules", PACKAGE),
        (json!({"command": "${CLAUDE_PLUGIN_ROOT}/app/start"}), "app/node_modules", PACKAGE),
        (
            json!({"command": "python3", "env": {"PYTHONPATH": "${CLAUDE_PLUGIN_ROOT}/libs"}}),
            "libs",
            "libs/requests/__init__.py",
        ),
    ];
    each(cases, |(server, folder, file)| {
        let sandbox = with_packages(server);
        let report = sandbox.to("claude");
        report.is("server", "db", "changed");
        assert_eq!(report.finding("dependencies-left-out")["paths"], json!([folder]));

        lacks(&sandbox.ok("install src --to cursor,windsurf").text(), "dependencies-left-out");
        for copy in ["home/.cursor/plugins/local/demo", "home/.local/share/plugconv/plugins/demo/windsurf"] {
            assert!(sandbox.exists(&format!("{copy}/{file}")), "{copy}");
        }
        lacks(&sandbox.contents("home"), "canary");
    });
}

#[test]
fn packages_that_the_server_does_not_load_are_no_concern() {
    with_packages(json!({"command": "npx", "args": ["-y", "elsewhere"]})).to("claude").is("server", "db", "kept");

    let sandbox = with_packages(json!({"command": "node", "args": ["${CLAUDE_PLUGIN_ROOT}/app/main.mjs"]}));
    sandbox.write("src/app/package.json", r#"{"devDependencies": {"bundler": "1"}}"#);
    sandbox.to("claude").is("server", "db", "kept");
}

#[test]
fn a_private_file_that_a_server_names_stays_behind_even_in_an_install() {
    let sandbox = with_server("claude", json!({"command": "node", "args": ["--env-file=${CLAUDE_PLUGIN_ROOT}/.env"]}));
    sandbox.write("src/.env", "canary");
    let installed = sandbox.json("install src --to windsurf")["installs"][0].take();
    assert_eq!(installed["components"][0]["status"], "changed");
    has(&installed["findings"].to_string(), "dependencies-left-out");
    lacks(&sandbox.contents("home"), "canary");
}

#[test]
fn a_hook_needs_its_packages_too() {
    let sandbox = with_hook("claude", "Stop", "", json!({"command": "node ${CLAUDE_PLUGIN_ROOT}/stop.js"}));
    for (path, text) in [(".gitignore", "node_modules\n"), ("stop.js", ""), ("node_modules/a/index.js", "")] {
        sandbox.write(&format!("src/{path}"), text);
    }
    sandbox.to("claude").is("hook", "Stop", "changed");
}

//! VS Code and GitHub Copilot CLI: `.plugin/plugin.json`, a root one without `$schema`, or `.github/plugin/`.

pub mod catalog;
mod facts;
mod hooks;
pub mod namespace;
mod tools;

use super::syntax::reader::Reader;
use super::syntax::writer::Writer;
use super::{Adapter, Format, standard};

const FORMAT: Format = Format("vscode");

pub static ADAPTER: Adapter = Adapter {
    manifests: &[".plugin/plugin.json", "plugin.json", ".github/plugin/plugin.json"],
    recognizes: |tree, manifest| manifest != "plugin.json" || !standard::recognizes(tree, manifest),
    facts: &facts::FACTS,
    clients: &[&facts::COPILOT, &facts::VSCODE],
    parse,
    write: Some(write),
};

fn parse(reader: &mut Reader) {
    reader.metadata();
    reader.components();
}

fn write(writer: &mut Writer) {
    writer.metadata();
    writer.components();
    writer.extras();
}

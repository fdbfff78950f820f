//! Cursor: `.cursor-plugin/plugin.json`.

pub mod catalog;
mod facts;
mod hooks;
mod install;
mod workspace;

pub use self::facts::FACTS;
use super::syntax::reader::Reader;
use super::syntax::writer::Writer;
use super::syntax::{json, settings};
use super::{Adapter, Format};

const FORMAT: Format = Format("cursor");
const MANIFEST: &str = ".cursor-plugin/plugin.json";

pub static ADAPTER: Adapter = Adapter {
    manifests: &[MANIFEST],
    clients: &[&facts::CLIENT],
    write: Some(write),
    targets: &[&install::TARGET],
    workspace: Some(&workspace::WORKSPACE),
    ..Adapter::reading(&facts::FACTS, parse)
};

fn parse(reader: &mut Reader) {
    reader.metadata();
    settings::read_schema(reader, "/variables");
    reader.components();
}

fn write(writer: &mut Writer) {
    writer.metadata();
    if !writer.plugin.settings.is_empty() {
        json::put(&mut writer.manifest, "/variables", settings::schema(writer.plugin, FORMAT));
    }
    writer.components();
    // A lone string names a folder; only a list names files.
    for key in ["commands", "agents", "rules"] {
        if let Some(declared) = writer
            .manifest
            .get_mut(key)
            .filter(|d| d.as_str().is_some_and(|path| writer.tree.contains_key(path.trim_start_matches("./"))))
        {
            *declared = vec![declared.take()].into();
        }
    }
    writer.extras();
}

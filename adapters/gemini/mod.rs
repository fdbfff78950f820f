//! Gemini CLI: `gemini-extension.json`.

mod facts;
mod hooks;

use serde_json::{Value, json};

use super::syntax::json;
use super::syntax::reader::Reader;
use super::syntax::writer::Writer;
use super::{Adapter, Format};
use crate::model::{Key, Kind, Object, Setting};

const FORMAT: Format = Format("gemini");
const MANIFEST: &str = "gemini-extension.json";

pub static ADAPTER: Adapter = Adapter {
    manifests: &[MANIFEST],
    recognizes: |_, _| true,
    facts: &facts::FACTS,
    clients: &[&facts::CLIENT],
    parse,
    write: Some(write),
};

fn parse(reader: &mut Reader) {
    reader.metadata();
    for (index, entry) in
        json::items(&json::take(&mut reader.manifest, "/settings").unwrap_or_default()).iter().enumerate()
    {
        let text = |key: &str| entry.get(key).and_then(json::text);
        let Some(key) = text("envVar") else { continue };
        let sensitive = entry.get("sensitive") == Some(&Value::Bool(true));
        let setting =
            Setting { title: text("name"), description: text("description"), sensitive, ..Setting::default() };
        reader.out.places.insert(Key(Kind::Setting, key.clone()), reader.in_manifest(&format!("/settings/{index}")));
        reader.out.plugin.settings.insert(key, setting);
    }
    reader.components();
}

fn write(writer: &mut Writer) {
    writer.metadata();
    writer.components();
    for server in
        writer.manifest.get_mut("mcpServers").and_then(Value::as_object_mut).into_iter().flat_map(Object::values_mut)
    {
        // OAuth settings do nothing until they are switched on.
        server
            .get_mut("oauth")
            .and_then(Value::as_object_mut)
            .map(|oauth| oauth.entry("enabled").or_insert(json!(true)));
    }
    let settings = writer.plugin.settings.iter().map(|(key, setting)| {
        let title = setting.title.as_ref().unwrap_or(key);
        let entry = [
            ("name", json!(title)),
            ("description", json!(setting.description.as_ref().unwrap_or(title))),
            ("envVar", json!(key)),
        ];
        let sensitive = setting.sensitive.then_some(("sensitive", json!(true)));
        entry.into_iter().chain(sensitive).map(|(key, value)| (key.to_owned(), value)).collect::<Object>()
    });
    if !writer.plugin.settings.is_empty() {
        json::put(&mut writer.manifest, "/settings", settings.collect());
    }
    writer.extras();
}

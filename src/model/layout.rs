use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::is_default;

/// Where an author put things, so that they go back to the same places.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Layout {
    /// The manifest's path.
    pub manifest: String,
    /// The manifest's lists of paths, by JSON pointer.
    #[serde(skip_serializing_if = "is_default")]
    pub declared: IndexMap<String, Vec<String>>,
    /// Declared paths that already led nowhere.
    #[serde(skip_serializing_if = "is_default")]
    pub dangling: Vec<String>,
    /// The file and JSON pointer of the map that holds each server, unless that is the format's usual one.
    #[serde(skip_serializing_if = "is_default")]
    pub servers: IndexMap<String, (String, String)>,
}

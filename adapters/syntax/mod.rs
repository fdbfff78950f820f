//! Syntax that several formats share. Each piece is driven by the facts of the format at hand.

pub mod body;
pub mod catalog;
pub mod data;
pub mod discover;
pub mod documents;
pub mod frontmatter;
pub mod hooks;
pub mod json;
pub mod language_servers;
pub mod manifest;
pub mod mcp;
pub mod mcp_entry;
pub mod reader;
pub mod settings;
pub mod tokens;
pub mod tools;
pub mod traits;
pub mod writer;
pub mod yaml;

/// Why a text does not parse.
#[derive(Clone, Debug, PartialEq)]
pub struct SyntaxError {
    pub line: usize,
    pub message: String,
}

pub const BOM: char = '\u{feff}';

/// The line, counted from 1, of a byte offset.
pub fn line_at(text: &str, offset: usize) -> usize {
    1 + memchr::memchr_iter(b'\n', &text.as_bytes()[..offset.min(text.len())]).count()
}

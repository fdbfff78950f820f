//! What a hook's script evidently deals with, judged by its text. Nothing is run.

use crate::adapters::syntax::mcp_entry::mentions;
use crate::model::Command;
use crate::tree::Tree;

/// Whether the line, a bundled file that it names, or code beside that file holds this whole word.
pub fn has_word(command: &Command, word: &str, files: &Tree) -> bool {
    mentions(std::slice::from_ref(&command.line), word, files)
}

/// Whether the line or a bundled file that it names holds this text, even as a part of a word.
pub fn has_text(command: &Command, text: &str, files: &Tree) -> bool {
    let holds = |path: String| files.text(&path).is_some_and(|script| script.contains(text));
    command.line.to_string().contains(text) || command.line.bundled_paths().any(holds)
}

//! Carries out the move map, and rewrites the paths that led to what has moved.

use std::collections::HashSet;

use serde_json::Value;

use super::{Fit, Moves};
use crate::adapters::syntax::hooks;
use crate::model::{Folder, Part, Text};
use crate::tree::{Tree, path};

struct Relinker<'a> {
    moves: &'a Moves,
    files: &'a Tree,
    /// The documents and their folders, which are not among the plain files.
    documents: HashSet<&'a str>,
}

impl Fit<'_> {
    pub(super) fn follow_moves(&mut self) {
        if self.moves.is_empty() {
            return;
        }
        let before = self.plugin.clone();
        let documents = before.documents.iter().flat_map(|document| path::ancestors(&document.path)).collect();
        let (relinker, plugin) = (Relinker { moves: &self.moves, files: &before.files, documents }, &mut self.plugin);
        for document in &mut plugin.documents {
            if let Some(text) = relinker.text(&document.body.text, &document.path) {
                document.body.text = text.into();
                self.fates.entry(document.key()).or_default().explained.push("body");
            }
        }
        for (path, file) in plugin.files.iter_mut().filter(|(path, _)| path::has_extension(path, &["md", "mdc"])) {
            if let Some(text) = file.text().ok().and_then(|text| relinker.text(text, path)) {
                *file = file.with(text);
            }
        }
        plugin.files = self.moves.relocate(std::mem::take(&mut plugin.files));
        plugin.servers.values_mut().flat_map(|server| server.texts_mut()).for_each(|text| *text = relinker.value(text));
        plugin.metadata.logo = plugin.metadata.logo.as_ref().map(|logo| self.moves.apply(logo));
        plugin.metadata.extensions.values_mut().for_each(|data| relinker.json(data));
        let mut sets = std::mem::take(&mut plugin.hooks);
        for set in &mut sets {
            relinker.json(&mut set.document);
            set.hooks = hooks::meaning(set, plugin, &plugin.files);
        }
        plugin.hooks = sets;
    }
}

impl Relinker<'_> {
    fn exists(&self, path: &str) -> bool {
        !path.is_empty() && (self.documents.contains(path) || self.files.has(path))
    }

    /// The text of the file at `old`, if any path in it must change.
    fn text(&self, text: &str, old: &str) -> Option<String> {
        let new = self.moves.apply(old);
        let is_path = |letter: char| letter.is_alphanumeric() || "._-/%@+".contains(letter);
        let (mut rewritten, mut copied, mut at) = (String::new(), 0, 0);
        for piece in text.split_inclusive(|letter| !is_path(letter)) {
            let word = piece.trim_end_matches(|letter| !is_path(letter));
            let word = if word.ends_with("..") { word } else { word.trim_end_matches('.') };
            let before = &text[..at];
            if let Some(changed) = word
                .contains(['/', '.'])
                .then(|| self.word(word, before, path::parent(old), path::parent(&new)))
                .flatten()
            {
                rewritten.extend([&text[copied..at], &changed]);
                copied = at + word.len();
            }
            at += piece.len();
        }
        (copied > 0).then(|| rewritten + &text[copied..])
    }

    fn word(&self, word: &str, before: &str, old: &str, new: &str) -> Option<String> {
        let plain = word.replace("%20", " ");
        let is_link = before.ends_with("](") && !word.starts_with('/');
        let (near, from_root) = (path::resolve(old, &plain), path::resolve("", &plain));
        // Prose and sample code hold many paths. Only a link, or a path to a real file of the plugin, counts.
        let explicit = is_link || word.starts_with("./") || word.starts_with("../");
        let is_near = !word.starts_with('/') && (explicit || word.contains('/') || old != new && old.is_empty());
        let dangling_link = is_link && word.starts_with("../") && !path::escapes(&near);
        let (lead, changed) = if is_near
            && (self.exists(&near) && !path::name(word.trim_end_matches('/')).ends_with('.') || dangling_link)
        {
            let target = self.moves.apply(&near);
            let changed = (path::resolve(new, &plain) != target).then(|| path::relative(new, &target))?;
            (if word.starts_with("./") && !changed.starts_with('.') { "./" } else { "" }, changed)
        } else {
            let after_token = before.ends_with(['}', '"', '>']) && word.starts_with('/');
            let rooted =
                (after_token || !word.starts_with('/')) && from_root.contains('/') && !path::escapes(&from_root);
            let known = self.exists(&from_root) || after_token;
            let target = Some(self.moves.apply(&from_root)).filter(|target| rooted && known && *target != from_root)?;
            (
                if after_token {
                    "/"
                } else if word.starts_with("./") {
                    "./"
                } else {
                    ""
                },
                target,
            )
        };
        Some(format!("{lead}{}{}", changed.replace(' ', "%20"), if word.ends_with('/') { "/" } else { "" }))
    }

    fn value(&self, text: &Text) -> Text {
        if let Some((Folder::Root, path)) = text.path().filter(|(_, path)| self.moves.apply(path) != *path) {
            return Text::inside(Folder::Root, &self.moves.apply(&path));
        }
        let mut after_root = false;
        text.map(|part| match (std::mem::replace(&mut after_root, part == Part::Folder(Folder::Root)), part) {
            (true, Part::Literal(rest)) => {
                Part::Literal(self.text(&format!("}}{rest}"), "").map_or(rest, |new| new[1..].into()))
            }
            (_, part) => part,
        })
    }

    fn json(&self, value: &mut Value) {
        match value {
            Value::String(text) => _ = self.text(text, "").map(|changed| *text = changed),
            Value::Array(items) => items.iter_mut().for_each(|item| self.json(item)),
            Value::Object(members) => members.values_mut().for_each(|member| self.json(member)),
            _ => {}
        }
    }
}

//! A whole copy of the plugin, for a client that the shared folder cannot serve.

use std::collections::HashSet;

use super::Generator;
use crate::GENERATED_FOLDER;
use crate::adapters::syntax::hooks::bridge;
use crate::client::Client;
use crate::fit::{self, Brief};
use crate::inplace::truth::is_incidental;
use crate::tree::File;

impl Generator<'_> {
    pub(super) fn copy_for(&mut self, client: &Client) {
        let (facts, plugin) = (client.target, self.plugin_for(client.target.format));
        let fitted = self.accept(fit::fit(plugin, Brief::new(facts, self.stored.origin())));
        let is_spare = |(file, content): &(&String, &File)| {
            (self.out.paths.contains(*file) || is_incidental(file, content))
                && !self.out.hook_files.contains(*file)
                && *file != bridge::FILE
        };
        let spare: HashSet<&String> = fitted.files.iter().filter(is_spare).map(|(file, _)| file).collect();
        for (file, content) in facts.write(&fitted, None).into_iter().filter(|(file, _)| !spare.contains(file)) {
            self.put(format!("{GENERATED_FOLDER}/{}/{file}", client.name), content, &self.folder.name);
        }
    }
}

//! Never a leak: a literal credential in any MCP configuration becomes a variable before anything else reads it.

mod recognize;
mod scrubber;

use aho_corasick::{AhoCorasick, MatchKind};

pub use self::recognize::is_secret_name;
use self::scrubber::Scrubber;
use crate::carry;
use crate::report::{Code, Finding, Place};
use crate::tree::{Tree, path};

/// A value this long is replaced in every other file too. A shorter one might be an ordinary word there.
const DISTINCTIVE: usize = 12;

/// Replaces the credentials. Returns the files that held one, and a finding for each.
pub fn scrub(tree: &mut Tree) -> (Vec<String>, Vec<Finding>) {
    let (mut scrubber, mut files, mut findings) = (Scrubber::default(), Vec::new(), Vec::new());
    for (path, file) in tree.clone().iter() {
        let name = path.strip_suffix(carry::SUFFIX).unwrap_or(path);
        let is_config = path::has_extension(name, &["json", "jsonc"]) || path::name(name) == "config.toml";
        let is_agent = || path::has_extension(name, &["md"]) && name.to_ascii_lowercase().contains("agent");
        let Some(Ok(bytes)) = (is_config || is_agent()).then(|| file.glance()) else { continue };
        // A credential is ASCII, which shows through any encoding once the mark and the NULs of UTF-16 are gone.
        let text = String::from_utf8_lossy(&bytes);
        let text =
            if text.contains('\0') { text.replace(['\0', char::REPLACEMENT_CHARACTER], "").into() } else { text };
        let cleaned = if is_config { scrubber.config(name, &text) } else { scrubber.agent(&text) };
        let replaced = std::mem::take(&mut scrubber.replaced);
        let Some(cleaned) = cleaned.filter(|_| !replaced.is_empty()) else { continue };
        let own = replaced.iter().map(|(_, secret)| (secret, &scrubber.variables[secret]));
        let cleaned = match text.as_bytes() == &*bytes {
            true => cleaned.into_bytes(),
            false => Replacer::new(own).and_then(|replacer| replacer.replace(&bytes)).unwrap_or_default(),
        };
        tree.insert(path.clone(), file.with(cleaned));
        files.push(path.clone());
        findings.extend(replaced.iter().map(|(pointer, secret)| {
            let variable = &scrubber.variables[secret];
            let message =
                format!("A credential is written out here. The output has the variable {variable} in its place.");
            Code::SecretReplaced.at(Place::json(path, pointer), message)
        }));
    }
    let Some(replacer) = Replacer::new(scrubber.variables.iter().filter(|(secret, _)| secret.len() >= DISTINCTIVE))
    else {
        return (files, findings);
    };
    for (path, file) in tree.clone().iter() {
        if let Some(cleaned) = file.glance().ok().and_then(|bytes| replacer.replace(&bytes)) {
            tree.insert(path.clone(), file.with(cleaned));
            let message = "This file repeats a credential. The output has the variable in its place.";
            findings.push(Code::SecretReplaced.at(Place::file(path), message));
            files.push(path.clone());
        }
    }
    (files, findings)
}

/// Puts variables in the place of known credentials, whether a letter takes one byte or two.
struct Replacer {
    secrets: AhoCorasick,
    references: Vec<Vec<u8>>,
}

impl Replacer {
    /// Takes each credential with its variable. `None` if there is none.
    fn new<'a>(variables: impl Iterator<Item = (&'a String, &'a String)>) -> Option<Self> {
        // With no NUL at either end, the wide form fits both byte orders.
        let forms = |text: &str| [text.as_bytes().to_vec(), Vec::from_iter(text.as_bytes().chunks(1)).join(&0)];
        let pairs = variables.flat_map(|(secret, name)| forms(secret).into_iter().zip(forms(&format!("${{{name}}}"))));
        let (secrets, references): (Vec<_>, Vec<_>) = pairs.unzip();
        secrets.first()?;
        Some(Self {
            secrets: AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(secrets).ok()?,
            references,
        })
    }

    fn replace(&self, bytes: &[u8]) -> Option<Vec<u8>> {
        self.secrets.is_match(bytes).then(|| self.secrets.replace_all_bytes(bytes, &self.references))
    }
}

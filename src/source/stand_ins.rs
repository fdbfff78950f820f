//! What a checkout holds in place of the real thing: LFS pointers, links as text files, empty submodules.

use std::ops::RangeInclusive;
use std::path::Path;

use super::{Folder, LeftOut, git};
use crate::report::Code;
use crate::tree::{File, path};

/// A pointer is three short lines.
const POINTER_BYTES: RangeInclusive<u64> = 120..=250;
const LINK_BYTES: RangeInclusive<u64> = 1..=255;

pub fn is_lfs_pointer(file: &File) -> bool {
    file.size().is_ok_and(|size| POINTER_BYTES.contains(&size))
        && file.bytes().is_ok_and(|bytes| bytes.starts_with(b"version https://git-lfs.github.com/spec/"))
}

/// The text of a file that could be a link: git writes one relative path, with no line end.
pub fn link_text(file: &File) -> Option<&str> {
    if !LINK_BYTES.contains(&file.size().ok()?) {
        return None;
    }
    file.text().ok().filter(|text| !text.contains(char::is_control) && !path::is_absolute(text))
}

/// Whether a file with this [`link_text`] can hardly be anything but a link. `leads_somewhere` looks for its target.
pub fn is_evidently_link(file: &str, text: &str, leads_somewhere: impl Fn() -> bool) -> bool {
    if Path::new(file).extension() != Path::new(text).extension() || path::resolve(path::parent(file), text) == file {
        return false;
    }
    let is_dotted = text == ".." || text.starts_with("../");
    // No document or data file says nothing but another's name.
    let could_be_name = text.starts_with("./") || path::has_extension(file, &["md", "mdc", "json", "toml"]);
    is_dotted || could_be_name && leads_somewhere()
}

/// Notes the submodules that a `.gitmodules` file lists and that have no files, as in a download of a repository.
pub fn note_missing_submodules(folder: &mut Folder) {
    for (list, file) in folder.tree.iter().filter(|(list, _)| path::name(list) == ".gitmodules") {
        let Some(listed) = file.bytes().ok().and_then(git::submodules) else {
            let why = "it is not in git's syntax, so a missing submodule would go unnoticed";
            folder.left_out.insert(list.clone(), LeftOut::Unreadable(Code::FileUnreadable, why.into()));
            continue;
        };
        for submodule in listed.iter().map(|own| path::resolve(path::parent(list), own)) {
            let is_left_out = path::ancestors(&submodule).any(|holder| folder.left_out.contains_key(holder));
            if path::is_safe(&submodule) && !is_left_out && !folder.tree.has(&submodule) {
                folder.left_out.insert(submodule, LeftOut::Submodule);
            }
        }
    }
}

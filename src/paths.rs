//! The parts of a path that is held as text, as those in a submission are.

use std::path::Path;

pub fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

pub fn file_stem(path: &str) -> &str {
    let name = file_name(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// The path up to and including its last `/`.
pub fn folder_of(path: &str) -> &str {
    &path[..path.rfind('/').map_or(0, |slash| slash + 1)]
}

pub fn extension(path: &str) -> Option<&str> {
    file_name(path).rsplit_once('.').map(|(_, ending)| ending)
}

/// Whether C or C++ source would include this file rather than compile it.
pub fn is_header(path: &str) -> bool {
    let headers = ["h", "hh", "hpp", "hxx", "h++", "tpp", "ipp", "inl", "inc"];
    extension(path).is_some_and(|ending| headers.contains(&ending.to_lowercase().as_str()))
}

/// A name as one part of a path, on any system. Different names stay different.
pub fn as_file_name(name: &str) -> String {
    let escaped = name.char_indices().map(|(at, symbol)| {
        let is_edge = at == 0 || at + 1 == name.len();
        let is_unsafe = symbol.is_ascii_control() || "%/\\:*?\"<>|".contains(symbol);
        if is_unsafe || (is_edge && ". ".contains(symbol)) {
            format!("%{:02X}", symbol as u32)
        } else {
            symbol.to_string()
        }
    });
    escaped.collect()
}

/// A path that no program takes for a flag, or for a file of flags.
pub fn as_argument(path: impl AsRef<Path>) -> String {
    let path = path.as_ref().to_string_lossy();
    if path.starts_with(['-', '@']) { format!("./{path}") } else { path.into_owned() }
}

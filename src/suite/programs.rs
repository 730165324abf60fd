//! The files that make up one of the instructor's programs.

use std::fs;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::files::read_at_most;
use crate::paths::is_header;
use crate::text::{self, pattern};

const LARGEST_SOURCE: u64 = 8 << 20;

/// All that is in a folder; or a file, and then the headers and modules beside it that it uses.
pub fn files_of_program(path: &Path) -> Vec<PathBuf> {
    if path.is_dir() {
        let is_wanted = |entry: &DirEntry| {
            let name = entry.file_name().to_string_lossy();
            entry.depth() == 0 || !(name.starts_with('.') || name == "__pycache__")
        };
        let walk = WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(is_wanted);
        return walk.flatten().map(DirEntry::into_path).filter(|path| path.is_file()).collect();
    }
    let (mut files, mut next) = (vec![path.to_owned()], 0);
    while let Some(file) = files.get(next) {
        let text = text::decode(&read_at_most(file, LARGEST_SOURCE).unwrap_or_default());
        let includes = pattern!(r#"(?m)^\s*#\s*include\s*["<]([^/">]+)[">]"#)
            .captures_iter(&text)
            .map(|found| found[1].to_owned());
        let imports =
            pattern!(r"(?m)^\s*(?:from\s+(\w+)\s+import|import\s+([\w, ]+))").captures_iter(&text);
        let imports = imports
            .filter_map(|found| found.get(1).or(found.get(2)))
            .flat_map(|names| names.as_str().split([',', ' ']));
        for name in includes
            .filter(|name| is_header(name))
            .chain(imports.map(|module| format!("{module}.py")))
        {
            let neighbour = path.with_file_name(name);
            if !files.contains(&neighbour)
                && fs::metadata(&neighbour).is_ok_and(|metadata| metadata.is_file())
            {
                files.push(neighbour);
            }
        }
        next += 1;
    }
    files
}

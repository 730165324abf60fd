//! A notebook as a module whose functions are called. Only its definitions matter, so every magic can be set aside.

use std::collections::BTreeSet;

use super::{as_python, code_cells};
use crate::files::File;
use crate::submission::SourceFile;
use crate::submission::programs::LARGEST_SOURCE;
use crate::syntax::top_level::statements;
use crate::syntax::{Grammar, words};
use crate::text::pattern;

pub struct Cell {
    /// Counts from 1, with the cells of text.
    pub number: usize,
    /// Plain Python, with each line where it was.
    pub source: SourceFile,
    /// Our own parser can read it.
    pub is_readable: bool,
}

impl Cell {
    /// The names that it seems to define or import, though it may have a syntax error.
    pub fn names(&self) -> BTreeSet<&str> {
        let imports = pattern!(r"(?m)\bimport\b.*").find_iter(&self.source.code);
        let imported = imports.flat_map(|found| words(found.as_str()));
        self.source.defined_names().into_iter().chain(imported).collect()
    }
}

/// The notebook that this source was made from, and its cells.
pub fn cells_of<'a>(source: &SourceFile, files: &'a [File]) -> Option<(&'a str, Vec<Cell>)> {
    let stem = source.path.strip_suffix("py")?;
    files.iter().filter(|file| file.path.starts_with(stem)).find_map(|file| {
        let (_, cells) = read(file)?;
        (joined(&cells) == source.text).then_some((file.path.as_str(), cells))
    })
}

pub fn as_module(file: &File) -> Option<File> {
    let (path, cells) = read(file)?;
    Some(File::new(path, joined(&cells)))
}

fn read(file: &File) -> Option<(String, Vec<Cell>)> {
    let (path, cells) = code_cells(file)?;
    if cells.iter().map(|(_, code)| code.len()).sum::<usize>() > LARGEST_SOURCE {
        return None;
    }
    let cells = cells.iter().filter(|(_, code)| !code.trim().is_empty()).map(|(number, code)| {
        let source = as_python(&path, &without_magics(code)?)?;
        let is_readable = statements(Grammar::Python, &source.text).is_some();
        Some(Cell { number: *number, source, is_readable })
    });
    let cells = cells.collect::<Option<Vec<_>>>().filter(|cells| !cells.is_empty())?;
    Some((path, cells))
}

/// One file that parses. What a broken cell alone defines is there in name, so that the work is found.
fn joined(cells: &[Cell]) -> String {
    let sound = cells.iter().filter(|cell| cell.is_readable);
    let defined = BTreeSet::from_iter(sound.flat_map(|cell| cell.source.defined_names()));
    let mut text = String::new();
    for Cell { source, is_readable, .. } in cells {
        if *is_readable {
            text += &source.text;
            continue;
        }
        text.extend(source.text.lines().map(|line| format!("# {line}\n")));
        let names = source.defined_names();
        text.extend(names.difference(&defined).map(|name| format!("{name} = None\n")));
    }
    text
}

fn without_magics(cell: &str) -> Option<String> {
    let first = cell.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
    let holds_python = pattern!(r"^%%(time|capture|prun|python3?|(write)?file\s.*\.py)\b");
    let magic = cell.lines().map(str::trim).find(|it| !it.is_empty() && !it.starts_with('#'));
    if magic.is_some_and(|line| line.starts_with("%%") && !holds_python.is_match(line)) {
        return Some("\n".repeat(cell.lines().count()));
    }
    // Jupyter takes the first line's indentation off every line.
    let margin = indent_of(first);
    let lines = cell.lines().map(|line| format!("{}\n", line.strip_prefix(margin).unwrap_or(line)));
    let source = as_python("", &String::from_iter(lines))?;
    let (mut text, mut depth) = (String::new(), 0);
    let (mut goes_on, mut is_in_magic) = (false, false);
    for (line, code) in source.text.lines().zip(source.code.lines()) {
        // Within brackets, a line that starts with `%` goes on from the one before.
        let plain = match (goes_on, depth) {
            (true, _) => is_in_magic.then(String::new),
            (false, 0) if indent_of(line).len() == indent_of(code).len() => {
                in_python(line.trim(), code.trim())
            }
            _ => None,
        };
        (goes_on, is_in_magic) = (code.ends_with('\\'), plain.is_some());
        let Some(plain) = plain else {
            depth += code.matches(['(', '[', '{']).count();
            depth = depth.saturating_sub(code.matches([')', ']', '}']).count());
            text.extend([line, "\n"]);
            continue;
        };
        text.extend([indent_of(line), &plain, "\n"]);
    }
    Some(text)
}

fn indent_of(line: &str) -> &str {
    &line[..line.len() - line.trim_start().len()]
}

/// What takes the place of a line that only Jupyter understands. `code` is the line without strings and comments.
fn in_python(line: &str, code: &str) -> Option<String> {
    let magic = pattern!(
        r"^([\w., ]+=\s*)?[%!][^=]|^\?|^[\w.*]+\?\??$|^(pip3?|conda|cd|ls)\s+[\w-]+(\s+[\w-]|$)"
    );
    if !magic.is_match(code) || pattern!(r"^\w+\s+(if|in|is|not|and|or)\b").is_match(code) {
        return None;
    }
    if let Some(timed) = pattern!(r"^([\w., ]+=\s*)?%time\s+(.*[^\\])$").captures(line) {
        return Some(format!("{}{}", timed.get(1).map_or("", |it| it.as_str()), &timed[2]));
    }
    let script = pattern!(r"^%run\s+(?:-i\s+)?(?:\./)?([A-Za-z_]\w*)(?:\.py)?$").captures(line);
    Some(script.map_or_else(|| "pass".into(), |found| format!("from {} import *", &found[1])))
}

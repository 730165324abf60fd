//! What Java asks of a file's name, and which class to start.

use crate::paths::{file_stem, folder_of};
use crate::submission::SourceFile;
use crate::text::pattern;

/// The path that the compiler insists on, if the file has a public type of another name.
pub fn proper_path(file: &SourceFile) -> Option<String> {
    let (_, name) = outer_types(&file.code).find(|&(at, _)| {
        let head = file.code[..at].rsplit([';', '}']).next().unwrap_or_default();
        head.split_whitespace().any(|word| word == "public")
    })?;
    (name != file_stem(&file.path)).then(|| format!("{}{name}.java", folder_of(&file.path)))
}

/// The full name of the class that has `main`.
pub fn main_class(file: &SourceFile) -> String {
    let main = pattern!(r"\bvoid\s+main\s*\(").find(&file.code);
    let main = main.map_or(file.code.len(), |main| main.start());
    let mut open: Vec<Option<&str>> = Vec::new();
    let mut declared = None;
    for token in braces_and_types().captures_iter(&file.code[..main]) {
        match &token[0] {
            "{" => open.push(declared.take()),
            "}" => drop(open.pop()),
            _ => declared = token.get(1).map(|name| name.as_str()),
        }
    }
    let classes: Vec<&str> = open.into_iter().flatten().collect();
    let class =
        if classes.is_empty() { file_stem(&file.path).to_owned() } else { classes.join("$") };
    match pattern!(r"\bpackage\s+([\w.]+)\s*;").captures(&file.code) {
        Some(package) => format!("{}.{class}", &package[1]),
        None => class,
    }
}

fn braces_and_types() -> &'static regex::Regex {
    pattern!(r"[{}]|\b(?:class|interface|enum|record)\s+(\w+)")
}

fn outer_types(code: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut depth = 0;
    braces_and_types().captures_iter(code).filter_map(move |token| {
        depth += i64::from(&token[0] == "{") - i64::from(&token[0] == "}");
        token.get(1).filter(|_| depth == 0).map(|name| (name.start(), name.as_str()))
    })
}

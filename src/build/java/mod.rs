//! What Java asks of a file's name, and which class to start.

mod class_path;
pub mod ours;
pub mod packages;

use std::fs;
use std::path::Path;

pub use class_path::{SYSTEM_JARS, class_path, extend_class_path, is_jar, jar_runner, libraries};

use crate::paths::{file_stem, folder_of};
use crate::submission::SourceFile;
use crate::text::pattern;

/// The first Java with compact source files and instance `main` methods.
const RELAXED_SINCE: u32 = 25;

/// The path that the compiler insists on, if it is not the file's own.
pub fn proper_path(file: &SourceFile) -> Option<String> {
    let stem = file_stem(&file.path);
    let name = if is_compact(file) {
        // Its class takes its name, which must be a legal one, and none of a class within it.
        let name = pattern!(r"\W").replace_all(stem, "_");
        let is_legal = !name.starts_with(|first: char| first.is_ascii_digit());
        if is_legal && file.types().all(|own| own != name) {
            name.into()
        } else {
            format!("_{name}")
        }
    } else {
        let is_public = |&(at, _): &(usize, &str)| {
            let head = file.code[..at].rsplit([';', '}']).next().unwrap_or_default();
            head.split_whitespace().any(|word| word == "public")
        };
        outer_types(&file.code).find(is_public)?.1.to_owned()
    };
    (name != stem).then(|| format!("{}{name}.java", folder_of(&file.path)))
}

/// The full name of the class that has `main`.
pub fn main_class(file: &SourceFile) -> String {
    let usual = pattern!(r"\bstatic\s[\w\s]*\bvoid\s+main\s*\(\s*[^\s)]").find(&file.code);
    let main = usual.or_else(|| mains().find(&file.code));
    let classes = classes_around(&file.code, main.map_or(file.code.len(), |main| main.start()));
    let is_unnamed = classes.is_empty() || is_compact(file);
    let class = if is_unnamed { file_stem(&file.path).to_owned() } else { classes.join("$") };
    match packages::package_of(file) {
        "" => class,
        package => format!("{package}.{class}"),
    }
}

/// The folder above those that its package names, or else its own.
pub fn root_of(file: &SourceFile) -> &str {
    let folder = folder_of(&file.path);
    let above = folder.strip_suffix(&format!("{}/", packages::package_of(file).replace('.', "/")));
    above.filter(|above| above.is_empty() || above.ends_with('/')).unwrap_or(folder)
}

/// Says so if the program that starts in `entry` needs a newer Java than that of this compiler.
pub fn needs_newer(
    entry: &SourceFile,
    is_built: bool,
    log: &str,
    compiler: &str,
) -> Option<String> {
    let is_classic = pattern!(concat!(
        r"\b(public\s[\w\s]*static|static\s[\w\s]*public)\s[\w\s]*void\s+main\s*\(\s*[^\s)]",
        r"|\binterface\b|\bextends\s+Application\b"
    ));
    let what = if is_compact(entry) {
        "a `main` outside any class"
    } else if is_built && entry.declares_start() && !is_classic.is_match(&entry.code) {
        "a `main` that is not `public static void main(String[] args)`"
    } else if !is_built && pattern!(r"(?m)symbol: +variable IO$|import module ").is_match(log) {
        "the class IO or `import module`"
    } else {
        return None;
    };
    let version = version(compiler).filter(|version| *version < RELAXED_SINCE)?;
    Some(format!(
        "{} has {what}, which needs Java {RELAXED_SINCE}. This machine has Java {version}.",
        entry.path
    ))
}

fn version(compiler: &str) -> Option<u32> {
    let real = Path::new(compiler).canonicalize().ok()?;
    let release = fs::read_to_string(real.parent()?.with_file_name("release")).ok()?;
    pattern!(r#"JAVA_VERSION="(?:1\.)?(\d+)"#).captures(&release)?[1].parse().ok()
}

/// Whether it has a `main` outside any class, and is not merely out of step with its braces.
pub fn is_compact(file: &SourceFile) -> bool {
    let code = &file.code;
    let is_outside = |at: usize| code[..at].matches('{').count() == code[..at].matches('}').count();
    code.matches('{').count() == code.matches('}').count()
        && mains().find_iter(code).take(100).any(|main| is_outside(main.start()))
}

fn classes_around(code: &str, at: usize) -> Vec<&str> {
    let mut open: Vec<Option<&str>> = Vec::new();
    let mut declared = None;
    for token in braces_and_types().captures_iter(&code[..at]) {
        match &token[0] {
            "{" => open.push(declared.take()),
            "}" => drop(open.pop()),
            _ => declared = token.get(1).map(|name| name.as_str()),
        }
    }
    open.into_iter().flatten().collect()
}

fn mains() -> &'static regex::Regex {
    pattern!(r"\bvoid\s+main\s*\(")
}

fn braces_and_types() -> &'static regex::Regex {
    pattern!(r"[{}]|\b(?:class|interface|enum|record)\s+(\w+)")
}

pub fn outer_types(code: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut depth = 0;
    braces_and_types().captures_iter(code).filter_map(move |token| {
        depth += i64::from(&token[0] == "{") - i64::from(&token[0] == "}");
        token.get(1).filter(|_| depth == 0).map(|name| (name.start(), name.as_str()))
    })
}

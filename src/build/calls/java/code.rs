//! Makes a class of a call that is lines of Java, and reads the compiler's errors about it.

use std::collections::BTreeSet;

use super::members::{Member, Members};
use crate::call::Code;
use crate::files::File;
use crate::language::Language;
use crate::submission::SourceFile;
use crate::syntax::{is_in, words};
use crate::text::pattern;

pub const PREFIX: &str = "GraderCall_";

pub fn path(code: &Code) -> String {
    format!("{PREFIX}{}.java", code.id)
}

/// All of ours is on lines of its own, so that the compiler quotes only what the suite says.
pub fn class(code: &Code, is_void: bool, known: &Members, language: &Language) -> File {
    let read = |text: &str| SourceFile::new(&File::new("", text), language);
    let (setup, mut imports) = without_imports(&read(&code.setup));
    // The student may have put the class in another package than the suite expects.
    imports.retain(|import| {
        let is_own = words(import).last().is_some_and(|it| known.outer_types(it).next().is_some());
        !is_own || words(import).any(|word| ["java", "javax", "static"].contains(&word))
    });
    let imported = BTreeSet::from_iter(imports.iter().filter_map(|it| words(it).last()));
    let parts = [read(&setup), read(&code.last)];
    let mut taken = imported.clone();
    taken.extend(parts.iter().flat_map(declared));
    let [setup, last] = parts.each_ref().map(|part| qualified(part, known, &taken));

    let all = read(&format!("{setup}\n{last}"));
    let names = BTreeSet::from_iter(words(&all.code).filter(|name| !imported.contains(name)));
    let used = Vec::from_iter(names.iter().filter_map(|name| known.outer_types(name).next()));
    let header = header(&used) + &imports.concat();
    let names = Vec::from_iter(used.iter().map(|it| format!("\"{}\"", it.name))).join(", ");
    let lines = String::from_iter(setup.lines().map(|line| format!("{line}\n")));
    let (before, after) = match is_void || last.is_empty() {
        true => ("", "; return null;"),
        false => ("return", ";"),
    };
    let id = &code.id;
    let text = format!(
        "{header} @java.lang.SuppressWarnings({{\"unchecked\", \"rawtypes\", \"static\", \"cast\"}}) \
         public final class {PREFIX}{id} {{ private {PREFIX}{id}() {{}} \
         public static final java.lang.String[] USED = {{{names}}}; \
         public static java.lang.Object run(boolean[] grader$hasBegun) throws java.lang.Throwable {{\n\
         {lines}grader$hasBegun[0] = true; {before}\n{last}\n{after} }} }}\n"
    );
    File::new(path(code), text)
}

/// The package from which most can be seen, and imports for the rest.
fn header(used: &[&Member]) -> String {
    // Without this rule, the library's `Stack` could earn the marks for one that was never written.
    let Some(home) = used.iter().min_by_key(|it| (!it.package.is_empty(), it.is_public)) else {
        return String::new();
    };
    let package =
        Some(home.package).filter(|it| !it.is_empty()).map(|it| format!("package {it}; "));
    let others = used.iter().filter(|it| it.package != home.package);
    let imports = others.map(|it| format!("import {}.{}; ", it.package, it.name));
    package.into_iter().chain(imports).chain(["import java.util.*; ".into()]).collect()
}

fn without_imports(setup: &SourceFile) -> (String, Vec<String>) {
    let (mut text, mut imports) = (setup.text.clone(), Vec::new());
    for import in pattern!(r"\bimport[ \t][^;\n]*;").find_iter(&setup.code) {
        if text.get(import.range()).is_some() {
            text.replace_range(import.range(), &" ".repeat(import.len()));
            imports.push(import.as_str().to_owned());
        }
    }
    (text, imports)
}

/// The local classes and the methods that the code has of its own.
fn declared(part: &SourceFile) -> impl Iterator<Item = &str> {
    let methods =
        pattern!(r"\b(\w+)[\s\[\]>]+(\w+)\s*\([^;(){}]*\)[\w\s,]*\{").captures_iter(&part.code);
    let methods = methods.filter(|found| !is_in(&found[1], "new else"));
    methods.filter_map(|found| Some(found.get(2)?.as_str())).chain(part.types())
}

/// Says whose each bare method and nested class is, since students name their outer classes freely.
fn qualified(part: &SourceFile, known: &Members, taken: &BTreeSet<&str>) -> String {
    let (mut text, mut done) = (String::new(), 0);
    for word in pattern!(r"[\w$]+").find_iter(&part.code) {
        let (before, after) = (part.code[..word.start()].trim_end(), &part.code[word.end()..]);
        if before.ends_with('.') || before.ends_with("::") || taken.contains(word.as_str()) {
            continue;
        }
        let is_called = after.trim_start().starts_with('(') && !before.ends_with("new");
        let Some(member) = known.inner(word.as_str(), !is_called) else { continue };
        let owner = member.owners.join(".");
        text += part.text.get(done..word.start()).unwrap_or_default();
        text += &if member.is_static { format!("{owner}.") } else { format!("new {owner}().") };
        done = word.start();
    }
    text + part.text.get(done..).unwrap_or_default()
}

pub fn is_refused_as_void(code: &Code, log: &str) -> bool {
    let mut errors =
        log.lines().filter_map(|line| line.strip_prefix(&path(code))?.strip_prefix(':'));
    errors.any(|error| {
        let line = words(error).next().and_then(|line| line.parse::<usize>().ok());
        line > Some(code.setup.lines().count() + 1) && error.contains(": void cannot be converted")
    })
}

/// Names the code's file `call`, and numbers its lines as the suite has them.
pub fn as_call(log: &str, codes: &[&Code]) -> String {
    let place = pattern!(r"^GraderCall_(\w+)\.java:(\d+)(:.*)");
    let (mut shown, mut follows_ours) = (String::new(), false);
    for line in log.lines() {
        let found = place.captures(line);
        let code = found.as_ref().and_then(|found| codes.iter().find(|code| code.id == found[1]));
        let is_remark = line.starts_with("Note: ") && !codes.is_empty();
        let is_ours = line.contains(PREFIX) || line.contains("grader$");
        if let (Some(found), Some(code)) = (&found, code) {
            let (number, setup_lines) =
                (found[2].parse().unwrap_or(0usize), code.setup.lines().count());
            let number = number.saturating_sub(if number > setup_lines + 1 { 2 } else { 1 }).max(1);
            shown += &format!("call:{number}{}\n", &found[3]);
        } else if !(is_remark || is_ours || follows_ours && line.trim() == "^") {
            shown += &format!("{line}\n");
        }
        follows_ours = is_ours;
    }
    shown
}

//! Reads a linker's complaints, and tells which of them may be the suite's fault.

use super::super::Suspicion;
use super::joining::WRAPPED;
use super::provided::is_binary;
use super::supplied::{Supplied, is_harness};
use crate::paths::{file_name, is_header};
use crate::submission::{Program, SourceFile};
use crate::suite::Harness;
use crate::syntax::words;
use crate::text::pattern;

/// A symbol as the linker shows it, such as `Stack::push(int)`.
pub struct Name<'a> {
    pub whole: &'a str,
    /// `Stack`, or the name itself if it is in no class or namespace.
    pub scope: &'a str,
    /// `push`.
    pub last: &'a str,
}

fn names<'a>(log: &'a str, complaint: &'static str) -> impl Iterator<Item = Name<'a>> {
    log.lines().filter_map(move |line| {
        let quoted = line.split_once(complaint)?.1.trim_start_matches([' ', '`', '\'', '‘']);
        let whole = quoted.split(['\'', '’']).next()?;
        let bare = pattern!(r"<.*>::").split(whole).last()?.split(['(', '[', '<']).next()?;
        let last = words(bare).find(|it| *it == "operator").or(words(bare).last())?;
        let first = words(whole).next().filter(|_| bare.contains("::"));
        Some(Name { whole, scope: first.unwrap_or(last), last })
    })
}

pub fn duplicates(log: &str) -> impl Iterator<Item = Name<'_>> {
    names(log, "multiple definition of")
}

pub fn has_failed(log: &str) -> bool {
    pattern!(r"undefined reference|ld returned \d+ exit|linker command failed").is_match(log)
}

/// What points to the suite, in the log of a link that failed.
pub fn suspect(
    log: &str,
    supplied: &Supplied,
    program: &Program,
    harness: Option<&Harness>,
) -> Option<Suspicion> {
    let certain = |place: String| Some(Suspicion { place, is_strong: true, doubt: None });
    let unusable = pattern!(concat!(
        r"incompatible|not recognized|wrong format|file truncated|file too short|malformed|no index",
        r"|error adding symbols|corrupt|invalid|past end of file|unknown architecture"
    ));
    for file in supplied.files.iter().filter(|file| is_binary(&file.path)) {
        let name = file_name(&file.path);
        let is_blamed = |line: &str| {
            let is_of_a_symbol = pattern!(r"in function|reference to|definition of|warning");
            line.contains(name) && unusable.is_match(line) && !is_of_a_symbol.is_match(line)
        };
        let is_elf = file.is_elf() || file.bytes.starts_with(b"!<arch>");
        let is_passed_over = !is_elf && !supplied.has_source_of(&file.path);
        if log.lines().any(is_blamed) || (is_passed_over && cfg!(target_os = "linux")) {
            return certain(format!("the link: {name} is damaged, or is for another machine"));
        }
    }

    let is_own = |name: &str| {
        program.files.iter().chain(&program.spare).any(|file| file.words.contains(name))
    };
    let is_in_sources = |name: &str| {
        supplied.code.iter().any(|file| !is_header(&file.path) && file.words.contains(name))
    };
    if duplicates(log).any(|it| !is_own(it.last) && is_in_sources(it.last)) {
        return certain("the link: it defines a name twice".into());
    }
    let mut public = Vec::from_iter(supplied.public_headers(program, harness));
    let is_start = |file: &&SourceFile| !is_harness(&file.path) && file.declares_start();
    public.extend(supplied.code.iter().map(|file| &**file).filter(is_start));
    let is_public = |name: &str| public.iter().any(|file| file.words.contains(name));
    let function = harness.and_then(|harness| words(&harness.function).last());
    let is_asked_for = |name: &str| {
        name == "main" || name.starts_with(WRAPPED) || Some(name) == function || is_public(name)
    };
    let lack = names(log, "undefined reference to")
        .find(|it| !is_own(it.last) && !is_asked_for(it.last) && !supplied.files.is_empty())?;
    // A header that declares the student's function would declare their others too.
    let is_private = function.is_some_and(is_public)
        && is_in_sources(lack.last)
        && !words(lack.whole).any(|word| {
            program.files.iter().flat_map(|file| &file.definitions).any(|it| it.name == word)
        });
    let doubt = "The assignment's code uses a function or a variable that nothing defines. \
                 A person must decide whether the submission was to define it.";
    let place = "the link: it uses a name that nothing defines".into();
    Some(Suspicion { place, is_strong: is_private, doubt: Some(doubt.into()) })
}

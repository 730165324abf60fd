//! Tells a loop that never ends from one that has much to do.

use std::collections::HashMap;

use regex::Regex;

use super::probes::{Note, Probe};
use super::sources::{Sources, code, input_call};
use crate::mistake::{Kind, Mistake};
use crate::syntax::sites::{Loop, sites};
use crate::syntax::{is_in, words};
use crate::text::{list, pattern};

/// Calls that change nothing that a condition could look at.
const HARMLESS: &str = "if while for switch sizeof len size length strlen abs int str print printf println \
    puts putchar log and or not in";

/// `input` is all that the program was given.
pub fn endless(notes: &[Note], input: &str, sources: &Sources) -> Option<Mistake> {
    let note = still_running(notes)?;
    let found = sites(sources.grammar?, &note.file.text).loops;
    let found = found.iter().find(|it| it.whole.start == note.offset && !it.is_for_each)?;
    let part = |span: &std::ops::Range<usize>| &note.file.code[span.clone()];
    let Loop { whole, body, condition, update, .. } = found;
    let (condition, work) = (part(condition), format!("{}\n{};", part(body), part(update)));
    let frozen = frozen_names(condition, &work);
    // A loop that steps through numbers may rightly take as many rounds as some number says.
    let steps = pattern!(r"\+\+|--|[-+]=|=\s*\w+\s*[-+]").is_match(&work);
    let numbers = pattern!(r"\d+(e\d+)?")
        .find_iter(input)
        .chain(pattern!(r"\d+(e\d+)?").find_iter(condition));
    let largest = numbers.filter_map(|it| it.as_str().parse().ok()).fold(0.0, f64::max);
    let due = if steps { largest.max(input.len() as f64) } else { input.len() as f64 };
    // Python's body starts at its first statement, whose margin tells what is under an `if`.
    let start = note.file.code[..body.start].trim_end_matches([' ', '\t']).len();
    let body = part(&(start..body.end));
    let why = match frozen {
        Some(names) => {
            format!("It tests {}, which nothing in it changes.", list(names.into_iter().map(code)))
        }
        None if counts_to_a_bound(condition, body, part(update)) => return None,
        None if input_call().is_match(part(whole)) && note.count > 2 * input.len() as u64 => {
            "It goes on when there is no more input that it can read.".into()
        }
        None if note.count as f64 > 2.0 * due => {
            format!(
                "It was still going after {} rounds. Check what should make it stop.",
                note.count
            )
        }
        None => return None,
    };
    let mistake = Mistake::new(Kind::EndlessLoop, format!("This loop does not end. {why}"));
    Some(sources.at(mistake, [note.place()]))
}

/// The last note of the innermost loop that has not ended, and has never gone so far before.
fn still_running<'n, 'a>(notes: &'n [Note<'a>]) -> Option<&'n Note<'a>> {
    // For each loop: its last note, when that turn of it began, and the most rounds of an earlier turn.
    let mut loops: HashMap<(&str, usize), (&Note, usize, u64)> = HashMap::new();
    for (index, note) in notes.iter().enumerate().filter(|(_, it)| it.probe == Probe::Round) {
        let (last, began, most) =
            loops.entry((&note.file.path, note.offset)).or_insert((note, index, 0));
        if note.count <= last.count && *began != index || last.count == 0 {
            (*began, *most) = (index, last.count.max(*most));
        }
        *last = note;
    }
    let running = loops.into_values().filter(|(last, _, most)| last.count > 2 * most);
    running.max_by_key(|(_, began, _)| *began).map(|(last, ..)| last)
}

fn matches(pattern: &str, code: &str) -> usize {
    Regex::new(pattern).map_or(0, |pattern| pattern.find_iter(code).count())
}

/// How many statements may change a variable.
fn writes(name: &str, code: &str) -> usize {
    let after = r"(\[.*?\]|\s*,\s*\w+)*\s*(([-+*/%&|^]|//|<<|>>)?=[^=]|\+\+|--)";
    matches(
        &format!(r"\b{name}\b{after}|(\+\+|--|[(,]\s*&(mut )?|>>|\bfor|\bdel)\s*\b{name}\b"),
        code,
    )
}

/// The condition's variables, if nothing in the loop can change them or leave it.
fn frozen_names<'a>(condition: &'a str, work: &str) -> Option<Vec<&'a str>> {
    let both = format!("{condition}\n{work}");
    let mut calls = pattern!(r"(\w+)!?\s*\(").captures_iter(&both);
    let may_change = pattern!(r"\b(break|return|goto|throw|raise|cin)\b|\*\w+\s*[-+]?=[^=]|->");
    let is_name = |word: &&str| {
        !word.starts_with(char::is_numeric)
            && !is_in(word, HARMLESS)
            && !is_in(word, "true True None null NULL is")
    };
    let mut names = Vec::from_iter(words(condition).filter(is_name));
    names.sort_unstable();
    names.dedup();
    let is_frozen = calls.all(|call| is_in(&call[1], HARMLESS))
        && !may_change.is_match(work)
        && names.iter().all(|name| writes(name, &both) == 0);
    (is_frozen && !names.is_empty()).then_some(names)
}

/// Whether every round takes a counter nearer to a bound that stays put.
fn counts_to_a_bound(condition: &str, body: &str, update: &str) -> bool {
    let compared =
        pattern!(r"^[\s(]*(\w+)(?:\s*\*\s*\w+)?\s*([<>])(=?)([^=|]*)$").captures(condition);
    let Some([counter, side, or_equal, bound]) = compared.map(|it| it.extract().1) else {
        return false;
    };
    let sign = if side == "<" { r"\+" } else { "-" };
    let step = format!(
        r"(?:{counter}\s*{sign}{sign}|{sign}{sign}{counter}\b|{counter}\s*{sign}=\s*[1-9])"
    );
    let margin = body.lines().find(|line| line.contains(char::is_alphanumeric)).unwrap_or_default();
    let margin = margin.len() - margin.trim_start().len();
    // In the body, a step that is indented further may be under an `if`.
    let last = body.trim_end_matches(|it: char| it == '}' || it.is_whitespace()).lines().last();
    let is_last = |line: &str| {
        matches(&format!(r"^\s*{step}"), line) == 1
            && (margin == 0 || line.len() - line.trim_start().len() <= margin)
    };
    let is_certain =
        matches(&step, update) == 1 || (last.is_some_and(is_last) && !body.contains("continue"));
    // An unsigned counter is never below 0.
    let may_wrap = side == ">" && or_equal == "=" && words(bound).eq(["0"]);
    let work = format!("{body}\n{update};");
    is_certain
        && !may_wrap
        && writes(counter, &work) == 1
        && words(bound).all(|it| writes(it, &work) == 0)
}

//! Puts probes in a copy of the student's source, and reads the notes that they write on stderr.
//!
//! A probe counts a loop's rounds, sees a recursion go deep, or sees a variable read while it still
//! holds the bytes that it was filled with. A note names its own line, so the copy's lines may shift.

use std::ops::Range;

use super::sources::{Sources, place_at};
use crate::files::File;
use crate::place::Place;
use crate::submission::{SourceFile, Submission};
use crate::syntax::Grammar;
use crate::syntax::sites::{Function, Loop, Sites, sites};
use crate::text::pattern;

/// With this variable, variables are filled with a pattern and not with zeros. With `_NAME` after it, one is.
pub const FILL: &str = "GRADER_FILL";
/// A loop writes a note at this round, at each doubling of it, and then at its end with the count 0.
const FIRST_ROUND: u64 = 1024;
/// How far a recursion may take the stack.
const DEEPEST: usize = 32 << 20;

#[derive(Clone, Copy, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Probe {
    Round,
    Deep,
    Unset,
    /// A function that has a result reaches its closing brace.
    End,
}

pub struct Note<'a> {
    pub probe: Probe,
    pub file: &'a SourceFile,
    /// Of the loop, the read or the brace.
    pub offset: usize,
    /// The variable or the function.
    pub name: &'a str,
    pub count: u64,
}

impl Note<'_> {
    pub fn place(&self) -> Place {
        place_at(self.file, self.offset)
    }
}

fn form() -> &'static regex::Regex {
    pattern!(r"grader-note:(\w+):(\d+):(\d+):(\w*):(\d+)\r?\n")
}

pub fn notes<'a>(said: &'a str, sources: &'a Sources) -> Vec<Note<'a>> {
    let note = |[probe, file, offset, name, count]: [&'a str; 5]| {
        let file = sources.files.get(file.parse::<usize>().ok()?)?;
        let offset = offset.parse().ok().filter(|offset| *offset < file.text.len())?;
        Some(Note { probe: probe.parse().ok()?, file, offset, name, count: count.parse().ok()? })
    };
    form().captures_iter(said).filter_map(|found| note(found.extract().1)).collect()
}

pub fn without_notes(shown: &[u8]) -> String {
    form().replace_all(&String::from_utf8_lossy(shown), "").into()
}

/// The submission with probes in its source.
pub fn insert(sources: &Sources) -> Option<Submission> {
    let (mut submission, grammar) = (sources.submission.clone(), sources.grammar?);
    let recursive = Vec::from_iter(sources.recursive_calls().into_iter().map(|call| call.0));
    for (index, source) in sources.files.iter().enumerate() {
        let mut probes = Probes { grammar, index, source, insertions: Vec::new() };
        let Sites { loops, functions, unset } = sites(grammar, &source.text);
        for function in functions {
            if recursive.contains(&function.name.as_str()) {
                probes.watch_depth(&function);
            }
            if grammar.is_c_family() && is_result_used(&function, sources) {
                let brace = function.body.end - 1;
                let note = probes.note(Probe::End, brace, &function.name);
                probes.around(brace..function.body.end, format!("GRADER_NOTE({note}, 0);"), "");
            }
        }
        loops.iter().for_each(|each| probes.count_rounds(each));
        for variable in unset {
            let name = &source.text[variable.name.clone()];
            match variable.end {
                Some(end) => probes.around(end - 1..end, "", format!(" GRADER_UNSET({name});")),
                None => probes.around(variable.name, "", format!(" = GRADER_UNSET_VALUE({name})")),
            }
            for read in variable.reads {
                let note = probes.note(Probe::Unset, read.start, name);
                probes.around(read, format!("GRADER_READ({note}, "), ")");
            }
        }
        let file = submission.files.iter_mut().find(|file| file.path == source.path)?;
        if !probes.insertions.is_empty() {
            *file = File::new(&source.path, probes.finish());
        }
    }
    Some(submission)
}

/// Beginners declare a result that they never use, which does no harm in C.
fn is_result_used(function: &Function, sources: &Sources) -> bool {
    let bare = pattern!(r"(?m)(?:^|[;{})]|else)\s*(\w+)\s*\(.*\)\s*;");
    let mut calls = sources.files.iter().flat_map(|file| bare.captures_iter(&file.code));
    function.has_result && function.name != "main" && !calls.any(|call| call[1] == function.name)
}

struct Probes<'a> {
    grammar: Grammar,
    index: usize,
    source: &'a SourceFile,
    /// Each has its offset, and its turn among those at that offset.
    insertions: Vec<((usize, bool, isize), String)>,
}

impl Probes<'_> {
    /// As a string in any of the languages, less its count.
    fn note(&self, probe: Probe, offset: usize, name: &str) -> String {
        format!("\"grader-note:{probe}:{}:{offset}:{name}:\"", self.index)
    }

    /// What ends at an offset comes before what starts there, and the wider span is outermost.
    fn around(&mut self, span: Range<usize>, before: impl Into<String>, after: impl Into<String>) {
        let width = span.len().cast_signed();
        self.insertions.push(((span.start, true, -width), before.into()));
        self.insertions.push(((span.end, false, width), after.into()));
    }

    fn watch_depth(&mut self, Function { name, body, .. }: &Function) {
        let note = self.note(Probe::Deep, body.start, name);
        let probe = match self.grammar {
            Grammar::Rust => format!(
                "{{ use ::std::sync::atomic::*; static TOP: AtomicUsize = AtomicUsize::new(0); \
                 let here = 0u8; let here = &here as *const u8 as usize; \
                 if TOP.fetch_max(here, Ordering::Relaxed) > here + {DEEPEST} {{ \
                 eprintln!(\"{{}}0\", {note}); ::std::process::exit(1) }} }}"
            ),
            _ => format!("GRADER_DEEP({note}, {DEEPEST});"),
        };
        self.around(body.start..body.start + 1, "", probe);
    }

    fn count_rounds(&mut self, Loop { whole, body, .. }: &Loop) {
        let (note, n) =
            (self.note(Probe::Round, whole.start, ""), format!("grader_{}", whole.start));
        let grammar = self.grammar;
        let say = |count: &str| match grammar {
            Grammar::C | Grammar::Cpp => format!("GRADER_NOTE({note}, {count});"),
            Grammar::Java => format!("java.lang.System.err.println({note} + {count});"),
            Grammar::JavaScript => format!("process._rawDebug({note} + {count});"),
            Grammar::Rust => format!("eprintln!(\"{{}}{{}}\", {note}, {count});"),
            Grammar::Python => format!("__import__('os').write(2, b{note} + b'%d\\n' % {count})"),
        };
        let is_due = format!("{n} >= {FIRST_ROUND}");
        let tick =
            format!("{{ {n} += 1; if ({is_due} && ({n} & ({n} - 1)) == 0) {{ {} }} ", say(&n));
        let end = format!("if ({is_due}) {{ {} }}", say("0"));
        let (before, after) = match self.grammar {
            Grammar::C | Grammar::Cpp => (format!("{{ long {n} = 0; "), format!(" {end} }}")),
            // No statement may follow a loop that Java knows to be endless.
            Grammar::Java => {
                (format!("{{ long {n} = 0; try {{ "), format!(" }} finally {{ {end} }} }}"))
            }
            Grammar::JavaScript => (format!("{{ let {n} = 0; "), format!("; {end} }}")),
            Grammar::Rust => (
                format!("{{ let mut {n} = 0u64; let grader_value = "),
                format!("; {end} grader_value }}"),
            ),
            Grammar::Python => {
                let (next, inner) = (self.separator(whole.start), self.separator(body.start));
                let tick =
                    format!("{n} += 1; {is_due} and not {n} & {n} - 1 and {}{inner}", say(&n));
                self.around(body.clone(), tick, "");
                let end = format!("{next}{is_due} and {}", say("0"));
                return self.around(whole.clone(), format!("{n} = 0{next}"), end);
            }
        };
        // A body that is itself a loop has the same span as that loop, and must lie around it.
        let wider = body.len().cast_signed() + 1;
        self.insertions
            .extend([((body.start, true, -wider), tick), ((body.end, false, wider), " }".into())]);
        self.around(whole.clone(), before, after);
    }

    /// What parts a Python statement that is put in at an offset from the one that was there.
    fn separator(&self, offset: usize) -> String {
        let margin = self.source.text[..offset].rsplit('\n').next().unwrap_or_default();
        if margin.trim().is_empty() { format!("\n{margin}") } else { "; ".into() }
    }

    fn finish(mut self) -> String {
        let prelude = if self.grammar.is_c_family() { include_str!("probes.h") } else { "" };
        let (mut text, mut done) = (prelude.to_owned(), 0);
        self.insertions.sort_by_key(|(order, _)| *order);
        for ((offset, ..), inserted) in &self.insertions {
            text.extend([&self.source.text[done..*offset], inserted]);
            done = *offset;
        }
        text + &self.source.text[done..]
    }
}

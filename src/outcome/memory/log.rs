//! Reads what Valgrind and AddressSanitizer report. The sanitizer is told to write frames as Valgrind does.

use std::collections::BTreeMap;

use crate::text::pattern;

pub const FRAME_FORMAT: &str = "   at 0x0: %f (%s:%l) (in %m)";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// A bad read, write or `free`.
    Misuse,
    Uninitialised,
    Leak,
    /// It was still in use at the end.
    Reachable,
}

pub struct Frame<'a> {
    pub function: &'a str,
    /// Each is empty where it is not known.
    pub source: &'a str,
    pub line: &'a str,
    pub binary: &'a str,
}

pub struct Entry<'a> {
    pub kind: Kind,
    /// All its lines but the frames.
    pub words: String,
    /// Where it happened, and then where the memory was freed or made. The innermost frame is first.
    pub stacks: Vec<Vec<Frame<'a>>>,
}

/// Valgrind's lines by process, since those of a pipeline are mixed.
fn by_process(log: &str) -> BTreeMap<&str, Vec<&str>> {
    let mut processes: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for (_, [id, line]) in
        pattern!(r"(?m)^==(\d+)== (.*)").captures_iter(log).map(|it| it.extract())
    {
        processes.entry(id).or_default().push(line);
    }
    processes
}

pub fn of_valgrind(log: &str) -> Vec<Entry<'_>> {
    let kind = |line: &str| match line {
        _ if pattern!("^(Invalid|Mismatched|Source and dest|Jump to the inv)").is_match(line) => {
            Some(Kind::Misuse)
        }
        // Not what a system call is given, which may be a struct's padding.
        _ if pattern!("^(Conditional jump|Use of uninit)").is_match(line) => {
            Some(Kind::Uninitialised)
        }
        _ if line.contains("are definitely lost") => Some(Kind::Leak),
        _ => line.contains("are still reachable").then_some(Kind::Reachable),
    };
    let is_heading = |line: &str| !line.starts_with(' ');
    by_process(log).into_values().flat_map(|lines| entries(lines, is_heading, kind)).collect()
}

/// Whether every program that Valgrind started was watched to its end.
pub fn has_valgrind_finished(log: &str) -> bool {
    let has = |lines: &[&str], start| lines.iter().any(|line| line.starts_with(start));
    let mut started = by_process(log);
    started.retain(|_, lines| has(lines, "Command: "));
    !started.is_empty() && started.values().all(|lines| has(lines, "ERROR SUMMARY: "))
}

pub fn of_sanitizer(log: &str) -> Vec<Entry<'_>> {
    // The blocks of a ring are all lost by way of one another.
    let leak = if log.contains("Direct leak of") { "Direct leak" } else { "Indirect leak" };
    let misuse = pattern!(concat!(
        r"ERROR: AddressSanitizer: (\S+-(buffer-\w+flow|mismatch|overlap)|\S+-use-after-|attempting",
        r"|SEGV|negative-size|unknown-crash)"
    ));
    let kind = |line: &str| match line.starts_with(leak) {
        true => Some(Kind::Leak),
        false => misuse.is_match(line).then_some(Kind::Misuse),
    };
    let heading =
        pattern!(r"ERROR: \w+Sanitizer|^(Direct|Indirect) leak|^SUMMARY|^Thread T\d+ created");
    entries(log.lines().collect(), |line| heading.is_match(line), kind)
}

/// The search for leaks says this of each thread, even if it finds none.
pub fn has_sanitizer_sought_leaks(log: &str) -> bool {
    log.contains("Processing thread")
}

fn entries<'a>(
    lines: Vec<&'a str>,
    is_heading: impl Fn(&str) -> bool,
    kind: impl Fn(&str) -> Option<Kind>,
) -> Vec<Entry<'a>> {
    let groups = lines.chunk_by(|_, next| !is_heading(next));
    let entries = groups.filter_map(|lines| {
        let mut entry = Entry { kind: kind(lines[0])?, words: String::new(), stacks: Vec::new() };
        let mut stack = Vec::new();
        for line in lines.iter().chain(&[""]) {
            if let Some(frame) = frame(line) {
                stack.push(frame);
            } else {
                entry.words.extend([line, "\n"]);
                entry.stacks.extend((!stack.is_empty()).then(|| std::mem::take(&mut stack)));
            }
        }
        Some(entry)
    });
    entries.collect()
}

fn frame(line: &str) -> Option<Frame<'_>> {
    let form = pattern!(
        r"^\s+(?:at|by) 0x\w+: (.*?)(?: \(((?:[^()]|\([^()]*\))+):(\d+)\))?(?: \(in (.*)\))?$"
    );
    let found = form.captures(line)?;
    let part = |index| found.get(index).map_or("", |it| it.as_str());
    let source = if part(3) == "0" { "" } else { part(2) };
    Some(Frame { function: part(1), source, line: part(3), binary: part(4) })
}

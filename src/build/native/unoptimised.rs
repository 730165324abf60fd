//! Keeps the optimiser away from code that works only without it, as the student ran it.
//!
//! Only the functions that the compiler warns of are slowed, since the warning may be a false one.

use std::collections::BTreeSet;
use std::ops::Range;

use super::edits::Edits;
use crate::paths::file_name;
use crate::text::{pattern, short_list};

/// From GCC 13, an unoptimised function traps where it lacks a `return`.
const MARK_DEFINITION: &str = r#"#if __GNUC__ >= 13
#define GRADER_UNOPTIMISED __attribute__((optimize("O0", "no-unreachable-traps")))
#else
#define GRADER_UNOPTIMISED __attribute__((optimize("O0")))
#endif
"#;
const NO_TRAPS: &str =
    "#if __GNUC__ >= 13\n#pragma GCC optimize(\"no-unreachable-traps\")\n#endif\n";

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Unoptimised {
    #[default]
    Nothing,
    /// The functions around these lines of these files.
    Functions(BTreeSet<(String, usize)>),
    All,
}

/// What the warnings of a build call for, best first.
pub fn choices(log: &str) -> Vec<Unoptimised> {
    let warning = pattern!(concat!(
        r"(?m)^(.+?):(\d+):\d+: warning: (?:no return statement|control reaches end",
        r"|.*\[-Waggressive-loop-optimizations\])"
    ));
    let place = |found: regex::Captures| Some((found[1].to_owned(), found[2].parse().ok()?));
    let places: BTreeSet<_> = warning.captures_iter(log).filter_map(place).collect();
    if places.is_empty() {
        Vec::new()
    } else if log.contains("In lambda function") {
        vec![Unoptimised::All]
    } else {
        vec![Unoptimised::Functions(places), Unoptimised::All]
    }
}

impl Unoptimised {
    /// Makes the changes, and returns any phrase for them. `None` if a function cannot be found.
    pub fn apply(&self, edits: &mut Edits, forced: &mut String) -> Option<Option<String>> {
        let what = match self {
            Self::Nothing => return Some(None),
            Self::All => {
                *forced += NO_TRAPS;
                "the program".to_owned()
            }
            Self::Functions(places) => {
                *forced += MARK_DEFINITION;
                let mut starts = BTreeSet::new();
                for (path, line) in places {
                    let named = edits.files().filter(|it| file_name(&it.1.path) == file_name(path));
                    let found = named.flat_map(|(index, file)| {
                        functions_on(&file.code, *line).into_iter().map(move |at| (index, at))
                    });
                    let found = Vec::from_iter(found);
                    found.first()?;
                    starts.extend(found);
                }
                for (index, at) in starts {
                    edits.replace(index, at..at, "GRADER_UNOPTIMISED ");
                }
                let places = places.iter().map(|(path, line)| format!("{path}:{line}"));
                format!("the function at {}", short_list(places, 3))
            }
        };
        Some(Some(format!("{what} was not optimised, as it may lack a `return` or overrun a loop")))
    }
}

/// Where an attribute may go on each function that has a part of this line.
fn functions_on(code: &str, line: usize) -> Vec<usize> {
    let mut lines = code.split_inclusive('\n');
    let start: usize = lines.by_ref().take(line.saturating_sub(1)).map(str::len).sum();
    let end = start + lines.next().map_or(0, str::len);
    let preamble = pattern!(concat!(
        r"\A(?:\s|#(?:.*\\\n)*.*|(?:public|private|protected)\s*:|\[\[.*?\]\]|extern\s",
        r"|template\s*<(?:[^<>]|<[^<>]*>)*>)*"
    ));
    let is_function = |head: &str| head.contains('(');
    let mut found: Vec<Range<usize>> = Vec::new();
    let (mut head, mut depth) = (0, 0_usize);
    for (at, symbol) in code.match_indices(['{', '}', ';']) {
        match symbol {
            "{" if depth > 0 => depth += 1,
            "{" => {
                let begins = head + preamble.find(&code[head..at]).map_or(0, |it| it.end());
                if is_function(&code[begins..at]) {
                    found.push(begins..at);
                    depth = 1;
                }
            }
            "}" if depth > 0 => {
                depth -= 1;
                found.last_mut().into_iter().for_each(|function| function.end = at);
            }
            _ => {}
        }
        head = at + 1;
    }
    found.iter().filter(|it| it.start < end && start <= it.end).map(|it| it.start).collect()
}

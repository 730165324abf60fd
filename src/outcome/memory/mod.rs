//! Picks from a memory checker's log the fault to show, and says it in a plain sentence.

mod log;

pub use log::{FRAME_FORMAT, Kind as FaultKind, has_sanitizer_sought_leaks, has_valgrind_finished};

use crate::paths::file_name;
use crate::text::{pattern, plural, visible};
use log::{Entry, Frame, Kind};

pub struct MemoryFault {
    pub kind: Kind,
    pub message: String,
    /// False if only the instructor's code is seen to have a part in it.
    pub is_students: bool,
}

/// The paths of the files that a program was built from.
pub struct Authors<'a> {
    pub students: Vec<&'a str>,
    pub instructors: Vec<&'a str>,
}

#[derive(PartialEq)]
enum Owner {
    Library,
    /// Our code that makes a call.
    Driver,
    Instructor,
    /// With the place, as in "at list.c:12", where that is known.
    Student(String),
}

impl Authors<'_> {
    /// The gravest fault in the log of either checker. Of equals, the first.
    pub fn fault(&self, log: &str) -> Option<MemoryFault> {
        let entries = log::of_sanitizer(log).into_iter().chain(log::of_valgrind(log));
        let faults = entries.filter_map(|entry| self.explain(&entry));
        faults.min_by_key(|fault| (fault.kind == Kind::Reachable, !fault.is_students, fault.kind))
    }

    fn owner(&self, &Frame { function, source, line, binary }: &Frame) -> Owner {
        let is_system =
            |path: &str| pattern!(r"^/(usr|lib\w*|rustc|build|nix)/|\.so[.\d]*$").is_match(path);
        // Valgrind names no binary beside a source, but gives the program's own sources in full.
        let is_foreign = binary.is_empty() && !source.starts_with('/');
        let like = |paths: &[&str]| {
            let named = paths.iter().filter(|path| file_name(path) == file_name(source));
            named.max_by_key(|path| (source.ends_with(**path), path.len())).map(visible)
        };
        if source.ends_with(".grader/call") {
            Owner::Student(format!(" in line {line} of the call"))
        } else if !is_system(source)
            && (function.contains("grader_") || source.contains("grader-calls/"))
        {
            Owner::Driver
        } else if is_system(source) || is_system(binary) || is_foreign {
            Owner::Library
        } else if like(&self.instructors).is_some() {
            Owner::Instructor
        } else if let Some(path) = like(&self.students) {
            Owner::Student(format!(" at {path}:{line}"))
        } else if source.ends_with(".rs") {
            Owner::Driver
        } else if source.contains(".grader/") || ["_start", "(below main)"].contains(&function) {
            Owner::Library
        } else {
            Owner::Student(String::new())
        }
    }

    fn explain(&self, Entry { kind, words, stacks }: &Entry) -> Option<MemoryFault> {
        let owners = Vec::from_iter(stacks.iter().map(|stack| {
            // Rust's library is within the program, and parts of it have no lines.
            let is_rust = stack.iter().any(|frame| frame.source.ends_with(".rs"));
            let is_known =
                |it: &&Frame| !is_rust || !it.source.is_empty() || it.function.contains("grader_");
            let owners = stack.iter().filter(is_known).map(|frame| self.owner(frame));
            Vec::from_iter(owners.filter(|owner| *owner != Owner::Library))
        }));
        let place = |index: usize| {
            owners.get(index)?.iter().find_map(|owner| match owner {
                Owner::Student(place) => Some(place.as_str()),
                _ => None,
            })
        };
        // A function need not free its arguments, and cannot know how they were allocated.
        let is_about_allocation = *kind >= Kind::Leak || words.starts_with("Mismatched");
        let is_drivers = owners.last()?.first() == Some(&Owner::Driver);
        let is_students = (0..owners.len()).any(|index| place(index).is_some());
        let is_instructors = owners.iter().flatten().any(|owner| *owner == Owner::Instructor);
        if (is_about_allocation && is_drivers) || !(is_students || is_instructors) {
            return None;
        }
        let here = place(0).unwrap_or(" in the code that uses yours");
        let origin = place(1).filter(|place| !place.is_empty());
        let origin = |start: &str| origin.map_or(String::new(), |at| format!(" {start}{at}."));
        let message = match kind {
            Kind::Misuse => {
                let (what, start) = misuse(words);
                format!("The program {what}{here}.{}", origin(start))
            }
            Kind::Uninitialised => {
                let origin = origin("It comes from the function or the allocation");
                format!("The program uses a value that was never set{here}.{origin}")
            }
            Kind::Leak | Kind::Reachable => {
                let digits = pattern!(r"\d[\d,]*").find(words)?.as_str().replace(',', "");
                let size = plural(digits.parse().ok()?, "byte");
                format!("The program never frees {size} of memory that it allocated{here}.")
            }
        };
        Some(MemoryFault { kind: *kind, message, is_students })
    }
}

/// What the program does, and the start of a sentence on the second stack.
fn misuse(words: &str) -> (String, &'static str) {
    let says = |pattern: &regex::Regex| pattern.is_match(words);
    let (freed, allocated) = ("It was freed", "The block was allocated");
    let is_freed =
        says(pattern!("inside a block of size .* free'd|heap-use-after-free|double-free"));
    let verb = if says(pattern!("Invalid write|WRITE")) { "writes" } else { "reads" };
    let (what, start) = if says(pattern!("^Mismatched|dealloc-mismatch")) {
        ("mixes up `free`, `delete` and `delete[]`", allocated)
    } else if says(pattern!("type-mismatch")) {
        ("deletes an object as another type, such as a base with no virtual destructor,", allocated)
    } else if says(pattern!("^Invalid free|: attempting")) {
        match is_freed {
            true => ("frees memory a second time", "It was first freed"),
            false => ("frees an address that is not the start of an allocated block", allocated),
        }
    } else if says(pattern!("overlap")) {
        ("copies between two ranges that overlap", allocated)
    } else if is_freed {
        ("VERB freed memory", freed)
    } else if says(pattern!("stack-use-after")) {
        ("VERB a local variable that no longer exists", "It belongs to the function")
    } else if says(pattern!("stack-buffer")) {
        ("VERB outside the bounds of a local variable", "It belongs to the function")
    } else if says(pattern!("buffer-|bytes (after|before) a block|inside a block")) {
        ("VERB out of bounds", allocated)
    } else {
        ("VERB through a null or invalid pointer", allocated)
    };
    (what.replace("VERB", verb), start)
}

//! Picks from a memory checker's log the fault to show, and says it in a plain sentence.

mod log;

pub use log::{FRAME_FORMAT, Kind as FaultKind, has_sanitizer_sought_leaks, has_valgrind_finished};

use crate::mistake::Kind::*;
use crate::mistake::{self, Mistake};
use crate::paths::file_name;
use crate::place::Place;
use crate::text::{pattern, plural};
use log::{Entry, Frame, Kind};

pub struct MemoryFault {
    pub kind: Kind,
    pub mistake: Mistake,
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
    /// With the words for where, as in "at list.c:12", and the place, as far as they are known.
    Student(String, Option<Place>),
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
            named
                .max_by_key(|path| (source.ends_with(**path), path.len()))
                .map(|path| path.to_string())
        };
        if source.ends_with(".grader/call") {
            Owner::Student(format!(" in line {line} of the call"), None)
        } else if !is_system(source)
            && (function.contains("grader_") || source.contains("grader-calls/"))
        {
            Owner::Driver
        } else if is_system(source) || is_system(binary) || is_foreign {
            Owner::Library
        } else if like(&self.instructors).is_some() {
            Owner::Instructor
        } else if let Some(file) = like(&self.students) {
            let place = Place { file, line: line.parse().unwrap_or(1) };
            Owner::Student(format!(" at {place}"), Some(place))
        } else if source.ends_with(".rs") {
            Owner::Driver
        } else if source.contains(".grader/") || ["_start", "(below main)"].contains(&function) {
            Owner::Library
        } else {
            Owner::Student(String::new(), None)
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
        let own = |index: usize| {
            owners.get(index)?.iter().find_map(|owner| match owner {
                Owner::Student(words, place) => Some((words.as_str(), place)),
                _ => None,
            })
        };
        let place = |index| own(index).map(|(words, _)| words);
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
        let (named, message) = match kind {
            Kind::Misuse => {
                let (named, what, start) = misuse(words);
                (named, format!("The program {what}{here}.{}", origin(start)))
            }
            Kind::Uninitialised => {
                let origin = origin("It comes from the function or the allocation");
                (
                    Uninitialised,
                    format!("The program uses a value that was never set{here}.{origin}"),
                )
            }
            Kind::Leak | Kind::Reachable => {
                let digits = pattern!(r"\d[\d,]*").find(words)?.as_str().replace(',', "");
                let size = plural(digits.parse().ok()?, "byte");
                (
                    MemoryLeak,
                    format!("The program never frees {size} of memory that it allocated{here}."),
                )
            }
        };
        let mut places = Vec::from_iter((0..2).filter_map(|index| own(index)?.1.clone()));
        places.dedup();
        let mistake = Mistake { places, ..Mistake::new(named, message) };
        Some(MemoryFault { kind: *kind, mistake, is_students })
    }
}

/// What the program does, and the start of a sentence on the second stack.
fn misuse(words: &str) -> (mistake::Kind, String, &'static str) {
    let says = |pattern: &regex::Regex| pattern.is_match(words);
    let (freed, allocated) = ("It was freed", "The block was allocated");
    let is_freed =
        says(pattern!("inside a block of size .* free'd|heap-use-after-free|double-free"));
    let verb = if says(pattern!("Invalid write|WRITE")) { "writes" } else { "reads" };
    let (kind, what, start) = if says(pattern!("^Mismatched|dealloc-mismatch")) {
        (BadFree, "mixes up `free`, `delete` and `delete[]`", allocated)
    } else if says(pattern!("type-mismatch")) {
        (
            BadFree,
            "deletes an object as another type, such as a base with no virtual destructor,",
            allocated,
        )
    } else if says(pattern!("^Invalid free|: attempting")) {
        match is_freed {
            true => (BadFree, "frees memory a second time", "It was first freed"),
            false => {
                (BadFree, "frees an address that is not the start of an allocated block", allocated)
            }
        }
    } else if says(pattern!("overlap")) {
        (InvalidPointer, "copies between two ranges that overlap", allocated)
    } else if is_freed {
        (UseAfterFree, "VERB freed memory", freed)
    } else if says(pattern!("stack-use-after")) {
        (UseAfterFree, "VERB a local variable that no longer exists", "It belongs to the function")
    } else if says(pattern!("stack-buffer")) {
        (OutOfBounds, "VERB outside the bounds of a local variable", "It belongs to the function")
    } else if says(pattern!("buffer-|bytes (after|before) a block|inside a block")) {
        (OutOfBounds, "VERB out of bounds", allocated)
    } else {
        let is_null = says(pattern!(r"points to the zero page|Address 0x\w{1,3} is not"));
        let kind = if is_null { NullPointer } else { InvalidPointer };
        (kind, "VERB through a null or invalid pointer", allocated)
    };
    (kind, what.replace("VERB", verb), start)
}

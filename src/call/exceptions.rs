//! Whether an exception is the one expected, though the suite names it in another language.

use super::Raised;
use crate::syntax::Grammar::{self, *};
use crate::syntax::is_in;
use crate::text::pattern;

/// What Python, Java, C++ and JavaScript raise for one kind of fault. The usual name comes first.
#[rustfmt::skip]
const KINDS: [[&str; 4]; 8] = [
    ["ValueError", "IllegalArgumentException NumberFormatException",
        "invalid_argument domain_error out_of_range length_error", "RangeError TypeError"],
    ["TypeError", "IllegalArgumentException ClassCastException", "invalid_argument bad_cast", "TypeError"],
    ["IndexError", "IndexOutOfBoundsException ArrayIndexOutOfBoundsException NoSuchElementException EmptyStackException",
        "out_of_range underflow_error", "RangeError"],
    ["KeyError LookupError", "NoSuchElementException", "out_of_range", "RangeError"],
    ["ZeroDivisionError OverflowError ArithmeticError", "ArithmeticException",
        "domain_error overflow_error invalid_argument", "RangeError"],
    ["NotImplementedError", "UnsupportedOperationException", "logic_error", ""],
    ["RuntimeError", "IllegalStateException RuntimeException", "runtime_error logic_error", ""],
    ["FileNotFoundError OSError", "IOException FileNotFoundException", "runtime_error", ""],
];
const ANY: &str = "Exception exception Error Throwable";

fn column(grammar: Grammar) -> Option<usize> {
    [Python, Java, Cpp, JavaScript].iter().position(|other| *other == grammar)
}

/// The kind of fault that a name stands for, unless the name is this language's own.
fn foreign_kind(name: &str, grammar: Grammar) -> Option<[&'static str; 4]> {
    let is_own = column(grammar).is_some_and(|at| KINDS.iter().any(|kind| is_in(name, kind[at])));
    let is_usual =
        |kind: &&[&str; 4]| kind.iter().any(|names| names.split(' ').next() == Some(name));
    let has_it = |kind: &&[&str; 4]| kind.iter().any(|names| is_in(name, names));
    KINDS.iter().find(is_usual).or(KINDS.iter().find(has_it)).filter(|_| !is_own).copied()
}

/// Without its module or namespace.
fn simple(name: &str) -> &str {
    name.rsplit(['.', ':']).next().unwrap_or(name)
}

/// The exception to ask of a student who writes in this language.
pub fn name_in(wanted: &str, grammar: Grammar) -> String {
    match (foreign_kind(simple(wanted), grammar), column(grammar)) {
        (Some(kind), Some(at)) => kind[at].split_whitespace().next().unwrap_or("Error").into(),
        (Some(_), None) if grammar == Rust => "an Err or a panic".into(),
        _ => wanted.into(),
    }
}

impl Raised {
    pub fn is(&self, wanted: &str, grammar: Grammar) -> bool {
        let wanted = simple(wanted);
        let has = |names: &str| self.names.iter().any(|name| is_in(name, names));
        let kind = foreign_kind(wanted, grammar);
        let is_stub = pattern!(r"(?i)\bnot (yet )?implemented|\btodo\b").is_match(&self.message);
        if has(wanted) && (grammar != Rust || !is_stub) {
            return true;
        } else if is_stub && wanted != "NotImplementedError" {
            return false;
        }
        match (kind, grammar) {
            (None, Rust) if !is_in(wanted, ANY) => {
                is_in(wanted, &self.message.replace(|it: char| !it.is_alphanumeric(), " "))
            }
            (None, _) => is_in(wanted, ANY) && !self.is_accident(),
            (Some(kind), Rust) => self.panic_kind().is_none_or(|name| is_in(name, kind[0])),
            (Some(_), JavaScript) if self.is_accident() => false,
            // JavaScript has few kinds of error, so a plain one is the usual way to refuse anything.
            (Some(_), JavaScript) if self.names[0] == "Error" => true,
            (Some(kind), _) => column(grammar).is_some_and(|at| has(kind[at])),
        }
    }

    /// What Python would call a panic that Rust itself raises.
    fn panic_kind(&self) -> Option<&'static str> {
        let kinds = [
            (
                pattern!(r"^index out of bounds|^range .* out of range|^\w+ index \(is"),
                "IndexError",
            ),
            (pattern!(r"^attempt to "), "ArithmeticError"),
            (pattern!(r"^(no entry found for key|key not found)"), "KeyError"),
        ];
        let found = kinds.iter().find(|(signs, _)| signs.is_match(&self.message));
        found.filter(|_| self.names[0] == "panic").map(|(_, name)| *name)
    }

    /// Whether nobody would raise it on purpose.
    pub fn is_accident(&self) -> bool {
        let names = "NameError UnboundLocalError AttributeError ImportError ModuleNotFoundError \
            SyntaxError ReferenceError NullPointerException MemoryError OutOfMemoryError bad_alloc";
        let by_the_engine =
            pattern!(r"^Cannot (read|set|mix|convert) |is not (a function|iterable|a constructor)");
        is_in(&self.names[0], names)
            || self.is_stack_overflow()
            || (self.names[0] == "TypeError" && by_the_engine.is_match(&self.message))
    }

    pub fn is_stack_overflow(&self) -> bool {
        is_in(&self.names[0], "RecursionError StackOverflowError")
            || self.message.starts_with("Maximum call stack size exceeded")
    }
}

//! Reads what the sanitizers, and the compiler's warnings, say of C and C++.

use regex::Regex;

use super::sources::{Sources, code};
use super::{exception, slips};
use crate::mistake::{Kind, Mistake};
use crate::outcome::{Authors, FaultKind};
use crate::place::Place;
use crate::syntax::words;
use crate::text::{clip, pattern};

/// The flags besides those of the memory check. A division of floats by zero is allowed, so it goes on.
pub const FLAGS: &str = "-fsanitize=signed-integer-overflow,integer-divide-by-zero,bounds,null \
    -fno-sanitize-recover=all -fsanitize=float-divide-by-zero -fsanitize-recover=float-divide-by-zero \
    -D_GLIBCXX_ASSERTIONS -Wformat -Wparentheses -Wempty-body -Wmisleading-indentation -Waddress";

pub fn divisor() -> &'static Regex {
    pattern!(r"[/%]=?\s*(?:\(\w+\)\s*)?([A-Za-z_]\w*)\s*(?:[^\w\s(\[.]|$)")
}

/// The fault that stopped a run. `printed` is what the plain run printed.
pub fn fault(said: &str, printed: &str, sources: &Sources) -> Option<Mistake> {
    let errors = pattern!(r"(?m)^(.+?):(\d+):\d+: runtime error: (.*)").captures_iter(said);
    let has_shown = pattern!(r"(?i)\b(nan|inf)\b").is_match(printed);
    let errors = Vec::from_iter(errors.map(|found| found.extract::<3>().1));
    // Only the last can have stopped it. A division of floats counts if its result is to be seen.
    let has_stopped =
        said.contains("SUMMARY: Undefined") && !said.contains("ERROR: AddressSanitizer");
    let own = errors
        .iter()
        .rev()
        .filter(|[.., text]| has_shown || has_stopped || *text != "division by zero");
    let mut own =
        own.filter_map(|[file, line, text]| undefined(text, sources.place(file, line)?, sources));
    own.next().or_else(|| aborted(said, sources)).or_else(|| memory(said, sources))
}

fn undefined(text: &str, place: Place, sources: &Sources) -> Option<Mistake> {
    let name = |pattern| sources.name_on(Some(&place), pattern);
    let index = pattern!(r"^index (-?\d+) out of bounds for type '[^\[]*\[(\d*)").captures(text);
    let overflow =
        pattern!(r"(?:overflow: (.*)|(negation of \S+)) cannot be represented in type '(.*?)'");
    let (kind, subject, message) = if let Some(found) = index {
        let array = name(pattern!(r"(\w+)\s*\["));
        let size = found[2].parse::<u64>().ok().and_then(|size| size.checked_sub(1));
        let range =
            size.map(|last| format!(": its indices go from 0 to {last}")).unwrap_or_default();
        let shown = array.map_or("the array".into(), code);
        (Kind::OutOfBounds, array, format!("The index {} is outside {shown}{range}.", &found[1]))
    } else if let Some([sum, type_name]) = overflow.captures(text).map(|it| it.extract().1) {
        (
            Kind::Overflow,
            None,
            format!("{} overflows: the result does not fit in {}.", code(sum), code(type_name)),
        )
    } else if text == "division by zero" {
        let divisor = name(divisor());
        let cause = divisor.map(|it| format!(": {} is 0", code(it))).unwrap_or_default();
        (Kind::DivisionByZero, divisor, format!("The program divides by zero{cause}."))
    } else if text.contains("null pointer") {
        let pointer =
            name(pattern!(r"([\w.]+(?:->\w+)*?)\s*(?:->|\[)|(?:^|[(=,;{]|return|<<)\s*\*\s*(\w+)"));
        // In a chain, any of the links may be the null one.
        let pointer = pointer
            .filter(|_| !pattern!(r"(->|\])\s*\w*\s*(->|\[)").is_match(sources.line(&place)));
        let shown = pointer.map_or("A pointer".into(), code);
        (Kind::NullPointer, pointer, format!("{shown} is null where it is used."))
    } else {
        return None;
    };
    Some(sources.at_word(Mistake::new(kind, message), [place.clone()], subject))
}

/// The C++ library checks an index, or an exception is not caught.
fn aborted(said: &str, sources: &Sources) -> Option<Mistake> {
    let Some(check) = pattern!(r"/c\+\+/.*Assertion '(.*)' failed").captures(said) else {
        return exception::of_crash(said, sources).filter(|it| !it.places.is_empty());
    };
    let place = exception::frames(said, sources).into_iter().next()?;
    let name =
        sources.name_on(Some(&place), pattern!(r"(\w+)\s*(?:\[|\.(?:front|back|top|pop\w*)\()"));
    let shown = name.map_or("a container".into(), code);
    let (kind, message) = match &check[1] {
        text if text.contains("size()") => (
            Kind::OutOfBounds,
            format!("An index is outside {shown}. The last index is 1 less than its size."),
        ),
        text if text.contains("empty()") => {
            (Kind::OutOfBounds, format!("An element is taken from {shown}, which is empty."))
        }
        text if text.contains("nullptr") || text.contains("pointer()") => {
            (Kind::NullPointer, "A smart pointer is null where it is used.".into())
        }
        _ => return None,
    };
    Some(sources.at_word(Mistake::new(kind, message), [place], name))
}

/// From the log of AddressSanitizer or of Valgrind. A leak makes no answer wrong.
pub fn memory(log: &str, sources: &Sources) -> Option<Mistake> {
    let students = sources.files.iter().map(|file| file.path.as_str()).collect();
    let fault = Authors { students, instructors: Vec::new() }.fault(log)?;
    let mut mistake =
        Some(fault.mistake).filter(|it| fault.kind < FaultKind::Leak && !it.places.is_empty())?;
    let named = pattern!(r"'(\w+)'.* <== Memory access|of global variable '(\w+)'").captures(log);
    let variable = named.map(|it| it.extract::<1>().1[0]).filter(|name| sources.has_word(name));
    mistake.message.extend(variable.map(|name| format!(" The variable is {}.", code(name))));
    Some(sources.quote(mistake, variable))
}

/// Whether a fault lies in working out a variable that is never used, so that it changes no answer.
pub fn is_harmless(fault: &Mistake, sources: &Sources) -> bool {
    let stored = pattern!(r"^[\w\s]*?\b(\w+)\s*=[^=;(][^;(]*;\s*$");
    sources.name_on(fault.places.first(), stored).is_some_and(|name| {
        let count = |code: &str| words(code).filter(|word| *word == name).count();
        let lines = sources.files.iter().flat_map(|file| file.code.lines());
        let is_declared = pattern!(r"^\s*(int|long|char|double|float|short|unsigned)\b[\w\s,]*;");
        lines.filter(|line| !is_declared.is_match(line)).map(count).sum::<usize>() == 1
    })
}

/// Adds the first warning of a kind that is seldom harmless. It is not said to be the cause.
pub fn with_warning(mistake: &Mistake, log: &str, sources: &Sources) -> Option<Mistake> {
    let warning = pattern!(concat!(
        r"(?m)^(.+?):(\d+):\d+: warning: (format .* expects .*(?:double|float|char \*|int \*).*|.*assignment used as truth",
        r".*|.*empty body.*|this .* clause does not guard|comparisons like .*|comparison with string literal.*?)\.* \[-W"
    ));
    let is_telling = |(place, text): &(Place, &str)| {
        let (line, next) = (sources.line(place), Place { line: place.line + 1, ..place.clone() });
        let margin = |line: &str| line.len() - line.trim_start().len();
        let next = sources.line(&next);
        if text.contains("assignment") {
            pattern!(r"\bif\b").is_match(line)
        } else if text.contains("empty body") {
            margin(next) > margin(line) || line.contains('{') || next.trim_start().starts_with('{')
        } else {
            // An array's address, and a character read into a number, do what the student meant.
            !pattern!(r"\(\*\)\[|%c.*has type .int \*").is_match(text)
                && (mistake.is_symptom() || mistake.places.contains(place))
        }
    };
    let found = warning.captures_iter(log).map(|it| it.extract().1);
    let mut found = found.filter_map(|[file, line, text]| Some((sources.place(file, line)?, text)));
    let (place, text) = found.find(is_telling)?;
    let cause = format!("The compiler warns of {place}: {}.", clip(text, 1));
    Some(slips::with_cause(mistake, &cause, place, sources))
}

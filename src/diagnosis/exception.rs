//! Turns an exception or a panic into a sentence, at the deepest line that is the student's.

use std::sync::LazyLock;

use regex::Regex;

use super::call;
use super::sources::{Sources, code, sole};
use crate::call::Raised;
use crate::mistake::Kind::{self, *};
use crate::mistake::Mistake;
use crate::outcome::Judgement;
use crate::place::Place;
use crate::text::{clip, pattern};

/// The first whose pattern is found in `Name: message`. The sentence may use the pattern's groups.
#[rustfmt::skip]
const SENTENCES: &[(&str, Kind, &str)] = &[
    (r"Index (-?\d+) out of bounds for length (\d+)", OutOfBounds, "The index $1 is out of bounds: the length is $2."),
    (r"the len is (\d+) but the index is (\d+)", OutOfBounds, "The index $2 is out of bounds: the length is $1."),
    (r"^IndexError: pop from (?:an )?empty (\w+)", OutOfBounds, "`pop` is called on an empty $1."),
    (r"^IndexError: (list|string|tuple) .*out of range", OutOfBounds, "An index is outside the $1. The last index is 1 less than the length."),
    (r"^(\w*IndexOutOfBounds|out_of_range: \w+::|IndexError: .*out of)|^panic: .*(out of range for|is out of bounds of)", OutOfBounds, "An index is out of bounds."),
    (r"^ZeroDivisionError|/ by zero|(?i:divi\w+ by zero)|divisor of zero", DivisionByZero, "The program divides by zero."),
    (r"attempt to subtract with overflow", Overflow, "A subtraction goes below what its type can hold. An unsigned number cannot be negative."),
    (r"attempt to \w+( \w+)? with overflow|^OverflowError|^ArithmeticException: .*overflow", Overflow, "A result is too large for its type."),
    (r"'NoneType' object has no attribute '(\w+)'", NullPointer, "`.$1` is used on `None`."),
    (r"^TypeError: .*NoneType", NullPointer, "A value here is `None`. A function with no `return` gives that too."),
    (r#"^NullPointerException: .*because "([\w.]+)" is null"#, NullPointer, "`$1` is `null` where it is used."),
    (r"^NullPointerException", NullPointer, "A value here is `null` where an object is needed."),
    (r"Cannot \w+ properties of (\w+) \(\w+ '([^']*)'\)", NullPointer, "`$2` is looked up on `$1`."),
    (r"^UnboundLocalError: .*variable '(\w+)'|Cannot access '(\w+)' before init", Uninitialised, "`$1$2` is read before it has a value."),
    (r"^NameError: name '(\w+)'|^ReferenceError: (\w+) is not defined", Exception, "The name `$1$2` is not defined here."),
    (r"^KeyError: (.+)", Exception, "The key `$1` is not there."),
    (r"^EOFError|^NoSuchElementException(: No line found| in Scanner)", Exception, "The program reads more input than there is."),
    (r"^InputMismatchException", Exception, "The next word of the input is not of the type that is read here."),
    (r#"^ValueError: invalid literal for int.*?: (.*)|^NumberFormatException: For input string: (".*")"#, Exception, "The text `$1$2` cannot be read as a number of this type."),
    (r"^ValueError: could not convert string to float: (.*)", Exception, "The text `$1` cannot be read as a number."),
    (r"Parse(Int|Float)Error", Exception, "The text cannot be read as a number of this type. Even a line break at its end counts."),
    (r"^ValueError: (not enough|too many) values to unpack", Exception, "There are $1 values for the names on the left."),
    (r#"^TypeError: can only concatenate (\w+) \(not "(\w+)"\)"#, Exception, "`+` cannot join `$1` and `$2`. Convert one of them first."),
    (r"^TypeError: unsupported operand type\(s\) for (\S+): '(\w+)' and '(\w+)'", Exception, "`$1` cannot be used between `$2` and `$3`."),
    (r"^TypeError: '(\S+)' not supported between instances of '(\w+)' and '(\w+)'", Exception, "`$1` cannot compare `$2` with `$3`."),
    (r"^AttributeError: '(\w+)' object has no attribute '(\w+)'", Exception, "An object of the type `$1` has no `$2`."),
    (r"^TypeError: (\S+) is not a function", Exception, "`$1` is called, but is not a function."),
    (r"^TypeError: Assignment to constant", Exception, "A `const` is given a new value."),
    (r"^ConcurrentModificationException|changed size during iteration", Exception, "A collection is changed while a loop walks over it."),
    (r"`Option::unwrap\(\)` on a `None`", Exception, "`unwrap` is called on `None`."),
    (r"^(FileNotFound(Error|Exception)|NoSuchFileException)|ENOENT", Exception, "The program opens a file that is not there."),
    (r"^Assertion|assertion .*failed", Exception, "An assertion fails."),
];

/// What a program that was not caught said as it stopped.
pub fn of_crash(said: &str, sources: &Sources) -> Option<Mistake> {
    let forms = [
        pattern!(r#"(?m)^  File ".*\n(?: .*\n)*(?:\w+\.)*(?<name>\w+)(?:: (?<text>.*))?$"#),
        pattern!(
            r#"(?m)(?:Exception in thread ".*?"|^Caused by:) (?:\w+[.$])*(?<name>\w+)(?:: (?<text>.*))?"#
        ),
        pattern!(
            r"(?m)^(?<name>\w*(?:Error|Exception))(?: \[\w+\])?(?:: (?<text>.*))?\n(?:.*\n){0,9}?\s+at "
        ),
        pattern!(r"(?<name>panic)ked at .*:\n(?<text>.*)"),
        pattern!(
            r"throwing an instance of '(?:std::)?(?<name>[\w:]+).*\n(?:\s+what\(\):\s+(?<text>.*))?"
        ),
        pattern!(r"(?m)^.*:\d+: .*: (?<name>Assertion) (?<text>`.*') failed"),
    ];
    let said = said.replace('\r', "");
    // Of a chain of exceptions, Python gives the one that ended the program last, and Java the first cause.
    let said = said.rsplit("Traceback (most recent call last):").next()?;
    let found = forms.into_iter().find_map(|form| form.captures_iter(said).last())?;
    let (start, text) = (found.get(0)?.start(), found.name("text").map_or("", |it| it.as_str()));
    let from = said[..start].rfind('\n').map_or(0, |at| at + 1);
    let places = [frames(&said[from..], sources), frames(said, sources)].concat();
    explain(&found["name"], text, said, places, sources)
}

pub fn of_raised(Raised { names, message, trace }: &Raised, sources: &Sources) -> Option<Mistake> {
    let name = names.first()?.rsplit(['.', ':']).next()?;
    explain(name, message, trace, frames(trace, sources), sources)
}

pub fn of_test(failure: &Judgement, sources: &Sources) -> Option<Mistake> {
    let evidence = &failure.evidence;
    let said = pattern!(r"^[^:]*: (?:\w+[.$])*(\w+)(?:: (.*))?$").captures(&failure.message);
    match (said, &evidence.trace) {
        (Some(said), Some(trace)) => explain(
            &said[1],
            said.get(2).map_or("", |it| it.as_str()),
            trace,
            frames(trace, sources),
            sources,
        ),
        _ => of_crash(evidence.stderr.as_ref()?, sources),
    }
}

/// The student's lines in a trace of any language, the deepest first.
pub fn frames(trace: &str, sources: &Sources) -> Vec<Place> {
    let python = pattern!(r#"File "(.*)", line (\d+)"#).captures_iter(trace);
    let mut places = Vec::from_iter(python.filter_map(|it| sources.place(&it[1], &it[2])));
    places.reverse();
    let at =
        pattern!(r"\bat (?:.*\()?(?:file://)?([^():]+):(\d+)|^[^:\s]+: ([^:]+):(\d+): .*Assertion");
    // Java's own classes may have the names of a student's.
    let lines =
        trace.lines().filter(|line| !pattern!(r"\bat (java|jdk|sun|org\.junit)\.").is_match(line));
    let found = lines.filter_map(|line| at.captures(line));
    places.extend(
        found.filter_map(|it| sources.place(it.extract::<2>().1[0], it.extract::<2>().1[1])),
    );
    places
}

fn explain(
    name: &str,
    text: &str,
    trace: &str,
    places: Vec<Place>,
    sources: &Sources,
) -> Option<Mistake> {
    static TABLE: LazyLock<Vec<Regex>> = LazyLock::new(|| {
        SENTENCES.iter().map(|row| Regex::new(row.0).expect("the pattern is valid")).collect()
    });
    let text = clip(text.lines().next().unwrap_or_default().trim(), 1);
    let error = if text.is_empty() { name.to_owned() } else { format!("{name}: {text}") };
    let asked = pattern!(
        r"has no attribute '(\w+)'|^TypeError: \S*?(\w+) is not a function|^ImportError: cannot import name '(\w+)'"
    );
    if pattern!(r"^(RecursionError|StackOverflowError)|Maximum call stack").is_match(&error) {
        let calls = sources.recursive_calls();
        let call = places.iter().find_map(|place| calls.iter().find(|call| call.1 == *place));
        let (function, place) = call.or_else(|| sole(&calls))?;
        return Some(recursion(function, [place.clone()], sources));
    } else if let Some(found) =
        asked.captures(&error).filter(|_| places.is_empty() && !text.contains("NoneType"))
    {
        return Some(call::no_such_function(found.extract::<1>().1[0], sources));
    } else if places.is_empty() && sources.has_lines() && !sources.is_native() {
        return None;
    }
    let is_scanner = text.is_empty() && trace.contains("Scanner.throwFor");
    let sought = if is_scanner { format!("{error} in Scanner") } else { error.clone() };
    let known = SENTENCES.iter().zip(&*TABLE).find_map(|((_, kind, sentence), pattern)| {
        let mut filled = String::new();
        pattern.captures(&sought)?.expand(sentence, &mut filled);
        Some((*kind, filled))
    });
    let (kind, sentence) = known.unwrap_or((Exception, "The program fails here.".into()));
    let subject = pattern!(r"`\.?(\w+)`").captures(&sentence).map(|it| it.extract::<1>().1[0]);
    let subject = subject.or_else(|| match kind {
        OutOfBounds => sources.name_on(places.first(), pattern!(r"(\w+)\s*\[")),
        DivisionByZero => sources.name_on(places.first(), super::sanitizer::divisor()),
        _ => None,
    });
    let message = format!("{sentence} It stops with {}.", code(&error));
    let mistake = Mistake { signature: name.into(), ..Mistake::new(kind, message) };
    Some(sources.at_word(mistake, places.iter().cloned(), subject))
}

pub fn recursion(
    function: &str,
    calls: impl IntoIterator<Item = Place>,
    sources: &Sources,
) -> Mistake {
    let message = format!(
        "{} is called again and again, until the stack runs out. Either it never reaches a base case, or it goes too deep for this input.",
        code(function)
    );
    sources.at(Mistake::new(EndlessRecursion, message), calls)
}

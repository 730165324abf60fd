//! What is allowed in a suite, but is likely a slip.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};

use super::{Assignment, Reference, accepts, files_of_program};
use crate::case::{Case, Data, Driver};
use crate::text::{self, plural};

/// A program that reads up to a newline never ends on such an input, or loses its last line.
pub fn unended_inputs(assignment: &Assignment) -> Option<String> {
    let is_text = |case: &&Case| matches!(case.driver, Driver::Pipes) && !case.is_puzzle();
    let cases = assignment.cases.iter().filter(is_text);
    let mut unended = cases.filter(|case| is_unended(case).unwrap_or(false));
    let place = &unended.next()?.place;
    let others = match unended.count() {
        0 => String::new(),
        count => format!(", nor does that of {}", plural(count, "other case")),
    };
    Some(format!(
        "{place}: this case's input does not end with a newline{others}. Typed input always does, and a right program may rely on it"
    ))
}

fn is_unended(Case { input, .. }: &Case) -> Option<bool> {
    let mut last = [0];
    match &input.stdin {
        Data::Inline(bytes) => last[0] = *bytes.last()?,
        Data::File(path) => {
            let mut file = File::open(path).ok()?;
            file.seek(SeekFrom::End(-1)).and_then(|_| file.read_exact(&mut last)).ok()?;
        }
    }
    // Only a suspect is read whole.
    Some(
        last != *b"\n"
            && input.stdin().is_ok_and(|all| !all.ends_with(b"\n") && !text::is_binary(&all)),
    )
}

/// Says of each language that cannot express some calls which they are, and whether the suite asks for it by name.
pub fn inexpressible_calls(assignment: &Assignment) -> Vec<(String, bool)> {
    let Assignment { calls, languages, accepted_languages, reference, cases, .. } = assignment;
    let Some(calls) = calls else { return Vec::new() };
    let of_reference = match reference {
        Some(Reference::Path(path)) => files_of_program(path),
        _ => Vec::new(),
    };
    // The reference shows whether its own language can.
    let is_proven = |name: &str| {
        let mut own = of_reference.iter().filter_map(|file| languages.of(file.to_str()?));
        own.any(|(own, _)| own == name)
    };
    let open = languages
        .0
        .iter()
        .filter(|(name, _)| accepts(accepted_languages, name) && !is_proven(name));
    let sentences = open.filter_map(|(name, language)| {
        let mut beyond = cases.iter().filter(|case| case.is_call()).filter_map(|case| {
            let Some(grammar) = language.grammar else { return Some((case, "a call")) };
            let (call, expected) = (case.input.call.as_ref()?, case.input.expected.result.as_deref());
            Some((case, calls.inexpressible(call, expected, grammar)?))
        });
        let (Case { place, name: case, .. }, what) = beyond.next()?;
        let others = match beyond.count() {
            0 => String::new(),
            count => format!(", nor {}", plural(count, "other case")),
        };
        Some(format!(
            "{place}: {name} cannot express {what}, as case `{case}` needs{others}. Work in it that fails there goes to review: change the case, or leave {name} out of `languages`"
        ))
    });
    sentences.map(|sentence| (sentence, !accepted_languages.is_empty())).collect()
}

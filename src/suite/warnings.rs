//! What is allowed in a suite, but is likely a slip.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};

use super::Assignment;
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

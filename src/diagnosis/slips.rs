//! Well-known slips that the source shows, where the failure is the one that they cause.

use super::sources::{Sources, code, sole};
use crate::case::Case;
use crate::mistake::{Kind, Mistake};
use crate::place::Place;
use crate::syntax::Grammar;
use crate::text::pattern;

/// The slip behind a wrong output, or else the mistake as the output shows it.
pub fn behind(mistake: Mistake, case: &Case, printed: &[u8], sources: &Sources) -> Mistake {
    let slip = || {
        unfilled_braces(case, printed, sources)
            .or_else(|| read_past_the_line(case, sources))
            .or_else(|| one_word_read(&mistake, case, sources))
    };
    mistake.is_symptom().then(slip).flatten().unwrap_or(mistake)
}

fn unfilled_braces(case: &Case, printed: &[u8], sources: &Sources) -> Option<Mistake> {
    let (braces, advice) = match sources.grammar? {
        Grammar::Python => (pattern!(r"\{[A-Za-z_][^{}\s]*\}"), "Put `f` before the string"),
        Grammar::JavaScript => (pattern!(r"\$\{[^{}\n]+\}"), "Put the string in backticks"),
        _ => return None,
    };
    let (printed, expected) =
        (String::from_utf8_lossy(printed), case.input.expected_output().ok()?);
    let braces = braces.find(&printed).filter(|_| !expected.contains(&b'{'))?.as_str();
    let mut lines = sources.prints().into_iter();
    let place = lines.find(|place| sources.text(place).contains(braces))?;
    let message = format!("You print {} as it stands. {advice}, to print its value.", code(braces));
    let mistake = Mistake { is_cosmetic: true, ..Mistake::new(Kind::WrongValue, message) };
    Some(sources.at(mistake, [place]))
}

fn read_past_the_line(case: &Case, sources: &Sources) -> Option<Mistake> {
    let format = pattern!(r#"\bscanf\s*\(\s*"[^"]*%[^"]*(\\n| )""#);
    let mut reads = sources.reads().into_iter().filter(|_| case.driver.has_terminal());
    let place = reads.find(|place| format.is_match(sources.text(place)))?;
    let message = "This `scanf` waits for the next input too: white space at the end of its format \
        makes it read on until it meets something else.";
    Some(sources.at(Mistake::new(Kind::WaitsForInput, message), [place]))
}

fn one_word_read(mistake: &Mistake, case: &Case, sources: &Sources) -> Option<Mistake> {
    let word = pattern!(r#"\bscanf\s*\(\s*" ?%\d*s(\\n)?"\s*,|\.next\(\)"#);
    let has_words = case.input.stdin().ok()?.trim_ascii().contains(&b' ');
    let place = sole(sources.reads()).filter(|place| {
        (has_words && mistake.kind == Kind::WrongValue)
            && word.find_iter(sources.text(place)).count() == 1
            && sources.runs_once(place)
    })?;
    let cause =
        "The program reads only the first word of this input: the line shown stops at a space.";
    Some(with_cause(mistake, cause, place, sources))
}

/// Adds to a mistake a line that is to be looked at first.
pub fn with_cause(mistake: &Mistake, cause: &str, place: Place, sources: &Sources) -> Mistake {
    let message = format!("{} {cause}", mistake.message);
    let places = [place].into_iter().chain(mistake.places.clone());
    sources.at(Mistake { message, places: Vec::new(), ..mistake.clone() }, places)
}

//! A program that reads one word of a line that has several.

use super::sources::{Sources, sole};
use crate::mistake::{Kind, Mistake};
use crate::text::pattern;

/// Adds to a wrong value that the rest of the input was never read, where the source shows that.
pub fn with_cause(mistake: Mistake, input: &[u8], sources: &Sources) -> Mistake {
    let word = pattern!(r#"\bscanf\s*\(\s*" ?%\d*s(\\n)?"\s*,|\.next\(\)"#);
    let place = || {
        let place =
            sole(sources.reads()).filter(|it| word.find_iter(sources.text(it)).count() == 1)?;
        sources.runs_once(&place).then_some(place)
    };
    let has_words = input.trim_ascii().contains(&b' ') && mistake.kind == Kind::WrongValue;
    let Some(place) = has_words.then(place).flatten() else { return mistake };
    let cause =
        "The program reads only the first word of this input: the line shown stops at a space.";
    let places = [place].into_iter().chain(mistake.places);
    sources.at(
        Mistake { message: format!("{} {cause}", mistake.message), places: Vec::new(), ..mistake },
        places,
    )
}

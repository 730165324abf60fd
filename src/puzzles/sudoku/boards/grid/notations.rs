//! The ways of writing cells that are worth trying on a document.

use super::line::{Kind, Line, Token, is_ornament, is_wall};
use super::row::{Notation, Split};
use super::{Document, commonest};

/// How many of the commonest signs are tried as the empty cell.
const BLANKS_TRIED: usize = 4;

/// The ways of writing cells that the document gives reason to try, the plainest first.
pub fn notations(document: &Document, size: usize) -> Vec<Notation> {
    let long = || document.distinct.iter().filter(|line| line.columns.len() >= size);
    let signs = likely_blanks(long());
    let mut blanks = vec![[None; 2]];
    blanks.extend(signs.iter().map(|&sign| [Some(sign), None]));
    let singles = blanks.len();
    for (index, &sign) in signs.iter().enumerate().take(2) {
        blanks.extend(signs[index + 1..].iter().map(|&other| [Some(sign), Some(other)]));
    }

    let mut splits = vec![Split::Spaced];
    if size > 2 {
        splits.push(Split::Packed);
    }
    let runs_together = |line: &Line| {
        let is_long = |token: &Token| token.kind == Kind::Digits && token.span().len() > 2;
        !line.has_words && line.tokens.iter().any(is_long)
    };
    if size > 9 && long().any(runs_together) {
        splits.extend([Split::RightAligned, Split::LeftAligned]);
    }
    let with_blanks = |split| {
        let tried = if split == Split::Spaced { blanks.len() } else { singles };
        blanks[..tried].iter().map(move |&blanks| Notation { split, blanks })
    };
    splits.into_iter().flat_map(with_blanks).collect()
}

/// The signs that may stand for an empty cell. Those among values come first, or a board with one
/// empty cell would lose to the punctuation of its captions.
fn likely_blanks<'a>(lines: impl Iterator<Item = &'a Line> + Clone) -> Vec<char> {
    fn signs(line: &Line, tokens: &[Token]) -> impl Iterator<Item = char> {
        let marks = tokens.iter().filter(|token| token.kind == Kind::Mark);
        let signs = marks.map(|token| line.columns[usize::from(token.start)]);
        signs.filter(|&sign| !is_wall(sign) && (sign == '*' || !is_ornament(sign)))
    }
    let among_values = lines.clone().flat_map(|line| {
        let after_words = line.tokens.rsplit(|token| token.kind == Kind::Word).next();
        let has_values = |tokens: &&[Token]| tokens.iter().any(|token| token.kind != Kind::Mark);
        signs(line, after_words.filter(has_values).unwrap_or_default())
    });
    let mut likely = commonest(among_values, BLANKS_TRIED);
    let room = (BLANKS_TRIED - likely.len()).max(1);
    let mut others = commonest(lines.flat_map(|line| signs(line, &line.tokens)), 2 * BLANKS_TRIED);
    others.retain(|sign| !likely.contains(sign));
    likely.extend(others.into_iter().take(room));
    likely
}

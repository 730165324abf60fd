//! People's names, as far as two spellings can be compared.

use unicode_normalization::UnicodeNormalization;

use crate::text::{composed, pattern};

/// In a name of more words, other orders are not tried.
const MOST_WORDS: usize = 8;

/// Its words, in lower case.
pub struct Name(Vec<String>);

impl Name {
    pub fn new(text: &str) -> Self {
        // What Moodle calls everyone under blind marking.
        let anonymous = pattern!(r"^(particip|partecip|teilnehmer|deelnemer)\S*( [0-9]+)?$");
        let text = composed(text.trim()).to_lowercase();
        let words = text.split(|symbol: char| symbol.is_whitespace() || ",_.-".contains(symbol));
        let words = words.map(|word| word.replace(|symbol: char| !symbol.is_alphanumeric(), ""));
        Self(words.filter(|word| !word.is_empty() && !anonymous.is_match(&text)).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The words in their order, as Canvas writes a name.
    pub fn joined(&self) -> String {
        self.0.concat()
    }

    /// "Example, Mia" is also "Mia Example", and Canvas's "examplemia".
    pub(super) fn spellings(&self) -> Vec<String> {
        let (mut words, mut spellings) = (self.0.clone(), Vec::new());
        for _ in 0..words.len().min(MOST_WORDS) {
            spellings.push(words.concat());
            words.rotate_left(1);
        }
        words.sort();
        spellings.extend((!words.is_empty()).then(|| words.join(" ")));
        spellings
    }

    /// Both are given, and have nothing in common. "Bill Smith" and "smithwilliam" have.
    pub fn is_unlike(&self, other: &Self) -> bool {
        let plain = |name: &Self| {
            let bare = |word: &String| word.nfd().filter(|it| it.is_alphanumeric()).collect();
            Self(name.0.iter().map(bare).collect())
        };
        let is_made_with = |one: &Self, other: &Self| match &one.0[..] {
            [joined] => other.0.iter().any(|it| joined.starts_with(it) || joined.ends_with(it)),
            _ => false,
        };
        let (one, other) = (&plain(self), &plain(other));
        !(one.is_empty()
            || other.is_empty()
            || one.shares_word(other)
            || is_made_with(one, other)
            || is_made_with(other, one))
    }

    pub(super) fn shares_word(&self, other: &Self) -> bool {
        self.0.iter().any(|word| word.len() > 1 && other.0.contains(word))
    }

    pub(super) fn contains(&self, other: &Self) -> bool {
        !other.is_empty() && self.0.windows(other.0.len()).any(|words| words == other.0)
    }
}

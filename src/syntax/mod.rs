//! Reads source in six languages into one language-neutral [`Outline`].
//!
//! Text is first rid of what tree-sitter cannot follow (`preprocess`, `rust_macros`), then parsed within limits
//! (`parse`) and walked once to collect `facts` (`reader`). Names are resolved on demand (`names`), and calls are
//! joined to the functions they may run (`link`).

mod definitions;
pub mod facts;
mod link;
mod names;
mod outline;
mod parse;
mod preprocess;
mod reader;
mod rust_macros;
mod streams;

pub use definitions::{Definition, DefinitionKind, definitions};
pub use outline::Outline;

/// The language that a source file is parsed as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Grammar {
    /// C.
    C,
    /// C++, Microsoft's dialect included.
    Cpp,
    /// Java.
    Java,
    /// Python 3.
    Python,
    /// Rust.
    Rust,
    /// JavaScript, as CommonJS or as modules.
    JavaScript,
}

impl Grammar {
    pub fn is_c_family(self) -> bool {
        matches!(self, Self::C | Self::Cpp)
    }

    /// Whether a program starts at the top of its file rather than at `main`.
    pub fn is_script(self) -> bool {
        matches!(self, Self::Python | Self::JavaScript)
    }

    /// Whether functions may share a name, and methods name their type's members without `self`.
    fn has_overloads(self) -> bool {
        matches!(self, Self::Cpp | Self::Java)
    }
}

/// The identifiers, keywords and numbers in a piece of source.
pub fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// Whether `word` is in a `list` whose entries are parted by white space.
pub fn is_in(word: &str, list: &str) -> bool {
    list.split_ascii_whitespace().any(|entry| entry == word)
}

/// Whether `name` contains any of the lower-case `fragments`, whatever its own case.
pub fn contains_any(name: &str, fragments: &str) -> bool {
    let name = name.to_ascii_lowercase();
    fragments.split_ascii_whitespace().any(|fragment| name.contains(fragment))
}

/// For each of `count` nodes, whether following `next` from `starts` arrives there.
pub fn reachable<Next: IntoIterator<Item = usize>>(
    count: usize,
    starts: impl IntoIterator<Item = usize>,
    next: impl Fn(usize) -> Next,
) -> Vec<bool> {
    let mut reached = vec![false; count];
    let mut pending: Vec<usize> = starts.into_iter().collect();
    while let Some(node) = pending.pop() {
        if !std::mem::replace(&mut reached[node], true) {
            pending.extend(next(node));
        }
    }
    reached
}

//! Text as people save it, and text made safe to show.

mod decode;
mod show;
#[cfg(test)]
mod tests;

pub use decode::{decode, encoding_of, is_binary, normalise};
pub use show::{
    clip, clip_ends, first_lines, inert, last_lines, list, one_line, plural, quoted, shell_line,
    short_list, visible,
};

/// The option that `word` was most likely meant to be.
pub fn nearest<'a>(word: &str, options: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let scored = options.into_iter().map(|option| (strsim::jaro_winkler(&word, option), option));
    scored.filter(|(score, _)| *score > 0.7).max_by(|a, b| a.0.total_cmp(&b.0)).map(|best| best.1)
}

/// Advice on a misspelt `word`: the nearest option, or else the first few.
pub fn suggest<'a>(word: &str, options: impl IntoIterator<Item = &'a str>) -> String {
    let options: Vec<&str> = options.into_iter().collect();
    match nearest(word, options.iter().copied()) {
        Some(option) => format!("did you mean `{option}`?"),
        None if options.is_empty() => "there are none".to_owned(),
        None => {
            let quoted = options.iter().take(30).map(|option| format!("`{option}`"));
            format!("the choices are {}", list(quoted))
        }
    }
}

/// Joins accents to their letters, which macOS keeps apart in file names.
pub fn composed(text: &str) -> String {
    unicode_normalization::UnicodeNormalization::nfc(text).collect()
}

/// Spaces in place of the text, byte for byte, with its lines kept.
pub fn blank(text: &str) -> String {
    text.bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }).collect()
}

/// Whether there is nothing but white space.
pub fn is_blank(printed: &[u8]) -> bool {
    printed.utf8_chunks().all(|chunk| chunk.invalid().is_empty() && chunk.valid().trim().is_empty())
}

/// A regular expression of our own, compiled on first use.
macro_rules! pattern {
    ($pattern:expr) => {{
        static COMPILED: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new($pattern).expect("the pattern is valid"));
        &*COMPILED
    }};
}
pub(crate) use pattern;

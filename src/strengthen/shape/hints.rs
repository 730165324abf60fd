//! What the reference's source says of the inputs that matter to it.

use crate::submission::SourceFile;
use crate::text::pattern;

#[derive(Default)]
pub struct Hints {
    /// The numbers that it compares something with.
    pub bounds: Vec<f64>,
    /// Those that it tests for, as a menu does its choices.
    pub codes: Vec<f64>,
    /// All of its small whole numbers, among which are the sizes of its buffers.
    pub sizes: Vec<usize>,
    /// The characters that it names, alone or in a short string.
    pub characters: Vec<char>,
    /// It tests for a negative number, or takes one's size.
    pub minds_sign: bool,
}

impl Hints {
    pub fn new(files: &[SourceFile]) -> Self {
        let mut hints = Self::default();
        for SourceFile { code, text, .. } in files {
            let compared = pattern!(r"(?:[^<>]<|[^<>-]>|[<>=!]=|\bcase)\s*(-?\d+(?:\.\d+)?)\b");
            hints
                .bounds
                .extend(compared.captures_iter(code).filter_map(|it| it[1].parse::<f64>().ok()));
            hints.sizes.extend(
                pattern!(r"\b\d{1,3}\b")
                    .find_iter(code)
                    .filter_map(|it| it.as_str().parse::<usize>().ok()),
            );
            let tested = pattern!(r#"(?:[=!]=|\bcase|equals\()\s*["']?(\d)\b"#).captures_iter(text);
            hints.codes.extend(tested.filter_map(|it| it[1].parse::<f64>().ok()));
            let named = pattern!(r#"'([^'\\\s]{1,12})'|"([^"\\\s%]{1,12})""#).captures_iter(text);
            hints.characters.extend(named.flat_map(|it| it.extract::<1>().1[0].chars()));
            hints.minds_sign |= pattern!(r"[^<]<\s*0\b|\b[fl]?abs\b").is_match(code);
        }
        hints
    }
}

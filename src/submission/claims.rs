//! Tells from names and words which assignment something is meant for.

use super::Submission;
use super::kinds::is_binary;
use crate::paths::{extension, file_name, file_stem};
use crate::suite::{AssignmentSigns, Suite};
use crate::{syntax, text};

/// The assignment that a lone file or command is meant for, if its name or its text tells.
pub fn claimant<'a>(submission: &Submission, suite: &'a Suite) -> Option<&'a str> {
    let sources = submission.files.iter().filter(|file| !is_binary(file));
    let text: String = sources.map(|file| text::decode(&file.bytes)).collect();
    let words = submission.command.iter().map(|word| word.to_string_lossy());
    let names: Vec<String> = words.map(|word| file_name(&word).to_owned()).collect();
    let name = if names.is_empty() { submission.name.clone() } else { names.join(" ") };
    best_claim(&suite.signs, |signs| {
        let has_function =
            syntax::words(&text).any(|word| signs.functions.iter().any(|f| f == word));
        Claim::new(signs, &name, has_function, &text)
    })
    .map(|(name, _)| name)
}

/// How strongly something points to an assignment. Earlier fields count for more.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Claim {
    pub is_listed: bool,
    /// The length of the keyword in its file's name, so that `hw10` beats `hw1`.
    pub in_name: usize,
    pub has_function: bool,
    pub in_folder: usize,
    pub mentions: usize,
}

impl Claim {
    pub fn new(signs: &AssignmentSigns, path: &str, has_function: bool, text: &str) -> Self {
        let squeeze = |text: &str| text.to_lowercase().replace(['-', '_', ' '], "");
        let longest_in = |name: &str| {
            let name = squeeze(name);
            let keywords = signs.keywords.iter().map(|keyword| squeeze(keyword));
            // A keyword as short as "a" is in every name.
            let fits = |keyword: &String| {
                file_stem(&name) == keyword || (keyword.len() >= 3 && name.contains(keyword))
            };
            keywords.filter(fits).map(|keyword| keyword.len()).max().unwrap_or(0)
        };
        let mut in_folders = path.rsplit('/').skip(1).map(longest_in);
        let text = text.to_lowercase();
        let telling = signs.keywords.iter().filter(|keyword| keyword.len() >= 4);
        Self {
            is_listed: signs.files.iter().any(|wanted| is_named(path, wanted)),
            in_name: longest_in(file_name(path)),
            has_function,
            in_folder: in_folders.find(|&length| length > 0).unwrap_or(0),
            mentions: telling.filter(|keyword| text.contains(keyword.as_str())).count(),
        }
    }

    pub fn is_strong(self) -> bool {
        Self { mentions: 0, ..self } != Self::default()
    }
}

pub fn best_claim(
    signs: &[AssignmentSigns],
    claim: impl Fn(&AssignmentSigns) -> Claim,
) -> Option<(&str, Claim)> {
    let mut claims: Vec<_> =
        signs.iter().map(|signs| (signs.assignment.as_str(), claim(signs))).collect();
    claims.sort_by_key(|(_, claim)| *claim);
    let best = claims.pop()?;
    (best.1 > claims.pop().map(|(_, claim)| claim).unwrap_or_default()).then_some(best)
}

/// Whether a file is the wanted one, allowing for letter case and the `-1` of a second upload.
pub fn is_named(path: &str, wanted: &str) -> bool {
    let stem = text::pattern!(r"(-\d+| ?\(\d+\))$").replace(file_stem(path), "");
    let original = format!("{stem}.{}", extension(path).unwrap_or_default());
    [file_name(path), &original].iter().any(|name| name.eq_ignore_ascii_case(file_name(wanted)))
}

//! Takes apart the heading of a column of grades, as each LMS writes it.

use crate::text::pattern;

#[derive(Default)]
pub struct GradeHeading<'a> {
    /// Without what the LMS puts after it.
    pub title: &'a str,
    /// Canvas's or Blackboard's number for the column.
    pub id: Option<&'a str>,
    /// Brightspace's or Blackboard's, or empty.
    pub maximum: &'a str,
    /// What the column shows in place of points, such as `Percentage` or `Letter`.
    pub display: Option<&'a str>,
    /// The LMS works it out, and takes no upload into it.
    pub is_computed: bool,
}

impl<'a> GradeHeading<'a> {
    pub fn new(heading: &'a str) -> Self {
        // `Sum [Total Pts: up to 20 Score] |77`, in the course's language.
        let blackboard = pattern!(
            r"(?sx) ^(?<title>.*?) \s* \[ [^\[\]:]+ : \s* (?<limit>[^\[\]0-9]*)
              (?<maximum>[0-9](?:[0-9.,\s]*[0-9])?) \s* (?<display>[^\[\]]*) \]
              \s* (?:\|\s*(?<id>[0-9]+))?$"
        );
        let brightspace = pattern!(
            r"(?is)^(?<title>.*?)\s*\bpoints grade(?:\s*<(?:.*?maxpoints:\s*(?<maximum>[^\s>]+))?.*>)?$"
        );
        let moodle = pattern!(
            r"(?isx) ^(?<title>.*?) \s* \( (?<display> real|punkte|brut|reale|reëel|cijfer
              |percentage|prozent|pourcentage|porcentaje|percentuale|letter|buchstabe|lettre|letra ) \)$"
        );
        let numbered = pattern!(r"(?s)^(?<title>.*?)\s*(?:\((?<id>[0-9]+)\)|\|(?<bare>[0-9]+))$");
        let found =
            [blackboard, brightspace, moodle, numbered].iter().find_map(|it| it.captures(heading));
        let part = |name| Some(found.as_ref()?.name(name)?.as_str()).filter(|it| !it.is_empty());
        let points = pattern!(
            "(?i)^(score|points?|real|punkte|brut|reale|reëel|cijfer|punktzahl|puntuación|pontuação|punteggio)$"
        );
        let computed = pattern!(
            r"(?ix) \b(current|final|override)\ (score|points|grade|status)$
            | \b(total|gesamt)(\ \(\D*\))?$ | ^total\ (du|del|do)\b | \(feedback\)$ | ^feedback\b
            | \b(numerator|denominator|scheme\ symbol|grade\ symbol|(weighted|text)\ grade)(\ <.*>)?$"
        );
        Self {
            title: part("title").unwrap_or(heading),
            id: part("id").or(part("bare")),
            maximum: part("maximum").unwrap_or_default(),
            display: part("display").filter(|display| !points.is_match(display)),
            is_computed: part("limit").is_some()
                || (part("id").is_none() && computed.is_match(heading)),
        }
    }

    /// What stays the same from one export to the next.
    pub fn key(&self) -> String {
        self.id.unwrap_or(self.title).into()
    }

    pub fn is_titled(&self, title: &str) -> bool {
        let title = title_key(title);
        !title.is_empty() && title_key(self.title) == title
    }

    /// The title after each label, such as Moodle's `Assignment:` or an instructor's `Lab 3 -`.
    /// `Quiz: Sum` and `Sum of squares` are other work than `Sum`, so no other words are dropped.
    pub fn unlabelled(&self) -> impl Iterator<Item = Self> {
        let label = pattern!(
            r"(?ix) ^(programming\ )?(assignment|homework|hw|lab|project|program|problem\ set|pset|ps|pa
              |exercise|task|week|aufgabe|devoir|tarea|tarefa|compito|opdracht|tasca|zadanie|задание)
              (\s*\#?[0-9]+\s*[-–—:.\s] | \s*[-–—:]) \s*"
        );
        let next = |title: &&'a str| Some(&title[label.find(title)?.end()..]);
        let titles = std::iter::successors(next(&self.title), next);
        titles.map(|title| Self { title, ..Self::default() })
    }
}

/// `HW 01` is `hw1`, and `Lab 1.1` is not `Lab 11`.
fn title_key(title: &str) -> String {
    let title = crate::text::composed(title).to_lowercase();
    let words = pattern!(r"\p{N}+|[\p{L}\p{M}]+").find_iter(&title).map(|word| word.as_str());
    let spelt = |word: &str| match word.starts_with(char::is_numeric) {
        true => format!("<{}>", word.trim_start_matches('0')),
        false => word.into(),
    };
    words.map(spelt).collect()
}

/// The numbers in a title, by which `Lab 2: Sum` is told from `Lab 1: Sum`.
pub fn numbers(title: &str) -> Vec<&str> {
    pattern!("[0-9]+").find_iter(title).map(|it| it.as_str().trim_start_matches('0')).collect()
}

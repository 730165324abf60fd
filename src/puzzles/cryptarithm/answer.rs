//! Checks an answer to a cryptarithm by the rules. The reference says only whether there is one.

use std::collections::BTreeMap;

use super::is_solvable;
use crate::outcome::Judgement;
use crate::puzzles::silence::judge_silence;
use crate::reason::Reason;
use crate::reference::cryptarithm::Rules;
use crate::text::{is_blank, list, pattern, plural};

/// Output beyond this much adds nothing to what is known.
const BYTES_READ: usize = 1 << 20;

pub fn judge(words: &[String], rules: Rules, printed: &[u8]) -> Judgement {
    judge_silence(is_solvable(words, rules), is_blank(printed)).unwrap_or_else(|| {
        let room = BYTES_READ + 8 * words.concat().len();
        let text = strip_ansi_escapes::strip_str(
            String::from_utf8_lossy(&printed[..printed.len().min(room)]).replace(['\t', '\r'], " "),
        );
        judge_answer(words, rules, &without_labels(words, rules, &text))
    })
}

/// The digit of a label is no part of the answer (`op1`, `Word 2:`, `3)`), unless there is none without it.
fn without_labels(words: &[String], rules: Rules, text: &str) -> String {
    let labels = match words.len() {
        3 => pattern!(r"(?im)\b[a-z_]{2,}[0-9]\b|\b[a-z]{2,} #?[123]:|^\s*\(?[123][.)]\s"),
        _ => pattern!(r"(?im)\b[a-z_]{2,}[0-9]+\b|\b[a-z]{2,} #?[0-9]+:|^\s*\(?[0-9]+[.)]\s"),
    };
    let bare = labels.replace_all(text, ";");
    let has_answer =
        |text| readings(text).iter().any(|numbers| judge_numbers(words, rules, numbers).is_some());
    let needs_labels = bare != text && !has_answer(&bare) && has_answer(text);
    if needs_labels { text.to_owned() } else { bare.into_owned() }
}

/// The ways to find the numbers in a text, the plainest first.
fn readings(text: &str) -> Vec<Vec<String>> {
    // A key such as `S = 9` may stand beside the answer, and is not a second one.
    let without_key = pattern!(r"\b[A-Z]'?\s?(?:=>?|:|->|→|\sis)\s*[0-9]\b").replace_all(text, ";");
    [&without_key, text]
        .into_iter()
        .flat_map(|text| [numbers(text), spaced_numbers(text)])
        .collect()
}

fn judge_answer(words: &[String], rules: Rules, text: &str) -> Judgement {
    let readings = &readings(text);
    let judgements: Vec<Judgement> =
        readings.iter().filter_map(|numbers| judge_numbers(words, rules, numbers)).collect();
    // The plainest reading that finds an answer decides how many there are.
    let decisive = judgements
        .iter()
        .find(|judgement| judgement.is_passed() || judgement.has_reason(Reason::SeveralSolutions));
    if decisive.is_some_and(|judgement| !judgement.is_passed())
        && is_restated(words.len(), &numbers(text), text)
    {
        return Judgement::review(
            Reason::RepeatedAnswer,
            "The one answer is shown twice, in different ways.",
        );
    }
    decisive.or(judgements.first()).cloned().unwrap_or_else(|| misshapen(words, rules, readings))
}

/// Whether the same `count` numbers come twice, as in a closing check, and not by the same code run again.
fn is_restated(count: usize, numbers: &[String], text: &str) -> bool {
    let marks: Vec<char> = text.chars().filter(|symbol| !symbol.is_whitespace()).collect();
    let (first, second) = marks.split_at(marks.len() / 2);
    // A heading may have a number or two of its own.
    let comes_again = |at: usize| {
        numbers[at + count..].windows(count).any(|later| *later == numbers[at..at + count])
    };
    let spare = numbers.len().checked_sub(2 * count).filter(|&spare| spare <= 2);
    spare.is_some_and(|spare| (0..=spare).any(comes_again)) && first != second
}

fn numbers(text: &str) -> Vec<String> {
    pattern!("[0-9]+").find_iter(text).map(|number| number.as_str().to_owned()).collect()
}

/// Reads `5 9 7 0` and `10,230` as one number each.
fn spaced_numbers(text: &str) -> Vec<String> {
    let found = pattern!(r"[0-9](?:[ ,|']*[0-9])*").find_iter(text);
    found.map(|number| number.as_str().chars().filter(char::is_ascii_digit).collect()).collect()
}

/// `None` if no run of numbers has the words' lengths.
fn judge_numbers(words: &[String], rules: Rules, numbers: &[String]) -> Option<Judgement> {
    let fits =
        |run: &&[String]| run.iter().zip(words).all(|(number, word)| number.len() == word.len());
    let first = numbers.windows(words.len()).find(fits)?;
    let count = |numbers: &[String], counts: &dyn Fn(&[String]) -> bool| {
        let (mut count, mut rest) = (0, numbers);
        while let Some(at) = rest.windows(words.len()).position(|run| fits(&run) && counts(run)) {
            (count, rest) = (count + 1, &rest[at + words.len()..]);
        }
        count
    };
    let right = count(numbers, &|run| check(words, rules, run).is_passed());
    // Short numbers in a heading or a timing may happen to fit, but a list of tries is no answer.
    let stray = if words.concat().len() <= words.len() + 1 { 2 } else { 1 };
    Some(match (right, count(numbers, &|_| true)) {
        (0, _) => check(words, rules, first),
        (1, all) if all <= stray => Judgement::passed(),
        (_, all) => Judgement::wrong(
            Reason::SeveralSolutions,
            format!("The program printed {all} answers. It must stop at the first that is right."),
        ),
    })
}

fn misshapen(words: &[String], rules: Rules, readings: &[Vec<String>]) -> Judgement {
    let adding =
        readings.iter().flat_map(|numbers| numbers.windows(words.len())).find(|run| adds_up(run));
    let run = adding.or_else(|| {
        readings.iter().map(Vec::as_slice).find(|numbers| numbers.len() == words.len())
    });
    let misfit =
        run.and_then(|run| run.iter().zip(words).find(|(number, word)| number.len() != word.len()));
    match misfit {
        Some((number, word)) => {
            let advice = match (number.len() < word.len(), rules.leading_zeros) {
                (true, true) => " Keep leading zeros.",
                (true, false) => " No word may start with 0.",
                (false, _) => "",
            };
            let (letters, digits) = (plural(word.len(), "letter"), plural(number.len(), "digit"));
            Judgement::wrong(
                Reason::WrongLength,
                format!(
                    "{} has {letters}, but {} has {digits}.{advice}",
                    short(word),
                    short(number)
                ),
            )
        }
        None => Judgement::wrong(
            Reason::NoAnswer,
            format!(
                "This puzzle has a solution, but the output does not show its {} numbers.",
                if words.len() == 3 { "three".into() } else { words.len().to_string() }
            ),
        ),
    }
}

fn check(words: &[String], rules: Rules, numbers: &[String]) -> Judgement {
    let mut digit_of = BTreeMap::new();
    let mut letters_of: BTreeMap<char, Vec<char>> = BTreeMap::new();
    for (letter, digit) in words.concat().chars().zip(numbers.concat().chars()) {
        match digit_of.insert(letter, digit) {
            None => letters_of.entry(digit).or_default().push(letter),
            Some(other) if other != digit => {
                let message = format!(
                    "{letter} is {other} in one place and {digit} in another. A letter is one digit everywhere."
                );
                return Judgement::wrong(Reason::InconsistentLetter, message);
            }
            Some(_) => {}
        }
    }
    if let Some((digit, letters)) = letters_of
        .iter()
        .max_by_key(|(_, letters)| letters.len())
        .filter(|(_, letters)| letters.len() > 1)
    {
        let all = if letters.len() == 2 { "both" } else { "all" };
        return Judgement::wrong(
            Reason::DuplicateDigit,
            format!("{} are {all} {digit}. No two letters may share a digit.", list(letters)),
        );
    }
    if !adds_up(numbers) {
        let mut addends: Vec<String> = numbers.iter().map(|number| short(number)).collect();
        let sum = addends.pop().unwrap_or_default();
        return Judgement::wrong(
            Reason::WrongSum,
            format!("{} is not {sum}.", addends.join(" + ")),
        );
    }
    let has_leading_zero = |number: &String| number.len() > 1 && number.starts_with('0');
    if let Some(at) = numbers.iter().position(has_leading_zero).filter(|_| !rules.leading_zeros) {
        let (word, number) = (short(&words[at]), short(&numbers[at]));
        let message = format!("{word} is {number}, but no word may start with 0.");
        return Judgement::wrong(Reason::LeadingZero, message);
    }
    Judgement::passed()
}

/// Adds by columns, since the numbers may be of any length.
fn adds_up(numbers: &[String]) -> bool {
    let Some((sum, addends)) = numbers.split_last() else { return false };
    let digit = |number: &String, column: usize| {
        number.bytes().nth_back(column).map_or(0, |digit| usize::from(digit - b'0'))
    };
    let width = numbers.iter().map(String::len).max().unwrap_or(0);
    let carry = (0..width).try_fold(0, |carry, column| {
        let total = addends.iter().map(|addend| digit(addend, column)).sum::<usize>() + carry;
        (total % 10 == digit(sum, column)).then_some(total / 10)
    });
    carry == Some(0)
}

fn short(word: &str) -> String {
    if word.len() > 40 { format!("{}…", &word[..40]) } else { word.to_owned() }
}

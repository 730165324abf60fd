//! Sums of words, in which each letter stands for a digit.

pub mod answer;
pub mod generate;
pub mod smaller;

use std::collections::HashSet;

use crate::error::{Result, bail};
use crate::reference::cryptarithm::{Rules, solve};
use crate::text;

/// The addends of a cryptarithm, and then its sum.
pub fn words(input: &[u8], rules: Rules) -> Result<Vec<String>> {
    let words: Vec<String> = text::decode(input).split_whitespace().map(String::from).collect();
    if words.len() < 3 || !words.concat().bytes().all(|letter| letter.is_ascii_uppercase()) {
        let count = if rules.most_addends == 2 { "three" } else { "three or more" };
        bail!(Suite, "a cryptarithm's input is {count} upper-case words, such as SEND MORE MONEY");
    }
    let addends = words.len() - 1;
    if addends > rules.most_addends {
        bail!(Suite, "this puzzle adds {addends} words, so its judge needs `addends = {addends}`");
    }
    Ok(words)
}

fn letter_count(words: &[String]) -> usize {
    words.concat().bytes().collect::<HashSet<u8>>().len()
}

fn is_solvable(words: &[String], rules: Rules) -> bool {
    solve(words, rules.leading_zeros).is_some()
}

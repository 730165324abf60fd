//! Sums of words, in which each letter stands for a digit.

pub mod answer;
pub mod generate;
pub mod smaller;

use std::collections::HashSet;

use crate::error::{Result, error};
use crate::{reference, text};

/// The operands and the sum of a cryptarithm.
pub fn words(input: &[u8]) -> Result<[String; 3]> {
    let words: Vec<String> = text::decode(input).split_whitespace().map(String::from).collect();
    let words: Option<[String; 3]> = words.try_into().ok();
    words
        .filter(|words| words.concat().bytes().all(|letter| letter.is_ascii_uppercase()))
        .ok_or_else(|| {
            error!(
                Suite,
                "a cryptarithm's input is three upper-case words, such as SEND MORE MONEY"
            )
        })
}

fn letter_count(words: &[String; 3]) -> usize {
    words.concat().bytes().collect::<HashSet<u8>>().len()
}

fn is_solvable([op1, op2, sum]: &[String; 3]) -> bool {
    reference::cryptarithm::solve(op1, op2, sum).is_some()
}

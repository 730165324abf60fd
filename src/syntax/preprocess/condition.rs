//! Evaluates the condition of an `#if`.

use super::macros::Macros;
use super::tokens::{is_space, is_word, split};

/// Also bounds the recursion below.
const MAX_TOKENS: usize = 200;
/// From the loosest to the tightest.
const OPERATORS: [&[&str]; 5] =
    [&["||"], &["&&"], &["==", "!="], &["<", ">", "<=", ">="], &["+", "-"]];

/// `tokens` hold no white space. A condition too intricate to follow holds, so that its code is still read.
pub fn holds(tokens: &[&str], macros: &mut Macros) -> bool {
    let mut resolved = Vec::new();
    let mut rest = tokens.iter().copied();
    while let Some(token) = rest.next() {
        if token != "defined" {
            resolved.extend([token, " "]);
            continue;
        }
        let bracketed = rest.clone().next() == Some("(");
        let name = rest.nth(usize::from(bracketed)).unwrap_or_default();
        if bracketed {
            rest.next();
        }
        resolved.extend([if macros.is_defined(name) { "1" } else { "0" }, " "]);
    }
    let mut expanded = String::new();
    macros.expand(&resolved, &mut expanded);
    let tokens: Vec<&str> = split(&expanded).into_iter().filter(|token| !is_space(token)).collect();
    tokens.len() > MAX_TOKENS || value(&tokens) != Some(0)
}

fn value(tokens: &[&str]) -> Option<i64> {
    for operators in OPERATORS {
        let mut depth = 0;
        let loosest = tokens.iter().rposition(|token| {
            depth += i32::from(*token == ")") - i32::from(*token == "(");
            depth == 0 && operators.contains(token)
        });
        if let Some(index) = loosest {
            let (left, right) = (value(&tokens[..index])?, value(&tokens[index + 1..])?);
            return Some(apply(left, tokens[index], right));
        }
    }
    match tokens {
        ["!", operand @ ..] => Some(i64::from(value(operand)? == 0)),
        ["(", inner @ .., ")"] => value(inner),
        ["true"] => Some(1),
        [word] if is_word(word) => {
            Some(word.trim_end_matches(['L', 'l', 'U', 'u']).parse().unwrap_or(0))
        }
        _ => None,
    }
}

fn apply(left: i64, operator: &str, right: i64) -> i64 {
    match operator {
        "+" => left.wrapping_add(right),
        "-" => left.wrapping_sub(right),
        "||" => i64::from(left != 0 || right != 0),
        "&&" => i64::from(left != 0 && right != 0),
        "==" => i64::from(left == right),
        "!=" => i64::from(left != right),
        "<" => i64::from(left < right),
        ">" => i64::from(left > right),
        "<=" => i64::from(left <= right),
        _ => i64::from(left >= right),
    }
}

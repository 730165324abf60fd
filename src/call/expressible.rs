//! The values that a language has no type for.

use std::collections::{BTreeMap, BTreeSet};

use super::value::Kind;
use super::{Call, Expectation, Value};
use crate::syntax::Grammar::{self, *};

const LARGEST_EXACT_DOUBLE: u64 = 1 << 53;

pub fn obstacle(
    call: &Call,
    expected: Option<&Expectation>,
    grammar: Grammar,
) -> Option<&'static str> {
    let in_arguments =
        call.arguments.iter().find_map(|it| it.find(&|part| of_part(part, grammar, true)));
    in_arguments.or_else(|| match expected? {
        Expectation::Raises(_) => (grammar == C).then_some("an exception"),
        Expectation::Returns(value) => value.find(&|part| of_part(part, grammar, false)),
    })
}

fn of_part(value: &Value, grammar: Grammar, is_argument: bool) -> Option<&'static str> {
    let has_list = || value.parts().any(|part| matches!(part, Value::List(_)));
    match (value, grammar) {
        (Value::Integer(digits), C | Cpp) if digits.parse::<i64>().is_err() => {
            digits.parse::<u64>().is_err().then_some("an integer of over 64 bits")
        }
        (Value::Integer(digits), Rust) if digits.parse::<i128>().is_err() => {
            digits.parse::<u128>().is_err().then_some("an integer of over 128 bits")
        }
        // A function can return a BigInt, but one that is written for numbers cannot take one.
        (Value::Integer(digits), JavaScript) if is_argument => {
            let is_exact =
                digits.parse::<i64>().is_ok_and(|it| it.unsigned_abs() < LARGEST_EXACT_DOUBLE);
            (!is_exact).then_some("an argument of over 53 bits")
        }
        (Value::Text(text), C) if text.contains('\0') => Some("a string with a NUL in it"),
        (Value::Map(_), C) => Some("a map"),
        (Value::Set(_), C) if !is_argument => Some("a set"),
        (Value::List(_), C) if !is_argument && has_list() => Some("a list of lists as a result"),
        (Value::List(_) | Value::Set(_) | Value::Map(_), C | Cpp | Rust) => {
            are_mixed(vec![value], grammar).then_some("a collection of mixed types")
        }
        _ => None,
    }
}

/// The functions that give different types for arguments of the same types.
pub fn mixed_results(
    calls: &[(&Call, Option<&Expectation>, bool)],
) -> BTreeMap<(String, Grammar), &'static str> {
    let mut results: BTreeMap<(&str, Vec<Kind>), Vec<&Value>> = BTreeMap::new();
    for (call, expected, _) in calls {
        if let (Some(name), Some(Expectation::Returns(value))) = (call.function(), expected) {
            let kinds = call.arguments.iter().map(Value::kind).collect();
            results.entry((name, kinds)).or_default().push(value);
        }
    }
    let mut mixed = BTreeMap::new();
    for ((name, _), values) in results {
        for grammar in [C, Cpp, Rust].into_iter().filter(|it| are_mixed(values.clone(), *it)) {
            mixed.insert((name.to_owned(), grammar), "results of several types from one function");
        }
    }
    mixed
}

/// Whether no one type holds them all. An optional holds none, but in C only a pointer does.
fn are_mixed(values: Vec<&Value>, grammar: Grammar) -> bool {
    let mut kinds = BTreeSet::from_iter(values.iter().map(|value| value.kind()));
    let is_pointer = kinds.contains(&Kind::Text) || kinds.contains(&Kind::Sequence);
    if grammar != C || is_pointer {
        kinds.remove(&Kind::None);
    }
    // `{}` is an empty set as much as an empty map.
    if values.iter().all(|value| value.kind() != Kind::Map || value.parts().next().is_none()) {
        kinds.remove(&Kind::Map);
    }
    // The parts that must share a type: a list's items, a map's keys, its values, or one place in a tuple.
    let mut columns: BTreeMap<usize, Vec<&Value>> = BTreeMap::new();
    for value in &values {
        for (index, part) in value.parts().enumerate() {
            let column = match value {
                Value::Tuple(_) => index,
                Value::Map(_) => index % 2,
                _ => 0,
            };
            columns.entry(column).or_default().push(part);
        }
    }
    kinds.len() > 1 || columns.into_values().any(|column| are_mixed(column, grammar))
}

//! Reads what comes before a function's body.

use std::ops::Range;

use super::tokens::{Tokens, is_name};
use crate::syntax::is_in;

/// Words that brackets follow, and that name no function.
const NO_NAMES: &str = "__attribute__ __declspec alignas decltype noexcept throw typeof __typeof__ \
                        sizeof operator static_assert _Static_assert asm __asm__";
const QUALIFIERS: &str = "const volatile restrict __restrict__";

#[derive(Debug, Default)]
pub struct Head {
    /// Empty for an operator.
    pub name: String,
    /// `A` and `B` in `A::B::f`.
    pub qualifiers: Vec<String>,
    pub parameters: Vec<Parameter>,
    /// Each of a template's parameters: its name if it is a type, and otherwise `None`.
    pub template: Option<Vec<Option<String>>>,
    /// The words before the name, such as `static` and `void`.
    pub specifiers: Vec<String>,
    /// The whole, on one line.
    pub text: String,
    /// It is a variable that holds a lambda.
    pub is_lambda: bool,
    /// It has a result type, no macro's call before that, and only qualifiers after its parameters.
    pub is_usual: bool,
}

#[derive(Debug, Default)]
pub struct Parameter {
    /// Without any default.
    pub text: String,
    /// Empty if it has none.
    pub name: String,
    /// The text up to the name, and from there to the first of the `dimensions`.
    pub before_name: String,
    pub after_name: String,
    /// What is in each of the square brackets at its end.
    pub dimensions: Vec<String>,
    pub has_default: bool,
}

impl Head {
    pub(super) fn read(tokens: &Tokens, whole: Range<usize>) -> Option<Self> {
        let start = tokens.after_template(whole.clone());
        let outer = Vec::from_iter(tokens.outside_angles(start..whole.end));
        let operator = outer.iter().copied().find(|&at| tokens.get(at) == "operator");
        let is_assignment = |at: usize| tokens.get(at) == "=" && operator.is_none_or(|it| at < it);
        let ends_head = |at: usize| is_in(tokens.get(at), ": -> requires") || is_assignment(at);
        let end = outer.iter().copied().find(|&at| ends_head(at)).unwrap_or(whole.end);
        let is_lambda = tokens.get(end) == "=" && tokens.get(end + 1) == "[";
        let is_list = |&at: &usize| {
            let name = tokens.before(at);
            let is_named = is_name(&name) && !is_in(name, NO_NAMES);
            at > start && at < end && tokens.get(at) == "(" && is_named
        };
        let (name, open) = if is_lambda {
            (end.checked_sub(1)?, tokens.close(end + 1) + 1)
        } else {
            match outer.iter().copied().rfind(is_list) {
                Some(open) => (open - 1, open),
                None => return operator.map(|_| Self::default()),
            }
        };
        let close = tokens.close(open);
        let mut first = name;
        while first >= start + 2 && tokens.before(first) == "::" {
            first -= 2;
        }
        let mut parameters = tokens.split(open + 1..close);
        parameters.retain(|part| tokens.text(part.clone()) != "void");
        let type_name = |part: Range<usize>| {
            let name = tokens.get(part.start + 1);
            (!is_in(tokens.get(part.start), "int unsigned long size_t std bool char auto template")
                && is_name(&name))
            .then(|| name.to_owned())
        };
        let template = (start > whole.start)
            .then(|| tokens.split(whole.start + 2..start - 1).into_iter().map(type_name).collect());
        let specifiers = outer.iter().filter(|&&at| at < first).map(|&at| tokens.get(at));
        let is_qualifier = |at: usize| {
            !is_name(&tokens.get(at))
                || is_in(tokens.get(at), "const override final")
                || is_in(tokens.get(at), NO_NAMES)
        };
        Some(Self {
            name: tokens.get(name).to_owned(),
            qualifiers: (first..name).step_by(2).map(|at| tokens.get(at).to_owned()).collect(),
            parameters: parameters.into_iter().map(|it| Parameter::read(tokens, it)).collect(),
            template,
            specifiers: specifiers.filter(is_name).map(String::from).collect(),
            text: tokens.text(whole),
            is_lambda,
            is_usual: first > start
                && !outer.iter().any(|at| *at < first && is_list(at))
                && tokens.get(open + 1) != "*"
                && tokens.outer(close + 1..end).all(is_qualifier),
        })
    }

    /// How many of its parameters have defaults.
    pub fn defaults(&self) -> usize {
        self.parameters.iter().filter(|parameter| parameter.has_default).count()
    }

    pub fn has(&self, specifier: &str) -> bool {
        self.specifiers.iter().any(|own| own == specifier)
    }
}

impl Parameter {
    fn read(tokens: &Tokens, whole: Range<usize>) -> Self {
        let sign = tokens.outside_angles(whole.clone()).find(|&at| tokens.get(at) == "=");
        let range = whole.start..sign.unwrap_or(whole.end);
        let outer = Vec::from_iter(tokens.outside_angles(range.clone()));
        let is_bracket = |at: &&usize| tokens.get(**at) == "[";
        let brackets = Vec::from_iter(outer.iter().rev().take_while(is_bracket).copied());
        let end = brackets.last().copied().unwrap_or(range.end);
        let may_be_name = |&at: &usize| {
            let word = tokens.get(at);
            at > range.start && is_name(&word) && !is_in(word, QUALIFIERS) && !is_in(word, NO_NAMES)
        };
        // As in `int (*rows)[3]`.
        let is_group = |&&at: &&usize| tokens.get(at) == "(" && is_in(tokens.get(at + 1), "* &");
        let name = match outer.iter().find(is_group) {
            Some(&open) => (open..tokens.close(open)).find(may_be_name),
            None => outer.iter().copied().rfind(may_be_name),
        };
        let at = name.unwrap_or(end);
        Self {
            text: tokens.text(range.clone()),
            name: name.map_or("", |at| tokens.get(at)).to_owned(),
            before_name: tokens.text(range.start..at),
            after_name: tokens.text(at + 1..end),
            dimensions: brackets
                .iter()
                .rev()
                .map(|&at| tokens.text(at + 1..tokens.close(at)))
                .collect(),
            has_default: sign.is_some(),
        }
    }
}

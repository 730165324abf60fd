//! Tells code that makes a new board for each choice from code that works on one shared board.

use std::collections::HashSet;

use super::Search;
use crate::rules::effects::Effect;
use crate::syntax::facts::{ELEMENT, RESULT, Span, Storage, Term, Use, Variable};
use crate::syntax::{Outline, contains_any, is_in, words};

const COPIES: &str = "slice to_vec to_owned memcpy malloc calloc concat substr substring stringify";
const COLLECTIONS: &str = "vector array list vec grid board map string";

pub struct States<'a> {
    outline: &'a Outline,
    copies: Effect<'a>,
}

impl<'a> States<'a> {
    pub fn new(outline: &'a Outline) -> Self {
        let fields = outline.variables.iter().filter(|variable| variable.storage == Storage::Field);
        let holders: HashSet<&str> = fields
            .filter(|field| is_bulky(outline, field))
            .filter_map(|field| field.owner.as_deref())
            .collect();
        let copies = |mention: &&Use| {
            let (name, text) = (mention.term.last(), outline.excerpt(&mention.span));
            let is_slice = name == RESULT && text.ends_with(']');
            let before = mention.span.start.saturating_sub(4)..mention.span.start;
            let is_spread = outline.source(&before) == "[...";
            let is_copier =
                is_in(name, COPIES) || contains_any(name, "copy clone") || holders.contains(name);
            is_slice
                || is_spread
                || (mention.is_call() && is_copier)
                || (mention.term.root() == "list" && text.len() < 12)
        };
        let calls = outline.uses.iter().filter(copies).map(|mention| &mention.term);
        let extended = outline.operations.iter().filter(|operation| {
            operation.operator == "+" && outline.source(&operation.right.span).starts_with('[')
        });
        let by_value =
            outline.variables.iter().filter_map(|variable| copied_into(outline, variable));
        let terms = calls.chain(extended.map(|operation| &operation.left)).chain(by_value);
        Self { outline, copies: Effect::of_terms(outline, terms) }
    }

    pub fn are_copied_in(&self, span: &Span) -> bool {
        self.copies.within(span)
    }

    /// Whether a loop keeps writing to cells that it did not make, as propagation does.
    pub fn shares_board(&self, search: &Search) -> bool {
        let outline = self.outline;
        let changes = |mention: &&Use| {
            mention.writes_element()
                || (mention.term.has_step(ELEMENT)
                    && is_in(mention.term.last(), "remove discard erase delete"))
        };
        outline.uses_in(&search.span).iter().filter(changes).any(|mention| {
            outline
                .variable_of(&mention.term)
                .is_some_and(|(id, _)| !search.span.contains(&outline.variables[id].at))
        })
    }
}

/// Whether a variable can hold a board, or a link to one.
fn is_bulky(outline: &Outline, variable: &Variable) -> bool {
    let declared = &variable.declared;
    let is_own_type = words(declared).any(|word| !outline.own_types(word).is_empty());
    outline.grammar.is_script()
        || is_own_type
        || declared.contains(['*', '['])
        || contains_any(declared, COLLECTIONS)
}

/// The value that a C or C++ declaration copies whole, as in `Board child = current`.
fn copied_into<'a>(outline: &Outline, variable: &'a Variable) -> Option<&'a Term> {
    let is_value = outline.grammar.is_c_family()
        && variable.storage == Storage::Local
        && !variable.declared.contains(['*', '&']);
    // For `auto`, a board shows as a collection inside the collection that it is taken from.
    let holds_boards = |value: &Term| {
        let holder =
            outline.variable_of(value).map_or("", |(id, _)| &outline.variables[id].declared);
        let element = holder.split_once('<').map_or(holder, |(_, element)| element);
        contains_any(element, COLLECTIONS)
            || words(element).any(|word| !outline.own_types(word).is_empty())
    };
    let is_whole = |value: &&Term| {
        is_bulky(outline, variable) || (variable.declared == "auto" && holds_boards(value))
    };
    variable.value.as_ref().filter(|_| is_value).filter(is_whole)
}

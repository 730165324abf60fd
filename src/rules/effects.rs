//! What a stretch of code does, by itself or through the functions that it calls.

use crate::syntax::facts::{FunctionId, Operation, Span, Term, Use};
use crate::syntax::{Outline, contains_any, is_in};

const OUTPUT: &str = "cout wcout stdout printf printf_s wprintf puts putchar print println pprint console \
    printw mvprintw addstr";
const INPUT: &str = "cin wcin stdin scanf scanf_s getchar fgets getline getLine getInteger input raw_input argv \
    readline readLine read_line readFileSync nextLine question prompt fileinput hasNext hasNextLine";
const GROWS: &str = "append extend push push_back emplace_back emplace add addAll addLast offer offerLast enqueue put";

/// Something that code may do, with the places that do it.
pub struct Effect<'a> {
    outline: &'a Outline,
    /// In order: the offsets at which it is done, or a function that does it is called.
    offsets: Vec<usize>,
    functions: Vec<bool>,
}

impl<'a> Effect<'a> {
    pub fn of_uses(outline: &'a Outline, does: impl Fn(&Use) -> bool) -> Self {
        let uses = outline.uses.iter().filter(|mention| does(mention));
        Self::of_terms(outline, uses.map(|mention| &mention.term))
    }

    pub fn of_terms<'t>(outline: &'a Outline, terms: impl Iterator<Item = &'t Term>) -> Self {
        let (mut offsets, doers): (Vec<usize>, Vec<FunctionId>) =
            terms.map(|term| (term.span.start, outline.regions[term.region].function)).unzip();
        let functions = outline.reaching(doers);
        let edges = outline.edges.iter().flatten();
        let calls = edges.filter(|edge| edge.is_likely() && functions[edge.callee]);
        offsets.extend(calls.map(|edge| outline.uses[edge.site].span.start));
        offsets.sort_unstable();
        Self { outline, offsets, functions }
    }

    pub fn by(&self, function: FunctionId) -> bool {
        self.functions[function]
    }

    pub fn within(&self, span: &Span) -> bool {
        let first = self.offsets.get(self.offsets.partition_point(|at| *at < span.start));
        first.is_some_and(|at| span.contains(at))
    }

    /// The start of the last use in a function's own body that has the effect.
    pub fn last_in(&self, function: FunctionId) -> Option<usize> {
        let starts = self.outline.body(function).map(|mention| mention.span.start);
        starts.filter(|at| self.offsets.binary_search(at).is_ok()).last()
    }
}

fn names_any(mention: &Use, names: &str) -> bool {
    mention.term.path.iter().any(|step| is_in(step, names))
}

pub fn prints(mention: &Use) -> bool {
    names_any(mention, OUTPUT)
}

pub fn reads_input(outline: &Outline, mention: &Use) -> bool {
    names_any(mention, INPUT) && (mention.is_call() || outline.variable_of(&mention.term).is_none())
}

/// Seeding is left out, since it draws nothing.
pub fn draws_at_random(outline: &Outline, mention: &Use) -> bool {
    let is_random = |step: &&str| {
        contains_any(step, "random shuffle") || is_in(step, "rand rng randint randrange gen_range")
    };
    let is_seed = contains_any(mention.term.last(), "seed");
    let is_engine = || {
        let receiver = mention.term.receiver();
        let description = outline.description(receiver.as_ref().unwrap_or(&mention.term));
        contains_any(&description, "random mt19937 distribution rng")
    };
    mention.is_call()
        && !is_seed
        && (outline.full_path(&mention.term).iter().any(is_random) || is_engine())
}

/// Whether a call adds to the end of a collection.
pub fn grows(mention: &Use) -> bool {
    mention.is_call() && is_in(mention.term.last(), GROWS)
}

pub fn is_number(outline: &Outline, term: &Term) -> bool {
    let text = outline.excerpt(&term.span);
    text.starts_with(|c: char| c.is_ascii_digit()) && text.chars().all(char::is_alphanumeric)
}

/// Whether an operation has no plain number for an operand.
pub fn joins_values(outline: &Outline, operation: &Operation) -> bool {
    !is_number(outline, &operation.left) && !is_number(outline, &operation.right)
}

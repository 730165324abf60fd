//! Recognises a loop that takes states from a collection and puts their successors back.

use std::collections::{BTreeMap, HashSet};

use super::SearchOrder;
use super::round::{Round, Step};
use crate::syntax::facts::{Action, ELEMENT, RESULT, Term};
use crate::syntax::{Grammar, contains_any, is_in, words};

const PUT_FRONT: &str =
    "push_front emplace_front appendleft extendleft unshift addFirst offerFirst";
const PUT_BACK: &str = "push push_back emplace emplace_back append extend add addAll addLast offer offerLast \
    enqueue put put_nowait heappush";
const PUT_MANY: &str = "extend extendleft addAll";
const TAKE_FRONT: &str = "pop_front popleft shift dequeue poll pollFirst removeFirst";
const TAKE_BACK: &str = "pop_back removeLast pollLast";

#[derive(Clone, Copy, PartialEq, Eq)]
enum End {
    Front,
    Back,
    /// Wherever a priority or an index says.
    Elsewhere,
}

enum Move {
    Put(End),
    Take(End),
}

/// What a round does to one collection.
#[derive(Default)]
struct Accesses {
    puts: Vec<End>,
    takes: Vec<End>,
    /// Whether one pass can put several states in.
    fans_out: bool,
    /// Whether it is the inside of a class of the student's, which says more than the class's name does.
    is_wrapped: bool,
}

/// The order, and whether the form is plainly a search.
pub fn order(round: &Round) -> Option<(SearchOrder, bool)> {
    let mut accesses: BTreeMap<String, Accesses> = BTreeMap::new();
    let peeked = |step: &&Step| step.mention.term.last() == "front";
    let paths = round.steps.iter().filter(peeked).map(|step| &step.mention.term.path);
    let fronts: HashSet<&[String]> = paths.filter_map(|path| Some(path.split_last()?.1)).collect();
    for step in &round.steps {
        let Some((collection, movement)) = movement(round, step, &fronts) else { continue };
        let entry = accesses.entry(round.key(step, &collection.path)).or_default();
        match movement {
            Move::Put(end) => {
                let is_spread = is_in(step.mention.term.last(), PUT_MANY)
                    || step.mention.write().is_some()
                    || round.outline.excerpt(&step.mention.span).contains("(...");
                entry.fans_out |= step.is_repeated
                    || step.call().is_some_and(|call| round.repeats(call))
                    || is_spread
                    || !entry.puts.is_empty();
                entry.puts.push(end);
            }
            Move::Take(end) if step.is_near() => {
                entry.is_wrapped |=
                    step.call().is_some_and(|call| contains_any(call.term.last(), "pop dequeue"));
                entry.takes.push(end);
            }
            Move::Take(_) => {}
        }
    }
    for key in read_in_order(round) {
        accesses
            .entry(key)
            .and_modify(|entry| entry.takes.extend(entry.takes.is_empty().then_some(End::Front)));
    }
    let orders = accesses.iter().filter_map(|(key, accesses)| {
        let (put, take) = (*accesses.puts.first()?, *accesses.takes.first()?);
        let is_uniform = accesses.puts.iter().all(|end| *end == put)
            && accesses.takes.iter().all(|end| *end == take);
        let form = match (put == take, is_uniform && take != End::Elsewhere) {
            (true, true) => Some((SearchOrder::DepthFirst, accesses.fans_out)),
            // One list of untried values for each depth is not a frontier.
            _ if key.contains(ELEMENT) || !accesses.fans_out => None,
            (false, true) => Some((SearchOrder::BreadthFirst, true)),
            (_, false) => Some((SearchOrder::Unclear, true)),
        };
        Some((form?, accesses.is_wrapped))
    });
    orders
        .max_by_key(|((order, is_plain), is_wrapped)| {
            (*is_plain, *is_wrapped, *order == SearchOrder::DepthFirst)
        })
        .map(|(form, _)| form)
}

fn movement(round: &Round, step: &Step, fronts: &HashSet<&[String]>) -> Option<(Term, Move)> {
    let (outline, term) = (round.outline, &step.mention.term);
    let arguments = match &step.mention.action {
        Action::Call(arguments) => arguments,
        Action::Write { operator, value } => {
            return assignment(round, step, operator, value.as_ref());
        }
        // Java hands over a method as `stack::push`.
        Action::Read
            if outline.grammar == Grammar::Java && outline.spelling(term).contains("::") =>
        {
            &Vec::new()
        }
        Action::Read => return None,
    };
    if !round.trusts_names && outline.is_own(step.mention) {
        return None;
    }
    // C has no methods: the collection is the first argument, or else a global.
    let is_free = term.path.len() == 1 || term.root() == "heapq";
    let name = match term.last() {
        name if is_free => ["enqueue", "dequeue", "heappush", "heappop", "push", "pop"]
            .into_iter()
            .find(|verb| contains_any(name, verb))?,
        name => name,
    };
    if ![PUT_FRONT, PUT_BACK, TAKE_FRONT, TAKE_BACK, "pop heappop insert remove erase splice get"]
        .iter()
        .any(|list| is_in(name, list))
    {
        return None;
    }
    let (collection, position, kind) = if is_free {
        (Term { path: Vec::new(), ..term.clone() }, String::new(), term.last().to_owned())
    } else {
        let receiver = term.receiver()?;
        let kind = outline.description(&receiver);
        (receiver, arguments.first().map(|first| outline.spelling(first)).unwrap_or_default(), kind)
    };
    let at_front = position == "0" || position.ends_with(".begin()");
    let at_back = position.ends_with("-1");
    let is_stack = contains_any(&kind, "stack lifo");
    // Java's deques push and pop at the front.
    let top = if outline.grammar == Grammar::Java && !is_stack && !outline.is_own(step.mention) {
        End::Front
    } else {
        End::Back
    };
    let is_queue =
        !is_stack && (contains_any(&kind, "queue") || fronts.contains(&collection.path[..]));
    let pops_oldest = is_queue && (outline.grammar.is_c_family() || outline.is_own(step.mention));
    let movement = match name {
        "insert" | "add" | "addAll" if at_front && arguments.len() > 1 => Move::Put(End::Front),
        "insert" if position.ends_with(".end()") => Move::Put(End::Back),
        "push" => Move::Put(top),
        _ if is_in(name, PUT_FRONT) => Move::Put(End::Front),
        _ if is_in(name, PUT_BACK) => Move::Put(End::Back),
        "get" if !arguments.is_empty() || !contains_any(&kind, "queue") => return None,
        "insert" => return None,
        _ if name == "heappop" || contains_any(&kind, "priority heap") => {
            Move::Take(End::Elsewhere)
        }
        "get" => Move::Take(if is_stack { End::Back } else { End::Front }),
        _ if is_in(name, TAKE_FRONT) || at_front => Move::Take(End::Front),
        _ if is_in(name, TAKE_BACK) || at_back => Move::Take(End::Back),
        "pop" if position.is_empty() => Move::Take(if pops_oldest { End::Front } else { top }),
        "remove" if arguments.is_empty() => Move::Take(End::Front),
        _ => return None,
    };
    Some((collection, movement))
}

/// `del q[0]`, `q = q[1:]`, `q += more` and `q[tail++] = state`.
fn assignment(
    round: &Round,
    step: &Step,
    operator: &str,
    value: Option<&Term>,
) -> Option<(Term, Move)> {
    let (outline, term) = (round.outline, &step.mention.term);
    let is_literal = |value: &Term| outline.source(&value.span).starts_with('[');
    let is_list = || outline.initial_value(term).is_some_and(is_literal);
    let is_rest = |value: &Term| {
        value.path.split_last().is_some_and(|(last, list)| last == RESULT && list == term.path)
            && outline.spelling(value).ends_with("[1:]")
    };
    match operator {
        "del" if outline.spelling(term).ends_with("[0]") => {
            Some((term.receiver()?, Move::Take(End::Front)))
        }
        "+=" if outline.grammar == Grammar::Python && is_list() => {
            Some((term.clone(), Move::Put(End::Back)))
        }
        "=" if value.is_some_and(is_rest) => Some((term.clone(), Move::Take(End::Front))),
        "=" if term.last() == ELEMENT && outline.spelling(term).ends_with("++]") => {
            Some((term.receiver()?, Move::Put(End::Back)))
        }
        _ => None,
    }
}

/// The collections that the round walks from the front, without removing anything.
fn read_in_order(round: &Round) -> Vec<String> {
    let outline = round.outline;
    let written = |operators: &str| -> HashSet<&str> {
        let steps = round.steps.iter().filter(|step| step.is_near());
        let writes = steps.filter(|step| {
            step.mention.write().is_some_and(|(operator, _)| is_in(operator, operators))
        });
        writes
            .filter(|step| !step.is_repeated || operators.contains('-'))
            .map(|step| step.mention.term.last())
            .collect()
    };
    let (rising, falling) = (written("++ +="), written("-- -="));
    let is_head = |step: &&Step| {
        let text = outline.excerpt(&step.mention.span);
        let index = words(text).next_back().unwrap_or_default();
        let is_lookup =
            step.mention.term.last() == ELEMENT || is_in(step.mention.term.last(), "get at");
        is_lookup
            && step.mention.write().is_none()
            && !step.is_repeated
            && rising.contains(index)
            && !falling.contains(index)
    };
    let collection = |step: &Step| Some(round.key(step, step.mention.term.path.split_last()?.1));
    let iterated = outline.regions[round.region].source().map(|source| source.path.join("."));
    round.steps.iter().filter(is_head).filter_map(collection).chain(iterated).collect()
}

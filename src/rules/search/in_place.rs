//! Recognises backtracking in place: a loop whose position moves forwards, and back at a dead end.

use std::collections::{HashMap, HashSet};

use super::SearchOrder;
use super::nodes::PARENT;
use super::round::{Round, Step};
use crate::syntax::facts::{Action, ELEMENT, SELF, Storage, Term, Use};
use crate::syntax::{contains_any, is_in};

/// The order, and whether the form is plainly a search.
pub fn order(round: &Round) -> Option<(SearchOrder, bool)> {
    let outline = round.outline;
    let near = || round.steps.iter().filter(|step| step.is_near()).map(|step| step.mention);
    let is_negative = |value: &Term| outline.spelling(value).contains("-1");
    let negated: HashSet<&str> = near()
        .filter(|mention| matches!(mention.write(), Some(("=", Some(value))) if is_negative(value)))
        .map(|mention| mention.term.last())
        .collect();
    let mut moves: HashMap<&str, Moves> = HashMap::new();
    for step in round.steps.iter().filter(|step| step.is_near()) {
        let mention = step.mention;
        if let Some((operator, value)) = mention.write()
            && !mention.term.has_step(ELEMENT)
            && outlives_round(round, mention)
        {
            let moves = moves.entry(mention.term.last()).or_default();
            moves.note(round, step, (operator, value), &negated);
        }
    }
    let is_both = |name: &str| moves.get(name).is_some_and(Moves::go_both_ways);
    // A counter that is only compared, such as a queue's length, is no position.
    let is_position = |mention: &Use| {
        let name = mention.term.last();
        let is_read = matches!(mention.action, Action::Read) && !mention.is_tested;
        (is_read && is_both(name)) || (mention.term.path.len() > 1 && is_both(mention.term.root()))
    };
    let is_index = |mention: &Use| {
        mention.term.last() == ELEMENT && outline.spelling(&mention.term).contains("--")
    };
    let mut mentions = round.steps.iter().map(|step| step.mention);
    let places = mentions.any(|mention| mention.writes_element() || outline.is_own(mention));
    let has_both = moves.values().any(Moves::go_both_ways);
    (places && has_both && near().any(|mention| is_position(mention) || is_index(mention)))
        .then_some((SearchOrder::DepthFirst, true))
}

/// How a round changes one variable.
#[derive(Default)]
struct Moves {
    forwards: bool,
    /// Forwards by the header of a `for`, where a single step back only retries.
    counted: bool,
    back: bool,
    far_back: bool,
    /// To a parent node or a previous cell.
    climbs: bool,
    /// To a value that owes nothing to the old one.
    set: bool,
}

impl Moves {
    fn note(
        &mut self,
        round: &Round,
        step: &Step,
        (operator, value): (&str, Option<&Term>),
        negated: &HashSet<&str>,
    ) {
        let (outline, name) = (round.outline, step.mention.term.last());
        let spelt = value.map(|value| outline.spelling(value)).unwrap_or_default();
        let steps = |sign: &str| spelt.contains(&format!("{name}{sign}1"));
        let leads_up = |value: &Term| match value.path.split_first() {
            Some((root, rest)) if root == name || root == SELF || value.is_storage() => {
                rest.iter().any(|step| contains_any(step, PARENT))
            }
            _ => !value.is_storage() && contains_any(value.root(), "prev back"),
        };
        let turns = operator == "+=" && (spelt.contains("-1") || negated.contains(spelt.as_str()));
        let up = is_in(operator, "++ +=") || steps("+");
        let down = is_in(operator, "-- -=") || steps("-") || turns;
        let after = outline.excerpt(&(step.mention.span.end..round.span.end));
        let is_header = !step.is_repeated
            && after.trim_start().starts_with(')')
            && outline.source(&round.span).starts_with("for");
        // The parent is put in a variable first where the node is freed.
        let kept = value.filter(|it| it.path.len() == 1).and_then(|it| outline.initial_value(it));
        let climbs = value
            .into_iter()
            .chain(kept)
            .any(|value| (round.trusts_names && leads_up(value)) || pops(round, name, value));
        self.forwards |= up && !is_header;
        self.counted |= up && is_header;
        self.back |= down;
        self.far_back |= down && (step.is_repeated || spelt == "2");
        self.climbs |= climbs;
        self.set |= operator == "=" && !up && !down && !climbs;
    }

    fn go_both_ways(&self) -> bool {
        let by_steps = (self.forwards && self.back) || (self.counted && self.far_back);
        (by_steps && !self.set) || (self.climbs && (self.set || self.forwards))
    }
}

/// Whether `top = top.link` undoes a `node.link = top` of the same round, as in a linked stack.
fn pops(round: &Round, top: &str, value: &Term) -> bool {
    let pushes = |step: &Step| {
        let pushed = step.mention.write().and_then(|(_, pushed)| pushed);
        step.mention.term.path.len() > 1
            && step.mention.term.last() == value.last()
            && pushed.is_some_and(|pushed| round.key(step, &pushed.path) == top)
    };
    value.root() == top && value.path.len() > 1 && round.steps.iter().any(pushes)
}

/// The counters of inner loops start afresh on each pass.
fn outlives_round(round: &Round, mention: &Use) -> bool {
    let outline = round.outline;
    outline.variable_of(&mention.term).is_none_or(|(id, rest)| {
        let variable = &outline.variables[id];
        let is_inner = variable.region > round.region && round.span.contains(&variable.at);
        let is_helpers =
            variable.storage == Storage::Local && !round.span.contains(&mention.span.start);
        !rest.is_empty() || !(is_inner || is_helpers)
    })
}

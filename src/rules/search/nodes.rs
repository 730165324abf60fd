//! Whether a program builds its search tree out of linked nodes.

use std::collections::HashSet;

use crate::rules::effects::grows;
use crate::syntax::cycles;
use crate::syntax::facts::{Certainty, FunctionKind, Storage, Variable};
use crate::syntax::{Outline, contains_any, is_in, words};

/// What people call a link upwards, in languages that students often name things in.
pub const PARENT: &str = "parent father padre pai pere vater eltern ancestor predecessor";
const CHILDREN: &str = "child kids branches successors hijo filho enfant kinder subtree";
/// Links that make a list rather than a tree.
const CHAIN: &str = "next prev previous link below";

/// `None` means doubtful.
pub fn are_explicit(outline: &Outline, reached: &[bool]) -> Option<bool> {
    let mut named = HashSet::new();
    // Names that are used outside constructors, where an empty list of children is no tree yet.
    let mut followed = HashSet::new();
    let mut given_nodes = HashSet::new();
    for mention in outline.uses_by(reached) {
        let steps = mention.term.path.iter().map(String::as_str);
        named.extend(steps.clone());
        if outline.functions[outline.function_of(mention)].kind != FunctionKind::Constructor {
            followed.extend(steps);
        }
        if let (true, [_, .., field, _], Some([node])) =
            (grows(mention), &mention.term.path[..], mention.arguments())
        {
            given_nodes.extend(outline.type_of(node).first().map(|made| (*made, field.as_str())));
        }
    }
    let mut is_repeated = vec![false; reached.len()];
    for cycle in cycles::find(outline, reached, Certainty::Possible) {
        cycle.functions.iter().for_each(|function| is_repeated[*function] = true);
    }
    let made_often: HashSet<&str> = outline
        .uses_by(reached)
        .filter(|mention| is_repeated[outline.function_of(mention)] || outline.is_in_loop(mention))
        .filter(|mention| mention.is_call())
        .map(|mention| mention.term.root())
        .collect();
    let fields = outline.variables.iter().filter(|variable| variable.storage == Storage::Field);
    let mut answer = Some(false);
    for (field, owner) in fields.filter_map(|field| Some((field, field.owner.as_deref()?))) {
        let name = field.name.as_str();
        let is_built =
            named.contains(owner) || (outline.grammar.is_c_family() && followed.contains(name));
        let is_link = contains_any(name, PARENT)
            || contains_any(name, CHILDREN)
            || holds_own_type(outline, field, owner)
            || given_nodes.contains(&(owner, name));
        // A literal's keys may be followed by subscript, which names nothing.
        let is_used = followed.contains(name)
            || owner.starts_with('#')
            || !(contains_any(name, CHILDREN) || field.declared.contains("ector<"));
        if is_built && is_link && is_used && !is_in(name, CHAIN) {
            return Some(true);
        }
        // Without declared types, any attribute of a node may be a link.
        let is_node = outline.grammar.is_script() && contains_any(owner, "nod tree knoten noeud");
        // So may an index, or a field of any name, in an object that is made for each step.
        let may_link = outline.grammar.is_script() || contains_any(&field.declared, "usize size_t");
        if is_built && (is_link || is_node || (may_link && made_often.contains(owner))) {
            answer = None;
        }
    }
    let links_otherwise = outline.variables.iter().any(|variable| {
        variable.storage != Storage::Field
            && is_in(&variable.name, "parents parent_of")
            && followed.contains(variable.name.as_str())
    });
    answer.filter(|_| !links_otherwise)
}

fn holds_own_type(outline: &Outline, field: &Variable, owner: &str) -> bool {
    words(&field.declared).any(|word| word == "Self" || outline.own_types(word).contains(&owner))
}

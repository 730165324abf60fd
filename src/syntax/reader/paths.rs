//! Reduces an expression to the chain of names that it follows.

use tree_sitter::Node;

use super::Reader;
use crate::syntax::facts::*;
use crate::syntax::parse::{children, field};
use crate::syntax::{Grammar, is_in, words};

/// Longer chains lose their root, which keeps the work on a chain linear.
const MAX_STEPS: usize = 24;

/// The outermost link of an expression.
pub enum Link<'t> {
    Name,
    Member {
        object: Option<Node<'t>>,
        name: Node<'t>,
    },
    Element(Node<'t>),
    Call(Node<'t>),
    /// Brackets, casts, borrows and type arguments, which leave the path as it is.
    Transparent(Node<'t>),
}

impl<'a> Reader<'a> {
    pub(super) fn link<'t>(&self, node: Node<'t>) -> Option<Link<'t>> {
        let first = || children(node).first().copied();
        Some(match node.kind() {
            "identifier"
            | "this"
            | "self"
            | "super"
            | "crate"
            | "namespace_identifier"
            | "type_identifier"
            | "shorthand_property_identifier"
            | "shorthand_property_identifier_pattern"
            | "field_identifier" => Link::Name,
            "field_expression"
            | "field_access"
            | "attribute"
            | "member_expression"
            | "qualified_identifier"
            | "scoped_identifier"
            | "scoped_type_identifier" => Link::Member {
                object: field(node, &["argument", "value", "object", "scope", "path"]),
                name: field(node, &["field", "attribute", "property", "name"])
                    .or_else(|| children(node).pop())?,
            },
            "method_reference" => Link::Member { object: first(), name: children(node).pop()? },
            "subscript_expression" | "subscript" | "array_access" | "index_expression" => {
                Link::Element(first()?)
            }
            "pointer_expression" | "unary_expression" if self.text(node).starts_with('*') => {
                Link::Element(first()?)
            }
            "call_expression"
            | "call"
            | "new_expression"
            | "object_creation_expression"
            | "struct_expression"
            | "compound_literal_expression" => {
                Link::Call(field(node, &["function", "constructor", "type", "name"])?)
            }
            "method_invocation" => Link::Call(node),
            "template_function" | "template_type" | "template_method" | "generic_function"
            | "generic_type" | "try_expression" | "await_expression" | "await" => {
                Link::Transparent(first()?)
            }
            "parenthesized_expression"
            | "reference_expression"
            | "pointer_expression"
            | "cast_expression"
            | "keyword_argument"
            | "type_descriptor" => {
                Link::Transparent(field(node, &["value", "argument"]).or_else(first)?)
            }
            _ => return None,
        })
    }

    pub(super) fn term(&self, node: Node) -> Term {
        let mut steps = Vec::new();
        let mut current = Some(node);
        for _ in 0..MAX_STEPS {
            let Some(node) = current else { break };
            current = self.step(node, &mut steps);
        }
        steps.extend(current.map(|_| UNNAMED));
        steps.reverse();
        let mut path: Vec<String> = steps.into_iter().map(str::to_owned).collect();
        self.name_own_class(&mut path);
        Term { path, span: self.span(node), region: self.region }
    }

    /// Pushes the node's own steps, last first, and returns the node that comes before them.
    fn step<'t>(&self, node: Node<'t>, steps: &mut Vec<&'a str>) -> Option<Node<'t>> {
        match self.link(node) {
            Some(Link::Name) => steps.push(self.root_name(node)),
            Some(Link::Member { object, name }) => {
                // C++ nests `a::b::c` to the right.
                let qualified = self.text(name).split('<').next().unwrap_or_default();
                steps.extend(qualified.rsplit("::").take(MAX_STEPS).map(str::trim));
                let is_module = node.kind() == "scoped_identifier"
                    && object.is_some_and(|o| is_in(o.kind(), "self super crate"));
                if object.is_some() && !is_module {
                    return object;
                }
                steps.push(OUTERMOST);
            }
            Some(Link::Element(object)) => {
                let is_slice =
                    field(node, &["subscript"]).is_some_and(|index| index.kind() == "slice");
                steps.push(if is_slice { RESULT } else { ELEMENT });
                return Some(object);
            }
            Some(Link::Call(_)) if node.kind() == "method_invocation" => {
                steps.extend([RESULT, self.field_text(node, &["name"])]);
                return field(node, &["object"]);
            }
            Some(Link::Call(callee)) => {
                steps.push(RESULT);
                match self.type_made_by(callee) {
                    Some(made) => steps.push(made),
                    None => return Some(callee),
                }
            }
            Some(Link::Transparent(inner)) => return Some(inner),
            None => steps.push(UNNAMED),
        }
        None
    }

    fn root_name(&self, node: Node) -> &'a str {
        match self.text(node) {
            name if Some(name) == self.class_alias => "Self",
            name if Some(name) == self.self_alias => SELF,
            "this" if node.kind() == "this" => SELF,
            "globalThis" | "global" | "window" if self.grammar == Grammar::JavaScript => OUTERMOST,
            name => name,
        }
    }

    /// `make_shared<Node>(..)` is a call to `Node`'s constructor.
    fn type_made_by(&self, callee: Node) -> Option<&'a str> {
        let text = self.text(callee);
        let rest = text.strip_prefix("std::").unwrap_or(text).strip_prefix("make_")?;
        let made = rest.strip_prefix("shared<").or_else(|| rest.strip_prefix("unique<"))?;
        words(made).next()
    }

    /// Spells `Self`, `type(self)`, `self.__class__` and `this.constructor` as the class's name.
    fn name_own_class(&self, path: &mut Vec<String>) {
        let length = match path.as_slice() {
            [root, ..] if root == "Self" => 1,
            [root, step, ..] if root == SELF && is_in(step, "__class__ constructor") => 2,
            [root, step, _, ..] if root == "type" && step == RESULT => 2,
            _ => return,
        };
        if let Some(owner) = self.outline.owner_at(self.region) {
            path.splice(..length, [owner.to_owned()]);
        }
    }
}

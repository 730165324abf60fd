//! Records reads, calls and writes.

use tree_sitter::Node;

use super::Reader;
use super::functions::is_lambda;
use super::paths::Link;
use crate::syntax::facts::*;
use crate::syntax::parse::{children, field};
use crate::syntax::{Grammar, is_in};

/// Library functions that run a callback once, or later, rather than for each of several values.
const RUNS_ONCE: &str = "then catch finally setTimeout setImmediate nextTick requestAnimationFrame question on once \
    Promise Thread thread spawn with with_borrow with_borrow_mut or_else and_then unwrap_or_else map_or map_err \
    or_insert_with is_some_and orElseGet ifPresent computeIfAbsent";

/// Library functions that run a function passed by name for each of several values.
const ADAPTORS: &str = "map filter any all some every find findIndex forEach for_each flatMap flat_map filter_map \
    find_map find_if mapToObj anyMatch any_of none_of";
/// The operators that some rule asks about.
const OPERATORS: [&str; 10] = ["==", "!=", "===", "!==", "+", "-", "*", "%", "in", "not in"];

impl Reader<'_> {
    pub(super) fn read_expression(&mut self, node: Node) -> bool {
        match node.kind() {
            "assignment_expression"
            | "augmented_assignment_expression"
            | "compound_assignment_expr"
            | "augmented_assignment" => {
                let operator =
                    field(node, &["operator"]).map_or("=", |operator| self.text(operator));
                let value = field(node, &["right"]);
                let Some(target) = field(node, &["left"]) else { return false };
                if !value.is_some_and(|value| self.assign_function(target, value)) {
                    self.write(target, operator, value, node);
                    self.visit_all(value);
                }
            }
            "update_expression" => {
                let text = self.text(node);
                let operator =
                    if text.starts_with("++") || text.ends_with("++") { "++" } else { "--" };
                for target in children(node) {
                    self.write(target, operator, None, node);
                }
            }
            "delete_statement" | "unary_expression"
                if node.child(0).is_some_and(|word| is_in(word.kind(), "del delete")) =>
            {
                children(node).into_iter().for_each(|target| self.write(target, "del", None, node));
            }
            "binary_expression" if self.extracts_from_stream(node) => {
                self.visit_all(field(node, &["left"]));
                field(node, &["right"])
                    .into_iter()
                    .for_each(|target| self.write(target, ">>", None, node));
            }
            "binary_expression"
            | "binary_operator"
            | "boolean_operator"
            | "comparison_operator" => self.read_operation(node),
            "explicit_constructor_invocation" => self.visit_all(field(node, &["arguments"])),
            "type_identifier"
            | "field_identifier"
            | "attribute_item"
            | "inner_attribute_item"
            | "type" => {}
            _ => match self.link(node) {
                Some(Link::Call(callee)) => self.call(node, callee),
                Some(Link::Transparent(inner)) => self.visit(inner),
                Some(_) => {
                    self.record(self.term(node), Action::Read, node);
                    self.visit_operands(node);
                }
                None => return false,
            },
        }
        true
    }

    fn read_operation(&mut self, node: Node) {
        let written = self.field_text(node, &["operator", "operators"]);
        let operands = children(node);
        if let (Some(operator), [left, right, ..]) =
            (OPERATORS.into_iter().find(|known| *known == written), &operands[..])
        {
            let operation =
                Operation { operator, left: self.term(*left), right: self.term(*right) };
            self.outline.operations.push(operation);
        }
        if is_in(written, "&& || ?? and or") {
            self.visit_conditions(operands)
        } else {
            self.visit_all(operands)
        }
    }

    /// Tells `cin >> a >> b` from a shift by the look of its leftmost operand.
    fn extracts_from_stream(&self, node: Node) -> bool {
        if self.grammar != Grammar::Cpp || self.field_text(node, &["operator"]) != ">>" {
            return false;
        }
        let lefts = std::iter::successors(Some(node), |node| field(*node, &["left"]));
        let stream = self.term(lefts.take(16).last().unwrap_or(node));
        is_in(stream.last(), "cin wcin")
            || self.outline.type_of(&stream).iter().any(|word| word.ends_with("stream"))
    }

    /// Visits what a path computes on its way: indices, arguments, and a root that is no name.
    fn visit_operands(&mut self, node: Node) {
        self.deeper(node, |reader, node| match reader.link(node) {
            Some(Link::Name | Link::Member { object: None, .. }) => {}
            Some(Link::Member { object: Some(inner), .. } | Link::Transparent(inner)) => {
                reader.visit_operands(inner)
            }
            Some(Link::Element(object)) => {
                reader.visit_operands(object);
                reader.visit_all(children(node).into_iter().skip(1));
            }
            Some(Link::Call(_)) | None => reader.dispatch(node),
        });
    }

    pub(super) fn write(&mut self, target: Node, operator: &str, value: Option<Node>, whole: Node) {
        if self.link(target).is_none() && target.named_child_count() > 0 {
            for part in children(target) {
                self.deeper(part, |reader, part| reader.write(part, operator, None, whole));
            }
            return;
        }
        let value = value.map(|value| self.term(value));
        let action = Action::Write { operator: operator.to_owned(), value };
        self.record(self.term(target), action, whole);
        self.visit_operands(target);
    }

    fn call(&mut self, node: Node, callee: Node) {
        let mut term = self.term(node);
        term.path.pop();
        let arguments = match field(node, &["arguments", "body", "value"]) {
            Some(list) if is_in(list.kind(), "generator_expression template_string") => vec![list],
            Some(list) => children(list),
            None => Vec::new(),
        };
        if is_in(term.last(), "require __import__ import_module") || callee.kind() == "import" {
            arguments.iter().take(1).for_each(|module| drop(self.import_named_by(*module)));
        }
        let action = Action::Call(arguments.iter().map(|argument| self.term(*argument)).collect());
        self.record(term.clone(), action, node);
        if node.kind() == "method_invocation" {
            field(node, &["object"]).into_iter().for_each(|object| self.visit_operands(object));
        } else {
            self.visit_operands(callee);
        }
        arguments.into_iter().for_each(|argument| self.pass(argument, &term));
        if let Some(body) = children(node).pop().filter(|last| last.kind() == "class_body") {
            self.read_anonymous_class(body, term.last());
        }
    }

    /// Visits an argument. If it is a function, it runs as often as the callee pleases.
    pub(super) fn pass(&mut self, argument: Node, callee: &Term) {
        let value = field(argument, &["value"]).filter(|_| argument.kind() == "keyword_argument");
        let argument = value.unwrap_or(argument);
        let is_adaptor = is_in(callee.last(), ADAPTORS);
        let may_be_function = is_adaptor
            && (self.term(argument).is_storage() || is_in(self.term(argument).root(), "partial"));
        if !is_lambda(argument) && !may_be_function {
            return self.visit(argument);
        }
        let passed_to = callee.last().to_owned();
        let repeats = !is_in(&passed_to, RUNS_ONCE);
        let kind = RegionKind::Callback { passed_to, repeats, source: callee.receiver() };
        self.within(kind, argument, |reader| {
            if is_lambda(argument) {
                reader.deeper(argument, Self::read_callback)
            } else {
                reader.visit(argument)
            }
        });
    }
}

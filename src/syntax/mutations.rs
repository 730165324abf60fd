//! Small changes to a source file, of the kind that a student's slip would be.

use std::ops::Range;

use tree_sitter::Node;

use super::parse::{MAX_DEPTH, children, deadline, field, parse, text_of};
use super::{Grammar, is_in};

const OPERATIONS: &str = "binary_expression binary_operator comparison_operator boolean_operator \
    assignment_expression augmented_assignment augmented_assignment_expression compound_assignment_expr \
    range_expression";
const CHOICES: &str = "if_statement if_expression elif_clause";
const STATEMENTS: &str = "expression_statement break_statement continue_statement";
const NUMBERS: &str = "number_literal integer integer_literal decimal_integer_literal number";
/// A change in these is to a size or a type, and not to what the program does.
const DECLARATIONS: &str = "array_declarator array_type dimensions_expr attribute_item";

#[rustfmt::skip]
const SWAPS: &[(&str, &[&str])] = &[
    ("<", &["<=", ">"]), ("<=", &["<", "=="]), (">", &[">=", "<"]), (">=", &[">", "=="]),
    ("==", &["!="]), ("!=", &["=="]), ("===", &["!=="]), ("!==", &["==="]),
    ("&&", &["||"]), ("||", &["&&"]), ("and", &["or"]), ("or", &["and"]),
    ("+", &["-"]), ("-", &["+"]), ("*", &["+"]), ("/", &["*"]), ("//", &["*"]), ("%", &["/"]),
    ("+=", &["-=", "="]), ("-=", &["+="]), ("*=", &["+="]), ("..", &["..="]), ("..=", &[".."]),
    ("min", &["max"]), ("max", &["min"]),
    ("true", &["false"]), ("false", &["true"]), ("True", &["False"]), ("False", &["True"]),
];

pub struct Mutation {
    pub span: Range<usize>,
    pub new: String,
}

pub fn mutations(grammar: Grammar, text: &str) -> Vec<Mutation> {
    let mut finder = Finder { grammar, text, found: Vec::new() };
    if let Some(tree) = parse(grammar, text, deadline()) {
        finder.visit(tree.root_node(), 0);
    }
    finder.found
}

struct Finder<'a> {
    grammar: Grammar,
    text: &'a str,
    found: Vec<Mutation>,
}

impl Finder<'_> {
    fn add(&mut self, node: Node, new: impl Into<String>) {
        let (span, new) = (node.byte_range(), new.into());
        self.found.extend((new != text_of(node, self.text)).then_some(Mutation { span, new }));
    }

    fn swap(&mut self, node: Node) {
        let swaps = SWAPS.iter().filter(|(old, _)| *old == text_of(node, self.text));
        Vec::from_iter(swaps.flat_map(|(_, new)| *new))
            .into_iter()
            .for_each(|new| self.add(node, *new));
    }

    fn visit(&mut self, node: Node, depth: usize) {
        let (kind, text, parts) = (node.kind(), self.text, children(node));
        if depth > MAX_DEPTH || is_in(kind, DECLARATIONS) {
            return;
        } else if is_in(kind, OPERATIONS) {
            for operator in node.children(&mut node.walk()).filter(|child| !child.is_named()) {
                self.swap(operator);
                if is_in(operator.kind(), "&& || and or") {
                    parts.iter().for_each(|side| self.add(node, text_of(*side, text)));
                }
            }
        } else if let Some(condition) = field(node, &["condition"]).filter(|_| is_in(kind, CHOICES))
        {
            let truths = match self.grammar {
                Grammar::C | Grammar::Cpp => ["(1)", "(0)"],
                Grammar::Java | Grammar::JavaScript => ["(true)", "(false)"],
                Grammar::Python => ["True", "False"],
                Grammar::Rust => ["true", "false"],
            };
            // Whether a script's own code runs is no slip in its logic.
            if text_of(condition, text).contains("__name__")
                || text_of(condition, text).contains("require.main")
            {
                return parts.into_iter().skip(1).for_each(|part| self.visit(part, depth + 1));
            }
            truths.into_iter().for_each(|truth| self.add(condition, truth));
        } else if is_in(kind, STATEMENTS) && parts.first().is_none_or(|it| is_simple(*it)) {
            self.add(node, if self.grammar == Grammar::Python { "pass" } else { ";" });
        } else if let Some(number) =
            text_of(node, text).parse::<i32>().ok().filter(|_| is_in(kind, NUMBERS))
        {
            let near = [number.checked_add(1), Some(number - 1).filter(|it| *it >= 0)];
            near.into_iter().flatten().for_each(|new| self.add(node, new.to_string()));
        } else if is_in(kind, "call call_expression method_invocation") {
            self.visit_call(node);
        } else if parts.is_empty() && is_in(kind, "true false boolean_literal") {
            self.swap(node);
        }
        parts.into_iter().for_each(|part| self.visit(part, depth + 1));
    }

    fn visit_call(&mut self, call: Node) {
        let Some(function) = field(call, &["function", "name"]) else { return };
        let name = field(function, &["field", "property", "attribute", "name"]).unwrap_or(function);
        let arguments = field(call, &["arguments"]).map(children).unwrap_or_default();
        match (text_of(name, self.text), &arguments[..]) {
            ("abs" | "fabs" | "labs", [only]) => {
                self.add(call, format!("({})", text_of(*only, self.text)))
            }
            ("range", [end] | [_, end, ..]) => {
                self.add(*end, format!("{} - 1", text_of(*end, self.text)))
            }
            _ => self.swap(name),
        }
    }
}

/// In Rust a loop or an `if` stands in a statement, and in Python so does a docstring.
fn is_simple(expression: Node) -> bool {
    !is_in(
        expression.kind(),
        "string if_expression for_expression while_expression loop_expression match_expression",
    )
}

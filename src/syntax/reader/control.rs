//! Records blocks, loops, branches and jumps.

use tree_sitter::Node;

use super::Reader;
use crate::syntax::Grammar;
use crate::syntax::facts::*;
use crate::syntax::parse::{children, field, fields};

impl Reader<'_> {
    pub(super) fn read_control(&mut self, node: Node) -> bool {
        match node.kind() {
            "compound_statement" | "block" | "statement_block" | "catch_clause"
                if self.grammar != Grammar::Python =>
            {
                self.within(RegionKind::Block, node, |reader| {
                    field(node, &["parameter"])
                        .into_iter()
                        .for_each(|caught| reader.declare_locals(caught, None));
                    reader.visit_children(node);
                });
            }
            "try_statement" | "try_with_resources_statement" => {
                self.within(RegionKind::Try, node, |reader| reader.visit_children(node));
            }
            "for_statement"
            | "for_range_loop"
            | "enhanced_for_statement"
            | "for_in_statement"
            | "for_expression"
            | "while_statement"
            | "do_statement"
            | "while_expression"
            | "loop_expression" => {
                self.within(RegionKind::Block, node, |reader| reader.read_loop(node));
            }
            "list_comprehension"
            | "set_comprehension"
            | "dictionary_comprehension"
            | "generator_expression" => {
                self.read_clauses(node, children(node).get(1..).unwrap_or_default());
            }
            "if_statement" | "if_expression" | "conditional_expression" | "ternary_expression" => {
                self.within(RegionKind::Block, node, |reader| reader.read_if(node));
            }
            "switch_statement" | "switch_expression" | "match_expression" | "match_statement" => {
                self.visit_conditions(field(node, &["condition", "value", "subject"]));
                self.read_arms(field(node, &["body"]).map(children).unwrap_or_default());
            }
            "return_statement" | "return_expression" | "throw_statement" | "raise_statement" => {
                self.jump(node, true)
            }
            "break_statement"
            | "continue_statement"
            | "break_expression"
            | "continue_expression"
            | "goto_statement" => self.jump(node, false),
            "yield" | "yield_expression" | "co_yield_statement" => {
                let function = self.outline.regions[self.region].function;
                self.outline.functions[function].yields = true;
                self.visit_children(node);
            }
            _ => return false,
        }
        true
    }

    fn jump(&mut self, node: Node, leaves_function: bool) {
        self.visit_children(node);
        let Span { start, end } = self.span(node);
        self.outline.jumps.push(Jump { leaves_function, start, end, region: self.region });
    }

    fn read_loop(&mut self, node: Node) {
        let pattern = field(node, &["declarator", "name", "left", "pattern"]);
        let source = field(node, &["right", "value"]);
        let mut once =
            [fields(node, "initializer"), fields(node, "init"), fields(node, "alternative")]
                .concat();
        once.extend(source);
        self.visit_all(once.iter().copied());
        let source = source.map(|source| self.term(source));
        self.within(RegionKind::Loop { source: source.clone() }, node, |reader| {
            if let Some(pattern) = pattern {
                let element = source.map(|source| source.then(ELEMENT));
                reader.declare_loop_variable(node, pattern, element);
            }
            reader.visit_conditions(fields(node, "condition"));
            let repeated = ["update", "increment", "body"];
            reader.visit_all(repeated.into_iter().flat_map(|name| fields(node, name)));
        });
    }

    /// Each `for` of a comprehension is a loop around the clauses after it, and the element comes last.
    fn read_clauses(&mut self, whole: Node, clauses: &[Node]) {
        let Some((clause, rest)) = clauses.split_first() else {
            return self.visit_all(field(whole, &["body"]));
        };
        self.deeper(*clause, |reader, clause| {
            let (Some(pattern), Some(source)) =
                (field(clause, &["left"]), field(clause, &["right"]))
            else {
                reader.visit_conditions([clause]);
                return reader.read_clauses(whole, rest);
            };
            reader.visit(source);
            let source = reader.term(source);
            reader.within(RegionKind::Loop { source: Some(source.clone()) }, whole, |reader| {
                reader.declare_locals(pattern, Some(source.then(ELEMENT)));
                reader.read_clauses(whole, rest);
            });
        });
    }

    fn read_if(&mut self, node: Node) {
        let mut arms = children(node);
        // Python's `a if condition else b` has no fields.
        let Some(condition) = field(node, &["condition"]).or_else(|| arms.get(1).copied()) else {
            return;
        };
        arms.retain(|arm| *arm != condition);
        self.visit_conditions([condition]);
        self.read_arms(arms);
    }

    fn read_arms(&mut self, arms: Vec<Node>) {
        let choice = self.outline.regions.len();
        for arm in arms {
            // `elif solve():` runs after the conditions before it, and before its own block.
            if arm.kind() == "elif_clause" {
                self.visit_conditions(field(arm, &["condition"]));
            }
            self.within(RegionKind::Arm { choice }, arm, |reader| match arm.kind() {
                "elif_clause" => reader.visit_all(field(arm, &["consequence"])),
                "match_arm" => {
                    let pattern = field(arm, &["pattern"]);
                    if let Some(bound) = pattern.and_then(|pattern| pattern.named_child(0)) {
                        reader.declare_locals(bound, None);
                    }
                    reader.visit_all(pattern.and_then(|pattern| field(pattern, &["condition"])));
                    reader.visit_all(field(arm, &["value"]));
                }
                _ => reader.visit(arm),
            });
        }
    }
}

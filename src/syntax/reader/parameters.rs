//! Records a function's parameters.

use std::collections::HashSet;

use tree_sitter::Node;

use super::Reader;
use super::declarator::Declarator;
use super::functions::is_lambda;
use super::variables::Declared;
use crate::syntax::facts::*;
use crate::syntax::parse::{children, field};
use crate::syntax::{Grammar, is_in, words};
use crate::text::pattern;

impl<'a> Reader<'a> {
    pub(super) fn parameter_nodes<'t>(&self, function: Node<'t>) -> Vec<Node<'t>> {
        match field(function, &["parameters", "parameter"]) {
            _ if self.grammar.is_c_family() => self.c_parameters(function),
            Some(only) if only.kind() == "identifier" => vec![only],
            Some(list) => children(list)
                .into_iter()
                .filter(|node| !node.kind().ends_with("separator"))
                .collect(),
            None => Vec::new(),
        }
    }

    pub(super) fn parameter_names(&self, function: Node) -> Vec<&'a str> {
        let nodes = self.parameter_nodes(function);
        nodes.into_iter().filter_map(|node| words(self.text(node)).next()).collect()
    }

    /// What a Python class calls `self`, if not that. A class may also be a mere home for functions,
    /// so it takes a special method, or a call of a method through the first parameter.
    pub(super) fn unusual_receiver(&self, class_body: Node) -> Option<&'a str> {
        let mut methods = children(class_body);
        methods
            .retain(|node| self.grammar == Grammar::Python && node.kind() == "function_definition");
        let name = |method: &Node| self.field_text(*method, &["name"]);
        let names: HashSet<&str> = methods.iter().map(name).collect();
        methods.iter().find_map(|method| {
            let first = *self.parameter_names(*method).first().filter(|first| **first != SELF)?;
            let is_special = is_in(name(method), "__init__ __str__ __repr__ __call__");
            let mut calls = pattern!(r"(\w+)\.(\w+)\(").captures_iter(self.text(*method));
            (is_special || calls.any(|call| &call[1] == first && names.contains(&call[2])))
                .then_some(first)
        })
    }

    /// Declares the parameters, `self` apart, and says how many arguments they take.
    pub(super) fn read_parameters(
        &mut self,
        function: Node,
        is_method: bool,
    ) -> (Vec<VariableId>, std::ops::RangeInclusive<usize>) {
        let (mut ids, mut fewest, mut most) = (Vec::new(), 0, 0_usize);
        for node in self.parameter_nodes(function) {
            let first_word = words(self.text(node)).next();
            let is_receiver = is_method
                && self.grammar == Grammar::Python
                && first_word.is_some()
                && [Some(SELF), self.self_alias, self.class_alias].contains(&first_word);
            if is_receiver || node.kind() == "self_parameter" {
                continue;
            }
            let default = field(node, &["default_value", "value", "right"]);
            let is_variadic = ["splat", "spread", "rest_", "variadic"]
                .iter()
                .any(|part| node.kind().contains(part));
            most = if is_variadic { usize::MAX } else { most.saturating_add(1) };
            fewest += usize::from(default.is_none() && !is_variadic);
            self.visit_all(default);
            let first = self.outline.variables.len();
            self.declare_parameter(node, default);
            if self.outline.variables.len() == first {
                let declared = Declared::of_type(self.field_text(node, &["type"]));
                self.declare_name("", node, &declared, self.region);
            }
            ids.push(first);
        }
        let is_loose = self.grammar == Grammar::Cpp
            && (is_lambda(function) || self.field_text(function, &["declarator"]).contains("..."));
        (ids, if is_loose { 0..=usize::MAX } else { fewest..=most })
    }

    fn declare_parameter(&mut self, node: Node, default: Option<Node>) {
        let (pattern, mut declared) = if self.grammar.is_c_family() {
            let declarator = field(node, &["declarator"])
                .map(|node| Declarator::read(node, self.text))
                .unwrap_or_default();
            (declarator.name, self.c_declared(node, &declarator))
        } else {
            let pattern = field(node, &["name", "pattern", "left"]).unwrap_or(node);
            (Some(pattern), Declared::of_type(self.field_text(node, &["type"])))
        };
        declared.is_parameter = true;
        // A default is evaluated outside the function, where `used=used` still means the outer one.
        let outside = self.outline.regions[self.region].parent.unwrap_or(self.region);
        declared.value = default.map(|default| Term { region: outside, ..self.term(default) });
        pattern.into_iter().for_each(|pattern| self.declare(pattern, &declared, self.region));
    }
}

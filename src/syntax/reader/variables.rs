//! Records variables and where they live.

use tree_sitter::Node;

use super::Reader;
use super::declarator::Declarator;
use crate::syntax::facts::*;
use crate::syntax::names::Symbol;
use crate::syntax::parse::{children, field, fields, has_keyword};
use crate::syntax::{Grammar, is_in, words};

/// What a declaration says of each name in it.
#[derive(Clone, Default)]
pub struct Declared {
    pub written_type: String,
    pub binding: Binding,
    pub is_static: bool,
    pub is_parameter: bool,
    pub value: Option<Term>,
    pub visible_from: usize,
}

impl Declared {
    pub fn of_type(written: &str) -> Self {
        let written_type = written[..written.floor_char_boundary(240)].to_owned();
        Self { written_type, ..Self::default() }
    }
}

impl Reader<'_> {
    pub(super) fn read_variables(&mut self, node: Node) -> bool {
        match node.kind() {
            "declaration" | "field_declaration" if self.grammar.is_c_family() => {
                self.read_c_declaration(node)
            }
            "field_declaration" | "local_variable_declaration" | "constant_declaration"
                if self.grammar == Grammar::Java =>
            {
                for declarator in fields(node, "declarator") {
                    self.read_binding(node, declarator, self.region);
                }
            }
            "lexical_declaration" | "variable_declaration" => {
                let region =
                    if node.kind() == "lexical_declaration" { self.region } else { self.home() };
                for declarator in children(node) {
                    self.read_binding(node, declarator, region);
                }
            }
            "field_declaration"
            | "field_definition"
            | "resource"
            | "let_declaration"
            | "let_condition"
            | "static_item"
            | "const_item"
            | "catch_formal_parameter" => self.read_binding(node, node, self.region),
            "assignment" | "named_expression" => self.read_python_assignment(node),
            "as_pattern" => {
                self.visit_all(node.named_child(0));
                let value = node.named_child(0).map(|value| self.term(value));
                let declared = Declared { value, ..Declared::of_type("") };
                field(node, &["alias"])
                    .into_iter()
                    .for_each(|alias| self.assign_python(alias, None, &declared, node));
            }
            "global_statement" | "nonlocal_statement" => {
                for name in children(node) {
                    self.outer.insert((self.home(), self.text(name)));
                }
            }
            _ => return false,
        }
        true
    }

    /// One name or pattern with its value; `statement` holds the type and the modifiers.
    fn read_binding(&mut self, statement: Node, binding: Node, region: RegionId) {
        let Some(pattern) = field(binding, &["name", "pattern", "property"]) else { return };
        let value = field(binding, &["value"]);
        if value.is_some_and(|value| self.read_require(pattern, value)) {
            return;
        }
        let has = |keyword| has_keyword(statement, keyword, self.text);
        let written = self.field_text(statement, &["type"]);
        let is_cell = |word: &str| {
            word.starts_with("Atomic") || is_in(word, "Mutex RwLock Cell RefCell UnsafeCell")
        };
        let mut declared =
            Declared::of_type(&[written, self.field_text(binding, &["dimensions"])].concat());
        declared.is_static = has("static") || statement.kind() == "constant_declaration";
        declared.value = value.map(|value| self.term(value));
        declared.binding = match statement.kind() {
            "const_item" => Binding::Constant,
            "static_item" if has("mut") || words(written).any(is_cell) => Binding::Mutable,
            "static_item" | "constant_declaration" => Binding::Final,
            _ if has("final") || has("const") => Binding::Final,
            _ => Binding::Assignable,
        };
        if statement.kind().starts_with("let_") {
            declared.visible_from = self.span(statement).end;
        } else if self.grammar == Grammar::Java {
            declared.visible_from = self.span(pattern).start;
        }
        self.declare_with_value(pattern, value, &declared, region);
        self.visit_all(field(binding, &["alternative"]));
    }

    pub(super) fn declare_with_value(
        &mut self,
        pattern: Node,
        value: Option<Node>,
        declared: &Declared,
        region: RegionId,
    ) {
        self.declare(pattern, declared, region);
        if let Some(value) = value
            && !self.bind_function(pattern, value, region, declared.visible_from)
        {
            self.visit(value);
        }
    }

    fn read_python_assignment(&mut self, node: Node) {
        let Some(target) = field(node, &["left", "name"]) else { return };
        let value = field(node, &["right", "value"]);
        let written = self.field_text(node, &["type"]);
        // An annotated name in a class body describes instances, as in a dataclass, unless it is marked otherwise.
        let is_instances = !written.is_empty()
            && !written.contains("ClassVar")
            && value.is_none_or(|_| self.in_dataclass);
        let is_static = self.type_name(self.home()).is_some() && !is_instances;
        let term = value.map(|value| self.term(value));
        let declared = Declared { is_static, value: term, ..Declared::of_type(written) };
        if !value.is_some_and(|value| self.assign_function(target, value)) {
            self.assign_python(target, value, &declared, node);
            self.visit_all(value);
        }
    }

    /// The first assignment to a name in a Python scope declares it.
    fn assign_python(
        &mut self,
        target: Node,
        value: Option<Node>,
        declared: &Declared,
        whole: Node,
    ) {
        let (home, name) = (self.home(), self.text(target));
        if self.link(target).is_none() || target.kind() == "parenthesized_expression" {
            let (parts, values) = (children(target), value.map(children).unwrap_or_default());
            let pairs_up = parts.len() == values.len()
                && value.is_some_and(|value| value.kind() == "expression_list");
            for (index, part) in parts.into_iter().enumerate() {
                let value = values.get(index).copied().filter(|_| pairs_up);
                let term = value.map(|value| self.term(value)).or(declared.value.clone());
                let declared = Declared { value: term, ..declared.clone() };
                self.deeper(part, |reader, part| {
                    reader.assign_python(part, value, &declared, whole)
                });
            }
        } else if target.kind() != "identifier"
            || self.outer.contains(&(home, name))
            || self.outline.names.is_declared_in(home, name)
        {
            self.write(target, "=", value, whole);
        } else {
            self.declare(target, declared, home);
            if self.outline.loops_around(self.region).next().is_some() {
                self.write(target, "=", value, whole);
            }
        }
    }

    pub(super) fn declare_loop_variable(&mut self, node: Node, pattern: Node, value: Option<Term>) {
        let declared = Declared { value, ..Declared::of_type(self.field_text(node, &["type"])) };
        match self.grammar {
            Grammar::Python => self.assign_python(pattern, None, &declared, pattern),
            Grammar::JavaScript if field(node, &["kind"]).is_none() => {
                self.write(pattern, "=", None, pattern)
            }
            Grammar::C | Grammar::Cpp => {
                let declarator = Declarator::read(pattern, self.text);
                let declared =
                    Declared { value: declared.value, ..self.c_declared(node, &declarator) };
                if let Some(name) = declarator.name {
                    self.declare(name, &declared, self.region);
                }
            }
            _ => self.declare(pattern, &declared, self.region),
        }
    }

    pub(super) fn declare_locals(&mut self, pattern: Node, value: Option<Term>) {
        self.declare(pattern, &Declared { value, ..Declared::of_type("") }, self.region);
    }

    /// Declares every name that a pattern binds.
    pub(super) fn declare(&mut self, pattern: Node, declared: &Declared, region: RegionId) {
        let mut pending = vec![pattern];
        while let Some(node) = pending.pop() {
            let kind = node.kind();
            if kind.ends_with("identifier") && node.named_child_count() == 0
                || kind == "shorthand_property_identifier_pattern"
            {
                self.declare_name(self.text(node), node, declared, region);
            } else if kind != "scoped_identifier" {
                let unbound =
                    [field(node, &["type"]), field(node, &["key"]), field(node, &["right"])];
                let parts = children(node).into_iter().rev();
                pending.extend(parts.filter(|part| !unbound.contains(&Some(*part))));
            }
        }
    }

    pub(super) fn declare_name(
        &mut self,
        name: &str,
        node: Node,
        declared: &Declared,
        region: RegionId,
    ) {
        let storage = match (&self.outline.regions[region].kind, declared.is_static) {
            _ if declared.is_parameter => Storage::Parameter,
            (RegionKind::Module(_), _) => Storage::Global,
            (RegionKind::Type(_), true) => Storage::StaticMember,
            (RegionKind::Type(_), false) => Storage::Field,
            (_, true) => Storage::StaticLocal,
            (_, false) => Storage::Local,
        };
        let at = self.span(node).start;
        let visible_from = if self.grammar.is_c_family() { at } else { declared.visible_from };
        let symbol = Symbol::Variable(self.outline.variables.len());
        self.outline.bind(region, name, visible_from, symbol);
        self.outline.variables.push(Variable {
            name: name.to_owned(),
            at,
            region,
            storage,
            binding: declared.binding,
            declared: declared.written_type.clone(),
            value: declared.value.clone(),
            owner: self.type_name(region),
        });
    }
}

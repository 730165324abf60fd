//! Records functions, named or not.

use tree_sitter::Node;

use super::Reader;
use super::variables::Declared;
use crate::syntax::facts::*;
use crate::syntax::names::Symbol;
use crate::syntax::parse::{children, field, has_keyword};
use crate::syntax::{Grammar, is_in, words};

/// Methods that a language or its library calls by itself.
const IMPLICIT: &str = "run call compute next hasNext iterator into_iter fmt toString compare compareTo cmp drop \
    default from from_str tryAdvance actionPerformed paintComponent [Symbol.iterator]";

/// How a function is known.
pub struct Signature {
    pub name: String,
    pub owner: Option<String>,
    /// Where the name is bound, unless the function has an owner.
    pub region: RegionId,
    pub visible_from: usize,
}

pub fn is_lambda(node: Node) -> bool {
    matches!(
        node.kind(),
        "lambda_expression"
            | "lambda"
            | "closure_expression"
            | "arrow_function"
            | "function_expression"
            | "generator_function"
    )
}

impl<'a> Reader<'a> {
    pub(super) fn read_function(&mut self, node: Node) -> bool {
        match node.kind() {
            "function_definition" if self.grammar.is_c_family() => match self.c_signature(node) {
                Some(signature) => self.define(node, signature),
                None => return false,
            },
            "function_definition"
            | "function_item"
            | "method_declaration"
            | "constructor_declaration"
            | "compact_constructor_declaration"
            | "function_declaration"
            | "generator_function_declaration"
            | "method_definition"
            | "macro_definition" => {
                if field(node, &["body"]).is_some() || node.kind() == "macro_definition" {
                    let name = self.field_text(node, &["name"]).to_owned();
                    self.define(node, Signature { name, ..self.signature_in_place() });
                }
            }
            "decorated_definition" => self.read_decorated(node),
            _ if is_lambda(node) => {
                let kind =
                    RegionKind::Callback { passed_to: String::new(), repeats: false, source: None };
                self.within(kind, node, |reader| reader.read_callback(node));
            }
            _ => return false,
        }
        true
    }

    pub(super) fn signature_in_place(&self) -> Signature {
        let region = if self.grammar == Grammar::Rust { self.region } else { self.home() };
        Signature { name: String::new(), owner: None, region, visible_from: 0 }
    }

    fn read_decorated(&mut self, node: Node) {
        let decorators = children(node);
        let has = |name: &str| {
            decorators
                .iter()
                .any(|part| part.kind() == "decorator" && self.text(*part).contains(name))
        };
        let (in_dataclass, is_class_method) = (has("dataclass"), has("classmethod"));
        let before = (self.in_dataclass, self.class_alias);
        self.in_dataclass |= in_dataclass;
        if is_class_method {
            self.class_alias = field(node, &["definition"])
                .and_then(|method| words(self.field_text(method, &["parameters"])).next());
        }
        self.visit_children(node);
        (self.in_dataclass, self.class_alias) = before;
    }

    /// Reads an anonymous function as part of the present one, unless it has a way to call itself.
    pub(super) fn read_callback(&mut self, node: Node) {
        let Some(name) = self.own_name(node) else {
            self.read_parameters(node, false);
            return self.visit_all(field(node, &["body"]));
        };
        self.record_read(name, node);
        let (name, region) = (name.to_owned(), self.region);
        self.define(node, Signature { name, owner: None, region, visible_from: 0 });
    }

    /// The name by which an anonymous function can call itself.
    fn own_name(&self, node: Node) -> Option<&'a str> {
        field(node, &["name"]).map(|name| self.text(name)).or_else(|| self.self_parameter(node))
    }

    /// The first parameter of a lambda that recurses by being handed itself, as in `self(self, n - 1)`.
    fn self_parameter(&self, node: Node) -> Option<&'a str> {
        let first = *self.parameter_nodes(node).first()?;
        let name = words(self.text(first)).next_back()?;
        let body = self.field_text(node, &["body"]);
        let passes_itself =
            [",", ")"].iter().any(|end| body.contains(&format!("{name}({name}{end}")));
        let is_this = self.text(first).starts_with("this ")
            || self.field_text(node, &["declarator"]).starts_with("(this ");
        // A combinator takes the lambda alone, and hands it itself before its other arguments.
        let is_wrapped = || {
            let before = self.text.get(..node.start_byte()).unwrap_or_default().trim_end();
            let after = self.text.get(node.end_byte()..).unwrap_or_default().trim_start();
            before.ends_with(['(', '{'])
                && after.starts_with([')', '}'])
                && self.parameter_nodes(node).len() > 1
        };
        let is_called = || {
            body.match_indices(&format!("{name}(")).any(|(at, _)| {
                !body[..at].ends_with(|c: char| c.is_alphanumeric() || "_.".contains(c))
            })
        };
        ((passes_itself || is_this || is_wrapped()) && is_called()).then_some(name)
    }

    /// Defines `value` under the name that a declaration gives it, if it is a function.
    pub(super) fn bind_function(
        &mut self,
        name: Node,
        value: Node,
        region: RegionId,
        visible_from: usize,
    ) -> bool {
        let name = self.text(name).trim_matches(['"', '\'']).to_owned();
        let signature = Signature { name, owner: None, region, visible_from };
        if is_lambda(value) {
            self.deeper(value, |reader, value| reader.define(value, signature));
            return true;
        }
        // In `const solve = memoize(n => ..)` the lambda calls itself by the variable's name.
        let arguments = field(value, &["arguments"]).map(children).unwrap_or_default();
        let [lambda] = arguments[..] else { return false };
        let calls_itself = self.text(lambda).contains(&format!("{}(", signature.name));
        if !is_lambda(lambda) || !calls_itself || self.term(value).path.len() != 2 {
            return false;
        }
        self.deeper(lambda, |reader, lambda| reader.define(lambda, signature));
        true
    }

    /// Defines `value` under the name that an assignment gives it, if it is a function.
    pub(super) fn assign_function(&mut self, target: Node, value: Node) -> bool {
        if !is_lambda(value) {
            return false;
        }
        let term = self.term(target);
        let mut names: Vec<&str> = term.path.iter().map(String::as_str).collect();
        names.retain(|step| !is_in(step, "[] prototype"));
        let variable =
            self.outline.variable_of(&term).map(|(id, _)| self.outline.variables[id].region);
        let file = self.outline.ancestors(self.region).last().unwrap_or(self.region);
        let (name, owner, region) = match names[..] {
            [name] if self.grammar == Grammar::Python => (name, None, self.home()),
            [name] => (name, None, variable.unwrap_or(file)),
            ["module", "exports"] | [] => return false,
            [.., "exports" | OUTERMOST, name] => (name, None, file),
            [SELF, name] => (name, Some(self.outline.owner_at(self.region).unwrap_or(SELF)), file),
            [.., owner, name] => (name, Some(owner), file),
        };
        let (name, owner) = (name.to_owned(), owner.map(str::to_owned));
        let signature = Signature { name, owner, region, visible_from: 0 };
        self.deeper(value, |reader, value| reader.define(value, signature));
        true
    }

    fn define(&mut self, node: Node, signature: Signature) {
        let id = self.register(node, signature);
        let aliases = (self.class_alias, self.self_alias);
        let is_method = self.outline.functions[id].owner.is_some();
        if let Some(receiver) = self.receiver {
            match self.parameter_names(node).iter().position(|name| *name == receiver) {
                Some(0) if is_method => self.self_alias = Some(receiver),
                Some(_) => self.self_alias = None,
                None => {}
            }
        }
        if node.kind() == "method_definition" {
            self.class_alias = has_keyword(node, "static", self.text).then_some("this");
        }
        self.within(RegionKind::Function, node, |reader| {
            (reader.outline.functions[id].parameters, reader.outline.functions[id].arity) =
                reader.read_parameters(node, is_method);
            if is_lambda(node)
                && let Some(name) = reader.own_name(node)
            {
                reader.outline.bind(reader.region, name, 0, Symbol::Function(id));
            }
            if node.kind() == "macro_definition" {
                reader.read_macro_rules(node);
            }
            let is_code = |part: &Node| is_in(part.kind(), "field_initializer_list try_statement");
            reader.visit_all(children(node).into_iter().filter(is_code));
            reader.visit_all(field(node, &["body"]).filter(|body| body.kind() != "try_statement"));
        });
        (self.class_alias, self.self_alias) = aliases;
    }

    /// The rules of a Rust macro are loose tokens. Each function that they name counts as called.
    fn read_macro_rules(&mut self, node: Node) {
        let loops = words(self.text(node)).any(|word| is_in(word, "for while loop"));
        let kind = if loops { RegionKind::Loop { source: None } } else { RegionKind::Block };
        self.within(kind, node, |reader| {
            reader.visit_all(children(node).into_iter().filter_map(|rule| field(rule, &["right"])))
        });
    }

    fn register(&mut self, node: Node, signature: Signature) -> FunctionId {
        let Signature { name, owner, region, visible_from } = signature;
        let id = self.outline.functions.len();
        let names = &mut self.outline.names;
        if let Some(owner) = &owner {
            names.add_member(owner, &name, Symbol::Function(id));
        }
        let is_namespace = |owner: &String| {
            self.grammar == Grammar::Cpp
                && names.modules.contains(owner)
                && !names.types.contains_key(owner)
        };
        let owner = match owner {
            Some(owner) if !is_namespace(&owner) => Some(owner),
            _ => {
                self.outline.bind(region, &name, visible_from, Symbol::Function(id));
                self.type_name(region)
            }
        };
        let kind = match &owner {
            _ if is_lambda(node) => FunctionKind::Lambda,
            Some(owner) if *owner == name || is_in(&name, "__init__ __post_init__ constructor") => {
                FunctionKind::Constructor
            }
            Some(_)
                if name.starts_with("operator")
                    || name.starts_with(['~'])
                    || name.ends_with("__")
                    || is_in(&name, IMPLICIT) =>
            {
                FunctionKind::Implicit
            }
            _ => FunctionKind::Plain,
        };
        if owner.is_some() {
            self.outline.names.methods.entry(name.clone()).or_default().push(id);
        }
        let returns =
            Declared::of_type(self.field_text(node, &["type", "return_type"])).written_type;
        let region = self.outline.regions.len();
        let function = Function { returns, ..Function::new(name, kind, owner, region) };
        self.outline.functions.push(function);
        id
    }
}

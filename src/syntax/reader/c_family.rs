//! Records the declarations of C and C++.

use tree_sitter::Node;

use super::Reader;
use super::declarator::{Declarator, parameters};
use super::functions::{Signature, is_lambda};
use super::variables::Declared;
use crate::syntax::facts::*;
use crate::syntax::names::Symbol;
use crate::syntax::parse::{children, field, fields, has_keyword};
use crate::syntax::{Grammar, is_in, words};

impl<'a> Reader<'a> {
    pub(super) fn c_signature(&self, node: Node) -> Option<Signature> {
        let declarator = Declarator::read(field(node, &["declarator"])?, self.text);
        let (owner, name) = declarator.split_name()?;
        let owner = owner.map(|owner| self.text(owner).to_owned());
        let name = self.text(name).split_whitespace().collect();
        Some(Signature { name, owner, ..self.signature_in_place() })
    }

    pub(super) fn c_parameters<'t>(&self, function: Node<'t>) -> Vec<Node<'t>> {
        let list = field(function, &["declarator"])
            .and_then(|node| Declarator::read(node, self.text).parameters);
        list.map(|list| parameters(list, self.text)).unwrap_or_default()
    }

    /// What one declarator of a declaration or a parameter says about its variable.
    pub(super) fn c_declared(&self, node: Node, declarator: &Declarator) -> Declared {
        let has = |keyword| has_keyword(node, keyword, self.text);
        let base = field(node, &["type"]).map_or("", |base| match field(base, &["body"]) {
            Some(_) => self.field_text(base, &["name"]),
            None => self.text(base),
        });
        let binding = match (declarator.pointer_is_const, has("const")) {
            _ if has("constexpr") => Binding::Constant,
            (None | Some(true), true) => Binding::Constant,
            (Some(true), false) => Binding::Final,
            _ => Binding::Assignable,
        };
        let qualifier = if has("const") { "const " } else { "" };
        let base = &base[..base.floor_char_boundary(200)];
        Declared {
            binding,
            is_static: has("static") || has("thread_local"),
            ..Declared::of_type(&format!("{qualifier}{base}{}", declarator.shape))
        }
    }

    pub(super) fn read_c_declaration(&mut self, node: Node) {
        self.visit_all(field(node, &["type"]).filter(|base| field(*base, &["body"]).is_some()));
        let mut defaults =
            fields(node, "default_value").into_iter().chain(fields(node, "value")).peekable();
        let mut declarators = fields(node, "declarator").into_iter().peekable();
        while let Some(written) = declarators.next() {
            let mut declarator = Declarator::read(written, self.text);
            let next = declarators.peek().map_or(usize::MAX, Node::start_byte);
            declarator.value =
                declarator.value.or(defaults.next_if(|value| value.start_byte() < next));
            if let Some(list) = declarator.parameters {
                if !self.holds_arguments(list, &declarator) {
                    self.note_prototype(&declarator, list);
                    continue;
                }
                declarator.value = Some(list);
            }
            if !has_keyword(node, "extern", self.text) || declarator.value.is_some() {
                self.read_c_variable(node, &declarator);
            }
        }
    }

    /// `vector<int> v(n);` is parsed as a prototype. Only knowing that `n` is a variable tells otherwise.
    fn holds_arguments(&self, list: Node, declarator: &Declarator) -> bool {
        let in_function = matches!(
            self.outline.regions[self.home()].kind,
            RegionKind::Function | RegionKind::Callback { .. }
        );
        let Some(first) = children(list).first().and_then(|parameter| field(*parameter, &["type"]))
        else {
            return false;
        };
        let names_own_type = self.outline.names.types.contains_key(self.text(first));
        let is_bare = children(list).iter().all(|parameter| parameter.named_child_count() == 1);
        self.grammar == Grammar::Cpp
            && self.type_name(self.home()).is_none()
            && !names_own_type
            && (self.outline.variable_of(&self.term(first)).is_some()
                || (is_bare
                    && first.kind() == "type_identifier"
                    && declarator.shape.is_empty()
                    && in_function))
    }

    fn note_prototype(&mut self, declarator: &Declarator, list: Node) {
        let parameters = parameters(list, self.text);
        let is_required = |node: &&Node| node.kind() != "optional_parameter_declaration";
        let required = parameters.iter().filter(is_required).count();
        if let Some((_, name)) = declarator.split_name().filter(|_| required < parameters.len()) {
            let key = (self.text(name).to_owned(), parameters.len());
            self.outline.names.defaults.insert(key, required);
        }
    }

    fn read_c_variable(&mut self, node: Node, declarator: &Declarator) {
        let Some((owner, name)) = declarator.split_name() else { return };
        let value = declarator.value.map(|value| match children(value).as_slice() {
            [only] if is_in(value.kind(), "argument_list initializer_list") && is_lambda(*only) => {
                *only
            }
            _ => value,
        });
        let mut declared = self.c_declared(node, declarator);
        declared.value = value.map(|value| self.term(value));
        if let Some(owner) = owner {
            // This defines a static member that its class has declared.
            if let Some(Symbol::Variable(id)) =
                self.outline.names.member(self.text(owner), self.text(name)).first()
            {
                self.outline.variables[*id].value = declared.value;
            }
            return self.visit_all(value);
        }
        let made = words(self.field_text(node, &["type"]).split('<').next().unwrap_or_default())
            .next_back();
        if let Some(made) =
            made.filter(|_| declarator.shape.is_empty() && self.grammar == Grammar::Cpp)
        {
            self.construct(made, name, value);
        }
        self.declare_with_value(name, value, &declared, self.region);
    }

    /// Declaring an object calls its constructor.
    fn construct(&mut self, made: &str, name: Node, value: Option<Node>) {
        let arguments = match value {
            _ if !self.outline.names.types.contains_key(made) => return,
            Some(list) if is_in(list.kind(), "argument_list initializer_list parameter_list") => {
                children(list)
            }
            Some(_) => return,
            None => Vec::new(),
        };
        let argument = |node: Node| {
            let written = field(node, &["type"]).filter(|_| node.kind() == "parameter_declaration");
            self.term(written.unwrap_or(node))
        };
        let arguments = arguments.into_iter().map(argument).collect();
        let term = Term { path: vec![made.to_owned()], ..self.term(name) };
        self.record(term, Action::Call(arguments), name);
    }
}

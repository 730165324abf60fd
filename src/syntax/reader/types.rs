//! Records types and modules.

use tree_sitter::Node;

use super::Reader;
use super::declarator::Declarator;
use super::variables::Declared;
use crate::syntax::facts::*;
use crate::syntax::parse::{children, field, fields};
use crate::syntax::{is_in, words};

impl Reader<'_> {
    pub(super) fn read_type(&mut self, node: Node) -> bool {
        match node.kind() {
            "struct_specifier"
            | "class_specifier"
            | "union_specifier"
            | "class_declaration"
            | "interface_declaration"
            | "enum_declaration"
            | "record_declaration"
            | "class_definition"
            | "class"
            | "struct_item"
            | "enum_item"
            | "trait_item"
            | "impl_item" => {
                let written =
                    self.field_text(node, &["name", "type"]).split('<').next().unwrap_or_default();
                let name =
                    words(written).next_back().map_or_else(|| self.anonymous(node), str::to_owned);
                self.read_members(node, name);
            }
            "type_definition" => {
                let names: Vec<Node> = fields(node, "declarator")
                    .into_iter()
                    .filter_map(|name| Declarator::read(name, self.text).name)
                    .collect();
                let Some(base) = field(node, &["type"]) else { return true };
                match names.first() {
                    Some(name)
                        if field(base, &["body"]).is_some() && field(base, &["name"]).is_none() =>
                    {
                        self.read_members(base, self.text(*name).to_owned());
                    }
                    _ => self.visit(base),
                }
                let base = field(base, &["name"])
                    .filter(|_| base.kind().ends_with("specifier"))
                    .unwrap_or(base);
                names.into_iter().for_each(|name| self.note_type(self.text(name), self.text(base)));
            }
            "alias_declaration" | "type_item" => {
                self.note_type(self.field_text(node, &["name"]), self.field_text(node, &["type"]));
            }
            "namespace_definition" | "mod_item" => {
                let written = self.field_text(node, &["name"]);
                let name = words(written).next_back().unwrap_or_default().to_owned();
                self.outline.names.modules.insert(name.clone());
                let items = field(node, &["body"]).map(children).unwrap_or_default();
                self.within(RegionKind::Module(name), node, |reader| reader.visit_all(items));
            }
            "friend_declaration" => {
                // A friend is written in a class but belongs to the file.
                let class = self.region;
                self.region = self.outline.ancestors(class).last().unwrap_or(class);
                self.visit_children(node);
                self.region = class;
            }
            "object" | "dictionary" => self.read_literal(node),
            _ => return false,
        }
        true
    }

    /// A name that no source can spell.
    fn anonymous(&self, node: Node) -> String {
        format!("#{}", self.span(node).start)
    }

    fn note_type(&mut self, name: &str, bases: &str) {
        let known = self.outline.names.types.entry(name.to_owned()).or_default();
        known.extend(words(bases).take(16).map(str::to_owned));
    }

    fn read_members(&mut self, node: Node, name: String) {
        let heritage = |part: &Node| {
            is_in(
                part.kind(),
                "base_class_clause superclass super_interfaces class_heritage argument_list",
            )
        };
        self.note_type(&name, self.field_text(node, &["trait"]));
        for bases in children(node).into_iter().filter(heritage) {
            self.note_type(&name, self.text(bases));
        }
        let Some(body) = field(node, &["body"]) else { return };
        let outer_receiver = self.receiver;
        self.receiver = self.unusual_receiver(body);
        self.within(RegionKind::Type(name), node, |reader| {
            for component in field(node, &["parameters"]).map(children).unwrap_or_default() {
                let declared = Declared::of_type(reader.field_text(component, &["type"]));
                reader.declare(component, &declared, reader.region);
            }
            reader.visit_children(body);
        });
        self.receiver = outer_receiver;
    }

    /// Whoever is given an anonymous class may call any of its methods.
    pub(super) fn read_anonymous_class(&mut self, body: Node, base: &str) {
        let (name, first) = (self.anonymous(body), self.outline.functions.len());
        self.note_type(&name, base);
        self.within(RegionKind::Type(name.clone()), body, |reader| reader.visit_children(body));
        self.outline.functions[first..]
            .iter_mut()
            .filter(|method| method.owner.as_ref() == Some(&name))
            .for_each(|method| method.kind = FunctionKind::Implicit);
        self.record_read(&name, body);
    }

    /// An object or dictionary literal is the one instance of a nameless type, whose fields are its keys.
    fn read_literal(&mut self, node: Node) {
        let (name, outside) = (self.anonymous(node), self.region);
        self.note_type(&name, "");
        self.record_read(&name, node);
        self.within(RegionKind::Type(name), node, |reader| {
            let inside = reader.region;
            for entry in children(node) {
                let key = field(entry, &["key"]).unwrap_or(entry);
                let value = field(entry, &["value"]).unwrap_or(entry);
                if entry.kind() == "method_definition" {
                    reader.visit(entry);
                } else if node.kind() == "dictionary"
                    || !reader.bind_function(key, value, inside, 0)
                {
                    let name = words(reader.text(key)).next().unwrap_or_default();
                    reader.declare_name(name, key, &Declared::of_type(""), inside);
                    // The values are computed outside, where `this` still means what it did.
                    reader.region = outside;
                    reader.visit(entry);
                    reader.region = inside;
                }
            }
        });
    }
}

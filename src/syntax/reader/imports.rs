//! Records imports, and the short names that they introduce.

use tree_sitter::Node;

use super::Reader;
use crate::syntax::facts::Import;
use crate::syntax::parse::{children, field, fields};
use crate::syntax::{Grammar, is_in, words};

const MAX_SEGMENTS: usize = 16;

fn extended(prefix: &[String], written: &str) -> Vec<String> {
    let more = words(written).filter(|word| *word != "self").map(str::to_owned);
    prefix.iter().cloned().chain(more).take(MAX_SEGMENTS).collect()
}

impl Reader<'_> {
    pub(super) fn read_import(&mut self, node: Node) -> bool {
        match node.kind() {
            "preproc_include" => {
                drop(field(node, &["path"]).map(|path| self.import_named_by(path)))
            }
            "import_statement" if self.grammar == Grammar::JavaScript => {
                let module = field(node, &["source"])
                    .map(|source| self.import_named_by(source))
                    .unwrap_or_default();
                let clauses =
                    children(node).into_iter().filter(|part| part.kind() == "import_clause");
                clauses.flat_map(children).for_each(|binding| self.alias_module(binding, &module));
            }
            "import_statement" | "import_from_statement" => {
                let module = extended(&[], self.field_text(node, &["module_name"]));
                let names = fields(node, "name");
                if names.is_empty() {
                    self.import([module.clone(), vec!["*".to_owned()]].concat(), None, node);
                }
                names.into_iter().for_each(|name| self.import_tree(name, &module));
            }
            "import_declaration" => {
                let mut path =
                    extended(&[], node.named_child(0).map_or("", |name| self.text(name)));
                path.extend(self.text(node).contains('*').then(|| "*".to_owned()));
                self.import(path.clone(), path.last().map(String::as_str), node);
            }
            "use_declaration" | "extern_crate_declaration" => {
                field(node, &["argument", "name"])
                    .into_iter()
                    .for_each(|tree| self.import_tree(tree, &[]));
            }
            "using_declaration" | "package_declaration" | "template_parameter_list" => {}
            _ => return false,
        }
        true
    }

    fn import(&mut self, path: Vec<String>, alias: Option<&str>, node: Node) {
        if let Some(alias) = alias {
            self.outline.names.aliases.insert(alias.to_owned(), path.clone());
        }
        self.outline.imports.push(Import { path, at: self.span(node).start });
    }

    /// One name of a Python import, or a Rust `use` with its nested lists.
    fn import_tree(&mut self, node: Node, prefix: &[String]) {
        match node.kind() {
            "use_list" | "scoped_use_list" => {
                let prefix = extended(prefix, self.field_text(node, &["path"]));
                for item in children(field(node, &["list"]).unwrap_or(node)) {
                    self.deeper(item, |reader, item| reader.import_tree(item, &prefix));
                }
            }
            "aliased_import" | "use_as_clause" => {
                let path = extended(prefix, self.field_text(node, &["name", "path"]));
                self.import(path, Some(self.field_text(node, &["alias"])), node);
            }
            kind => {
                let mut path = extended(prefix, self.text(node));
                path.extend((kind == "use_wildcard").then(|| "*".to_owned()));
                self.import(path.clone(), path.last().map(String::as_str), node);
            }
        }
    }

    /// Records the module that a quoted or bracketed name stands for.
    pub(super) fn import_named_by(&mut self, name: Node) -> Vec<String> {
        let mut path = extended(&[], self.text(name));
        if self.grammar == Grammar::JavaScript {
            path.retain(|segment| !is_in(segment, "node js mjs cjs"));
        }
        self.import(path.clone(), None, name);
        path
    }

    /// Reads `const x = require("m")` as an import, so that `x` is no variable.
    pub(super) fn read_require(&mut self, pattern: Node, value: Node) -> bool {
        let term = self.term(value);
        let [root, _, members @ ..] = term.path.as_slice() else { return false };
        if self.grammar != Grammar::JavaScript
            || root != "require"
            || members.iter().any(|step| is_in(step, "() []"))
        {
            return false;
        }
        let before = self.outline.imports.len();
        self.visit(value);
        let module =
            self.outline.imports.get(before).map(|import| import.path.clone()).unwrap_or_default();
        self.alias_module(pattern, &extended(&module, &members.join(".")));
        true
    }

    fn alias_module(&mut self, binding: Node, module: &[String]) {
        if !is_in(binding.kind(), "named_imports object_pattern") {
            let alias = words(self.text(binding)).next_back().unwrap_or_default();
            self.outline.names.aliases.insert(alias.to_owned(), module.to_vec());
            return;
        }
        for item in children(binding) {
            let mut names = words(self.text(item));
            let original = names.next().unwrap_or_default();
            let alias = names.next_back().unwrap_or(original);
            self.import(extended(module, original), Some(alias), item);
        }
    }
}

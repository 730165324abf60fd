//! The statements at the top level of a script, and the global names that each reads and changes.

use std::collections::BTreeSet;
use std::ops::Range;

use tree_sitter::Node;

use super::parse::{MAX_DEPTH, children, deadline, field, parse, text_of};
use super::{Grammar, is_in};

const FUNCTIONS: &str = "function_definition lambda function_declaration function_expression \
    generator_function generator_function_declaration arrow_function method_definition";
const DEFINITIONS: &str = "function_definition class_definition decorated_definition \
    import_statement import_from_statement future_import_statement function_declaration \
    generator_function_declaration class_declaration export_statement hash_bang_line";
const ASSIGNMENTS: &str = "assignment named_expression for_statement for_in_clause for_in_statement \
    assignment_expression variable_declarator";
const UPDATES: &str = "augmented_assignment augmented_assignment_expression update_expression";
const PARTS: &str = "attribute subscript member_expression subscript_expression";

pub type Names = BTreeSet<String>;

#[derive(Debug, Default)]
pub struct Statement {
    pub span: Range<usize>,
    /// It defines or imports, and that is all.
    pub is_definition: bool,
    /// It calls something when it is reached, and not only in the body of a function.
    pub calls: bool,
    pub uses: Names,
    /// The names that it gives a value.
    pub binds: Names,
    /// The names whose values it may alter, at once or in a function that it defines.
    pub alters: Names,
    /// The names that such a function declares global, or in JavaScript assigns.
    pub rebinds: Names,
}

/// `None` if the text has errors, or passes the parser's limits.
pub fn statements(grammar: Grammar, text: &str) -> Option<Vec<Statement>> {
    let tree = parse(grammar, text, deadline()).filter(|tree| !tree.root_node().has_error())?;
    let read = |node: Node| {
        let is_definition = is_in(node.kind(), DEFINITIONS);
        let mut found = Statement {
            span: node.start_byte()..end_of(node),
            is_definition,
            ..Statement::default()
        };
        Reader { text, grammar }.visit(node, &mut found, 0).then_some(found)
    };
    children(tree.root_node()).into_iter().map(read).collect()
}

/// The parser counts a comment as part of a statement that has no semicolon.
fn end_of(mut node: Node) -> usize {
    let is_code = |child: &Node| !child.kind().ends_with("comment");
    while let Some(last) = node.children(&mut node.walk()).filter(is_code).last() {
        node = last;
    }
    node.end_byte()
}

struct Reader<'a> {
    text: &'a str,
    grammar: Grammar,
}

impl Reader<'_> {
    /// False if the syntax is too deep to follow.
    fn visit(&self, node: Node, found: &mut Statement, depth: usize) -> bool {
        let kind = node.kind();
        if depth > MAX_DEPTH {
            return false;
        }
        if is_in(kind, FUNCTIONS) || is_in(kind, "class_definition class_declaration") {
            return self.visit_scope(node, found, depth);
        }
        let mut skipped = None;
        match kind {
            "identifier" | "shorthand_property_identifier" => {
                found.uses.insert(text_of(node, self.text).into());
            }
            "attribute" => skipped = field(node, &["attribute"]),
            "keyword_argument" => skipped = field(node, &["name"]),
            "global_statement" => found.rebinds.extend(self.names(node)),
            "as_pattern_target" => found.binds.extend(self.names(node)),
            "import_statement" | "import_from_statement" => {
                found.binds.extend(self.names(node));
                return true;
            }
            "call" | "call_expression" | "new_expression" => {
                found.calls = true;
                let method = field(node, &["function"]).filter(|it| is_in(it.kind(), PARTS));
                let arguments = field(node, &["arguments"]).map(children).unwrap_or_default();
                let callee = field(node, &["function"]).map_or("", |it| text_of(it, self.text));
                let only_reads = is_in(callee, "print len str int range sum console.log");
                let arguments = arguments.into_iter().filter(|_| !only_reads);
                found
                    .alters
                    .extend(method.into_iter().chain(arguments).filter_map(|it| self.root(it)));
            }
            _ if is_in(kind, ASSIGNMENTS) || is_in(kind, UPDATES) => {
                let target = field(node, &["left", "name", "argument"]);
                if let Some(part) = target.filter(|target| is_in(target.kind(), PARTS)) {
                    found.alters.extend(self.root(part));
                } else if let Some(target) = target {
                    let declares = self.grammar == Grammar::Python
                        || is_in(kind, "variable_declarator for_in_statement");
                    let names = self.names(target);
                    if !declares {
                        found.rebinds.extend(names.clone());
                    }
                    found.binds.extend(names);
                    skipped = Some(target).filter(|_| !is_in(kind, UPDATES));
                    if declares && self.grammar == Grammar::JavaScript {
                        self.names(target).iter().for_each(|name| _ = found.rebinds.remove(name));
                    }
                }
            }
            _ => {}
        }
        let mut parts = children(node).into_iter().filter(|child| Some(*child) != skipped);
        if !is_in(
            kind,
            "list_comprehension set_comprehension dictionary_comprehension generator_expression",
        ) {
            return parts.all(|child| self.visit(child, found, depth + 1));
        }
        let mut inner = Statement::default();
        let is_read = parts.all(|child| self.visit(child, &mut inner, depth + 1));
        found.calls |= inner.calls;
        found.uses.extend(inner.uses.difference(&inner.binds).cloned());
        found.alters.extend(inner.alters.difference(&inner.binds).cloned());
        is_read
    }

    /// A function or a class, of whose names only those that it does not declare are global.
    fn visit_scope(&self, node: Node, found: &mut Statement, depth: usize) -> bool {
        let name = field(node, &["name"]);
        found.binds.extend(name.map(|name| text_of(name, self.text).to_owned()));
        let mut inner = Statement::default();
        let mut parts = children(node).into_iter().filter(|child| Some(*child) != name);
        let is_read = parts.all(|child| self.visit(child, &mut inner, depth + 1));
        let mut locals = Names::new();
        if let Some(list) = field(node, &["parameters", "parameter"]) {
            let each = if list.kind() == "identifier" { vec![list] } else { children(list) };
            for parameter in each {
                let default = field(parameter, &["value", "right"]).map(|it| self.names(it));
                found.uses.extend(default.into_iter().flatten());
                let untyped =
                    parameter.named_child(0).filter(|_| parameter.kind() == "typed_parameter");
                let name = field(parameter, &["name", "left"]).or(untyped);
                locals.extend(self.names(name.unwrap_or(parameter)));
            }
        }
        // A class's own names are not seen from its methods.
        if is_in(node.kind(), FUNCTIONS) {
            locals.extend(inner.binds.difference(&inner.rebinds).cloned());
        }
        found.uses.extend(inner.uses.difference(&locals).cloned());
        found.alters.extend(inner.alters.difference(&locals).cloned());
        found.rebinds.extend(inner.rebinds.difference(&locals).cloned());
        is_read
    }

    /// `a` in `a.b[c].d`.
    fn root(&self, mut node: Node) -> Option<String> {
        while is_in(node.kind(), PARTS) {
            node = field(node, &["object", "value"])?;
        }
        (node.kind() == "identifier").then(|| text_of(node, self.text).into())
    }

    fn names(&self, node: Node) -> Names {
        let (mut names, mut pending) = (Names::new(), vec![node]);
        while let Some(node) = pending.pop() {
            if is_in(node.kind(), "identifier shorthand_property_identifier_pattern") {
                names.insert(text_of(node, self.text).into());
            }
            pending.extend(children(node));
        }
        names
    }
}

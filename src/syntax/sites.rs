//! The places in one file at which a probe can be put in. Offsets are those of the text as written.

use std::iter::successors;
use std::ops::Range;

use tree_sitter::Node;

use super::parse::{MAX_DEPTH, deadline, field, fields, has_keyword, parse, text_of};
use super::{Grammar, is_in, words};

const LOOPS: &str = "while_statement do_statement for_statement for_range_loop for_in_statement \
    enhanced_for_statement while_expression loop_expression for_expression";
/// In C++ any other function may take its argument by reference, to give it a value.
const TAKE_VALUES: &str = "printf scanf putchar puts abs sqrt pow max min to_string push_back";

#[derive(Default)]
pub struct Sites {
    /// Outer ones come first.
    pub loops: Vec<Loop>,
    /// In C, C++ and Rust.
    pub functions: Vec<Function>,
    /// In C and C++.
    pub unset: Vec<Unset>,
}

pub struct Loop {
    /// With its label.
    pub whole: Range<usize>,
    pub body: Range<usize>,
    /// Each is empty if it has none.
    pub condition: Range<usize>,
    pub update: Range<usize>,
    /// It walks over a collection or a range.
    pub is_for_each: bool,
}

pub struct Function {
    pub name: String,
    /// With its braces.
    pub body: Range<usize>,
    pub has_result: bool,
}

/// A local variable that is declared with no value.
pub struct Unset {
    pub name: Range<usize>,
    /// Where its declaration ends. `None` in the head of a `for`, where no statement can follow.
    pub end: Option<usize>,
    /// The expressions that read it, or one of its elements.
    pub reads: Vec<Range<usize>>,
}

/// A node with the nodes around it, the outermost first. Tree-sitter searches for a parent each time.
type Path<'t> = [Node<'t>];

pub fn sites(grammar: Grammar, text: &str) -> Sites {
    let mut finder = Finder { grammar, text, sites: Sites::default(), in_scope: Vec::new() };
    if let Some(tree) = parse(grammar, text, deadline()) {
        finder.visit(&mut vec![tree.root_node()]);
    }
    finder.sites
}

struct Finder<'a> {
    grammar: Grammar,
    text: &'a str,
    sites: Sites,
    /// The unset variables whose reads are watched: which one, its dimensions, and where its scope ends.
    in_scope: Vec<(usize, usize, usize)>,
}

impl Finder<'_> {
    fn visit(&mut self, path: &mut Vec<Node>) {
        let Some(&node) = path.last().filter(|_| path.len() < MAX_DEPTH) else { return };
        match node.kind() {
            "function_definition" | "function_item" if !self.enter_function(node) => return,
            "declaration" if self.grammar.is_c_family() => self.add_unset(path),
            "identifier" => _ = self.add_read(path),
            kind if is_in(kind, LOOPS) && !node.has_error() => _ = self.add_loop(path),
            _ => {}
        }
        for child in node.named_children(&mut node.walk()) {
            path.push(child);
            self.visit(path);
            path.pop();
        }
    }

    fn add_loop(&mut self, path: &Path) -> Option<()> {
        let (node, around) = path.split_last()?;
        let label = around.last().filter(|parent| parent.kind() == "labeled_statement");
        let span = |names| field(*node, names).map_or(0..0, |part| part.byte_range());
        self.sites.loops.push(Loop {
            whole: label.unwrap_or(node).byte_range(),
            body: field(*node, &["body"])?.byte_range(),
            condition: span(&["condition"]),
            update: span(&["update", "increment"]),
            is_for_each: field(*node, &["right", "value"]).is_some(),
        });
        Some(())
    }

    /// False if it cannot be read, or runs while compiling, when no probe can.
    fn enter_function(&mut self, node: Node) -> bool {
        let Some(body) = field(node, &["body"]).filter(|_| !node.has_error()) else { return false };
        if !self.grammar.is_native() {
            return true;
        }
        let head = &self.text[node.start_byte()..body.start_byte()];
        if head.contains("const fn") || words(head).any(|word| is_in(word, "constexpr consteval")) {
            return false;
        }
        let before = head.split(['(', '<']).next().filter(|_| self.grammar == Grammar::Rust);
        let before = before.or(head.split('(').next()).unwrap_or_default();
        let is_void = words(before).any(|word| is_in(word, "void auto")) && !before.contains('*');
        self.sites.functions.extend(words(before).next_back().map(|name| Function {
            name: name.into(),
            body: body.byte_range(),
            has_result: field(node, &["type"]).is_some() && !is_void,
        }));
        true
    }

    fn add_unset(&mut self, path: &Path) {
        let [.., scope, node] = *path else { return };
        let has = |word| has_keyword(node, word, self.text);
        let is_in_head = scope.kind() == "for_statement";
        if !(is_in_head || is_in(scope.kind(), "compound_statement case_statement"))
            || ["static", "extern", "register", "thread_local"].into_iter().any(has)
        {
            return;
        }
        let is_number = field(node, &["type"])
            .is_some_and(|it| is_in(it.kind(), "primitive_type sized_type_specifier"));
        for declarator in fields(node, "declarator") {
            let parts =
                Vec::from_iter(successors(Some(declarator), |it| field(*it, &["declarator"])));
            let count = |kind| parts.iter().filter(|part| part.kind() == kind).count();
            let (dimensions, pointers) = (count("array_declarator"), count("pointer_declarator"));
            let Some(name) =
                parts.get(dimensions + pointers).filter(|it| it.kind() == "identifier")
            else {
                continue;
            };
            let is_plain = is_number || pointers > 0;
            // A later part of the declaration may give it its value, as `scanf` does.
            let mentions =
                words(text_of(node, self.text)).filter(|word| *word == text_of(*name, self.text));
            if mentions.count() > 1
                || (!is_plain && self.grammar == Grammar::Cpp)
                || (is_in_head && dimensions > 0)
            {
                continue;
            }
            let watched = (self.sites.unset.len(), dimensions, scope.end_byte());
            self.in_scope.extend(is_plain.then_some(watched));
            let end = (!is_in_head).then(|| node.end_byte());
            self.sites.unset.push(Unset { name: name.byte_range(), end, reads: Vec::new() });
        }
    }

    fn add_read(&mut self, path: &Path) -> Option<()> {
        let (&name, mut around) = path.split_last()?;
        self.in_scope.retain(|(.., end)| name.start_byte() < *end);
        let &(index, dimensions, _) = self.in_scope.iter().rfind(|(index, ..)| {
            self.text[self.sites.unset[*index].name.clone()] == *text_of(name, self.text)
        })?;
        let mut read = name;
        for _ in 0..dimensions {
            let outer = *around.split_off_last()?;
            let is_element =
                outer.kind() == "subscript_expression" && field(outer, &["argument"]) == Some(read);
            read = is_element.then_some(outer)?;
        }
        let mut whole = read;
        while around.last()?.kind() == "parenthesized_expression" {
            whole = *around.split_off_last()?;
        }
        let is_read = self.is_read(whole, around);
        self.sites.unset[index].reads.extend(is_read.then(|| read.byte_range()));
        Some(())
    }

    fn is_read(&self, node: Node, around: &Path) -> bool {
        let [.., outer, parent] = *around else { return false };
        let is = |name| field(parent, &[name]) == Some(node);
        let text = |node, name| field(node, &[name]).map_or("", |it| text_of(it, self.text));
        let is_c = self.grammar == Grammar::C;
        match parent.kind() {
            "assignment_expression" => is("right") || text(parent, "operator") != "=",
            "binary_expression" => is_c || is("left") || text(parent, "operator") != ">>",
            "pointer_expression" | "field_expression" => is_in(text(parent, "operator"), "* ->"),
            "init_declarator" => is("value") && !text(parent, "declarator").contains('&'),
            "array_declarator" => is("size"),
            "argument_list" => {
                is_c || words(text(outer, "function")).any(|word| is_in(word, TAKE_VALUES))
            }
            kind => is_in(
                kind,
                "unary_expression update_expression conditional_expression cast_expression \
                 subscript_expression subscript_argument_list return_statement condition_clause \
                 if_statement while_statement do_statement for_statement switch_statement",
            ),
        }
    }
}

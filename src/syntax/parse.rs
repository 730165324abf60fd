//! Runs tree-sitter within limits, and reads its nodes.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

use super::Grammar;

/// The most source that is read for one submission, before and after macros are expanded.
pub const MAX_BYTES: usize = 1 << 20;
/// The deepest syntax that is followed. It bounds every recursion over a tree.
pub const MAX_DEPTH: usize = 250;
/// Error recovery can take quadratic time, so parsing a submission has a deadline.
const MAX_TIME: Duration = Duration::from_secs(10);

/// Names are copied into many facts, so only this many bytes of one are kept.
const MAX_WORD: usize = 100;

/// Blanks the ends of overlong words, keeping every other byte at its offset.
pub fn shorten_words(text: &str) -> String {
    let (mut output, mut length) = (String::with_capacity(text.len()), 0);
    for c in text.chars() {
        length =
            if c.is_alphanumeric() || c == '_' || c == '$' { length + c.len_utf8() } else { 0 };
        if length > MAX_WORD {
            output.extend(std::iter::repeat_n(' ', c.len_utf8()))
        } else {
            output.push(c)
        }
    }
    output
}

pub fn deadline() -> Instant {
    Instant::now() + MAX_TIME
}

/// The tree of `text`, unless it is too large or the deadline passes.
pub fn parse(grammar: Grammar, text: &str, deadline: Instant) -> Option<Tree> {
    if text.len() > MAX_BYTES {
        return None;
    }
    let language = match grammar {
        Grammar::C => tree_sitter_c::LANGUAGE,
        Grammar::Cpp => tree_sitter_cpp::LANGUAGE,
        Grammar::Java => tree_sitter_java::LANGUAGE,
        Grammar::Python => tree_sitter_python::LANGUAGE,
        Grammar::Rust => tree_sitter_rust::LANGUAGE,
        Grammar::JavaScript => tree_sitter_javascript::LANGUAGE,
    };
    let mut parser = Parser::new();
    parser.set_language(&language.into()).ok()?;
    let mut watch = |_: &ParseState| {
        if Instant::now() < deadline { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let mut read = |offset: usize, _| text.as_bytes().get(offset..).unwrap_or_default();
    let options = ParseOptions::new().progress_callback(&mut watch);
    parser.parse_with_options(&mut read, None, Some(options))
}

pub fn text_of<'a>(node: Node, text: &'a str) -> &'a str {
    text.get(node.byte_range()).unwrap_or_default()
}

/// The named children, comments apart.
pub fn children(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk())
        .filter(|child| !child.kind().ends_with("comment"))
        .collect()
}

/// The child in the first of the fields `names` that the node has.
pub fn field<'t>(node: Node<'t>, names: &[&str]) -> Option<Node<'t>> {
    names.iter().find_map(|name| node.child_by_field_name(name))
}

pub fn fields<'t>(node: Node<'t>, name: &str) -> Vec<Node<'t>> {
    node.children_by_field_name(name, &mut node.walk()).collect()
}

/// Whether a keyword stands directly in the node or among its modifiers.
pub fn has_keyword(node: Node, keyword: &str, text: &str) -> bool {
    // Keywords come first, and the rest may be a long list of names that each ask again.
    node.children(&mut node.walk()).take(16).any(|child| match child.kind() {
        "modifiers"
        | "type_qualifier"
        | "storage_class_specifier"
        | "mutable_specifier"
        | "static get" => {
            super::words(text_of(child, text)).rev().take(16).any(|word| word == keyword)
        }
        kind => kind == keyword,
    })
}

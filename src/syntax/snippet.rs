//! Checks a few lines of code, and parts their last expression from what leads up to it.

use tree_sitter::Node;

use super::Grammar;
use super::parse::{MAX_BYTES, children, deadline, field, parse, text_of};
use crate::error::{Result, bail, error};
use crate::text::{self, pattern, quoted};
use crate::units::show_size;

/// The lines before the last expression, and that expression. It is empty if they end in a statement.
pub fn split(grammar: Grammar, code: &str) -> Result<(String, String)> {
    let (before, after) = match grammar {
        Grammar::Python | Grammar::JavaScript => ("", "\n"),
        Grammar::C | Grammar::Cpp => ("void call() {\n", "\n;}"),
        Grammar::Java => ("class Call {{\n", "\n;}}"),
        Grammar::Rust => ("fn call() {\n", "\n}"),
    };
    let is_java = grammar == Grammar::Java;
    let body =
        pattern!(r"(?m)^\s*import\s[^;\n]*;").replace_all(code, |found: &regex::Captures| {
            if is_java { text::blank(&found[0]) } else { found[0].to_owned() }
        });
    let whole = format!("{before}{body}{after}");
    let tree = parse(grammar, &whole, deadline());
    let limit = show_size(MAX_BYTES as u64);
    let tree = tree.ok_or_else(|| error!(Suite, "a call that is code may be {limit} at most"))?;
    let mut block = tree.root_node();
    if block.has_error() {
        let at = first_error(block).start_byte().saturating_sub(before.len());
        let index = code.bytes().take(at).filter(|&byte| byte == b'\n').count();
        let line = quoted(code.lines().nth(index).unwrap_or_default().trim());
        bail!(
            Suite,
            "the call is not valid {}, at its line {}: {line}",
            grammar.title(),
            index + 1
        );
    }
    // Down to the braces that were put round it.
    while !before.is_empty() && block.start_byte() + 2 < before.len() {
        let inner = field(block, &["body"]).or_else(|| children(block).first().copied());
        block = inner.ok_or_else(|| error!(Suite, "the call's braces do not match"))?;
    }
    let statements = children(block);
    let last = statements.iter().rfind(|node| text_of(**node, &whole) != ";");
    let parts = last.and_then(|&last| {
        let span = expression(last, grammar)?;
        let setup = code.get(..last.start_byte().checked_sub(before.len())?)?;
        Some((setup.trim_end().to_owned(), whole.get(span)?.to_owned()))
    });
    Ok(parts.unwrap_or_else(|| {
        let end = if grammar.is_script() { "" } else { "\n;" };
        (format!("{code}{end}"), String::new())
    }))
}

fn first_error(mut node: Node) -> Node {
    while let Some(child) = node.children(&mut node.walk()).find(Node::has_error)
        && !node.is_error()
    {
        node = child;
    }
    node
}

fn expression(statement: Node, grammar: Grammar) -> Option<std::ops::Range<usize>> {
    let kind = statement.kind();
    if kind == "expression_statement" {
        let parts = children(statement);
        let is_assignment =
            grammar == Grammar::Python && parts.first()?.kind().ends_with("assignment");
        return (!is_assignment).then_some(parts.first()?.start_byte()..parts.last()?.end_byte());
    }
    // Rust's last expression is no statement.
    let is_statement =
        ["_declaration", "_item", "_statement"].iter().any(|end| kind.ends_with(end));
    (grammar == Grammar::Rust && !is_statement).then(|| statement.byte_range())
}

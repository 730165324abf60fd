//! Rewrites Rust's macro invocations as plain code of the same length, since the grammar leaves their arguments unparsed.

use tree_sitter::{Node, Tree};

use super::is_in;
use super::parse::text_of;

/// Macros whose argument is a list of `static` items.
const DECLARING: &str = "thread_local lazy_static";

/// `f!(x)` becomes `f (x)`, `vec![x]` becomes `[x]`, and `thread_local! { static .. }` becomes the bare items.
pub fn unwrap(tree: &Tree, text: &str) -> String {
    let mut bytes = text.as_bytes().to_vec();
    let mut pending = vec![tree.root_node()];
    while let Some(node) = pending.pop() {
        if node.kind() == "macro_definition" {
            continue;
        }
        let parts: Vec<Node> = node.children(&mut node.walk()).collect();
        for window in parts.windows(3) {
            if let [name, bang, arguments] = *window
                && name.kind().ends_with("identifier")
                && bang.kind() == "!"
                && arguments.kind() == "token_tree"
            {
                rewrite(name, bang, arguments, text, &mut bytes);
            }
        }
        pending.extend(parts);
    }
    String::from_utf8(bytes).unwrap_or_else(|_| text.to_owned())
}

fn rewrite(name: Node, bang: Node, arguments: Node, text: &str, bytes: &mut [u8]) {
    let mut fill = |node: Node, with: u8| {
        let old = bytes.get_mut(node.byte_range()).unwrap_or_default();
        old.iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = with);
    };
    let parts: Vec<Node> = arguments.children(&mut arguments.walk()).collect();
    let [open, inner @ .., close] = parts.as_slice() else { return };
    let macro_name = super::words(text_of(name, text)).next_back().unwrap_or_default();
    fill(bang, b' ');
    if is_in(macro_name, DECLARING) {
        fill(name, b' ');
        fill(*open, b' ');
        fill(*close, b';');
        inner
            .iter()
            .filter(|part| text_of(**part, text) == "ref")
            .for_each(|part| fill(*part, b' '));
    } else if macro_name == "matches" {
        // The second argument is a pattern, which is no expression.
        inner.iter().skip_while(|part| part.kind() != ",").for_each(|part| fill(*part, b' '));
    } else if open.kind() != "(" {
        fill(name, b' ');
    }
}

//! Takes apart C and C++ declarators, which are written inside out.

use tree_sitter::Node;

use crate::syntax::parse::{MAX_DEPTH, children, field, has_keyword, text_of};

#[derive(Default)]
pub struct Declarator<'t> {
    /// What is declared, with any qualifiers; absent for an unnamed parameter.
    pub name: Option<Node<'t>>,
    /// `*` for each pointer or array level and `&` for a reference.
    pub shape: String,
    /// Present if it declares a function, rather than a pointer to one.
    pub parameters: Option<Node<'t>>,
    pub value: Option<Node<'t>>,
    /// Whether the pointer nearest to the name is `const`; `None` where there is no pointer.
    pub pointer_is_const: Option<bool>,
}

impl<'t> Declarator<'t> {
    pub fn read(mut node: Node<'t>, text: &str) -> Self {
        let mut found = Self::default();
        for _ in 0..MAX_DEPTH {
            match node.kind().trim_start_matches("abstract_") {
                "init_declarator" => found.value = field(node, &["value"]),
                "function_declarator" => found.parameters = field(node, &["parameters"]),
                "pointer_declarator" => {
                    found.shape.push('*');
                    found.parameters = None;
                    found.pointer_is_const = Some(has_keyword(node, "const", text));
                }
                "array_declarator" => found.shape.push('*'),
                "reference_declarator" => {
                    found.shape.push_str(node.child(0).map_or("&", |sign| text_of(sign, text)))
                }
                "parenthesized_declarator" | "attributed_declarator" | "variadic_declarator" => {}
                _ => {
                    found.name = Some(node);
                    break;
                }
            }
            let unlabelled = || {
                children(node)
                    .into_iter()
                    .find(|child| is_declarator(*child) && field(node, &["size"]) != Some(*child))
            };
            let Some(inner) = field(node, &["declarator"]).or_else(unlabelled) else { break };
            node = inner;
        }
        found
    }

    /// The innermost qualifier, if any, and the bare name: `B` and `f` in `A::B<T>::f`.
    pub fn split_name(&self) -> Option<(Option<Node<'t>>, Node<'t>)> {
        let bare = |node: Node<'t>| {
            if node.kind().starts_with("template_") {
                field(node, &["name"]).unwrap_or(node)
            } else {
                node
            }
        };
        let (mut owner, mut name) = (None, self.name?);
        while name.kind() == "qualified_identifier" {
            owner = field(name, &["scope"]).map(bare);
            name = field(name, &["name"])?;
        }
        Some((owner, bare(name)))
    }
}

fn is_declarator(node: Node) -> bool {
    ["declarator", "identifier", "_name"].iter().any(|ending| node.kind().ends_with(ending))
}

/// The parameters in a list, of which `(void)` has none.
pub fn parameters<'t>(list: Node<'t>, text: &str) -> Vec<Node<'t>> {
    children(list).into_iter().filter(|parameter| text_of(*parameter, text) != "void").collect()
}

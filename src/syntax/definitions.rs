//! Lists what a C or C++ file defines, with exact byte offsets, so that a harness can edit it.

use std::ops::Range;

use tree_sitter::Node;

use super::parse::{MAX_BYTES, children, deadline, field, fields, parse, text_of};
use super::preprocess::{Preprocessor, without_noise};
use super::reader::declarator::{Declarator, parameters};
use super::{Grammar, is_in};

/// A function or type defined at file level.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Definition {
    /// Its name, such as `main` or `operator<<`; for a member, its type's name.
    pub name: String,
    /// What it defines.
    pub kind: DefinitionKind,
    /// The bytes of the whole definition, with any `template` head and a type's closing `;`.
    pub span: Range<usize>,
    /// The bytes of `name`.
    pub name_span: Range<usize>,
    /// The return type, without `const`, storage words or spaces: `int**`.
    pub returns: String,
    /// The parameters' types, spelt the same way. An array is a pointer, and `(void)` is an empty list.
    pub parameters: Vec<String>,
    /// How many parameters have no default.
    pub required_parameters: usize,
    /// The names of a type's data members.
    pub fields: Vec<String>,
}

/// What a [`Definition`] defines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DefinitionKind {
    /// A free function.
    Function,
    /// A struct or a class.
    Type,
    /// A member function written outside its type.
    Member,
}

/// The file-level definitions of C or C++ `text` in order, those in every branch of an `#if` and in anonymous
/// namespaces included. Empty for other languages, and for a file that passes the limits of size or time.
pub fn definitions(grammar: Grammar, text: &str) -> Vec<Definition> {
    if !grammar.is_c_family() || text.len() > MAX_BYTES {
        return Vec::new();
    }
    // Branches that split a definition confuse the grammar, so the active code alone is read first and wins.
    let views = [Preprocessor::new(grammar).select(text), Some(without_noise(text))];
    let deadline = deadline();
    let mut found = Vec::new();
    for view in views.iter().flatten() {
        let known = found.len();
        let more = parse(grammar, view, deadline)
            .map(|tree| collect(tree.root_node(), view))
            .unwrap_or_default();
        for definition in more {
            let next = found[..known]
                .partition_point(|old: &Definition| old.span.end <= definition.span.start);
            if found[..known].get(next).is_none_or(|old| definition.span.end <= old.span.start) {
                found.push(definition);
            }
        }
        found.sort_by_key(|definition| definition.span.start);
    }
    found
}

fn collect(root: Node, text: &str) -> Vec<Definition> {
    let mut found = Vec::new();
    let mut pending = vec![(root, None)];
    while let Some((node, template_start)) = pending.pop() {
        let start = template_start.unwrap_or(node.start_byte());
        match node.kind() {
            "function_definition" => found.extend(function(node, start, text)),
            "struct_specifier" | "class_specifier" => found.extend(record(node, node, start, text)),
            "declaration" | "type_definition" => {
                let specifier = field(node, &["type"]);
                found.extend(specifier.and_then(|specifier| record(specifier, node, start, text)));
            }
            "template_declaration" => {
                pending.extend(children(node).pop().map(|inner| (inner, Some(start))))
            }
            "namespace_definition" if field(node, &["name"]).is_some() => {}
            kind if kind.starts_with("preproc_") || is_in(kind, CONTAINERS) => {
                pending.extend(children(node).into_iter().map(|child| (child, None)));
            }
            _ => {}
        }
    }
    found
}

const CONTAINERS: &str =
    "translation_unit namespace_definition declaration_list linkage_specification ERROR";

fn function(node: Node, start: usize, text: &str) -> Option<Definition> {
    let declarator = Declarator::read(field(node, &["declarator"])?, text);
    let (owner, name) = declarator.split_name()?;
    let parameters =
        declarator.parameters.map(|list| parameters(list, text)).or(owner.map(|_| Vec::new()))?;
    let name = owner.unwrap_or(name);
    let is_required = |node: &&Node| field(**node, &["default_value"]).is_none();
    Some(Definition {
        name: text_of(name, text).split_whitespace().collect(),
        kind: if owner.is_some() { DefinitionKind::Member } else { DefinitionKind::Function },
        span: start..node.end_byte(),
        name_span: name.byte_range(),
        returns: trailing_return(node, text).unwrap_or_else(|| spelt_type(node, text)),
        required_parameters: parameters.iter().filter(is_required).count(),
        parameters: parameters.into_iter().map(|parameter| spelt_type(parameter, text)).collect(),
        fields: Vec::new(),
    })
}

fn trailing_return(function: Node, text: &str) -> Option<String> {
    let arrow = children(field(function, &["declarator"])?)
        .into_iter()
        .find(|part| part.kind() == "trailing_return_type")?;
    Some(spelt_type(arrow.named_child(0)?, text))
}

fn spelt_type(node: Node, text: &str) -> String {
    let base = field(node, &["type"]).map_or("", |base| text_of(base, text));
    let shape =
        field(node, &["declarator"]).map(|declarator| Declarator::read(declarator, text).shape);
    let is_dropped =
        |piece: &&str| super::words(piece).any(|word| is_in(word, "const struct class"));
    let pieces = base.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_');
    let kept = pieces.map(|piece| {
        if is_dropped(&piece) { piece.trim_start_matches(char::is_alphabetic) } else { piece }
    });
    kept.map(str::trim).chain(shape.as_deref()).collect()
}

/// `statement` is the declaration or `typedef` that holds the specifier, or else the specifier itself.
fn record(specifier: Node, statement: Node, start: usize, text: &str) -> Option<Definition> {
    let body = field(specifier, &["body"])
        .filter(|_| is_in(specifier.kind(), "struct_specifier class_specifier"))?;
    let alias = field(statement, &["declarator"]).filter(|name| name.kind() == "type_identifier");
    let name = alias.or(field(specifier, &["name"]))?;
    let rest = text.get(statement.end_byte()..)?;
    let semicolon = rest.trim_start().strip_prefix(';').filter(|_| specifier == statement);
    let members = children(body).into_iter().filter(|member| member.kind() == "field_declaration");
    let declarators = members
        .flat_map(|member| fields(member, "declarator"))
        .map(|node| Declarator::read(node, text));
    let data = declarators
        .filter(|declarator| declarator.parameters.is_none())
        .filter_map(|declarator| declarator.name);
    Some(Definition {
        name: text_of(name, text).to_owned(),
        kind: DefinitionKind::Type,
        span: start..text.len() - semicolon.unwrap_or(rest).len(),
        name_span: name.byte_range(),
        returns: String::new(),
        parameters: Vec::new(),
        required_parameters: 0,
        fields: data.map(|name| text_of(name, text).to_owned()).collect(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn functions_are_listed_with_their_signatures() {
        let text = "// é\nint **f(int, int);\nstatic int **f(const int n, int m = 0) { return 0; }\nvoid main(void) {}";
        let [f, main] = &definitions(Grammar::Cpp, text)[..] else {
            panic!("expected two definitions")
        };
        assert_eq!(
            (&text[f.name_span.clone()], f.returns.as_str(), f.required_parameters),
            ("f", "int**", 1)
        );
        assert_eq!(f.parameters, ["int", "int"]);
        assert_eq!((&text[main.span.clone()], main.parameters.len()), ("void main(void) {}", 0));
    }

    #[test]
    fn types_and_members_are_listed_in_every_branch() {
        let text = "#ifdef LOCAL\nstruct P { string a, b; void f(); };\n#endif\nvoid P::f() {}";
        let [record, member] = &definitions(Grammar::Cpp, text)[..] else {
            panic!("expected two definitions")
        };
        assert_eq!(&text[record.span.clone()], "struct P { string a, b; void f(); };");
        assert_eq!(record.fields, ["a", "b"]);
        assert_eq!((member.name.as_str(), member.kind), ("P", DefinitionKind::Member));
    }
}

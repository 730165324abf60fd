//! The modules of a Rust file, and the signatures of their functions. Tests are left out.

use std::ops::Range;

use tree_sitter::Node;

use super::parse::{MAX_DEPTH, children, deadline, field, parse, text_of};
use super::{Grammar, words};
use crate::text::pattern;

#[derive(Default)]
pub struct Items {
    /// The file's own comes first.
    pub modules: Vec<Module>,
    pub tests: Vec<Range<usize>>,
}

#[derive(Default)]
pub struct Module {
    /// From the file's own module down.
    pub path: Vec<Step>,
    /// Where an item can be added.
    pub end: usize,
    pub functions: Vec<Function>,
    pub structs: Vec<Struct>,
    /// The names of its items. Any word that a macro is given may become one.
    pub names: Vec<String>,
    pub macro_words: Vec<String>,
    /// Each `mod name;`, with its `#[path]`.
    pub files: Vec<(Step, Option<String>)>,
}

#[derive(Clone)]
pub struct Step {
    pub name: String,
    pub is_public: bool,
}

pub struct Struct {
    pub name: String,
    pub has_fields: bool,
    pub derives_default: bool,
}

#[derive(Default)]
pub struct Function {
    pub name: String,
    /// The type of the `impl` that it is in, and the trait.
    pub owner: Option<String>,
    pub implements: Option<String>,
    /// What stands before `self`: `&`, `&mut ` or nothing.
    pub receiver: Option<&'static str>,
    /// Their types. Each `impl Trait` is given a name, and is among the generics.
    pub parameters: Vec<String>,
    /// Each type parameter, with its bounds.
    pub generics: Vec<(String, Vec<String>)>,
    /// It is `async`, or has a `const` parameter, or its `impl` is generic.
    pub is_exotic: bool,
    pub is_unsafe: bool,
    pub never_returns: bool,
    pub is_public: bool,
    /// Where a first statement can be added.
    pub start: usize,
}

/// `None` if the text passes the parser's limits.
pub fn read(text: &str) -> Option<Items> {
    let tree = parse(Grammar::Rust, text, deadline())?;
    let mut reader = Reader { text, items: Items::default() };
    reader.module(tree.root_node(), Vec::new(), text.len());
    reader.items.modules.reverse();
    Some(reader.items)
}

struct Reader<'a> {
    text: &'a str,
    items: Items,
}

impl<'a> Reader<'a> {
    fn field(&self, node: Node, name: &str) -> &'a str {
        field(node, &[name]).map_or("", |child| text_of(child, self.text))
    }

    /// The items in a body, each with the text of its attributes.
    fn live<'t>(&mut self, body: Node<'t>) -> Vec<(Node<'t>, String)> {
        let (mut items, mut attributes) = (Vec::new(), String::new());
        let test = pattern!(r"\[\s*(test\s*\]|cfg\s*\(\s*(all\s*\(\s*)?test\b)");
        for node in children(body) {
            let text = text_of(node, self.text);
            if node.kind() == "attribute_item" {
                attributes += text;
            } else if node.kind() == "inner_attribute_item" && test.is_match(text) {
                self.items.tests.push(body.byte_range());
                return Vec::new();
            } else if test.is_match(&attributes) {
                self.items.tests.push(node.byte_range());
                attributes.clear();
            } else {
                items.push((node, std::mem::take(&mut attributes)));
            }
        }
        items
    }

    fn module(&mut self, body: Node, path: Vec<Step>, end: usize) {
        let mut module = Module { path, end, ..Module::default() };
        for (item, attributes) in self.live(body) {
            let (name, body) = (self.field(item, "name").to_owned(), field(item, &["body"]));
            match item.kind() {
                "function_item" => module.functions.push(self.function(item)),
                "impl_item" => module.functions.extend(self.methods(item)),
                "struct_item" => module.structs.push(Struct {
                    name: name.clone(),
                    has_fields: body.is_some_and(|body| !children(body).is_empty()),
                    derives_default: words(&attributes).any(|word| word == "Default"),
                }),
                "mod_item" => {
                    let step = Step { name: name.clone(), is_public: is_public(item) };
                    let path = pattern!(r#"\bpath\s*=\s*"([^"]*)""#).captures(&attributes);
                    match body {
                        None => module.files.push((step, path.map(|found| found[1].into()))),
                        Some(body) if module.path.len() < MAX_DEPTH => {
                            let path = [&module.path[..], &[step]].concat();
                            self.module(body, path, body.end_byte().saturating_sub(1));
                        }
                        Some(_) => {}
                    }
                }
                "macro_invocation" | "expression_statement" | "ERROR" => {
                    module.macro_words.extend(words(text_of(item, self.text)).map(String::from));
                }
                _ => {}
            }
            module.names.extend(Some(name).filter(|name| !name.is_empty()));
        }
        self.items.modules.push(module);
    }

    fn methods(&mut self, block: Node) -> Vec<Function> {
        let items = field(block, &["body"]).map(|body| self.live(body)).unwrap_or_default();
        let functions = items.iter().filter(|(item, _)| item.kind() == "function_item");
        let implements = Some(self.field(block, "trait")).filter(|name| !name.is_empty());
        let method = |(item, _): &(Node, String)| {
            let mut function = self.function(*item);
            function.owner = Some(self.field(block, "type").into());
            function.implements = implements.map(String::from);
            function.is_exotic |= field(block, &["type_parameters"]).is_some();
            function
        };
        functions.map(method).collect()
    }

    fn function(&self, item: Node) -> Function {
        let parts = |name: &str| field(item, &[name]).map(children).unwrap_or_default();
        let child = |kind: &str| children(item).into_iter().find(|child| child.kind() == kind);
        let modifiers = child("function_modifiers").map_or("", |it| text_of(it, self.text));
        let attribute = parts("body").into_iter().rfind(|it| it.kind() == "inner_attribute_item");
        let brace = field(item, &["body"]).map_or(0, |body| body.start_byte() + 1);
        let mut function = Function {
            name: self.field(item, "name").into(),
            is_exotic: modifiers.contains("async"),
            is_unsafe: modifiers.contains("unsafe"),
            never_returns: self.field(item, "return_type") == "!",
            is_public: is_public(item),
            start: attribute.map_or(brace, |attribute| attribute.end_byte()),
            ..Function::default()
        };
        for parameter in parts("type_parameters") {
            function.is_exotic |= parameter.kind() == "const_parameter";
            if parameter.kind() == "type_parameter" {
                function
                    .generics
                    .push((self.field(parameter, "name").into(), self.bounds(parameter)));
            }
        }
        for predicate in child("where_clause").map(children).unwrap_or_default() {
            let left = self.field(predicate, "left");
            if let Some((_, bounds)) = function.generics.iter_mut().find(|(name, _)| name == left) {
                bounds.extend(self.bounds(predicate));
            }
        }
        for parameter in parts("parameters") {
            let text = text_of(parameter, self.text);
            if parameter.kind() == "self_parameter" {
                let reference = if text.contains("mut") { "&mut " } else { "&" };
                function.receiver = Some(if text.starts_with('&') { reference } else { "" });
            } else if parameter.kind() == "parameter" {
                function.is_exotic |= self.field(parameter, "pattern") == "self";
                let named = name_impls(self.field(parameter, "type"), &mut function.generics);
                function.parameters.push(named);
            }
        }
        function
    }

    fn bounds(&self, node: Node) -> Vec<String> {
        let bounds = field(node, &["bounds"]).map(children).unwrap_or_default();
        bounds.into_iter().map(|bound| text_of(bound, self.text).into()).collect()
    }
}

fn is_public(item: Node) -> bool {
    item.child(0).is_some_and(|first| first.kind() == "visibility_modifier")
}

/// Turns `&[impl Ord + Copy]` to `&[Impl0]`, and adds that to the generics.
fn name_impls(written: &str, generics: &mut Vec<(String, Vec<String>)>) -> String {
    let mut text = written.to_owned();
    // The innermost first, so that bounds have no `impl` left in them.
    while let Some(keyword) = pattern!(r"\bimpl\b").find_iter(&text).last().map(|it| it.range())
        && generics.len() < MAX_DEPTH
    {
        let (mut bounds, mut depth, mut end) = (vec![String::new()], 0, keyword.end);
        for letter in text[keyword.end..].chars() {
            depth += i32::from("<([".contains(letter)) - i32::from(">)]".contains(letter));
            match bounds.last_mut() {
                _ if depth < 0 || (depth == 0 && ",;".contains(letter)) => break,
                Some(bound) if depth > 0 || letter != '+' => bound.push(letter),
                _ => bounds.push(String::new()),
            }
            end += letter.len_utf8();
        }
        let name = format!("Impl{}", generics.len());
        text.replace_range(keyword.start..end, &name);
        generics.push((name, bounds));
    }
    text
}

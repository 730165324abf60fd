//! Lists the functions and structs of a C or C++ file, in namespaces and classes too.
//!
//! It reads tokens and skips every body, so a student's macros, which a grammar trips on, cost nothing.

mod head;
mod tokens;

use std::collections::HashSet;
use std::ops::Range;

pub use head::{Head, Parameter};

use super::parse::MAX_BYTES;
use super::preprocess::{Preprocessor, without_noise};
use super::{Grammar, is_in};
use tokens::{Tokens, is_name};

/// Far beyond any student's file. They bound the work of those who compare each with each.
const MOST_SCOPES: usize = 30;
const MOST_DEFINITIONS: usize = 3000;

#[derive(Debug, Default)]
pub struct Declarations {
    pub functions: Vec<Function>,
    /// The functions that are declared without a body.
    pub prototypes: Vec<Head>,
    /// Those at file level.
    pub structs: Vec<Struct>,
    pub namespaces: HashSet<String>,
    /// The unqualified words outside all functions, classes and parameter lists.
    pub names: HashSet<String>,
    /// The names that may be functions in a form that is not understood.
    pub doubtful: HashSet<String>,
    /// Its brackets do not match, or it is too large, so anything may have been missed.
    pub is_broken: bool,
}

#[derive(Debug)]
pub struct Function {
    pub head: Head,
    /// The named namespaces and the classes around it, outermost first.
    pub scopes: Vec<String>,
    pub is_in_class: bool,
    /// It is in a class that is a template, or has no name.
    pub is_in_unnamed_type: bool,
    /// To the end of its body.
    pub span: Range<usize>,
}

/// One whose fields are all data, and simply declared.
#[derive(Debug)]
pub struct Struct {
    pub tag: Option<String>,
    pub fields: Vec<String>,
    /// The offset of its `{`.
    pub open: usize,
    /// Just after the `;` of its statement.
    pub end: usize,
}

struct Scope {
    names: Vec<String>,
    is_class: bool,
    is_unnamed: bool,
}

impl Declarations {
    /// Those in every branch of an `#if`, where the branches can be read together.
    pub fn read(grammar: Grammar, text: &str) -> Self {
        let active = (text.len() <= MAX_BYTES).then(|| Preprocessor::new(grammar).select(text));
        let Some(active) = active.flatten() else {
            return Self { is_broken: true, ..Self::default() };
        };
        let (mut found, all) = (Self::of_view(&active), Self::of_view(&without_noise(text)));
        if !all.is_broken {
            let known = Vec::from_iter(found.functions.iter().map(|it| it.span.clone()));
            let is_new = |new: &Function| {
                let next = known.partition_point(|old| old.end <= new.span.start);
                known.get(next).is_none_or(|old| new.span.end <= old.start)
            };
            found.functions.extend(all.functions.into_iter().filter(is_new));
            found.namespaces.extend(all.namespaces);
        } else {
            found.doubtful.extend(all.functions.into_iter().map(|it| it.head.name));
        }
        // A directive within a struct may take a field away.
        found.structs.retain(|it| text.get(it.open..it.end).is_some_and(|it| !it.contains('#')));
        found
    }

    fn of_view(view: &str) -> Self {
        let tokens = Tokens::new(view);
        let mut found = Self { is_broken: !tokens.is_balanced, ..Self::default() };
        let mut scopes = Vec::<Scope>::new();
        let (mut start, mut at) = (0, 0);
        while at < tokens.len() {
            if scopes.len() > MOST_SCOPES
                || found.functions.len() + found.structs.len() > MOST_DEFINITIONS
            {
                found.is_broken = true;
                break;
            }
            let is_in_class = scopes.last().is_some_and(|scope| scope.is_class);
            match tokens.get(at) {
                "(" | "[" => {
                    at = tokens.close(at) + 1;
                    continue;
                }
                ":" if is_in(tokens.before(at), "public private protected") => {}
                "}" => drop(scopes.pop()),
                ";" => found.add_statement(&tokens, start..at, is_in_class),
                "{" => {
                    if !is_in_class {
                        found.add_names(&tokens, start..at);
                    }
                    let head = Head::read(&tokens, start..at);
                    if !is_in_class && head.as_ref().is_none_or(|head| !head.is_usual) {
                        found.add_doubtful(&tokens, start..at);
                    }
                    if let Some(head) = head {
                        at = end_of_body(&tokens, at, head.is_lambda);
                        found.functions.push(Function {
                            head,
                            scopes: scopes.iter().flat_map(|it| it.names.clone()).collect(),
                            is_in_class,
                            is_in_unnamed_type: scopes.iter().any(|it| it.is_unnamed),
                            span: tokens.span(start..at + 1),
                        });
                    } else if let Some(scope) = Scope::opened_by(&tokens, start..at) {
                        if !scope.is_class {
                            found.namespaces.extend(scope.names.clone());
                        } else if scopes.is_empty() {
                            found.structs.extend(Struct::read(&tokens, at));
                        }
                        scopes.push(scope);
                    } else {
                        // An enum, or the values of a variable.
                        found.add_names(&tokens, at + 1..tokens.close(at));
                        at = tokens.close(at);
                    }
                }
                _ => {
                    at += 1;
                    continue;
                }
            }
            at += 1;
            start = at;
        }
        found.add_doubtful(&tokens, start..tokens.len());
        found
    }

    fn add_names(&mut self, tokens: &Tokens, range: Range<usize>) {
        let names = tokens.outer(range).filter(|&at| tokens.before(at) != "::");
        self.names.extend(names.map(|at| tokens.get(at)).filter(is_name).map(String::from));
    }

    fn add_statement(&mut self, tokens: &Tokens, range: Range<usize>, is_in_class: bool) {
        if !is_in_class {
            self.add_names(tokens, range.clone());
        }
        match Head::read(tokens, range.clone()) {
            Some(head) if head.is_usual => self.prototypes.push(head),
            _ if is_in_class => {}
            _ => self.add_doubtful(tokens, range),
        }
    }

    fn add_doubtful(&mut self, tokens: &Tokens, range: Range<usize>) {
        let may_be_function = |&at: &usize| match tokens.get(at + 1) {
            "=" => is_name(&tokens.get(at + 2)) || tokens.get(at + 2) == "&",
            next => is_in(next, "( )") || tokens.before(at) == "(",
        };
        self.doubtful.extend(range.filter(may_be_function).map(|at| tokens.get(at).to_owned()));
    }
}

fn end_of_body(tokens: &Tokens, open: usize, is_lambda: bool) -> usize {
    let mut end = tokens.close(open);
    while tokens.get(end + 1) == "catch" {
        end = tokens.close(tokens.close(end + 2) + 1);
    }
    end + usize::from(is_lambda && tokens.get(end + 1) == ";")
}

impl Scope {
    fn opened_by(tokens: &Tokens, head: Range<usize>) -> Option<Self> {
        let rest = tokens.after_template(head.clone())..head.end;
        let words = Vec::from_iter(tokens.outer(rest.clone()).map(|at| tokens.get(at)));
        let names_after = |keywords: &str| {
            let after = &words[words.iter().position(|word| is_in(word, keywords))? + 1..];
            let names = after.iter().copied().take_while(|word| *word != ":").filter(is_name);
            let names = names.filter(|word| !is_in(word, "final inline alignas __attribute__"));
            Some(Vec::from_iter(names.map(String::from)))
        };
        if words.contains(&"=") || words.contains(&"enum") {
            return None;
        }
        let is_linkage = matches!(words[..], [.., "extern", language] if language.starts_with('"'));
        if let Some(names) = names_after("namespace").or(is_linkage.then(Vec::new)) {
            return Some(Self { names, is_class: false, is_unnamed: false });
        }
        let names = names_after("struct class union")?;
        let is_unnamed = names.is_empty() || rest.start > head.start;
        Some(Self { names, is_class: true, is_unnamed })
    }
}

impl Struct {
    fn read(tokens: &Tokens, open: usize) -> Option<Self> {
        let tag = match (tokens.before(open.saturating_sub(1)), tokens.before(open)) {
            (_, "struct") => None,
            ("struct", tag) => Some(tag.to_owned()),
            _ => return None,
        };
        let close = tokens.close(open);
        let end = (close + 1..tokens.len()).find(|&at| is_in(tokens.get(at), "; ( {"))?;
        let mut fields = Vec::new();
        let mut last_name = None;
        for at in tokens.outer(open + 1..close) {
            match tokens.get(at) {
                "," | ";" => fields.push(last_name.take()?),
                "[" if tokens.get(at + 1) != "]" => {}
                "*" => {}
                name if is_name(&name) => last_name = Some(name.to_owned()),
                _ => return None,
            }
        }
        let (open, span) = (tokens.span(open..open + 1).start, tokens.span(end..end + 1));
        (tokens.get(end) == ";" && last_name.is_none()).then_some(Self {
            tag,
            fields,
            open,
            end: span.end,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn functions_are_found_in_any_scope() {
        let text = "#define FOR(i) for (;;)\nnamespace a::b { class S { S() : x{1}, y{2} {}\n\
                    public: static int f(map<int, int> m, int k = g(1, 2)) const { FOR(i) {} } }; }\n\
                    #ifdef X\ntemplate <class T> T S::g(T (&v)[2]) {}\n#endif\nauto h = [](int) {};";
        let found = Declarations::read(Grammar::Cpp, text);
        let [_, f, h, g] = &found.functions[..] else { panic!("{found:#?}") };
        assert_eq!((f.scopes.join("."), f.head.defaults()), ("a.b.S".to_owned(), 1));
        assert_eq!(f.head.parameters[0].text, "map<int, int> m");
        assert_eq!((&*g.head.qualifiers[0], &*g.head.parameters[0].name), ("S", "v"));
        assert_eq!(&text[h.span.clone()], "auto h = [](int) {};");
    }

    #[test]
    fn every_start_of_a_file_is_read_without_a_panic() {
        let text =
            "typedef struct { int *a, b[2]; } P; }) template <int f(é, [ \"x\n#if\n{ catch (";
        for (end, _) in text.char_indices() {
            Declarations::read(Grammar::Cpp, &text[..end]);
            Declarations::read(Grammar::C, &text[end..]);
        }
    }
}

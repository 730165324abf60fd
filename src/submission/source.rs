//! One source file, and what can be told of it without a compiler.

use std::collections::HashSet;
use std::ops::Range;

use regex::{Captures, Regex};

use crate::files::File;
use crate::language::Language;
use crate::paths::{file_name, file_stem, folder_of, is_header};
use crate::suite::{Assignment, Harness};
use crate::syntax::{self, Definition, DefinitionKind, Grammar};
use crate::text::{self, pattern};

const LONGEST_PARAMETERS: usize = 2000;

#[derive(Clone, Debug)]
pub struct SourceFile {
    pub path: String,
    pub text: String,
    /// The text with comments and strings blanked, at the same offsets.
    pub code: String,
    pub words: HashSet<String>,
    /// In C and C++.
    pub definitions: Vec<Definition>,
    pub grammar: Option<Grammar>,
}

impl SourceFile {
    pub fn new(file: &File, language: &Language) -> Self {
        let grammar = language.grammar;
        let text = text::decode(&file.bytes);
        let code = without_comments_and_strings(&text, grammar);
        let words = syntax::words(&code).map(String::from).collect();
        let definitions =
            grammar.map(|grammar| syntax::definitions(grammar, &text)).unwrap_or_default();
        Self { path: file.path.clone(), text, code, words, definitions, grammar }
    }

    /// `None` if it is not source. A header is read as C++.
    pub fn for_assignment(file: &File, assignment: &Assignment) -> Option<Self> {
        let header = assignment.languages.0.get("cpp").filter(|_| is_header(&file.path));
        let language = assignment.languages.of(&file.path).map(|(_, it)| it).or(header)?;
        Some(Self::new(file, language))
    }

    /// What a C or C++ file includes, as it is spelt.
    pub fn includes(&self) -> impl Iterator<Item = &str> {
        let found = pattern!(r#"(?m)^[ \t]*#[ \t]*include[ \t]*[<"]([^>"\n]+)[>"]"#)
            .captures_iter(&self.text);
        let is_live =
            |found: &Captures| found.get(0).is_some_and(|all| self.code[all.range()].contains('#'));
        found.filter(is_live).filter_map(|found| Some(found.get(1)?.as_str()))
    }

    /// Where its strings are, with their quotes.
    pub fn strings(&self) -> impl Iterator<Item = Range<usize>> {
        let found = noise(self.grammar).into_iter().flat_map(|noise| noise.find_iter(&self.text));
        found.filter(|it| it.as_str().starts_with(['"', '\''])).map(|it| it.range())
    }

    pub fn includes_file(&self, path: &str) -> bool {
        self.includes().any(|spelt| file_name(spelt).eq_ignore_ascii_case(file_name(path)))
    }

    pub fn main(&self) -> Option<&Definition> {
        self.functions()
            .find(|function| ["main", "_tmain", "wmain"].contains(&function.name.as_str()))
    }

    pub fn functions(&self) -> impl Iterator<Item = &Definition> {
        self.definitions.iter().filter(|definition| definition.kind == DefinitionKind::Function)
    }

    /// Whether it says that a program starts here. A script need not say so.
    pub fn declares_start(&self) -> bool {
        match self.grammar {
            Some(Grammar::C | Grammar::Cpp) => {
                self.main().is_some()
                    || pattern!(r"(?m)^[\w \t]*\b(main|_tmain)\s*\([^;{]*\{").is_match(&self.code)
            }
            Some(Grammar::Java) => pattern!(r"\bvoid\s+main\s*\(").is_match(&self.code),
            Some(Grammar::Rust) => pattern!(r"\bfn\s+main\s*\(").is_match(&self.code),
            Some(Grammar::Python) => {
                self.words.contains("__name__") && self.text.contains("__main__")
            }
            Some(Grammar::JavaScript) => self.code.contains("require.main"),
            None => false,
        }
    }

    /// The harness's function, if this C or C++ file has it with the right signature.
    pub fn definition_for(&self, harness: &Harness) -> Option<&Definition> {
        let plain = |name: &str| name.replace("std::", "").replace([' ', '&'], "");
        self.functions().find(|function| {
            let fits = |wanted: &Vec<String>| {
                (function.required_parameters..=function.parameters.len()).contains(&wanted.len())
                    && wanted.iter().zip(&function.parameters).all(|(a, b)| plain(a) == plain(b))
            };
            let is_returned = |wanted: &String| plain(wanted) == plain(&function.returns);
            function.name == harness.function
                && harness.parameters.as_ref().is_none_or(fits)
                && harness.returns.as_ref().is_none_or(is_returned)
        })
    }

    pub fn defines(&self, function: &str) -> bool {
        match self.grammar {
            Some(Grammar::C | Grammar::Cpp) => {
                self.has_free_function(function) || self.has_body_for(function)
            }
            _ => self.words.contains(function),
        }
    }

    pub fn has_free_function(&self, name: &str) -> bool {
        self.functions().any(|own| own.name == name)
    }

    /// Finds what `definitions` does not list: a member, or a function in a namespace.
    fn has_body_for(&self, function: &str) -> bool {
        let name = function.rsplit("::").next().unwrap_or(function);
        let is_definition = |at: usize| {
            let is_whole = !self.code[..at].ends_with(|it: char| it.is_alphanumeric() || it == '_');
            let rest = self.code[at + name.len()..].trim_start();
            let mut depth = 0;
            let end = rest.bytes().take(LONGEST_PARAMETERS).position(|byte| {
                depth += i32::from(byte == b'(') - i32::from(byte == b')');
                depth == 0
            });
            let body = pattern!(r"\A\)(\s*(const|noexcept|override|final|&|->[^;{}()]*))*\s*\{");
            is_whole && rest.starts_with('(') && end.is_some_and(|end| body.is_match(&rest[end..]))
        };
        self.words.contains(name) && self.code.match_indices(name).any(|(at, _)| is_definition(at))
    }

    /// Whether running it would do more than define things.
    pub fn does_something(&self) -> bool {
        let statement = match self.grammar {
            Some(Grammar::Python) => pattern!(
                r"(?m)^(?:(?:for|while|if|with|try|await)\b|[\w.]+\s*\(|[^\s#].*\b(?:input\s*\(|stdin\b))"
            ),
            Some(Grammar::JavaScript) => pattern!(
                r"(?m)^(?:(?:for|while|if|try|await)\b|[\w.$]*\(|\S.*\b(?:stdin|readFileSync|createInterface)\b)"
            ),
            Some(_) => return self.declares_start(),
            None => return true,
        };
        statement.is_match(&self.code)
    }

    /// Its words, symbols and strings, without its comments, docstrings and spacing.
    pub fn tokens(&self) -> Vec<String> {
        tokens(&self.text, self.grammar)
    }

    /// Whether this file uses `other`, going by names.
    pub fn uses(&self, other: &Self) -> bool {
        let stem = match file_stem(&other.path) {
            "__init__" | "mod" | "index" => file_name(folder_of(&other.path).trim_end_matches('/')),
            stem => stem,
        };
        let names_it = |line: &str| syntax::words(line).any(|word| word == stem);
        match self.grammar {
            Some(Grammar::C | Grammar::Cpp) => self.includes_file(&other.path),
            Some(Grammar::Python) => {
                let imports = pattern!(r"\b(?:from\s+[\w.]+\s+)?import\s+(?:\([^)]*\)|.*)");
                imports.find_iter(&self.code).any(|import| names_it(import.as_str()))
            }
            Some(Grammar::JavaScript) => {
                let imports = pattern!(r#"\b(?:require|from|import)\s*\(?\s*['"`](\.[^'"`\n]*)"#);
                imports.captures_iter(&self.text).any(|import| file_stem(&import[1]) == stem)
            }
            Some(Grammar::Rust) => pattern!(r"\bmod\s+(\w+)\s*;")
                .captures_iter(&self.code)
                .any(|module| &module[1] == stem),
            Some(Grammar::Java) => other
                .types()
                .any(|name| self.words.contains(name) && !self.types().any(|own| own == name)),
            None => self.words.contains(stem),
        }
    }

    /// The types that a Java file declares.
    pub fn types(&self) -> impl Iterator<Item = &str> {
        let found =
            pattern!(r"\b(?:class|interface|enum|record)\s+(\w+)").captures_iter(&self.code);
        found.filter_map(|found| Some(found.get(1)?.as_str()))
    }
}

fn without_comments_and_strings(text: &str, grammar: Option<Grammar>) -> String {
    let Some(noise) = noise(grammar) else { return text.to_owned() };
    noise.replace_all(text, |found: &Captures| text::blank(&found[0])).into_owned()
}

/// What source says, whatever its comments and its spacing.
pub fn tokens(text: &str, grammar: Option<Grammar>) -> Vec<String> {
    let is_python = grammar == Some(Grammar::Python);
    let comments = pattern!(r"(?m)^[ \t]*(?:--|#|//|;|%).*|/\*(?s:.*?)\*/");
    let said = noise(grammar).unwrap_or(comments).replace_all(text, |found: &Captures| {
        let before = &text[..found.get(0).map_or(0, |all| all.start())];
        let before = before.trim_end_matches([' ', '\t']);
        let is_long = found[0].starts_with("\"\"\"") || found[0].starts_with("'''");
        let is_docstring = is_python && is_long && (before.is_empty() || before.ends_with('\n'));
        let is_string = found[0].starts_with(['"', '\'']) && !is_docstring;
        if is_string { found[0].to_owned() } else { " ".to_owned() }
    });
    pattern!(r"\w+|\S").find_iter(&said).map(|token| token.as_str().to_owned()).collect()
}

/// Matches comments and strings.
fn noise(grammar: Option<Grammar>) -> Option<&'static Regex> {
    const STRING: &str = r#""""(?s:.*?)"""|"(?:[^"\\\n]|\\(?s:.))*""#;
    const QUOTED: &str = r"'(?:[^'\\\n]|\\.)*'";
    const COMMENT: &str = r"//.*|/\*(?s:.*?)\*/";
    Some(match grammar? {
        Grammar::Python => pattern!(&format!("#.*|'''(?s:.*?)'''|{STRING}|{QUOTED}")),
        Grammar::JavaScript => pattern!(&format!("{COMMENT}|{STRING}|{QUOTED}")),
        _ => pattern!(&format!(r"{COMMENT}|{STRING}|'(?:[^'\\\n]|\\.[^'\n]*)'")),
    })
}

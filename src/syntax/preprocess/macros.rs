//! Records `#define`s and expands them, keeping every token on its line.

use std::collections::HashMap;

use super::tokens::{is_space, is_word, split};
use crate::syntax::parse::MAX_BYTES;

const MAX_NESTING: usize = 32;

#[derive(Debug)]
struct Macro {
    parameters: Option<Vec<String>>,
    body: Vec<String>,
}

#[derive(Debug, Default)]
pub struct Macros {
    table: HashMap<String, Macro>,
    /// Bytes handled so far, since macros can grow exponentially.
    work: usize,
}

impl Macros {
    /// `tokens` are those after `#define`.
    pub fn define(&mut self, tokens: &[&str]) {
        let mut tokens = tokens.iter().copied().skip_while(|token| is_space(token)).peekable();
        let Some(name) = tokens.next() else { return };
        let parameters = tokens.next_if_eq(&"(").map(|_| {
            let inside = tokens.by_ref().take_while(|token| *token != ")");
            let list: String = inside.filter(|token| !is_space(token)).collect();
            list.split(',').map(|name| name.replace("...", "__VA_ARGS__")).collect()
        });
        let body =
            tokens.map(|token| if is_space(token) { " " } else { token }.to_owned()).collect();
        self.table.insert(name.to_owned(), Macro { parameters, body });
    }

    pub fn undefine(&mut self, name: &str) {
        self.table.remove(name);
    }

    pub fn is_defined(&self, name: &str) -> bool {
        self.table.contains_key(name)
    }

    /// Appends the expansion of `tokens`. `None` means that it outgrew the limits.
    pub fn expand(&mut self, tokens: &[&str], output: &mut String) -> Option<()> {
        let mut expansion =
            Expansion { table: &self.table, active: Vec::new(), depth: 0, work: &mut self.work };
        expansion.run(tokens, output)
    }
}

struct Expansion<'a> {
    table: &'a HashMap<String, Macro>,
    /// A macro is not expanded inside itself.
    active: Vec<&'a str>,
    depth: usize,
    work: &'a mut usize,
}

impl Expansion<'_> {
    fn spend(&mut self, bytes: usize) -> Option<()> {
        *self.work += bytes + 1;
        (*self.work < 16 * MAX_BYTES && self.depth < MAX_NESTING).then_some(())
    }

    fn run(&mut self, mut tokens: &[&str], output: &mut String) -> Option<()> {
        self.depth += 1;
        while let Some((token, rest)) = tokens.split_first() {
            self.spend(token.len())?;
            tokens = rest;
            let found = self
                .table
                .get_key_value(*token)
                .filter(|_| is_word(token) && !self.active.contains(token));
            let called = || rest.iter().find(|next| !is_space(next)) == Some(&"(");
            let Some((name, definition)) =
                found.filter(|(_, found)| found.parameters.is_none() || called())
            else {
                output.push_str(token);
                continue;
            };
            let (arguments, length) =
                if definition.parameters.is_some() { arguments(rest)? } else { (Vec::new(), 0) };
            let body = self.substitute(definition, &arguments)?;
            self.active.push(name);
            self.run(&split(&body), output)?;
            self.active.pop();
            let (consumed, rest) = rest.split_at_checked(length)?;
            self.spend(length)?;
            output.extend(consumed.iter().flat_map(|token| token.matches('\n')));
            tokens = rest;
        }
        self.depth -= 1;
        Some(())
    }

    fn substitute(&mut self, definition: &Macro, arguments: &[Vec<&str>]) -> Option<String> {
        let parameters = definition.parameters.as_deref().unwrap_or_default();
        let (mut body, mut previous) = (String::new(), "");
        for token in &definition.body {
            self.spend(token.len() + parameters.len())?;
            match (token.as_str(), parameters.iter().position(|parameter| parameter == token)) {
                (" ", _) if previous == "##" => {}
                ("##", _) => body.truncate(body.trim_end().len()),
                ("#", _) => {}
                (_, Some(_)) if previous == "#" => body.push_str("\"\""),
                (name, Some(index)) => {
                    let count = if name == "__VA_ARGS__" { usize::MAX } else { 1 };
                    for (position, argument) in arguments.iter().skip(index).take(count).enumerate()
                    {
                        body.push_str(if position > 0 { "," } else { "" });
                        self.spend(0)?;
                        self.run(argument, &mut body)?;
                    }
                }
                _ => body.push_str(token),
            }
            if token != " " {
                previous = token;
            }
        }
        Some(body)
    }
}

/// The arguments in the brackets that `tokens` start with, and how many tokens they take up.
fn arguments<'a>(tokens: &[&'a str]) -> Option<(Vec<Vec<&'a str>>, usize)> {
    let (mut arguments, mut current, mut depth) = (Vec::new(), Vec::new(), 0);
    for (index, &token) in tokens.iter().enumerate() {
        match (token, depth) {
            ("(", 0) => {}
            (",", 1) => arguments.push(std::mem::take(&mut current)),
            (")", 1) => {
                arguments.push(current);
                return Some((arguments, index + 1));
            }
            _ if is_space(token) => current.extend((!current.is_empty()).then_some(" ")),
            _ => current.push(token),
        }
        depth += i32::from(token == "(") - i32::from(token == ")");
    }
    None
}

//! A small C preprocessor that keeps line numbers. It decides conditionals as GCC on Linux would, and leaves
//! `#include` lines in place without following them.

mod condition;
mod macros;
pub(super) mod tokens;

use super::{Grammar, is_in};
use crate::text::blank;
use macros::Macros;
use tokens::{is_space, split};

/// Words of compilers' dialects that mean nothing to the rules and that the grammars trip on.
const NOISE: &str = "__cdecl __stdcall __fastcall __forceinline __inline __restrict WINAPI APIENTRY CALLBACK \
    _In_ _Out_ _Inout_ _In_opt_ _Out_opt_ register \u{feff}";

/// Macros carry over from file to file, so headers should be given first.
pub struct Preprocessor {
    macros: Macros,
}

/// An open `#if`.
struct Conditional {
    active: bool,
    /// No later branch may be taken.
    is_decided: bool,
}

impl Preprocessor {
    pub fn new(grammar: Grammar) -> Self {
        let mut macros = Macros::default();
        for (name, value) in [("__linux__", "1"), ("__unix__", "1"), ("__GNUC__", "12")] {
            macros.define(&[name, " ", value]);
        }
        if grammar == Grammar::Cpp {
            macros.define(&["__cplusplus", " ", "201703L"]);
        }
        Self { macros }
    }

    /// The code that a compiler would see, or `None` if its macros outgrow the limits.
    pub fn expand(&mut self, text: &str) -> Option<String> {
        self.run(text, |macros, tokens, output| macros.expand(tokens, output))
    }

    /// The active code with its macros unexpanded, every byte at its old offset.
    pub fn select(&mut self, text: &str) -> Option<String> {
        self.run(text, |_, tokens, output| {
            output.extend(tokens.iter().copied());
            Some(())
        })
    }

    fn run(
        &mut self,
        text: &str,
        emit: impl Fn(&mut Macros, &[&str], &mut String) -> Option<()>,
    ) -> Option<String> {
        let text = without_noise(text);
        let (mut output, mut code, mut open) =
            (String::new(), Vec::new(), Vec::<Conditional>::new());
        for line in split(&text).split_inclusive(|token| *token == "\n") {
            let active = open.last().is_none_or(|conditional| conditional.active);
            let is_directive = line.iter().find(|token| !is_space(token)) == Some(&"#");
            if active && !is_directive {
                code.extend_from_slice(line);
                continue;
            }
            emit(&mut self.macros, &std::mem::take(&mut code), &mut output)?;
            if active && line.iter().filter(|token| !is_space(token)).nth(1) == Some(&"include") {
                output.extend(line.iter().copied());
                continue;
            }
            if is_directive {
                self.run_directive(line, active, &mut open);
            }
            line.iter().for_each(|token| output += &blank(token));
        }
        emit(&mut self.macros, &code, &mut output)?;
        Some(output)
    }

    fn run_directive(&mut self, line: &[&str], active: bool, open: &mut Vec<Conditional>) {
        let solid: Vec<&str> = line.iter().copied().filter(|token| !is_space(token)).collect();
        let [_, directive, operands @ ..] = solid.as_slice() else { return };
        let name = operands.first().copied().unwrap_or_default();
        let mut holds = || match *directive {
            "ifdef" | "elifdef" => self.macros.is_defined(name),
            "ifndef" | "elifndef" => !self.macros.is_defined(name),
            "else" => true,
            _ => condition::holds(operands, &mut self.macros),
        };
        match *directive {
            "if" | "ifdef" | "ifndef" => {
                let taken = active && holds();
                open.push(Conditional { active: taken, is_decided: taken || !active });
            }
            "elif" | "elifdef" | "elifndef" | "else" => {
                if let Some(conditional) = open.last_mut() {
                    conditional.active = !conditional.is_decided && holds();
                    conditional.is_decided |= conditional.active;
                }
            }
            "endif" => drop(open.pop()),
            "define" if active => {
                self.macros
                    .define(line.splitn(2, |token| *token == "define").nth(1).unwrap_or_default());
            }
            "undef" if active => self.macros.undefine(name),
            _ => {}
        }
    }
}

/// Blanks comments and dialect words, keeping every other byte at its offset.
pub fn without_noise(text: &str) -> String {
    let mut output = String::with_capacity(text.len());
    for token in split(text) {
        let is_comment = token.starts_with("//") || token.starts_with("/*");
        if is_comment || (token.len() > 2 && is_in(token, NOISE)) {
            output += &blank(token);
        } else {
            output.push_str(token);
        }
    }
    output
}

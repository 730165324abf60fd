//! Reads the words of a shell line, with their quotes and the commands within them.

use super::grammar::Parser;
use crate::error::{Result, bail};

pub const PROGRAM: &str = "{program}";

#[derive(Clone, Debug, Default)]
pub struct Word {
    pub start: usize,
    /// Without its quotes, and with `$` for whatever the shell fills in.
    pub text: String,
    /// The commands whose status an assignment of this word would have.
    pub sources: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quotes {
    None,
    Single,
    Double,
}

/// One `{program}`.
#[derive(Clone, Debug)]
pub struct Slot {
    pub start: usize,
    pub quotes: Quotes,
    /// The start of the word that it is in.
    pub word: usize,
}

impl Parser<'_> {
    /// `None` at an operator, or at the end.
    pub(super) fn word(&mut self) -> Result<Option<Word>> {
        self.skip_blanks();
        let mut word = Word { start: self.at, ..Word::default() };
        while let Some(symbol) = self.rest().chars().next() {
            if self.take("<(") || self.take(">(") {
                let first = self.commands.len();
                self.enclosed(")")?;
                self.commands[first..].iter_mut().for_each(|command| command.is_piped = true);
                word.text.push('$');
            } else if word.text.ends_with('=') && self.take("(") {
                self.words_until(")")?;
            } else if " \t\r\n;&|()<>".contains(symbol) || (symbol == '`' && self.is_in_backticks) {
                break;
            } else if self.take("$'") {
                self.skip_past("'")?;
                word.text.push('$');
            } else if self.take("'") {
                while !self.closes("'")? {
                    self.literal(&mut word, Quotes::Single);
                }
            } else if self.take("\"") {
                while !self.closes("\"")? {
                    self.expansion(&mut word, Quotes::Double)?;
                }
            } else {
                self.expansion(&mut word, Quotes::None)?;
            }
        }
        Ok((self.at > word.start).then_some(word))
    }

    /// Passes over words and operators, as within `[[ ]]`.
    pub(super) fn words_until(&mut self, end: &str) -> Result<()> {
        self.descend()?;
        loop {
            self.skip_blanks();
            if self.closes(end)? {
                self.depth -= 1;
                return Ok(());
            } else if self.word()?.is_none() {
                self.at += 1;
            }
        }
    }

    /// Passes over the documents of the `<<` on the line that has just ended.
    pub(super) fn here_documents(&mut self) -> Result<()> {
        for (end, is_literal) in std::mem::take(&mut self.documents) {
            while let Some(line) = self.rest().split_inclusive('\n').next() {
                let (next, mut word) = (self.at + line.len(), Word::default());
                if line.trim() == end {
                    self.at = next;
                    break;
                }
                while self.at < next {
                    match is_literal {
                        true => self.literal(&mut word, Quotes::Double),
                        false => self.expansion(&mut word, Quotes::Double)?,
                    }
                }
            }
        }
        Ok(())
    }

    fn expansion(&mut self, word: &mut Word, quotes: Quotes) -> Result<()> {
        if self.take("\\") {
            self.literal(word, quotes);
            return Ok(());
        } else if self.take("$((") {
            self.arithmetic()?;
        } else if self.take("$(") {
            word.sources = self.enclosed(")")?;
        } else if self.take("${") {
            self.skip_past("}")?;
        } else if self.take("`") {
            let outer = std::mem::replace(&mut self.is_in_backticks, true);
            word.sources = self.enclosed("`")?;
            self.is_in_backticks = outer;
        } else {
            self.literal(word, quotes);
            return Ok(());
        }
        word.text.push('$');
        Ok(())
    }

    /// What follows `((`, to its end.
    pub(super) fn arithmetic(&mut self) -> Result<()> {
        let mut depth = 2;
        while depth > 0 {
            if self.take("$((") {
                depth += 2;
            } else if self.take("(") {
                depth += 1;
            } else if self.closes(")")? {
                depth -= 1;
            } else {
                self.expansion(&mut Word::default(), Quotes::None)?;
            }
        }
        Ok(())
    }

    fn literal(&mut self, word: &mut Word, quotes: Quotes) {
        let start = self.at;
        if self.take(PROGRAM) {
            self.slots.push(Slot { start, quotes, word: word.start });
            word.text += PROGRAM;
        } else if let Some(symbol) = self.rest().chars().next() {
            self.at += symbol.len_utf8();
            word.text.push(symbol);
        }
    }

    fn skip_past(&mut self, end: &str) -> Result<()> {
        while !self.closes(end)? {
            self.take("\\");
            self.literal(&mut Word::default(), Quotes::Double);
        }
        Ok(())
    }

    fn closes(&mut self, end: &str) -> Result<bool> {
        if self.rest().is_empty() {
            bail!(Suite, "the line lacks a closing {end}");
        }
        Ok(self.take(end))
    }
}

impl Quotes {
    /// The text as it must be written within these quotes.
    pub fn protect(self, text: &str) -> String {
        match self {
            Self::None => crate::text::shell_line(&[text.to_owned()]),
            Self::Single => text.replace('\'', r"'\''"),
            Self::Double => crate::text::pattern!(r#"[\\$`"]"#).replace_all(text, r"\$0").into(),
        }
    }
}

//! Finds the simple commands of a shell line, and which of their statuses the line tests.
//!
//! Most methods return the commands whose status may become that of what they have read.

use super::words::{Slot, Word};
use crate::error::{Result, bail};
use crate::syntax::is_in;
use crate::text::{pattern, quoted};

const DEEPEST: usize = 50;

#[derive(Clone, Debug, Default)]
pub struct Command {
    /// Without the assignments in front.
    pub words: Vec<Word>,
    /// What `<` reads and `>` writes.
    pub read: Vec<String>,
    pub written: Vec<String>,
    pub is_tested: bool,
    pub is_piped: bool,
    pub is_in_background: bool,
    pub redirects_stderr: bool,
}

#[derive(Default)]
pub struct Parser<'a> {
    text: &'a str,
    pub(super) at: usize,
    pub(super) depth: usize,
    pub(super) is_in_backticks: bool,
    /// The word that ends each awaited here-document, and whether it was quoted.
    pub(super) documents: Vec<(String, bool)>,
    pub commands: Vec<Command>,
    pub slots: Vec<Slot>,
    pub functions: Vec<String>,
}

impl<'a> Parser<'a> {
    pub fn read(text: &'a str) -> Result<Self> {
        let mut parser = Self { text, ..Self::default() };
        parser.list()?;
        if parser.rest().is_empty() { Ok(parser) } else { parser.unexpected() }
    }

    fn unexpected<T>(&self) -> Result<T> {
        match self.rest() {
            "" => bail!(Suite, "the line ends in the middle of a command"),
            rest => bail!(Suite, "the line cannot be read from {} on", quoted(rest)),
        }
    }

    pub(super) fn rest(&self) -> &'a str {
        self.text.get(self.at..).unwrap_or_default()
    }

    pub(super) fn take(&mut self, start: &str) -> bool {
        self.rest().starts_with(start).then(|| self.at += start.len()).is_some()
    }

    fn take_match(&mut self, pattern: &regex::Regex) -> Option<&'a str> {
        pattern.find(self.rest()).map(|found| found.as_str()).inspect(|it| self.at += it.len())
    }

    pub(super) fn skip_blanks(&mut self) {
        self.take_match(pattern!(r"\A([ \t\r]|\\\n)*(#.*)?"));
    }

    fn skip_lines(&mut self) -> Result<()> {
        self.skip_blanks();
        while self.take("\n") {
            self.here_documents()?;
            self.skip_blanks();
        }
        Ok(())
    }

    fn next_word(&self) -> &'a str {
        self.rest().split(|it| " \t\r\n;&|()<>`".contains(it)).next().unwrap_or_default()
    }

    fn keyword(&mut self, keywords: &str) -> bool {
        self.skip_blanks();
        let word = self.next_word();
        !word.is_empty() && is_in(word, keywords) && self.take(word)
    }

    pub(super) fn enclosed(&mut self, end: &str) -> Result<Vec<usize>> {
        let last = self.list()?;
        if self.take(end) { Ok(last) } else { self.unexpected() }
    }

    fn test(&mut self, commands: &[usize]) {
        commands.iter().for_each(|&index| self.commands[index].is_tested = true);
    }

    pub(super) fn descend(&mut self) -> Result<()> {
        self.depth += 1;
        if self.depth > DEEPEST {
            bail!(Suite, "the line is nested too deeply");
        }
        Ok(())
    }

    fn list(&mut self) -> Result<Vec<usize>> {
        self.descend()?;
        let mut last = Vec::new();
        loop {
            self.skip_lines()?;
            let rest = self.rest();
            if pattern!(r"\A(\z|\)|;[;&]|(then|elif|else|fi|do|done|esac|\})(\z|[\s;&|()<>`]))")
                .is_match(rest)
                || (self.is_in_backticks && rest.starts_with('`'))
            {
                self.depth -= 1;
                return Ok(last);
            }
            let reads_status = pattern!(r#"\A([^;\n|&"']|"[^"]*"|'[^']*')*("[^"]*)?\$\{?\?"#);
            if reads_status.is_match(rest) {
                self.test(&last);
            }
            let first = self.commands.len();
            last = self.alternatives()?;
            if self.take("&") {
                self.commands[first..].iter_mut().for_each(|it| it.is_in_background = true);
            } else if !self.rest().starts_with(";;") && !self.rest().starts_with(";&") {
                self.take(";");
            }
        }
    }

    fn alternatives(&mut self) -> Result<Vec<usize>> {
        let mut last = self.pipeline()?;
        while let Some(operator) = self.take_match(pattern!(r"\A(&&|\|\|)")) {
            if operator == "||" {
                self.test(&std::mem::take(&mut last));
            }
            self.skip_lines()?;
            last.extend(self.pipeline()?);
        }
        Ok(last)
    }

    fn pipeline(&mut self) -> Result<Vec<usize>> {
        self.take_match(pattern!(r"\A[ \t]*time( +-p)? "));
        let (is_negated, mut last) = (self.keyword("!"), Vec::new());
        loop {
            let first = self.commands.len();
            last.extend(self.stage()?);
            if self.rest().starts_with("||") || !self.take("|") {
                break;
            }
            let with_stderr = self.take("&");
            for command in &mut self.commands[first..] {
                command.is_piped = true;
                command.redirects_stderr |= with_stderr;
            }
            if self.text.contains("PIPESTATUS") {
                self.test(&last);
            } else if !self.text.contains("pipefail") {
                last.clear();
            }
            self.skip_lines()?;
        }
        if is_negated {
            self.test(&last);
        }
        Ok(last)
    }

    fn stage(&mut self) -> Result<Vec<usize>> {
        self.skip_blanks();
        let definition = pattern!(r"\A(function\s+[\w-]+(\s*\(\s*\))?|[\w-]+\s*\(\s*\))\s*");
        if let Some(head) = self.take_match(definition) {
            let words = head.split(|it: char| it.is_whitespace() || "()".contains(it));
            self.functions.extend(words.map(String::from));
        }
        let (mut last, start) = (Vec::new(), self.at);
        if self.take("((") {
            self.arithmetic()?;
        } else if self.take("(") {
            last = self.enclosed(")")?;
        } else if self.keyword("{") {
            last = self.enclosed("}")?;
        } else if self.keyword("[[") {
            self.words_until("]]")?;
        } else if self.keyword("if") {
            last = self.branches()?;
        } else if self.keyword("while until") {
            let condition = self.enclosed("do")?;
            self.test(&condition);
            last = self.enclosed("done")?;
        } else if self.keyword("for") {
            self.skip_blanks();
            if self.take("((") {
                self.arithmetic()?;
            }
            while !self.keyword("do") {
                if self.word()?.is_none() && !self.take(";") && !self.take("\n") {
                    return self.unexpected();
                }
            }
            last = self.enclosed("done")?;
        } else if self.keyword("case") {
            last = self.arms()?;
        }
        let is_compound = self.at > start;
        let own = self.command()?;
        if self.at == start {
            return self.unexpected();
        }
        Ok(if is_compound { last } else { own })
    }

    fn branches(&mut self) -> Result<Vec<usize>> {
        let mut last = Vec::new();
        loop {
            let condition = self.enclosed("then")?;
            self.test(&condition);
            last.extend(self.list()?);
            if !self.keyword("elif") {
                self.keyword("else");
                return Ok([last, self.enclosed("fi")?].concat());
            }
        }
    }

    fn arms(&mut self) -> Result<Vec<usize>> {
        let mut last = Vec::new();
        self.word()?;
        self.keyword("in");
        self.skip_lines()?;
        while !self.keyword("esac") {
            self.words_until(")")?;
            last.extend(self.list()?);
            self.take_match(pattern!(r"\A;;?&?"));
            self.skip_lines()?;
        }
        Ok(last)
    }

    /// Words and redirections. After a compound command there are only the latter.
    fn command(&mut self) -> Result<Vec<usize>> {
        let (mut command, mut assigned) = (Command::default(), Vec::new());
        loop {
            self.skip_blanks();
            let is_substitution = pattern!(r"\A[<>]\(").is_match(self.rest());
            let redirection = pattern!(r"\A(&>>?|\d*(<<<|<<-?|<[&>]?|>[>&|]?))");
            let operator = if is_substitution { None } else { self.take_match(redirection) };
            let Some(word) = self.word()? else {
                if operator.is_some() {
                    return self.unexpected();
                }
                break;
            };
            match operator {
                Some("<<" | "<<-") => {
                    let is_quoted = self.at - word.start != word.text.len();
                    self.documents.push((word.text, is_quoted));
                }
                Some("<" | "0<") => command.read.push(word.text),
                Some(operator) => {
                    command.redirects_stderr |= operator.starts_with(['2', '&']);
                    command.written.extend(operator.ends_with('>').then_some(word.text));
                }
                None if command.words.is_empty()
                    && pattern!(r"\A\w+(\[.*\])?\+?=").is_match(&word.text) =>
                {
                    assigned = word.sources
                }
                None => command.words.push(word),
            }
        }
        let last = if command.words.is_empty() { assigned } else { vec![self.commands.len()] };
        self.commands.push(command);
        Ok(last)
    }
}

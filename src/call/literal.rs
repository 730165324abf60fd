//! Reads values as Python writes them, with `true`, `false` and `null` too.

use num_bigint::BigInt;

use super::Value;
use super::wire::{DEEPEST_VALUE, MOST_PARTS, too_large};
use crate::error::{Error, Result, bail, error};
use crate::text::{pattern, quoted};

/// To turn more digits than this into decimal ones would take long.
const LONGEST_IN_OTHER_BASE: usize = 10_000;

pub fn parse_value(text: &str) -> Result<Value> {
    let mut parser = Parser { rest: text, parts: 0 };
    let value = parser.value(0)?;
    // Python needs no brackets round a tuple.
    let value = match parser.take(",") {
        true => Value::Tuple([vec![value], parser.items("", 0)?].concat()),
        false => value,
    };
    parser.expect("").map(|()| value)
}

/// The function and the arguments of `total([1, 2], 'x')`.
pub fn parse_call(text: &str) -> Result<(String, Vec<Value>)> {
    let mut parser = Parser { rest: text, parts: 0 };
    let name = parser.word().ok_or_else(|| parser.unexpected("a function's name"))?;
    parser.expect("(")?;
    let arguments = parser.items(")", 0)?;
    parser.take(";");
    parser.expect("").map(|()| (name.to_owned(), arguments))
}

struct Parser<'a> {
    rest: &'a str,
    parts: usize,
}

impl<'a> Parser<'a> {
    /// An empty `symbol` is the end of the text.
    fn take(&mut self, symbol: &str) -> bool {
        self.rest = self.rest.trim_start();
        while self.rest.starts_with('#') {
            self.rest = self.rest.split_once('\n').map_or("", |(_, rest)| rest.trim_start());
        }
        let rest = self.rest.strip_prefix(symbol).filter(|it| !symbol.is_empty() || it.is_empty());
        rest.map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, symbol: &str) -> Result<()> {
        let wanted = || if symbol.is_empty() { "the end".into() } else { format!("`{symbol}`") };
        if self.take(symbol) { Ok(()) } else { Err(self.unexpected(&wanted())) }
    }

    fn unexpected(&self, wanted: &str) -> Error {
        match String::from_iter(self.rest.trim().chars().take(20)).as_str() {
            "" => error!(Suite, "it ends where {wanted} was expected"),
            found => error!(Suite, "it has {} where {wanted} was expected", quoted(found)),
        }
    }

    fn matched(&mut self, pattern: &regex::Regex) -> Option<&'a str> {
        let (found, rest) = self.rest.split_at(pattern.find(self.rest)?.end());
        self.rest = rest;
        Some(found)
    }

    fn word(&mut self) -> Option<&'a str> {
        self.matched(pattern!(r"\A[\p{L}_]\w*"))
    }

    fn items(&mut self, end: &str, depth: usize) -> Result<Vec<Value>> {
        let mut items = Vec::new();
        while !self.take(end) {
            items.push(self.value(depth)?);
            if !self.take(",") {
                return self.expect(end).map(|()| items);
            }
        }
        Ok(items)
    }

    fn value(&mut self, depth: usize) -> Result<Value> {
        self.parts += 1;
        if depth > DEEPEST_VALUE || self.parts > MOST_PARTS {
            bail!(Suite, "it {}", too_large());
        } else if self.take("[") {
            return self.items("]", depth + 1).map(Value::List);
        } else if self.take("(") {
            return self.tuple(depth + 1);
        } else if self.take("{") {
            return self.set_or_map(depth + 1);
        } else if let Some(opening) = self.matched(pattern!(r#"\A[rR]?('''|"""|'|")"#)) {
            return self.string(opening).map(Value::Text);
        }
        let start = self.rest;
        let value = self.number().or_else(|| {
            self.rest = start;
            match self.word()? {
                "None" | "null" => Some(Value::None),
                "True" | "true" => Some(Value::Bool(true)),
                "False" | "false" => Some(Value::Bool(false)),
                "set" if self.take("(") && self.take(")") => Some(Value::Set(Vec::new())),
                _ => None,
            }
        });
        value.ok_or_else(|| Self { rest: start, parts: 0 }.unexpected("a value"))
    }

    fn tuple(&mut self, depth: usize) -> Result<Value> {
        if self.take(")") {
            return Ok(Value::Tuple(Vec::new()));
        }
        let first = self.value(depth)?;
        if !self.take(",") {
            return self.expect(")").map(|()| first);
        }
        Ok(Value::Tuple([first].into_iter().chain(self.items(")", depth)?).collect()))
    }

    fn set_or_map(&mut self, depth: usize) -> Result<Value> {
        let mut entries = Vec::new();
        while !self.take("}") {
            let key = self.value(depth)?;
            if entries.is_empty() && !self.take(":") {
                let others = if self.take(",") {
                    self.items("}", depth)?
                } else {
                    self.expect("}").map(|()| vec![])?
                };
                return Ok(Value::Set([key].into_iter().chain(others).collect()));
            } else if !entries.is_empty() {
                self.expect(":")?;
            }
            entries.push((key, self.value(depth)?));
            if !self.take(",") {
                self.expect("}")?;
                break;
            }
        }
        Ok(Value::Map(entries))
    }

    fn number(&mut self) -> Option<Value> {
        let is_negative = !self.take("+") && self.take("-");
        let sign = if is_negative { "-" } else { "" };
        let special = pattern!(r#"\A(float\(['"]-?(inf|nan)['"]\)|(math\.)?(inf|nan)\b)"#);
        if let Some(word) = self.matched(special) {
            let number = if word.contains("nan") { f64::NAN } else { f64::INFINITY };
            return Some(Value::Float(if is_negative != word.contains('-') {
                -number
            } else {
                number
            }));
        }
        let spelt = pattern!(
            r"(?-u)\A(0[xob][[:xdigit:]_]+|(\d[\d_]*\.?[\d_]*|\.\d[\d_]*)([eE][-+]?\d+)?)"
        );
        let digits = self.matched(spelt)?.replace('_', "");
        let bases = [("0x", 16), ("0o", 8), ("0b", 2)];
        match bases.iter().find_map(|(prefix, base)| Some((digits.strip_prefix(prefix)?, *base))) {
            Some((digits, _)) if digits.len() > LONGEST_IN_OTHER_BASE => None,
            Some((digits, base)) => {
                Value::integer(&format!("{sign}{}", BigInt::parse_bytes(digits.as_bytes(), base)?))
            }
            None if digits.contains(['.', 'e', 'E']) => {
                format!("{sign}{digits}").parse().ok().map(Value::Float)
            }
            // Python refuses 010, which is 8 in C.
            None if digits.starts_with('0') && !digits.trim_matches('0').is_empty() => None,
            None => Value::integer(&format!("{sign}{digits}")),
        }
    }

    fn string(&mut self, opening: &str) -> Result<String> {
        let (quote, mut text) = (opening.trim_start_matches(['r', 'R']), String::new());
        loop {
            if let Some(rest) = self.rest.strip_prefix(quote) {
                self.rest = rest;
                return Ok(text);
            }
            match self.next_symbol() {
                None => bail!(Suite, "a string has no closing quote"),
                Some('\\') if quote == opening => self.escape(&mut text)?,
                Some('\\') => text.extend(['\\'].into_iter().chain(self.next_symbol())),
                // TOML turns `\n` into a line break before we see it, so any string may hold one.
                Some(symbol) => text.push(symbol),
            }
        }
    }

    fn next_symbol(&mut self) -> Option<char> {
        let mut symbols = self.rest.chars();
        symbols.next().inspect(|_| self.rest = symbols.as_str())
    }

    fn escape(&mut self, text: &mut String) -> Result<()> {
        let by_number =
            pattern!(r"\A([0-7]{1,3}|x[[:xdigit:]]{2}|u[[:xdigit:]]{4}|U[[:xdigit:]]{8})");
        if let Some(code) = self.matched(by_number) {
            let (digits, base) =
                code.strip_prefix(['x', 'u', 'U']).map_or((code, 8), |it| (it, 16));
            let symbol = u32::from_str_radix(digits, base).ok().and_then(char::from_u32);
            text.push(symbol.ok_or_else(|| error!(Suite, "`\\{code}` is not a character"))?);
            return Ok(());
        }
        let letter = self.next_symbol().unwrap_or('\n');
        match "abfnrtv\\'\""
            .chars()
            .zip("\x07\x08\x0c\n\r\t\x0b\\'\"".chars())
            .find(|it| it.0 == letter)
        {
            Some((_, symbol)) => text.push(symbol),
            None if "xuUN".contains(letter) => {
                bail!(Suite, "an escape with `\\{letter}` cannot be read")
            }
            None if letter == '\n' => {}
            None => text.extend(['\\', letter]),
        }
        Ok(())
    }
}

//! The files through which a driver is asked for a call, and answers. docs/architecture.md gives their notation.

use super::{Call, Target, Value};
use crate::units::show_size;

pub const REQUEST_FILE: &str = ".grader-call";
pub const REPLY_FILE: &str = ".grader-reply";
/// The drivers have these two limits as well.
pub const LARGEST_VALUE: usize = 8 << 20;
pub const DEEPEST_VALUE: usize = 200;
/// A byte can stand for a value, which takes dozens in memory.
pub const MOST_PARTS: usize = 2_000_000;

/// Ends a sentence about a value.
pub fn too_large() -> String {
    let size = show_size(LARGEST_VALUE as u64);
    format!("is over the limit of {size}, {MOST_PARTS} items or {DEEPEST_VALUE} levels of nesting")
}

/// What a driver says of a call. A student's code can write this too, so nothing in it is worth more than a return.
#[derive(Debug, PartialEq)]
pub enum Reply {
    Returned(Value),
    Raised(Raised),
    /// By a line before the last.
    SetupRaised(Raised),
    LoadFailed(Raised),
    Missing,
    /// The function does not take these arguments.
    Misfit(String),
    Unclear(String),
    TooLarge,
}

#[derive(Debug, PartialEq)]
pub struct Raised {
    /// Its class, and then that class's bases.
    pub names: Vec<String>,
    pub message: String,
    pub trace: String,
}

impl Call {
    pub fn request(&self) -> String {
        let mut text = String::from("[");
        let words = match &self.target {
            Target::Function(name) => vec!["function", name],
            Target::Code(code) => vec!["code", &code.id, &code.setup, &code.last],
        };
        words.into_iter().for_each(|word| encode(&Value::Text(word.into()), &mut text));
        if self.function().is_some() {
            text.push('[');
            self.arguments.iter().for_each(|value| encode(value, &mut text));
            text.push(']');
        }
        text + "]"
    }
}

pub fn encode(value: &Value, out: &mut String) {
    let brackets = match value {
        Value::List(_) => ['[', ']'],
        Value::Tuple(_) => ['(', ')'],
        Value::Set(_) => ['<', '>'],
        Value::Map(_) => ['{', '}'],
        Value::None => return out.push('n'),
        Value::Bool(truth) => return out.push(if *truth { 't' } else { 'f' }),
        Value::Integer(digits) => return out.extend(["i", digits, ";"]),
        Value::Float(number) => return out.push_str(&format!("d{number:?};").to_lowercase()),
        Value::Single(number) => return out.push_str(&format!("g{number:?};").to_lowercase()),
        Value::Text(text) => return out.push_str(&format!("s{}:{text}", text.len())),
        Value::Other(text) => return out.push_str(&format!("o{}:{text}", text.len())),
    };
    out.push(brackets[0]);
    value.parts().for_each(|part| encode(part, out));
    out.push(brackets[1]);
}

impl Reply {
    pub fn read(bytes: &[u8]) -> Self {
        let mut reader = Reader { rest: bytes, parts: 0, is_too_large: false };
        // The reply's own words need a little room beside the value.
        let value = (bytes.len() <= LARGEST_VALUE + 1024).then(|| reader.value(0));
        match value {
            Some(value) if !reader.is_too_large => {
                let whole = value.filter(|_| reader.rest.is_empty()).and_then(Self::of);
                whole.unwrap_or_else(|| Self::Unclear("Its result could not be read.".into()))
            }
            _ => Self::TooLarge,
        }
    }

    fn of(value: Value) -> Option<Self> {
        let Value::List(mut parts) = value else { return None };
        let text = |value: &Value| match value {
            Value::Text(text) => Some(text.clone()),
            _ => None,
        };
        let raised = |parts: &[Value]| {
            let [_, names, message, trace] = parts else { return None };
            let names = names.parts().map(text).collect::<Option<Vec<_>>>()?;
            let (message, trace) = (text(message)?, text(trace)?);
            (!names.is_empty()).then_some(Raised { names, message, trace })
        };
        Some(match (&*text(parts.first()?)?, parts.len()) {
            ("returned", 2) => Self::Returned(parts.pop()?),
            ("raised", _) => Self::Raised(raised(&parts)?),
            ("setup-raised", _) => Self::SetupRaised(raised(&parts)?),
            ("load-failed", _) => Self::LoadFailed(raised(&parts)?),
            ("missing", 1) => Self::Missing,
            ("misfit", 2) => Self::Misfit(text(&parts[1])?),
            ("unclear", 2) => Self::Unclear(text(&parts[1])?),
            ("too-large", 1) => Self::TooLarge,
            _ => return None,
        })
    }

    pub fn raised(&self) -> Option<&Raised> {
        match self {
            Self::Raised(raised) | Self::SetupRaised(raised) | Self::LoadFailed(raised) => {
                Some(raised)
            }
            _ => None,
        }
    }
}

struct Reader<'a> {
    rest: &'a [u8],
    parts: usize,
    is_too_large: bool,
}

impl<'a> Reader<'a> {
    fn value(&mut self, depth: usize) -> Option<Value> {
        self.parts += 1;
        // The reply's own list is one level, and what the deepest list holds is another.
        self.is_too_large = depth > DEEPEST_VALUE + 1 || self.parts > MOST_PARTS + 2;
        let tag = self.rest.split_off_first().filter(|_| !self.is_too_large)?;
        Some(match tag {
            b'n' => Value::None,
            b't' | b'f' => Value::Bool(*tag == b't'),
            b'i' => Value::integer(self.word(b';')?)?,
            b'd' => Value::Float(self.word(b';')?.parse().ok()?),
            b'g' => Value::Single(self.word(b';')?.parse().ok()?),
            b's' => match str::from_utf8(self.counted()?) {
                Ok(text) => Value::Text(text.into()),
                Err(_) => Value::Other("a string that is not UTF-8".into()),
            },
            b'o' => Value::Other(String::from_utf8_lossy(self.counted()?).into()),
            b'[' => Value::List(self.items(b']', depth)?),
            b'(' => Value::Tuple(self.items(b')', depth)?),
            b'<' => Value::Set(self.items(b'>', depth)?),
            b'{' => {
                let (mut items, mut entries) = (self.items(b'}', depth)?.into_iter(), Vec::new());
                while let Some(key) = items.next() {
                    entries.push((key, items.next()?));
                }
                Value::Map(entries)
            }
            _ => return None,
        })
    }

    fn word(&mut self, end: u8) -> Option<&'a str> {
        let word = self.rest.split_off(..=memchr::memchr(end, self.rest)?)?;
        str::from_utf8(word.split_last()?.1).ok()
    }

    fn counted(&mut self) -> Option<&'a [u8]> {
        let length: usize = self.word(b':')?.parse().ok()?;
        self.rest.split_off(..length)
    }

    fn items(&mut self, end: u8, depth: usize) -> Option<Vec<Value>> {
        let mut items = Vec::new();
        while *self.rest.first()? != end {
            items.push(self.value(depth + 1)?);
        }
        self.rest.split_off_first().map(|_| items)
    }
}

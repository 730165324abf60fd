//! The values of a request.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};

/// It also stands for a `T` that a generic function only moves, compares and prints. So it is
/// `Copy`, and what it points to is never freed.
#[derive(Clone, Copy)]
pub enum Value {
    None,
    Bool(bool),
    Integer(i128),
    /// The digits of an integer that passes `i128`.
    Huge(&'static str),
    Float(f64),
    Text(&'static str),
    List(&'static [Value]),
    Tuple(&'static [Value]),
    Set(&'static [Value]),
    /// Keys and values in turn.
    Map(&'static [Value]),
}

impl Value {
    pub(crate) fn parse(mut text: &'static str) -> Option<Self> {
        read(&mut text)
    }

    pub(crate) fn as_float(self) -> Option<f64> {
        match self {
            Self::Integer(number) => Some(number as f64),
            Self::Huge(digits) => digits.parse().ok().filter(|it: &f64| it.is_finite()),
            Self::Float(number) => Some(number),
            _ => None,
        }
    }

    /// Its items, if it can stand for a sequence. `{}` stands for any empty container.
    pub(crate) fn items(self) -> Option<&'static [Self]> {
        match self {
            Self::List(items) | Self::Tuple(items) | Self::Set(items) => Some(items),
            Self::Map([]) => Some(&[]),
            _ => None,
        }
    }

    fn kind(self) -> u8 {
        match self {
            Self::None => 0,
            Self::Bool(_) => 1,
            Self::Integer(_) | Self::Huge(_) | Self::Float(_) => 2,
            Self::Text(_) => 3,
            Self::List(_) | Self::Tuple(_) | Self::Set(_) | Self::Map(_) => 4,
        }
    }
}

fn read(rest: &mut &'static str) -> Option<Value> {
    Some(match take(rest, 1)? {
        "n" => Value::None,
        "t" => Value::Bool(true),
        "f" => Value::Bool(false),
        "i" => {
            let digits = until(rest, ';')?;
            digits.parse().map_or(Value::Huge(digits), Value::Integer)
        }
        "d" => Value::Float(until(rest, ';')?.parse().ok()?),
        "s" => {
            let length = until(rest, ':')?.parse().ok()?;
            Value::Text(take(rest, length)?)
        }
        "[" => Value::List(items(rest, ']')?),
        "(" => Value::Tuple(items(rest, ')')?),
        "<" => Value::Set(items(rest, '>')?),
        "{" => Value::Map(items(rest, '}')?),
        _ => return None,
    })
}

fn items(rest: &mut &'static str, end: char) -> Option<&'static [Value]> {
    let mut items = Vec::new();
    while !rest.starts_with(end) {
        items.push(read(rest)?);
    }
    take(rest, 1)?;
    Some(Box::leak(items.into_boxed_slice()))
}

fn take(rest: &mut &'static str, length: usize) -> Option<&'static str> {
    let taken = rest.get(..length)?;
    *rest = &rest[length..];
    Some(taken)
}

fn until(rest: &mut &'static str, end: char) -> Option<&'static str> {
    let (taken, after) = rest.split_once(end)?;
    *rest = after;
    Some(taken)
}

/// As the types that the values stand for would compare. NaN has no order, as in `f64`.
#[allow(clippy::non_canonical_partial_ord_impl)]
impl PartialOrd for Value {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        use Value::{Bool, Huge, Integer, List, Map, Set, Text, Tuple};
        match (*self, *other) {
            (Bool(a), Bool(b)) => a.partial_cmp(&b),
            (Integer(a), Integer(b)) => a.partial_cmp(&b),
            (Huge(a), Huge(b)) if a.starts_with('-') && b.starts_with('-') => {
                (b.len(), b).partial_cmp(&(a.len(), a))
            }
            (Huge(a), Huge(b)) if !a.starts_with('-') && !b.starts_with('-') => {
                (a.len(), a).partial_cmp(&(b.len(), b))
            }
            (Text(a), Text(b)) => a.partial_cmp(b),
            (List(a) | Tuple(a) | Set(a) | Map(a), List(b) | Tuple(b) | Set(b) | Map(b)) => {
                a.partial_cmp(b)
            }
            (a, b) => match (a.as_float(), b.as_float()) {
                (Some(a), Some(b)) => a.partial_cmp(&b),
                _ => a.kind().partial_cmp(&b.kind()),
            },
        }
    }
}

impl Ord for Value {
    fn cmp(&self, other: &Self) -> Ordering {
        self.partial_cmp(other).unwrap_or(Ordering::Equal)
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        self.partial_cmp(other) == Some(Ordering::Equal)
    }
}

impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match *self {
            Self::Text(text) => text.hash(state),
            Self::List(all) | Self::Tuple(all) | Self::Set(all) | Self::Map(all) => all.hash(state),
            // Adding zero makes one number of 0.0 and -0.0, which are equal.
            other => other.as_float().map(|number| (number + 0.0).to_bits()).hash(state),
        }
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::None => out.pad("None"),
            Self::Bool(truth) => truth.fmt(out),
            Self::Integer(number) => number.fmt(out),
            Self::Huge(digits) => out.write_str(digits),
            Self::Float(number) => number.fmt(out),
            Self::Text(text) => text.fmt(out),
            Self::List(items) => items.fmt(out),
            Self::Tuple(items) => {
                let mut tuple = out.debug_tuple("");
                items.iter().fold(&mut tuple, |tuple, item| tuple.field(item)).finish()
            }
            Self::Set(items) => out.debug_set().entries(items).finish(),
            Self::Map(items) => {
                out.debug_map().entries(items.chunks_exact(2).map(|it| (it[0], it[1]))).finish()
            }
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Float(number) => fmt::Display::fmt(number, out),
            Self::Text(text) => out.pad(text),
            other => fmt::Debug::fmt(other, out),
        }
    }
}

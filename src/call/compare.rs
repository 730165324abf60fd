//! Holds what came back against what was expected.

use std::cmp::Ordering;

use super::value::Kind;
use super::{Value, show};
use crate::syntax::Grammar;

/// Matching each item of a set with each other takes time that grows with the square of this.
const MOST_MATCHED: usize = 300;
/// How far the order of its arithmetic may move a right result, as a share of it: for doubles, and for floats.
const ROUNDING: [f64; 2] = [1e-9, 1e-5];

/// What counts as the same.
pub struct Likeness<'a> {
    pub language: Grammar,
    /// Whether a number is near enough to the expected one, if the judge has a tolerance.
    pub is_close: &'a dyn Fn(f64, f64) -> Option<bool>,
    pub ignore_case: bool,
    /// For the outermost list.
    pub any_order: bool,
}

/// The first difference.
#[derive(Debug, PartialEq)]
pub struct Mismatch {
    /// Where it is, such as `[2]['a']`. Empty for the whole value.
    pub path: String,
    /// What is there, and what should be.
    pub found: String,
    pub wanted: String,
    /// Every difference is as small as rounding makes them, and the judge has no tolerance to decide by.
    pub is_rounding: bool,
}

pub fn compare(expected: &Value, returned: &Value, likeness: &Likeness) -> Option<Mismatch> {
    let [expected, returned] = [expected, returned].map(|value| match in_order(value, likeness) {
        Value::List(mut items) if likeness.any_order => {
            items.sort_by(order);
            Value::List(items)
        }
        value => value,
    });
    let mismatch = Comparer { likeness, forgives_rounding: false }.first(&expected, &returned)?;
    let grave = Comparer { likeness, forgives_rounding: true }.first(&expected, &returned);
    Some(grave.unwrap_or(Mismatch { is_rounding: true, ..mismatch }))
}

/// A copy in which what has no order is sorted, so that like stands beside like.
fn in_order(value: &Value, likeness: &Likeness) -> Value {
    let mut parts = value.parts().map(|part| in_order(part, likeness));
    match value {
        Value::Text(text) if likeness.ignore_case => Value::Text(text.to_lowercase()),
        Value::List(_) | Value::Tuple(_) => Value::List(parts.collect()),
        Value::Set(_) => {
            let mut items = Vec::from_iter(parts);
            items.sort_by(order);
            Value::Set(items)
        }
        Value::Map(_) => {
            let entries = std::iter::from_fn(|| Some((parts.next()?, parts.next()?)));
            // The keys of a plain object are strings, whatever they were made of.
            let mut entries = Vec::from_iter(entries.map(|entry| match entry {
                (key, value)
                    if likeness.language == Grammar::JavaScript && key.kind() == Kind::Number =>
                {
                    (Value::Text(show(&key, likeness.language)), value)
                }
                entry => entry,
            }));
            entries.sort_by(|a, b| order(&a.0, &b.0));
            Value::Map(entries)
        }
        _ => value.clone(),
    }
}

fn order(one: &Value, other: &Value) -> Ordering {
    one.kind().cmp(&other.kind()).then_with(|| match (one, other) {
        (Value::Bool(a), Value::Bool(b)) => a.cmp(b),
        (Value::Text(a), Value::Text(b)) => a.cmp(b),
        _ => match (one.number(), other.number()) {
            // Adding 0 takes the sign from a zero.
            (Some(a), Some(b)) => {
                (a + 0.0).total_cmp(&(b + 0.0)).then_with(|| digits(one).cmp(&digits(other)))
            }
            _ => {
                let mut pairs = one.parts().zip(other.parts()).map(|(a, b)| order(a, b));
                let by_length = || one.parts().count().cmp(&other.parts().count());
                pairs.find(|order| order.is_ne()).unwrap_or_else(by_length)
            }
        },
    })
}

/// Those of a whole number, in any width.
fn digits(value: &Value) -> Option<String> {
    match value {
        Value::Integer(digits) => Some(digits.clone()),
        _ => value.number().filter(|it| it.fract() == 0.0).map(|it| format!("{:.0}", it + 0.0)),
    }
}

struct Comparer<'a> {
    likeness: &'a Likeness<'a>,
    forgives_rounding: bool,
}

impl Comparer<'_> {
    fn first(&self, expected: &Value, returned: &Value) -> Option<Mismatch> {
        let show = |value| show(value, self.likeness.language);
        let differ = |found: String, wanted: String| {
            Some(Mismatch { path: String::new(), found, wanted, is_rounding: false })
        };
        let within = |step: String, inner: Mismatch| Mismatch {
            path: format!("[{step}]{}", inner.path),
            ..inner
        };
        let items = |count: usize| crate::text::plural(count, "item");
        let is_empty = |value: &Value| value.parts().next().is_none();
        match (expected, returned) {
            (Value::Bool(truth), Value::Integer(digits))
                if self.likeness.language == Grammar::C =>
            {
                (*truth == (digits == "0")).then(|| differ(show(returned), show(expected)))?
            }
            // A character is a number there, as `toupper` shows.
            (Value::Text(text), Value::Integer(digits))
                if self.likeness.language.is_c_family()
                    && matches!(text.as_bytes(), [code] if code.to_string() == *digits) =>
            {
                None
            }
            // `{}` is how most people write an empty set.
            (Value::Map(_), Value::Set(_)) if is_empty(expected) && is_empty(returned) => None,
            _ if expected.kind() != returned.kind() => {
                differ(returned.kind().to_string(), expected.kind().to_string())
            }
            (Value::List(wanted), Value::List(found)) if wanted.len() != found.len() => {
                differ(items(found.len()), items(wanted.len()))
            }
            (Value::List(wanted), Value::List(found)) => (wanted.iter().zip(found).enumerate())
                .find_map(|(index, (a, b))| {
                    self.first(a, b).map(|inner| within(index.to_string(), inner))
                }),
            (Value::Set(wanted), Value::Set(found)) => {
                let mut wanted = Vec::from_iter(wanted);
                wanted.dedup_by(|a, b| order(a, b).is_eq());
                match self.unmatched(&wanted, &Vec::from_iter(found)) {
                    _ if wanted.len() != found.len() => {
                        differ(items(found.len()), items(wanted.len()))
                    }
                    lacking => differ(format!("no {}", show(lacking?)), "it".into()),
                }
            }
            (Value::Map(wanted), Value::Map(found)) if wanted.len() != found.len() => {
                differ(items(found.len()), items(wanted.len()))
            }
            (Value::Map(wanted), Value::Map(found)) => {
                wanted.iter().zip(found).find_map(|(a, b)| match self.first(&a.0, &b.0) {
                    Some(_) => {
                        differ(format!("the key {}", show(&b.0)), format!("the key {}", show(&a.0)))
                    }
                    None => self.first(&a.1, &b.1).map(|inner| within(show(&a.0), inner)),
                })
            }
            _ if self.is_same(expected, returned) => None,
            _ => differ(show(returned), show(expected)),
        }
    }

    /// An expected item that the other set lacks. Under a tolerance, sorting may part items that match.
    fn unmatched<'v>(&self, wanted: &[&'v Value], found: &[&Value]) -> Option<&'v Value> {
        let (first, _) = wanted.iter().zip(found).find(|(a, b)| self.first(a, b).is_some())?;
        if wanted.len() > MOST_MATCHED {
            return Some(first);
        }
        let mut left = found.to_vec();
        wanted.iter().copied().find(|item| {
            let place = left.iter().position(|other| self.first(item, other).is_none());
            place.map(|place| left.remove(place)).is_none()
        })
    }

    fn is_same(&self, expected: &Value, returned: &Value) -> bool {
        let (Some(wanted), Some(found)) = (expected.number(), returned.number()) else {
            return expected == returned && expected.kind() != Kind::Other;
        };
        let whole = digits(expected).zip(digits(returned));
        let is_equal = match (returned, &whole) {
            (Value::Single(found), _) if digits(expected).is_none() => *found == wanted as f32,
            (_, Some((wanted, found))) => wanted == found,
            _ => wanted == found && whole.is_none() && digits(expected) == digits(returned),
        };
        if is_equal || (wanted.is_nan() && found.is_nan()) {
            return true;
        }
        let is_close = |found| (self.likeness.is_close)(wanted, found);
        match is_close(found) {
            // Integers this large differ by more than doubles show, and only a wide tolerance covers that.
            Some(true) if matches!(expected, Value::Integer(_)) && wanted.abs() >= 1e15 => {
                wanted.is_finite() && is_close(wanted * (1.0 + 1e-14)) == Some(true)
            }
            Some(is_close) => is_close,
            None => {
                let share = ROUNDING[usize::from(matches!(returned, Value::Single(_)))];
                let scale = if wanted == 0.0 { 1e-3 } else { wanted.abs() };
                let is_inexact = whole.is_none() || matches!(expected, Value::Float(_));
                let is_near = wanted.is_finite() && (wanted - found).abs() <= share * scale;
                self.forgives_rounding && is_inexact && is_near
            }
        }
    }
}

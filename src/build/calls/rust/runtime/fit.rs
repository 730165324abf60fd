//! Makes an argument of the type that the student's function asks for.

use std::any::type_name;
use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::hash::Hash;
use std::marker::PhantomData;
use std::rc::Rc;
use std::sync::Arc;

use crate::encode::without_paths;
use crate::{Reply, Value};

const LONGEST_QUOTE: usize = 40;

/// A value, and the name of a type that cannot hold it.
pub struct Misfit(Value, &'static str);

fn misfit<T>(value: Value) -> Misfit {
    Misfit(value, type_name::<T>())
}

pub trait Fit: Sized {
    fn fit(value: Value) -> Result<Self, Misfit>;

    /// A string as a sequence of this type.
    fn split(_text: &str) -> Option<Vec<Self>> {
        None
    }
}

/// A parameter, whose type the compiler infers.
pub struct Slot<T>(PhantomData<T>);

impl<T> Slot<T> {
    pub const EMPTY: Self = Self(PhantomData);

    /// For code that never runs.
    pub fn imagine(&self) -> T {
        unreachable!()
    }
}

/// Method lookup finds this first, and [`UnknownType`] only where this does not apply.
pub trait KnownType<T> {
    fn grader_fill(&self, arguments: &[Value], index: usize) -> Result<T, Reply>;
}

impl<T: Fit> KnownType<T> for Slot<T> {
    fn grader_fill(&self, arguments: &[Value], index: usize) -> Result<T, Reply> {
        T::fit(arguments[index]).map_err(|misfit| misfit.reply(index))
    }
}

pub trait UnknownType<T> {
    fn grader_fill(&self, _: &[Value], index: usize) -> Result<T, Reply> {
        Err(unknown(type_name::<T>(), index))
    }
}

impl<T> UnknownType<T> for &Slot<T> {}

fn unknown(name: &str, index: usize) -> Reply {
    let (name, number) = (without_paths(name), index + 1);
    let sentence =
        format!("Parameter {number} has the type `{name}`, which the grader cannot make.");
    Reply::refused("unclear", &sentence)
}

impl Misfit {
    fn reply(self, index: usize) -> Reply {
        let Self(value, name) = self;
        let quote = Some(format!("{value:?}")).filter(|quote| quote.len() <= LONGEST_QUOTE);
        let what = quote.unwrap_or_else(|| match value {
            Value::Text(_) => "a long string".into(),
            Value::Map(_) => "a map".into(),
            _ => value.items().map_or("a huge number".into(), |it| format!("{} items", it.len())),
        });
        let (name, number) = (without_paths(name), index + 1);
        let sentence = format!("In argument {number}, the type `{name}` cannot hold {what}.");
        Reply::refused("misfit", &sentence)
    }
}

macro_rules! scalars {
    ($($type:ty),* => |$value:ident| $fitted:expr) => {$(
        impl Fit for $type {
            fn fit($value: Value) -> Result<Self, Misfit> {
                $fitted.ok_or(misfit::<Self>($value))
            }
        }
    )*};
}

fn integer<T: TryFrom<i128> + std::str::FromStr>(value: Value) -> Option<T> {
    match value {
        Value::Integer(number) => number.try_into().ok(),
        Value::Huge(digits) => digits.parse().ok(),
        _ => None,
    }
}

fn text(value: Value) -> Option<&'static str> {
    if let Value::Text(text) = value {
        Some(text)
    } else {
        None
    }
}

scalars!(i8, i16, i32, i64, i128, isize, u16, u32, u64, u128, usize => |value| integer(value));
scalars!(f64 => |value| value.as_float());
scalars!(f32 => |value| {
    let holds = |number: &f64| number.is_finite() == (*number as f32).is_finite();
    value.as_float().filter(holds).map(|number| number as f32)
});
scalars!(bool => |value| if let Value::Bool(truth) = value { Some(truth) } else { None });
scalars!(() => |value| matches!(value, Value::None | Value::Tuple([])).then_some(()));
scalars!(Value => |value| Some(value));
scalars!(&str => |value| text(value));
scalars!(String, Box<str>, Rc<str>, Arc<str>, Cow<'_, str> => |value| text(value).map(Self::from));
scalars!(&mut str => |value| text(value).map(|text| Box::leak(Box::<str>::from(text))));

impl Fit for u8 {
    fn fit(value: Value) -> Result<Self, Misfit> {
        integer(value).ok_or(misfit::<Self>(value))
    }

    fn split(text: &str) -> Option<Vec<Self>> {
        Some(text.into())
    }
}

impl Fit for char {
    fn fit(value: Value) -> Result<Self, Misfit> {
        text(value).and_then(|text| text.parse().ok()).ok_or(misfit::<Self>(value))
    }

    fn split(text: &str) -> Option<Vec<Self>> {
        Some(text.chars().collect())
    }
}

impl<T: Fit> Fit for Option<T> {
    fn fit(value: Value) -> Result<Self, Misfit> {
        if let Value::None = value {
            Ok(None)
        } else {
            T::fit(value).map(Some)
        }
    }
}

/// `Whole` is the type to name if the value is no sequence.
fn sequence<T: Fit, Whole>(value: Value) -> Result<Vec<T>, Misfit> {
    let Some(items) = value.items() else {
        return text(value).and_then(T::split).ok_or(misfit::<Whole>(value));
    };
    let mut all = Vec::with_capacity(items.len());
    for item in items {
        all.push(T::fit(*item)?);
    }
    Ok(all)
}

macro_rules! sequences {
    ($($type:ty $(where $($bound:ident)*)? => $make:expr;)*) => {$(
        impl<T: Fit $($(+ $bound)*)?> Fit for $type {
            fn fit(value: Value) -> Result<Self, Misfit> {
                sequence::<T, Self>(value).map($make)
            }
        }
    )*};
}

sequences! {
    Vec<T> => |all| all;
    &[T] => |all| &*all.leak();
    &mut [T] => Vec::leak;
    Box<[T]> => Self::from;
    std::vec::IntoIter<T> => Vec::into_iter;
    VecDeque<T> => Self::from;
    LinkedList<T> => Self::from_iter;
    BinaryHeap<T> where Ord => Self::from;
    BTreeSet<T> where Ord => Self::from_iter;
    HashSet<T> where Eq Hash => Self::from_iter;
}

impl<T: Fit, const LENGTH: usize> Fit for [T; LENGTH] {
    fn fit(value: Value) -> Result<Self, Misfit> {
        sequence::<T, Self>(value)?.try_into().map_err(|_| misfit::<Self>(value))
    }
}

macro_rules! pointers {
    ($($type:ty => $make:expr;)*) => {$(
        impl<T: Fit> Fit for $type {
            fn fit(value: Value) -> Result<Self, Misfit> {
                T::fit(value).map($make)
            }
        }
    )*};
}

pointers! {
    &T => |inner| &*Box::leak(Box::new(inner));
    &mut T => |inner| Box::leak(Box::new(inner));
    Box<T> => Self::new;
    Rc<T> => Self::new;
    Arc<T> => Self::new;
    RefCell<T> => Self::new;
}

macro_rules! maps {
    ($($map:ident where $($bound:ident)*;)*) => {$(
        impl<K: Fit $(+ $bound)*, V: Fit> Fit for $map<K, V> {
            fn fit(value: Value) -> Result<Self, Misfit> {
                let (Value::Map(items) | Value::List(items @ [])) = value else {
                    return Err(misfit::<Self>(value));
                };
                let mut map = Self::new();
                for pair in items.chunks_exact(2) {
                    map.insert(K::fit(pair[0])?, V::fit(pair[1])?);
                }
                Ok(map)
            }
        }
    )*};
}

maps! {
    HashMap where Eq Hash;
    BTreeMap where Ord;
}

macro_rules! tuples {
    ($(($($type:ident $item:ident),*))*) => {$(
        impl<$($type: Fit),*> Fit for ($($type,)*) {
            fn fit(value: Value) -> Result<Self, Misfit> {
                let Some([$($item),*]) = value.items() else { return Err(misfit::<Self>(value)) };
                Ok(($($type::fit(*$item)?,)*))
            }
        }
    )*};
}

tuples! {
    (A a) (A a, B b) (A a, B b, C c) (A a, B b, C c, D d) (A a, B b, C c, D d, E e)
    (A a, B b, C c, D d, E e, F f) (A a, B b, C c, D d, E e, F f, G g)
    (A a, B b, C c, D d, E e, F f, G g, H h)
}

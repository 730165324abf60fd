//! Writes a reply in the grader's notation.

use std::borrow::Cow;
use std::cell::{Ref, RefCell, RefMut};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::fmt::{self, Write};
use std::num::Wrapping;
use std::rc::Rc;
use std::sync::Arc;

use crate::Value;

const MOST_BYTES: usize = 8 << 20;
const MOST_BYTES_OF_DESCRIPTION: usize = 200;
pub(crate) const MOST_BYTES_OF_MESSAGE: usize = 4000;

pub struct Reply {
    word: &'static str,
    text: String,
}

/// No type here holds itself, so only size can pass a limit, and never depth.
pub struct TooLarge;

pub type Written = Result<(), TooLarge>;

impl Reply {
    pub(crate) fn new(word: &'static str) -> Self {
        let mut reply = Self { word, text: "[".into() };
        reply.counted('s', word);
        reply
    }

    pub(crate) fn refused(word: &'static str, sentence: &str) -> Self {
        let mut reply = Self::new(word);
        reply.counted('s', sentence);
        reply
    }

    pub(crate) fn raised(word: &'static str, names: &[&str], message: &str, trace: &str) -> Self {
        let mut reply = Self::new(word);
        reply.text.push('[');
        names.iter().for_each(|name| reply.counted('s', name));
        reply.text.push(']');
        reply.counted('s', &clipped(format_args!("{message}"), MOST_BYTES_OF_MESSAGE));
        reply.counted('s', trace);
        reply
    }

    pub(crate) fn returned(write: &mut dyn FnMut(&mut Self) -> Written) -> Self {
        let mut reply = Self::new("returned");
        match write(&mut reply).and_then(|()| reply.require(0)) {
            Ok(()) => reply,
            Err(TooLarge) => Self::new("too-large"),
        }
    }

    pub(crate) fn is_misfit(&self) -> bool {
        self.word == "misfit"
    }

    pub(crate) fn finish(self) -> String {
        self.text + "]"
    }

    /// A value that has no form in the notation.
    pub(crate) fn other(&mut self, description: fmt::Arguments) -> Written {
        self.counted('o', &clipped(description, MOST_BYTES_OF_DESCRIPTION));
        self.require(0)
    }

    pub(crate) fn items<T: Encode>(
        &mut self,
        [open, close]: [char; 2],
        items: impl Iterator<Item = T>,
    ) -> Written {
        self.mark(open)?;
        for item in items {
            item.encode(self)?;
        }
        self.mark(close)
    }

    fn mark(&mut self, mark: char) -> Written {
        self.text.push(mark);
        self.require(0)
    }

    fn number(&mut self, tag: char, digits: fmt::Arguments) -> Written {
        let _ = write!(self.text, "{tag}{digits};");
        self.require(0)
    }

    fn counted(&mut self, tag: char, text: &str) {
        let _ = write!(self.text, "{tag}{}:{text}", text.len());
    }

    fn require(&self, room: usize) -> Written {
        if self.text.len() + room > MOST_BYTES {
            Err(TooLarge)
        } else {
            Ok(())
        }
    }
}

/// Stops the formatting at the limit, since that of a circular value never ends.
pub(crate) fn clipped(text: fmt::Arguments, most_bytes: usize) -> String {
    struct Bounded(String, usize);
    impl Write for Bounded {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            for letter in text.chars() {
                if self.0.len() + letter.len_utf8() > self.1 {
                    return Err(fmt::Error);
                }
                self.0.push(letter);
            }
            Ok(())
        }
    }
    let mut bounded = Bounded(String::new(), most_bytes);
    // A student's own `fmt` may unwrap the error.
    let _ = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| bounded.write_fmt(text)));
    bounded.0
}

/// `Vec<String>` for `alloc::vec::Vec<alloc::string::String>`.
pub(crate) fn without_paths(name: &str) -> String {
    let mut short = String::new();
    for part in name.split("::") {
        short.truncate(short.trim_end_matches(|it: char| it.is_alphanumeric() || it == '_').len());
        short += part;
    }
    short
}

pub trait Encode {
    fn encode(&self, reply: &mut Reply) -> Written;
}

macro_rules! encode {
    ($(impl$generics:tt $($type:ty),* => |$value:ident, $reply:ident| $body:expr;)*) => {
        $($(encode!(@one $generics $type, $value, $reply, $body);)*)*
    };
    (@one [$($generics:tt)*] $type:ty, $value:ident, $reply:ident, $body:expr) => {
        impl<$($generics)*> Encode for $type {
            fn encode(&self, $reply: &mut Reply) -> Written {
                let $value = self;
                $body
            }
        }
    };
}

const LIST: [char; 2] = ['[', ']'];
const TUPLE: [char; 2] = ['(', ')'];
const SET: [char; 2] = ['<', '>'];
const MAP: [char; 2] = ['{', '}'];

/// A key and its value, with no brackets of their own.
struct Entry<K, V>((K, V));

encode! {
    impl[] i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize
        => |it, reply| reply.number('i', format_args!("{it}"));
    impl[] f64 => |it, reply| reply.number('d', format_args!("{}", format!("{it:?}").to_lowercase()));
    impl[] f32 => |it, reply| reply.number('g', format_args!("{}", format!("{it:?}").to_lowercase()));
    impl[] bool => |it, reply| reply.mark(if *it { 't' } else { 'f' });
    impl[] () => |_it, reply| reply.mark('n');
    impl[] str => |it, reply| reply.require(it.len()).map(|()| reply.counted('s', it));
    impl[] String => |it, reply| it.as_str().encode(reply);
    impl[] char => |it, reply| it.encode_utf8(&mut [0; 4]).encode(reply);

    impl[T: Encode + ?Sized] &T, &mut T, Box<T>, Rc<T>, Arc<T>, Ref<'_, T>, RefMut<'_, T>
        => |it, reply| T::encode(it, reply);
    impl[T: Encode + ToOwned + ?Sized] Cow<'_, T> => |it, reply| T::encode(it, reply);
    impl[T: Encode] RefCell<T> => |it, reply| it.borrow().encode(reply);
    impl[T: Encode] Reverse<T>, Wrapping<T> => |it, reply| it.0.encode(reply);
    impl[T: Encode] Option<T> => |it, reply| match it {
        Some(inner) => inner.encode(reply),
        None => reply.mark('n'),
    };
    impl[T: Encode, E] Result<T, E> => |it, reply| match it {
        Ok(inner) => inner.encode(reply),
        Err(_) => reply.other(format_args!("Err(..)")),
    };

    impl[T: Encode] [T], Vec<T>, VecDeque<T>, LinkedList<T>, BinaryHeap<T>
        => |it, reply| reply.items(LIST, it.iter());
    impl[T: Encode, const LENGTH: usize] [T; LENGTH] => |it, reply| it[..].encode(reply);
    impl[T: Encode] BTreeSet<T> => |it, reply| reply.items(SET, it.iter());
    impl[T: Encode, S] HashSet<T, S> => |it, reply| reply.items(SET, it.iter());
    impl[K: Encode, V: Encode] BTreeMap<K, V> => |it, reply| reply.items(MAP, it.iter().map(Entry));
    impl[K: Encode, V: Encode, S] HashMap<K, V, S>
        => |it, reply| reply.items(MAP, it.iter().map(Entry));
    impl[K: Encode, V: Encode] Entry<K, V>
        => |it, reply| it.0.0.encode(reply).and_then(|()| it.0.1.encode(reply));

    impl[] Value => |it, reply| match *it {
        Value::None => reply.mark('n'),
        Value::Bool(truth) => truth.encode(reply),
        Value::Integer(number) => number.encode(reply),
        Value::Huge(digits) => reply.number('i', format_args!("{digits}")),
        Value::Float(number) => number.encode(reply),
        Value::Text(text) => text.encode(reply),
        Value::List(items) => reply.items(LIST, items.iter()),
        Value::Tuple(items) => reply.items(TUPLE, items.iter()),
        Value::Set(items) => reply.items(SET, items.iter()),
        Value::Map(items) => reply.items(MAP, items.iter()),
    };
}

macro_rules! tuples {
    ($(($($type:ident $index:tt),*))*) => {$(
        impl<$($type: Encode),*> Encode for ($($type,)*) {
            fn encode(&self, reply: &mut Reply) -> Written {
                reply.mark('(')?;
                $(self.$index.encode(reply)?;)*
                reply.mark(')')
            }
        }
    )*};
}

tuples! {
    (A 0) (A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3) (A 0, B 1, C 2, D 3, E 4)
    (A 0, B 1, C 2, D 3, E 4, F 5) (A 0, B 1, C 2, D 3, E 4, F 5, G 6)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7)
}

//! Reads what a call returned, by the best trait that its type has.
//!
//! Rust cannot choose between overlapping implementations, but method lookup tries a receiver with
//! fewer and fewer references. So traits that share a method's name are implemented for `Held`
//! behind different numbers of references, and the first whose bounds hold is taken.

use std::any::type_name;
use std::cell::Cell;
use std::convert::Infallible;
use std::fmt::{self, Debug, Display};

use crate::encode::{clipped, without_paths, Encode, MOST_BYTES_OF_MESSAGE};
use crate::Reply;

/// A value that can be taken out through a reference, once.
pub struct Held<T>(Cell<Option<T>>);

impl<T> Held<T> {
    pub fn new(value: T) -> Self {
        Self(Cell::new(Some(value)))
    }

    fn take(&self) -> T {
        self.0.take().expect("the macro takes each value once")
    }
}

fn error(name: &str, message: fmt::Arguments) -> Reply {
    let name = without_paths(name);
    let name = name.trim_start_matches('&').split('<').next().unwrap_or_default();
    Reply::raised("raised", &["Err", name], &clipped(message, MOST_BYTES_OF_MESSAGE), "")
}

fn other(name: &str, value: Option<&dyn Debug>) -> Reply {
    let name = without_paths(name);
    let shown = value.map(|value| clipped(format_args!("{value:?}"), MOST_BYTES_OF_MESSAGE));
    Reply::returned(&mut |reply| match &shown {
        Some(shown) if shown.starts_with(&name) => reply.other(format_args!("{shown}")),
        Some(shown) => reply.other(format_args!("{name}: {shown}")),
        None => reply.other(format_args!("a value of the type {name}")),
    })
}

macro_rules! choices {
    ($($trait:ident<$($generic:ident),*> for $receiver:ty $(where [$($bounds:tt)*])? {
        fn $method:ident($held:ident) -> $output:ty $body:block
    })*) => {$(
        pub trait $trait<$($generic),*> {
            fn $method(self) -> $output;
        }

        impl<$($generic),*> $trait<$($generic),*> for $receiver $(where $($bounds)*)? {
            fn $method(self) -> $output {
                let $held = self;
                $body
            }
        }
    )*};
}

pub mod traits {
    use super::*;

    choices! {
        IsResult<T, E> for Held<Result<T, E>> {
            fn grader_result(held) -> Result<T, E> { held.take() }
        }
        IsNoResult<T> for &Held<T> {
            fn grader_result(held) -> Result<T, Infallible> { Ok(held.take()) }
        }

        IsOption<T> for Held<Option<T>> {
            fn grader_option(held) -> Result<T, Reply> {
                held.take().ok_or_else(|| Reply::returned(&mut |reply| ().encode(reply)))
            }
        }
        IsNoOption<T> for &Held<T> {
            fn grader_option(held) -> Result<T, Reply> { Ok(held.take()) }
        }

        DisplayedError<E> for &&&Held<E> where [E: Display] {
            fn grader_error(held) -> Reply { error(type_name::<E>(), format_args!("{}", held.take())) }
        }
        DebuggedError<E> for &&Held<E> where [E: Debug] {
            fn grader_error(held) -> Reply { error(type_name::<E>(), format_args!("{:?}", held.take())) }
        }
        SilentError<E> for &Held<E> {
            fn grader_error(_held) -> Reply { error(type_name::<E>(), format_args!("")) }
        }

        Encoded<T> for &&&&Held<T> where [T: Encode] {
            fn grader_reply(held) -> Reply { Reply::returned(&mut |reply| held.take().encode(reply)) }
        }
        Iterated<T> for &&&Held<T> where [T: Iterator, T::Item: Encode] {
            fn grader_reply(held) -> Reply {
                Reply::returned(&mut |reply| reply.items(['[', ']'], held.take()))
            }
        }
        Debugged<T> for &&Held<T> where [T: Debug] {
            fn grader_reply(held) -> Reply { other(type_name::<T>(), Some(&held.take())) }
        }
        Opaque<T> for &Held<T> {
            fn grader_reply(_held) -> Reply { other(type_name::<T>(), None) }
        }
    }
}

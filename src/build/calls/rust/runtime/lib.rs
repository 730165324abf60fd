//! Makes one call of a student's code, and writes what came of it.
//!
//! This crate is compiled once, and linked to every submission. The glue in the student's own crate
//! names no types: the compiler infers them from the signature, and the macros here do the rest.

mod encode;
mod fit;
mod outcome;
mod value;

use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::Mutex;
use std::{env, fs, io, panic, process, thread};

pub use encode::Reply;
pub use fit::Slot;
pub use value::Value;

/// What the macros need in scope.
pub mod traits {
    pub use crate::fit::{KnownType, UnknownType};
    pub use crate::outcome::traits::*;
}
pub use outcome::Held;

/// Either way it is the reply. `Err` lets the glue leave early.
pub type Answer = Result<Reply, Reply>;

/// The glue for one function or one piece of code. It lies in the module of what it calls, and an
/// implementation can be reached from outside however private that module is.
pub trait Glue<const NUMBER: usize> {
    fn call(arguments: &[Value]) -> Answer;
}

pub struct Target {
    /// A function's name as the suite spells it, or the id of a piece of code.
    pub name: &'static str,
    pub parameters: Option<usize>,
    pub call: fn(&[Value]) -> Answer,
}

static HAS_STARTED: AtomicBool = AtomicBool::new(false);
static IS_IN_SETUP: AtomicBool = AtomicBool::new(false);
/// The message and the place of the latest panic.
static PANIC: Mutex<(String, String)> = Mutex::new((String::new(), String::new()));

/// Comes first in `main`. It returns only if the student's code has called `main` again.
pub fn start(targets: &[Target]) {
    if HAS_STARTED.swap(true, Relaxed) {
        return;
    }
    let folder = env::current_dir().unwrap_or_default();
    let request = fs::read_to_string(folder.join(".grader-call")).unwrap_or_default();
    let _ = fs::remove_file(folder.join(".grader-call"));
    record_panics();
    let request = Value::parse(Box::leak(request.into_boxed_str()));
    let reply = match panic::catch_unwind(|| answer(targets, request)) {
        Ok(Ok(reply) | Err(reply)) => reply,
        Err(_) => {
            let (message, place) = PANIC.lock().map(|it| it.clone()).unwrap_or_default();
            let word = if IS_IN_SETUP.load(Relaxed) { "setup-raised" } else { "raised" };
            Reply::raised(word, &["panic"], &message, &place)
        }
    };
    let _ = io::stdout().flush();
    let _ = fs::write(folder.join(".grader-reply"), reply.finish());
    process::exit(0);
}

pub fn set_is_in_setup(is_in_setup: bool) {
    IS_IN_SETUP.store(is_in_setup, Relaxed);
}

pub fn unclear(sentence: &str) -> Answer {
    Err(Reply::refused("unclear", sentence))
}

/// Tries a generic function with one choice of types after another.
pub fn first_that_fits(arguments: &[Value], choices: &[fn(&[Value]) -> Answer]) -> Answer {
    let mut answers = choices.iter().map(|call| call(arguments));
    let fitting = answers.find(|answer| !matches!(answer, Err(reply) if reply.is_misfit()));
    fitting.unwrap_or_else(|| {
        unclear("The function is generic, and the grader found no types for it that fit the call.")
    })
}

fn answer(targets: &[Target], request: Option<Value>) -> Answer {
    let (name, arguments) = match request {
        Some(Value::List([_, Value::Text(name), Value::List(arguments)])) => (*name, *arguments),
        Some(Value::List([_, Value::Text(id), ..])) => (*id, &[][..]),
        _ => return unclear("The call could not be read."),
    };
    let named = || targets.iter().filter(|target| target.name == name);
    let given = arguments.len();
    if let Some(target) = named().find(|target| target.parameters.unwrap_or(given) == given) {
        return (target.call)(arguments);
    }
    let Some(count) = named().find_map(|target| target.parameters) else {
        return Err(Reply::new("missing"));
    };
    let ending = |count: usize| if count == 1 { "" } else { "s" };
    let has = format!("{count} parameter{}", ending(count));
    let gives = format!("{given} argument{}", ending(given));
    Err(Reply::refused("misfit", &format!("`{name}` has {has}, and the call gives {gives}.")))
}

fn record_panics() {
    let (usual, caller) = (panic::take_hook(), thread::current().id());
    panic::set_hook(Box::new(move |panic| {
        if thread::current().id() != caller {
            usual(panic);
        }
        let payload = panic.payload();
        let message = payload.downcast_ref::<String>().map(String::as_str);
        let message = message.or(payload.downcast_ref::<&str>().copied()).unwrap_or_default();
        let is_own = |path: &str| !path.starts_with('/') && !path.contains("grader_call");
        let place = panic.location().filter(|place| is_own(place.file()));
        let place = place.map(|place| format!("at {}:{}", place.file(), place.line()));
        if let Ok(mut latest) = PANIC.lock() {
            *latest = (message.into(), place.unwrap_or_default());
        }
    }));
}

/// Calls a function with the arguments, each named and numbered, and perhaps given a type.
#[macro_export]
macro_rules! call {
    ($arguments:ident, [$($name:ident $index:tt: $type:ty),*], $call:expr) => {{
        use $crate::traits::*;
        $(let $name = $crate::Slot::<$type>::EMPTY;)*
        if false {
            // This tells the compiler the type of each slot.
            $(let $name = $name.imagine();)*
            let _ = $call;
        }
        $(let $name = (&$name).grader_fill($arguments, $index)?;)*
        match $call {
            grader_value => $crate::reply!(grader_value),
        }
    }};
}

/// The answer for a value of any type.
#[macro_export]
macro_rules! reply {
    ($value:ident) => {{
        use $crate::traits::*;
        match $crate::Held::new($value).grader_result() {
            ::std::result::Result::Err(grader_error) => {
                ::std::result::Result::Ok((&&&$crate::Held::new(grader_error)).grader_error())
            }
            ::std::result::Result::Ok(grader_ok) => {
                let grader_some = $crate::Held::new(grader_ok).grader_option()?;
                ::std::result::Result::Ok((&&&&$crate::Held::new(grader_some)).grader_reply())
            }
        }
    }};
}

//! The first error of a build.

use super::call;
use super::sources::Sources;
use crate::mistake::{Kind, Mistake};
use crate::outcome::compiler_errors;
use crate::text::{clip, pattern};

pub fn explain(log: &str, sources: &Sources) -> Option<Mistake> {
    let mut errors = compiler_errors(log).into_iter();
    let own = errors.find_map(|it| Some((sources.place(it.file, it.line)?, it.message)));
    let (places, message) = match own {
        Some((place, message)) => (vec![place], message.to_owned()),
        None => {
            // What the instructor's code asks for, the student was to define.
            let asked = pattern!(
                r"symbol:\s+method (\w+)|no (?:member|method) named [‘'`](\w+)|has no function named (\w+)"
            );
            if let Some(found) = asked.captures(log) {
                return Some(call::no_such_function(
                    found.iter().skip(1).flatten().next()?.as_str(),
                    sources,
                ));
            }
            let name =
                pattern!(r"undefined reference to [`‘'](\w+)").captures(log)?.get(1)?.as_str();
            let mentions = sources.lines_with(pattern!(r"\w\s*\(")).into_iter();
            let mentions = mentions
                .filter(|it| crate::syntax::words(sources.line(it)).any(|word| word == name));
            (mentions.collect(), format!("`{name}` is needed, but is defined nowhere"))
        }
    };
    let message = format!("The build stops at this: {}.", clip(message.trim_end_matches('.'), 1));
    Some(sources.at(Mistake::new(Kind::BuildError, message), places))
}

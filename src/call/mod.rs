//! Calls of a student's functions, and the values that go in and come back, whatever the language.

mod compare;
mod exceptions;
mod expectation;
mod expressible;
mod literal;
mod notation;
#[cfg(test)]
mod tests;
mod value;
mod wire;

use std::collections::{BTreeMap, BTreeSet};

pub use compare::{Likeness, Mismatch, compare};
pub use expectation::Expectation;
pub use literal::parse_value;
pub use notation::show;
pub use value::{Kind as ValueKind, Value};
pub use wire::{LARGEST_VALUE, REPLY_FILE, REQUEST_FILE, Raised, Reply, too_large};

use crate::error::{Result, bail};
use crate::hash::Fingerprint;
use crate::syntax::{self, Grammar, snippet};
use crate::text::pattern;

#[derive(Debug)]
pub struct Call {
    /// As the suite has it, without its indentation.
    pub text: String,
    pub target: Target,
    /// None for code.
    pub arguments: Vec<Value>,
}

/// What a build must be able to run.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Target {
    /// Takes literal arguments, which come as data.
    Function(String),
    Code(Code),
}

/// Lines in the assignment's own language.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Code {
    pub id: String,
    pub setup: String,
    /// The expression that is judged. Empty if the lines end in a statement.
    pub last: String,
}

impl Call {
    /// `language` is that of an assignment which takes just one.
    pub fn parse(text: &str, language: Option<Grammar>) -> Result<Self> {
        let text = textwrap::dedent(&text.replace("\r\n", "\n")).trim().to_owned();
        if text.is_empty() {
            bail!(Suite, "the call is empty");
        } else if text.len() > LARGEST_VALUE {
            bail!(Suite, "the call {}", too_large());
        }
        // `Fraction(1, 0)` makes an object, which only code can.
        let is_constructor = language == Some(Grammar::Cpp)
            && pattern!(r#"\A\p{Lu}\w*\((?:[-\d.,\s]|"[^"]*")*\);?\z"#).is_match(&text);
        let (target, arguments) = match (literal::parse_call(&text), language) {
            (Ok((function, arguments)), _) if !is_constructor => {
                (Target::Function(function), arguments)
            }
            (Err(why), None) => bail!(
                Suite,
                "the call is not a name with literal arguments: {why}. Any other call is code, and needs `languages` to name one language"
            ),
            (_, grammar) => {
                let (setup, last) = snippet::split(grammar.unwrap_or_default(), &text)?;
                let id = Fingerprint::of([&text]).to_hex()[..16].to_owned();
                (Target::Code(Code { id, setup, last }), Vec::new())
            }
        };
        Ok(Self { text, target, arguments })
    }

    pub fn function(&self) -> Option<&str> {
        if let Target::Function(name) = &self.target { Some(name) } else { None }
    }

    /// The functions and types that its code uses by their bare names.
    pub fn free_names(&self) -> impl Iterator<Item = &str> {
        let found = pattern!(r"(?:\A|[^\w.>:])(\w+)\s*[(<{]").captures_iter(&self.text);
        found.filter(|_| self.function().is_none()).filter_map(|it| Some(it.get(1)?.as_str()))
    }

    /// As a student would write it, who calls the function `name`.
    pub fn show(&self, grammar: Grammar, name: &str) -> String {
        if self.function().is_none() {
            return self.text.clone();
        }
        let arguments = Vec::from_iter(self.arguments.iter().map(|value| show(value, grammar)));
        format!("{name}({})", arguments.join(", "))
    }
}

/// What the written calls of one assignment ask of a submission.
#[derive(Clone, Debug, Default)]
pub struct Calls {
    /// The functions of literal calls, and the code of visible ones.
    pub public: BTreeSet<Target>,
    /// Code is compiled in, so that of hidden cases is built apart.
    pub hidden: BTreeSet<Target>,
    /// The names that a student may have to define.
    names: BTreeSet<String>,
    /// By function and language: how its results differ from case to case, as no one signature allows.
    mixed_results: BTreeMap<(String, Grammar), &'static str>,
    /// The words in the instructor's unit tests, by which they may name a file.
    tested: BTreeSet<String>,
    /// Other cases run the whole program.
    pub has_others: bool,
}

impl Calls {
    /// Each call comes with what it expects, and whether it is hidden.
    pub fn new(calls: &[(&Call, Option<&Expectation>, bool)], has_others: bool) -> Self {
        let mixed_results = expressible::mixed_results(calls);
        let mut all = Self { has_others, mixed_results, ..Self::default() };
        for &(call, _, is_hidden) in calls {
            let is_secret = is_hidden && call.function().is_none();
            (if is_secret { &mut all.hidden } else { &mut all.public }).insert(call.target.clone());
            match call.function() {
                Some(name) => drop(all.names.insert(bare(name))),
                None => all.names.extend(names_in(&call.text).map(bare)),
            }
        }
        all
    }

    /// Takes in what the source of unit tests uses, and does not define itself.
    pub fn add_tests(&mut self, source: &str) {
        let own = pattern!(r"\b(?:def|class|struct|void)\s+(\w+)").captures_iter(source);
        let own = BTreeSet::from_iter(own.map(|found| found.extract::<1>().1[0]).chain(["main"]));
        self.names.extend(names_in(source).filter(|name| !own.contains(name)).map(bare));
        self.tested
            .extend(syntax::words(source).filter(|word| !own.contains(word)).map(String::from));
    }

    pub fn names_file(&self, stem: &str) -> bool {
        self.tested.contains(stem)
    }

    pub fn names(&self, name: &str) -> bool {
        self.names.contains(&bare(name))
    }

    pub fn functions(&self) -> impl Iterator<Item = &str> {
        self.public.iter().filter_map(|target| match target {
            Target::Function(name) => Some(name.as_str()),
            Target::Code(_) => None,
        })
    }

    /// Whether some call may run a function of this name, by naming it or through an object.
    pub fn may_start_at(&self, name: &str) -> bool {
        let has_code = !self.hidden.is_empty()
            || !self.tested.is_empty()
            || self.functions().count() < self.public.len();
        let is_implicit = pattern!(r"^(__\w+__$|constructor$|operator\b|~)").is_match(name);
        self.names(name) || (has_code && is_implicit) || (self.names.is_empty() && name != "main")
    }

    /// What this language has no way to take or give back in a call, if there is such a thing.
    pub fn inexpressible(
        &self,
        call: &Call,
        expected: Option<&Expectation>,
        grammar: Grammar,
    ) -> Option<&'static str> {
        let mixed = self.mixed_results.get(&(call.function()?.to_owned(), grammar));
        expressible::obstacle(call, expected, grammar).or(mixed.copied())
    }
}

/// The functions, methods and types that code names.
fn names_in(code: &str) -> impl Iterator<Item = &str> {
    let code_alone = pattern!(r#""(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'"#).split(code);
    let names = pattern!(r"\w+\s*[(<]|\b\p{Lu}\w*|\bstruct\s+\w+");
    code_alone.flat_map(|piece| names.find_iter(piece)).flat_map(|it| syntax::words(it.as_str()))
}

/// Whether two names differ only in style, as `digit_sum` and `digitSum` do.
pub fn is_same_name(one: &str, other: &str) -> bool {
    bare(one) == bare(other)
}

/// Underscores at its ends are no matter of style: `_total` is another function than `total`.
fn bare(name: &str) -> String {
    let inner = name.trim_matches('_');
    name.replacen(inner, &inner.replace('_', "").to_lowercase(), 1)
}

/// The usual ways to write the function of a literal call. None for code.
pub fn spellings(call: &str) -> Vec<String> {
    use heck::{ToLowerCamelCase, ToSnakeCase};
    let name = literal::parse_call(call.trim()).map(|(name, _)| name);
    name.iter().flat_map(|it| [it.clone(), it.to_snake_case(), it.to_lower_camel_case()]).collect()
}

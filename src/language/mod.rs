//! Programming languages, as data.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::paths::{extension, file_name};
use crate::syntax::Grammar;

/// How programs in one language are recognised, built and run.
#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Language {
    /// The endings of its source files, without the dot.
    pub extensions: Option<Vec<String>>,
    /// The built-in language whose syntax it has. Rules on source need one.
    #[schemars(with = "Option<String>")]
    pub grammar: Option<Grammar>,
    /// The command that builds a program or checks its syntax.
    pub build: Option<Vec<String>>,
    /// Values for `{standard}`, tried in turn until one builds.
    pub standards: Option<Vec<String>>,
    /// Fills `{flags}`.
    pub flags: Option<Vec<String>>,
    /// Fills `{libraries}`.
    pub libraries: Option<Vec<String>>,
    /// The command that runs a program.
    pub run: Option<Vec<String>>,
    /// Other programs that the commands call.
    pub tools: Option<Vec<String>>,
    /// Whether to mend missing includes and other habits of other compilers. True by default.
    pub accommodate: Option<bool>,
}

impl Language {
    /// Takes from `base` whatever is not set here.
    pub fn over(self, base: &Self) -> Self {
        let base = base.clone();
        Self {
            extensions: self.extensions.or(base.extensions),
            grammar: self.grammar.or(base.grammar),
            build: self.build.or(base.build),
            standards: self.standards.or(base.standards),
            flags: self.flags.or(base.flags),
            libraries: self.libraries.or(base.libraries),
            run: self.run.or(base.run),
            tools: self.tools.or(base.tools),
            accommodate: self.accommodate.or(base.accommodate),
        }
    }

    /// The programs that must be installed.
    pub fn programs(&self) -> Vec<&str> {
        let commands =
            [&self.build, &self.run].into_iter().flatten().filter_map(|command| command.first());
        let mut programs: Vec<&str> =
            commands.chain(self.tools.iter().flatten()).map(String::as_str).collect();
        programs.retain(|program| !program.starts_with('{'));
        programs.dedup();
        programs
    }

    pub fn is_c_family(&self) -> bool {
        self.grammar.is_some_and(Grammar::is_c_family)
    }

    pub fn is_cpp(&self) -> bool {
        self.grammar == Some(Grammar::Cpp)
    }

    fn endings(&self) -> impl Iterator<Item = &str> {
        self.extensions.iter().flatten().map(|ending| ending.trim_start_matches('.'))
    }
}

/// Languages by name.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Languages(pub BTreeMap<String, Language>);

impl Languages {
    /// The language whose interpreter this is, so that a command gets its time factor.
    pub fn that_runs(&self, program: &str) -> Option<&str> {
        fn unversioned(program: &str) -> &str {
            file_name(program).trim_end_matches(|it: char| it.is_ascii_digit() || it == '.')
        }
        let runs = |language: &Language| {
            let own = language.run.iter().flatten().next();
            own.is_some_and(|own| !own.starts_with('{') && unversioned(own) == unversioned(program))
        };
        self.0.iter().find(|(_, language)| runs(language)).map(|(name, _)| name.as_str())
    }

    pub fn built_in() -> &'static Self {
        static TABLE: LazyLock<Languages> = LazyLock::new(|| {
            Languages(toml::from_str(include_str!("languages.toml")).expect("the table is valid"))
        });
        &TABLE
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// The language of a source file. Letter case counts only where it decides, as in `.c` and `.C`.
    pub fn of(&self, path: &str) -> Option<(&str, &Language)> {
        let ending = extension(path)?;
        let find =
            |ending: &str| self.0.iter().find(|entry| entry.1.endings().any(|e| e == ending));
        let (name, language) = find(ending).or_else(|| find(&ending.to_lowercase()))?;
        Some((name, language))
    }
}

/// What to install for a built-in language, on Debian and Ubuntu.
pub fn debian_packages(language: &str) -> &'static [&'static str] {
    match language {
        "c" => &["gcc", "libc6-dev"],
        "cpp" => &["g++"],
        "java" => &["default-jdk-headless"],
        "javascript" => &["nodejs"],
        "python" => &["python3"],
        "rust" => &["rustc", "gcc"],
        _ => &[],
    }
}

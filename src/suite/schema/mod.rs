//! A suite's file exactly as it is written. These comments are also the help that editors show.

mod judge;
mod unit_tests;

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use judge::{JudgeKind, JudgeTable};
pub use unit_tests::TestsTable;

use super::document::At;
use crate::error::{Result, error};
use crate::language::Language;
use crate::puzzles::Builtin;

/// One assignment, or in `suite.toml` the settings that a folder's assignments share.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AssignmentFile {
    /// The version of this file's format: 1.
    pub format: Option<At<u32>>,
    pub title: Option<String>,
    /// The file that tells students what to write.
    pub statement: Option<At<String>>,
    /// A right answer: a path, or `{ builtin = "NAME" }`.
    pub reference: Option<At<ReferenceKey>>,
    /// A program that exits with 0 or 42 if its stdin is an input, or a call, that the task allows. It is for
    /// `grader strengthen`.
    pub validator: Option<At<String>>,
    /// The file or folder that students start from.
    pub starter: Option<At<String>>,
    /// A folder of sample submissions, declared in its `samples.toml`.
    pub samples: Option<At<String>>,
    /// Whether an executable may be handed in. Source is required by default where there are rules.
    pub source: Option<Source>,
    /// The files to hand in. By default source files are found by their endings.
    pub required_files: Option<Vec<String>>,
    /// Words in a file's name or text that show it is meant for this assignment.
    pub keywords: Option<Vec<String>>,
    /// The languages that students may use. All of them by default.
    pub languages: Option<Vec<At<String>>>,
    /// Files and folders to lay beside the student's, for the build and the run. They are public.
    pub provide: Option<Vec<At<String>>>,
    /// A requirements.txt or a package.json, whose packages are installed for students' programs.
    pub requirements: Option<At<String>>,
    /// Makes every sleep return at once, for programs that animate, and random numbers repeat.
    pub skip_sleeps: Option<bool>,
    /// Any long, private text. Hidden generated cases depend on it.
    pub secret: Option<String>,
    /// When work is due, and what lateness costs. It is for `grader class`.
    pub late: Option<At<LateTable>>,
    pub limits: Option<At<LimitsTable>>,
    pub judge: Option<At<JudgeTable>>,
    pub rules: Option<RulesTable>,
    /// Changes a built-in language, or adds one.
    #[serde(default)]
    pub language: BTreeMap<String, At<Language>>,
    /// Builds a submission with its own build system.
    pub build: Option<At<BuildTable>>,
    /// Joins the instructor's code to a student's function, by language.
    #[serde(default)]
    pub harness: BTreeMap<String, At<HarnessTable>>,
    #[serde(default)]
    pub criterion: Vec<At<CriterionTable>>,
    #[serde(default)]
    pub case: Vec<At<CaseTable>>,
    /// Your own unit tests, each of which is a case.
    #[serde(default)]
    pub tests: Vec<At<TestsTable>>,
}

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(untagged, deny_unknown_fields)]
#[serde(
    expecting = "expected a path, or a builtin: \"cryptarithm\", \"sudoku\" or \"sudoku-solve\""
)]
pub enum ReferenceKey {
    Path(String),
    Builtin { builtin: Builtin },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Source {
    #[default]
    Optional,
    Required,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Credit {
    #[default]
    Proportional,
    AllOrNothing,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table")]
pub struct LimitsTable {
    /// Processor time, such as "2s".
    pub cpu: Option<At<String>>,
    /// Time by the clock. Three times `cpu` by default.
    pub wall: Option<At<String>>,
    /// Memory of all the program's processes, such as "256MiB".
    pub memory: Option<At<String>>,
    /// Bytes printed, to stdout and stderr together.
    pub output: Option<At<String>>,
    /// Bytes written to files.
    pub disk: Option<At<String>>,
    /// Processes and threads at one time.
    pub processes: Option<At<u32>>,
    /// Multiplies the time limits, by language.
    pub time_factor: Option<BTreeMap<String, At<f64>>>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a string or a list of strings")]
pub enum OneOrMany {
    One(String),
    Many(Vec<String>),
}

impl OneOrMany {
    pub fn items(&self) -> Vec<String> {
        match self {
            Self::One(item) => vec![item.clone()],
            Self::Many(items) => items.clone(),
        }
    }

    /// A command's words. One string is split as a shell would, but no shell ever runs it.
    pub fn words(&self) -> Result<Vec<String>> {
        match self {
            Self::One(line) => {
                shlex::split(line).ok_or_else(|| error!(Suite, "{line:?} has an unclosed quote"))
            }
            Self::Many(words) => Ok(words.clone()),
        }
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case", expecting = "a table")]
pub struct RulesTable {
    /// No mutable state outside functions.
    pub no_globals: Option<At<NoGlobalsTable>>,
    /// Some function that runs calls itself, directly or not.
    pub recursive: Option<At<PenaltyTable>>,
    /// The search is a recursion that makes a choice, and comes back to try another.
    pub backtracking: Option<At<PenaltyTable>>,
    /// The search tries no value that is taken, and stops at its first solution. It only asks for reviews.
    pub no_wasted_search: Option<At<PenaltyTable>>,
    pub forbid: Option<At<ConstructsTable>>,
    pub require: Option<At<ConstructsTable>>,
}

/// Points, or a percentage of the assignment's maximum, such as "30%".
#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected points, or a percentage such as \"30%\"")]
pub enum PenaltyKey {
    Points(f64),
    Percentage(String),
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table such as { penalty = 2 }")]
pub struct PenaltyTable {
    pub penalty: PenaltyKey,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table such as { penalty = 2 }")]
pub struct NoGlobalsTable {
    pub penalty: PenaltyKey,
    /// Counts a function's static variables too.
    #[serde(default)]
    pub static_locals: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table such as { penalty = 2, calls = [\"sort\"] }")]
pub struct ConstructsTable {
    pub penalty: PenaltyKey,
    #[serde(default)]
    pub calls: Vec<String>,
    #[serde(default)]
    pub imports: Vec<String>,
    #[serde(default)]
    pub loops: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table")]
pub struct BuildTable {
    /// The command that builds the submission, such as "make".
    pub command: OneOrMany,
    /// The command that runs the result, such as "./solver".
    pub run: OneOrMany,
    /// Other programs that the commands call.
    #[serde(default)]
    pub tools: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table, as in [harness.cpp]")]
pub struct HarnessTable {
    /// The student's function.
    pub function: String,
    /// The instructor's source files. Outside C and C++, the program starts at the first.
    pub sources: Vec<At<String>>,
    /// Grades a whole program, in any language, where there is no such function.
    #[serde(default)]
    pub optional: bool,
    /// C and C++: the types of the function's parameters.
    pub parameters: Option<Vec<String>>,
    /// C and C++: its return type.
    pub returns: Option<String>,
    /// C and C++: keeps the student's `main`, and renames the function to `wrapped_NAME`.
    #[serde(default)]
    pub wrap: bool,
    /// C and C++: a header to read before each of the student's files.
    pub prelude: Option<At<String>>,
    /// C and C++: a header to read after the file that has the function.
    pub epilogue: Option<At<String>>,
    /// C and C++: names from the prelude, of which a student may hand in a copy.
    #[serde(default)]
    pub supplies: Vec<String>,
    /// Other languages: the file name that the student's file gets, such as "submission.py".
    pub save_as: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table, as in [[criterion]]")]
pub struct CriterionTable {
    pub name: At<String>,
    /// The wanted behaviour, as students will read it.
    pub title: Option<String>,
    /// Shared among its cases by their own points. Their sum by default.
    pub points: Option<At<f64>>,
    #[serde(default)]
    pub credit: Credit,
    /// It earns nothing unless each of these criteria earns something.
    #[serde(default)]
    pub requires: Vec<At<String>>,
    /// Shown when one of its cases fails.
    pub hint: Option<String>,
    /// Extra credit: its points add to the score, and not to the maximum.
    #[serde(default)]
    pub extra: bool,
    /// A person marks it. It has `points`, and no cases.
    #[serde(default)]
    pub manual: bool,
    /// A leak or a memory error fails any of its cases.
    #[serde(default)]
    pub memcheck: bool,
    /// Limits for its cases.
    pub limits: Option<At<LimitsTable>>,
    /// The judge of its cases.
    pub judge: Option<At<JudgeTable>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table, as in [[case]]")]
pub struct CaseTable {
    /// With `glob` or `generate`, the start of the cases' names.
    pub name: Option<At<String>>,
    /// A case that names none is a criterion of its own.
    pub criterion: Option<At<String>>,
    /// 1 by default.
    pub points: Option<At<f64>>,
    /// Students see its verdict and nothing else.
    #[serde(default)]
    pub hidden: bool,
    /// A leak or a memory error fails it. By default as its criterion says.
    pub memcheck: Option<bool>,
    /// Calls the student's function: "total([1, -2], 'x')". Anything but a name with literal arguments is
    /// code in the assignment's one language, of which the last line is judged.
    pub call: Option<At<String>>,
    /// What the call returns, as a Python literal in quotes. Without it, `grader bless` asks the reference.
    #[schemars(with = "Option<ReturnsKey>")]
    pub returns: Option<At<toml::Value>>,
    /// The exception that the call raises, such as "ValueError".
    pub raises: Option<At<String>>,
    /// A line for bash to run beside the student's files: "{program} < names.txt | sort". A line
    /// without `{program}` needs nothing to be built.
    pub run: Option<At<String>>,
    pub stdin: Option<String>,
    pub stdin_file: Option<At<String>>,
    /// The expected output. Without it, `grader bless` writes the reference's.
    pub stdout: Option<String>,
    pub stdout_file: Option<At<String>>,
    /// Makes a case of each matching `.in` file, which expects the `.out` or `.ans` beside it.
    pub glob: Option<At<String>>,
    /// Draws the input from a seed, and takes the expected output from the reference.
    pub generate: Option<At<GenerateTable>>,
    /// Runs the program on a terminal: a list of steps, or `true` to type the lines of `stdin` and
    /// expect `stdout` as the terminal shows it, typed input included.
    pub dialogue: Option<At<DialogueKey>>,
    /// The program's arguments.
    #[serde(default)]
    pub args: Vec<String>,
    /// Variables for the program's environment.
    #[serde(default)]
    pub env: BTreeMap<String, String>,
    /// The files that the program's folder starts with, by name.
    #[serde(default)]
    pub files: BTreeMap<String, At<Content>>,
    /// The files that it must hold afterwards.
    #[serde(default)]
    pub expected_files: BTreeMap<String, At<Content>>,
    /// The expected exit status, or "any". 0 by default.
    pub exit_code: Option<ExitCode>,
    /// The expected error output. By default any will do.
    pub stderr: Option<String>,
    pub limits: Option<At<LimitsTable>>,
    pub judge: Option<At<JudgeTable>>,
}

#[derive(JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "it only describes the key to editors")]
enum ReturnsKey {
    Literal(String),
    Number(f64),
    Boolean(bool),
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a whole number from 0 to 255, or \"any\"")]
pub enum ExitCode {
    Number(u8),
    Word(AnyExitCode),
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum AnyExitCode {
    Any,
}

impl ExitCode {
    pub fn number(self) -> Option<i32> {
        if let Self::Number(number) = self { Some(number.into()) } else { None }
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, deny_unknown_fields)]
#[serde(expecting = "expected the file's text, or { file = \"PATH\" }")]
pub enum Content {
    Text(String),
    File { file: String },
}

#[derive(Deserialize, JsonSchema)]
#[serde(
    deny_unknown_fields,
    expecting = "a table such as { program = \"generate.py\", count = 5 }"
)]
pub struct GenerateTable {
    /// A program that takes a seed and a size as its arguments, and prints one input.
    pub program: Option<String>,
    /// "cryptarithm" or "sudoku-solve".
    pub builtin: Option<Builtin>,
    /// How many cases to make. 1 by default.
    pub count: Option<u32>,
    /// Letters in a cryptarithm (5), empty cells in a Sudoku (30 of 81), or whatever a program makes of it (10).
    pub size: Option<u32>,
    /// For a builtin: whether the puzzle has a solution. True by default.
    pub solvable: Option<bool>,
    /// For a cryptarithm: draws only puzzles with just one solution, in which no word starts with 0.
    pub one_solution: Option<bool>,
    /// Whether each student gets other cases. True by default.
    pub per_student: Option<bool>,
    /// Whether the program prints a call, and not an input. True by default where every other case is a call.
    pub calls: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
#[serde(
    expecting = "expected true, or a list of steps with the keys expect, expect_regex, description, send or end"
)]
pub enum DialogueKey {
    Transcript(bool),
    Steps(Vec<StepTable>),
}

/// What a step has is done in this order.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct StepTable {
    /// Text that the program must print next, with anything before it.
    pub expect: Option<String>,
    /// The same, as a regular expression.
    pub expect_regex: Option<String>,
    /// What `expect_regex` matches, in words. Students see this in its place.
    pub description: Option<String>,
    /// A line to type, once the program waits for one.
    pub send: Option<String>,
    /// Ends the input, after which the program must exit.
    #[serde(default)]
    pub end: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table, as in [late]")]
pub struct LateTable {
    /// With its time zone: "2027-02-01 23:59 Europe/Paris" or "2027-02-01T23:59:00+01:00".
    #[schemars(with = "String")]
    pub deadline: At<toml::Value>,
    /// When late work ends. An attempt after this does not count.
    #[schemars(with = "Option<String>")]
    pub until: Option<toml::Value>,
    /// The zone of a download's times that state none, such as "America/Chicago".
    pub lms_zone: Option<String>,
    /// Lateness that is overlooked, such as "15min".
    pub grace: Option<String>,
    /// The percentage of the maximum that each day, or part of one, costs.
    pub percent_per_day: Option<f64>,
    /// The most that lateness costs, as a percentage. 100 by default.
    pub max_percent: Option<f64>,
    /// What work costs that is only flagged as late, with no time. One day's worth by default.
    pub flagged_percent: Option<f64>,
}

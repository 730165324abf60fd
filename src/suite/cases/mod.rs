//! Checks an assignment's cases, and gathers them into criteria.

mod calls;
mod checks;
mod criteria;
mod puzzles;
mod unit_tests;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Component, Path, PathBuf};

use super::document::{At, Document, Place, Problems};
use super::judge::Judge;
use super::layer::{Layer, to_points};
use super::limits::Allowance;
use super::schema::{CaseTable, Content, ExitCode, JudgeTable, LimitsTable};
use super::{Assignment, Criterion, Expectations, MOST_CASES, dialogue, generated, globs};
use crate::case::{Case, Check, Comparison, Data, Driver, Expected, ExpectedOutput, Input};
use crate::error::{Result, bail, error};
use crate::language::Languages;
use crate::paths::as_file_name;
use crate::points::{Points, whole};
use calls::check_call_keys;
use checks::{check_keys, check_name, read_line};

/// What a case inherits.
#[derive(Clone)]
pub struct Defaults {
    pub allowance: Allowance,
    pub judge: JudgeTable,
}

impl Defaults {
    pub fn with(
        &self,
        limits: Option<&At<LimitsTable>>,
        judge: Option<&At<JudgeTable>>,
        document: &Document,
        languages: &Languages,
        problems: &mut Problems,
    ) -> Self {
        let allowance = self.allowance.with(limits, document, languages, problems);
        let Some(own) = judge else { return Self { allowance, ..self.clone() } };
        let (judge, place) = (own.over(&self.judge), document.place(own));
        // If its `kind` could not be read, any option may be a right one.
        if problems.is_whole(&place) {
            problems.take(&place, own.check_options(judge.kind.unwrap_or_default()));
        }
        Self { allowance, judge }
    }
}

pub fn read_cases(
    layer: &Layer,
    assignment: &Assignment,
    defaults: &Defaults,
    expectations: Expectations,
    problems: &mut Problems,
) -> (Vec<Criterion>, Vec<Case>) {
    let mut written = layer.file.case.iter().filter(|table| table.generate.is_none()).peekable();
    let mut reader = Reader {
        has_only_calls: written.peek().is_some() && written.all(|table| table.call.is_some()),
        layer,
        assignment,
        expectations,
        problems,
        criteria: Vec::new(),
        indices: HashMap::new(),
        cases: Vec::new(),
        case_names: HashSet::new(),
    };
    let tables = &layer.file.criterion;
    let inherited: Vec<Defaults> =
        tables.iter().map(|table| reader.criterion(table, defaults)).collect();
    for (index, table) in layer.file.case.iter().enumerate() {
        let criterion =
            table.criterion.as_ref().map(|name| reader.find_criterion(name, tables.len()));
        let defaults = criterion.flatten().map_or(defaults, |index| &inherited[index]);
        reader.case_table(index, table, criterion.flatten(), defaults);
        if reader.cases.len() > MOST_CASES {
            let message = format!("an assignment has at most {MOST_CASES} cases");
            reader.problems.add(layer.document.place(table).problem(message));
            break;
        }
    }
    for (index, table) in layer.file.tests.iter().enumerate() {
        let criterion =
            table.criterion.as_ref().and_then(|name| reader.find_criterion(name, tables.len()));
        reader.tests_table(
            index,
            table,
            criterion,
            criterion.map_or(defaults, |it| &inherited[it]),
        );
    }
    if layer.file.case.is_empty() && layer.file.tests.is_empty() {
        reader.problems.add(layer.document.start().problem("there are no cases: add a [[case]]"));
    }
    reader.check_plant_has_harness();
    reader.check_hidden_inputs();
    reader.finish_criteria();
    (reader.criteria, reader.cases)
}

struct Reader<'a> {
    layer: &'a Layer<'a>,
    assignment: &'a Assignment,
    expectations: Expectations,
    problems: &'a mut Problems,
    criteria: Vec<Criterion>,
    indices: HashMap<String, usize>,
    cases: Vec<Case>,
    /// In lower case, as the files of expected output may lie on a disk that ignores it.
    case_names: HashSet<String>,
    /// Every case that is not generated is a call.
    has_only_calls: bool,
}

impl<'a> Reader<'a> {
    fn place<T>(&self, value: &At<T>) -> Place<'a> {
        self.layer.document.place(value)
    }

    fn points(&mut self, points: &Option<At<f64>>) -> Option<Points> {
        let points = points.as_ref()?;
        self.problems.take(&self.place(points), to_points(**points))
    }

    fn inherit(
        &mut self,
        defaults: &Defaults,
        limits: &Option<At<LimitsTable>>,
        judge: &Option<At<JudgeTable>>,
    ) -> Defaults {
        let (document, languages) = (self.layer.document, &self.assignment.languages);
        defaults.with(limits.as_ref(), judge.as_ref(), document, languages, self.problems)
    }

    fn case_table(
        &mut self,
        index: usize,
        table: &At<CaseTable>,
        criterion: Option<usize>,
        defaults: &Defaults,
    ) {
        let place = self.place(table);
        let Defaults { allowance, judge } = self.inherit(defaults, &table.limits, &table.judge);
        let judge_place = table.judge.as_ref().or(self.layer.file.judge.as_ref());
        let judge_place = judge_place.map_or_else(|| self.place(table), |judge| self.place(judge));
        if let Some(own) = &table.judge {
            self.problems.take(&judge_place, own.check_driver_options(judge.check));
        }
        // What is wrong with it has been said where it is written.
        let variant = judge.variant().ok();
        let mut judge = self.problems.take(&judge_place, judge.to_judge(self.layer.document));
        if let Some(key) = &table.dialogue
            && let Some(plain) = judge
        {
            judge = self.problems.take(&self.place(key), dialogue::judge(key, table, plain));
        }
        let mut is_sound = judge.is_some() && variant.is_some();
        is_sound &= self.problems.take(&place, check_call_keys(table)).is_some();
        self.problems.take(&place, check_keys(table));
        let stdin = self.either(&table.stdin, &table.stdin_file);
        let stdout = self.either(&table.stdout, &table.stdout_file);
        let Judge { driver, checks } =
            judge.unwrap_or(Judge { driver: Driver::Pipes, checks: Vec::new() });
        let line = table.run.as_ref().and_then(|text| {
            self.problems.take(&self.place(text), read_line(text, table, &driver))
        });
        let driver = line.unwrap_or(driver);
        let expected = Expected {
            stdout: stdout.map_or(ExpectedOutput::None, ExpectedOutput::Written),
            stderr: table.stderr.as_ref().map(Data::inline),
            files: self.files(&table.expected_files, true),
            exit_code: table.exit_code.and_then(ExitCode::number),
            takes_any_exit_code: matches!(table.exit_code, Some(ExitCode::Word(_))),
            ..Expected::default()
        };
        let has_check = !checks.is_empty() || driver.gives_verdict();
        let mut pattern = Case {
            name: table.name.as_ref().map(|name| name.to_string()).unwrap_or_default(),
            place: place.to_string(),
            table: index,
            criterion: 0,
            points: self.points(&table.points).unwrap_or_else(|| whole(1)),
            hidden: table.hidden,
            checks: Check::all(&driver, &checks, &expected),
            driver,
            input: Input {
                call: None,
                arguments: table.args.clone(),
                environment: table.env.clone().into_iter().collect(),
                stdin: stdin.unwrap_or_default(),
                files: self.files(&table.files, false),
                generated: None,
                expected,
                is_verbatim: Check::comparison(&checks).is_some_and(Comparison::counts_every_byte),
                variant: variant.unwrap_or_default(),
            },
            limits: allowance.limits,
            stated: allowance.stated,
            time_factors: allowance.time_factors,
            content: [0; 32],
        };
        let is_call = self.is_call(table);
        is_sound &= !is_call || self.read_call(table, &mut pattern).is_some();
        let cases = match (&table.glob, &table.generate) {
            (Some(glob), _) => {
                let cases = globs::expand(self.layer.document, glob, &pattern);
                self.problems.take(&self.place(glob), cases).unwrap_or_default()
            }
            (None, Some(generate)) => {
                let cases =
                    generated::expand(self.layer.document, generate, &pattern, self.assignment);
                self.problems.take(&self.place(generate), cases).unwrap_or_default()
            }
            (None, None) => vec![pattern],
        };
        let is_whole = self.problems.is_whole(&self.place(table));
        for mut case in cases {
            if is_whole || !case.name.is_empty() {
                self.problems.take(&place, check_name(&case.name));
            }
            let is_new = self.case_names.insert(case.name.to_lowercase());
            if !is_new && !case.name.is_empty() {
                self.problems
                    .add(place.problem(format!("another case has the name `{}`", case.name)));
                continue;
            }
            let clash = "this case names no criterion, and a criterion has";
            case.criterion =
                criterion.unwrap_or_else(|| self.add_criterion(&case.name, &place, clash));
            if !is_call {
                self.find_blessed_output(&mut case);
            } else if is_sound && is_whole {
                self.problems.take(&place, self.find_blessed_answer(&mut case));
            }
            self.problems.take(&place, case.make_room());
            if is_sound && is_whole {
                let checked = match is_call {
                    true => self.check_call(&case, table),
                    false => self.check_can_be_judged(&case, table, has_check),
                };
                self.problems.take(&place, checked);
            }
            self.cases.push(case);
        }
    }

    fn either(&mut self, text: &Option<String>, file: &Option<At<String>>) -> Option<Data> {
        let Some(file) = file else { return text.as_ref().map(Data::inline) };
        let data = Data::file(self.layer.document.resolve(file));
        self.problems.take(&self.place(file), data).or_else(|| Some(Data::default()))
    }

    fn files(
        &mut self,
        files: &BTreeMap<String, At<Content>>,
        are_expected: bool,
    ) -> Vec<(String, Data)> {
        let files = files.iter().filter_map(|(name, content)| {
            let is_plain = |part| matches!(part, Component::Normal(_));
            let data = match &**content {
                _ if name.is_empty() || !Path::new(name).components().all(is_plain) => {
                    Err(error!(Suite, "`{name}` must be a path inside the program's folder"))
                }
                Content::Text(text) => Ok(Data::inline(text)),
                Content::File { file } => {
                    self.file(self.layer.document.resolve(file), are_expected)
                }
            };
            Some((name.clone(), self.problems.take(&self.place(content), data)?))
        });
        files.collect()
    }

    /// `bless` writes an expected file that is not there.
    fn file(&self, path: PathBuf, is_expected: bool) -> Result<Data> {
        let can_be_blessed = is_expected && self.assignment.reference.is_some() && !path.exists();
        match self.expectations {
            Expectations::ToBeWritten if can_be_blessed => Ok(Data::File(path)),
            _ if can_be_blessed => {
                bail!(Suite, "{} does not exist: run `grader bless` to write it", path.display())
            }
            _ => Data::file(path),
        }
    }

    fn blessed_path(&self, case: &str) -> PathBuf {
        self.assignment.folder.join("expected").join(as_file_name(case) + ".out")
    }

    fn find_blessed_output(&self, Case { name, input, .. }: &mut Case) {
        if let (ExpectedOutput::None, None) = (&input.expected.stdout, &input.generated) {
            let path = self.blessed_path(name);
            input.expected.stdout = ExpectedOutput::Blessed(path.clone(), Data::file(path).ok());
        }
    }
}

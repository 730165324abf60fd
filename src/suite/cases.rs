//! Checks an assignment's cases, and gathers them into criteria.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use num_traits::Zero;

use super::assignment::{Layer, to_points};
use super::document::{At, Document, Place, Problems};
use super::limits::Allowance;
use super::schema::{CaseTable, Content, CriterionTable, DialogueKey, JudgeTable, LimitsTable};
use super::{
    Assignment, Case, Credit, Criterion, Data, Expectations, Expected, Judge, dialogue, generated,
    globs,
};
use crate::language::Languages;
use crate::paths::as_file_name;
use crate::points::{Points, whole};
use crate::text::suggest;

pub const MOST_CASES: usize = 100_000;
const LONGEST_NAME: usize = 200;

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
        Self {
            allowance: self.allowance.with(limits, document, languages, problems),
            judge: judge.map_or_else(|| self.judge.clone(), |judge| judge.over(&self.judge)),
        }
    }
}

pub fn read_cases(
    layer: &Layer,
    assignment: &Assignment,
    defaults: &Defaults,
    expectations: Expectations,
    problems: &mut Problems,
) -> (Vec<Criterion>, Vec<Case>) {
    let mut reader = Reader {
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
    if layer.file.case.is_empty() {
        reader.problems.add(layer.document.start().problem("there are no cases: add a [[case]]"));
    }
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

    fn criterion(&mut self, table: &At<CriterionTable>, defaults: &Defaults) -> Defaults {
        let place = self.place(&table.name);
        self.problems.take(&place, check_name(&table.name));
        let index = self.add_criterion(&table.name, &place, "another criterion has");
        let criterion = &mut self.criteria[index];
        criterion.title = table.title.clone().unwrap_or_else(|| table.name.to_string());
        (criterion.credit, criterion.hint) = (table.credit, table.hint.clone());
        criterion.implied = false;
        self.inherit(defaults, &table.limits, &table.judge)
    }

    fn add_criterion(&mut self, name: &str, place: &Place, clash: &str) -> usize {
        let index = self.criteria.len();
        if *self.indices.entry(name.to_owned()).or_insert(index) != index {
            self.problems.add(place.problem(format!("{clash} the name `{name}`")));
        }
        self.criteria.push(Criterion {
            name: name.to_owned(),
            title: name.to_owned(),
            points: Points::zero(),
            credit: Credit::Proportional,
            requires: Vec::new(),
            hint: None,
            implied: true,
        });
        index
    }

    /// Looks among the first `count` criteria.
    fn find_criterion(&mut self, name: &At<String>, count: usize) -> Option<usize> {
        let index = self.indices.get(name.as_str()).copied().filter(|&index| index < count);
        if index.is_none() {
            let known = self.criteria.iter().take(count.min(500));
            let advice = suggest(name, known.map(|criterion| criterion.name.as_str()));
            let message = format!("no [[criterion]] is named `{}`; {advice}", **name);
            self.problems.add(self.place(name).problem(message));
        }
        index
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
        let mut judge = self.problems.take(&judge_place, judge.to_judge(self.layer.document));
        if let (Some(key), Some(plain)) = (&table.dialogue, &judge) {
            judge = self.problems.take(&self.place(key), dialogue::judge(key, table, plain));
        }
        let is_sound = judge.is_some();
        self.problems.take(&place, check_keys(table));
        let stdin = self.either(&table.stdin, &table.stdin_file);
        let stdout = self.either(&table.stdout, &table.stdout_file);
        let pattern = Case {
            name: table.name.as_ref().map(|name| name.to_string()).unwrap_or_default(),
            place: place.to_string(),
            table: index,
            criterion: 0,
            points: self.points(&table.points).unwrap_or_else(|| whole(1)),
            hidden: table.hidden,
            arguments: table.args.clone(),
            environment: table.env.clone().into_iter().collect(),
            stdin: stdin.unwrap_or_else(|| Data::inline("")),
            generated: None,
            is_transcript: matches!(table.dialogue.as_deref(), Some(DialogueKey::Transcript(true))),
            content: [0; 32],
            files: self.files(&table.files),
            stdout: stdout.map_or(Expected::Blessed(PathBuf::new(), None), Expected::Written),
            stderr: table.stderr.as_ref().map(Data::inline),
            expected_files: self.files(&table.expected_files),
            exit_code: table.exit_code.unwrap_or(0).into(),
            judge: Arc::new(judge.unwrap_or(Judge::AnyOutput)),
            limits: allowance.limits,
            time_factors: allowance.time_factors,
        };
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
        for mut case in cases {
            self.problems.take(&place, check_name(&case.name));
            let is_new = self.case_names.insert(case.name.to_lowercase());
            if !is_new {
                self.problems
                    .add(place.problem(format!("another case has the name `{}`", case.name)));
                continue;
            }
            let clash = "this case names no criterion, and a criterion has";
            case.criterion =
                criterion.unwrap_or_else(|| self.add_criterion(&case.name, &place, clash));
            self.find_blessed_output(&mut case);
            if is_sound {
                self.problems.take(&place, self.check_can_be_judged(&case, table));
            }
            self.cases.push(case);
        }
    }

    fn either(&mut self, text: &Option<String>, file: &Option<At<String>>) -> Option<Data> {
        let Some(file) = file else { return text.as_ref().map(Data::inline) };
        let data = Data::file(self.layer.document.resolve(file));
        self.problems.take(&self.place(file), data).or_else(|| Some(Data::inline("")))
    }

    fn files(&mut self, files: &BTreeMap<String, At<Content>>) -> Vec<(String, Data)> {
        let files = files.iter().filter_map(|(name, content)| {
            let is_plain = |part| matches!(part, Component::Normal(_));
            let data = match &**content {
                _ if name.is_empty() || !Path::new(name).components().all(is_plain) => {
                    Err(format!("`{name}` must be a path inside the program's folder"))
                }
                Content::Text(text) => Ok(Data::inline(text)),
                Content::File { file } => Data::file(self.layer.document.resolve(file)),
            };
            Some((name.clone(), self.problems.take(&self.place(content), data)?))
        });
        files.collect()
    }

    fn find_blessed_output(&self, case: &mut Case) {
        if let (Expected::Blessed(path, data), None) = (&mut case.stdout, &case.generated) {
            let name = as_file_name(&case.name) + ".out";
            *path = self.assignment.folder.join("expected").join(name);
            *data = Data::file(path.clone()).ok();
        }
    }

    fn check_can_be_judged(&self, case: &Case, table: &CaseTable) -> Result<(), String> {
        let name = &case.name;
        let has_other_checks =
            table.exit_code.is_some() || case.stderr.is_some() || !case.expected_files.is_empty();
        match &*case.judge {
            Judge::AnyOutput if !has_other_checks => Err(format!(
                "case `{name}` checks nothing: give it `exit_code`, `stderr` or `expected_files`"
            )),
            judge if case.generated.is_some() => match self.assignment.reference {
                None if judge.comparison().is_some() => {
                    Err("generated cases need a `reference` for their expected output".into())
                }
                _ => Ok(()),
            },
            Judge::Interactor(_) => Ok(()),
            Judge::Checker(_) if self.assignment.reference.is_none() => Ok(()),
            judge if judge.is_puzzle() => super::check_input(judge, &case.stdin.read()?),
            judge if !judge.reads_expected_output() => match case.stdout {
                Expected::Written(_) if table.glob.is_none() => {
                    Err(format!("the judge of case `{name}` does not read its expected output"))
                }
                _ => Ok(()),
            },
            _ => match (&case.stdout, &self.assignment.reference) {
                (Expected::Blessed(_, None), None) => Err(format!(
                    "case `{name}` has nothing to judge it by: give it `stdout`, or \
                     `judge = {{ kind = \"any-output\" }}`, or name a `reference` and run `grader bless`"
                )),
                (Expected::Blessed(path, None), _)
                    if self.expectations == Expectations::Required =>
                {
                    Err(format!(
                        "case `{name}` has no expected output: run `grader bless` to write {}, or if any output will do, give it `judge = {{ kind = \"any-output\" }}`",
                        path.display()
                    ))
                }
                _ => Ok(()),
            },
        }
    }

    /// Globs that overlap would publish a hidden case.
    fn check_hidden_inputs(&mut self) {
        let tables = &self.layer.file.case;
        let hidden = self.cases.iter().filter(|case| case.hidden);
        let hidden: HashSet<_> =
            hidden.filter_map(|case| Some((case.stdin.path()?, &case.arguments))).collect();
        for case in
            self.cases.iter().filter(|case| !case.hidden && tables[case.table].glob.is_some())
        {
            if let Some(path) =
                case.stdin.path().filter(|path| hidden.contains(&(*path, &case.arguments)))
            {
                let message =
                    format!("this glob shows {}, which is a hidden case's input", path.display());
                self.problems.add(self.layer.document.place(&tables[case.table]).problem(message));
            }
        }
    }

    fn finish_criteria(&mut self) {
        let mut counts = vec![0; self.criteria.len()];
        for case in &self.cases {
            self.criteria[case.criterion].points += &case.points;
            counts[case.criterion] += 1;
        }
        let tables = &self.layer.file.criterion;
        for (index, table) in tables.iter().enumerate() {
            let place = self.place(table);
            let stated = self.points(&table.points);
            let has_weight = !self.criteria[index].points.is_zero();
            if counts[index] == 0 {
                self.problems
                    .add(place.problem(format!("criterion `{}` has no cases", *table.name)));
            } else if !has_weight && stated.as_ref().is_some_and(|points| !points.is_zero()) {
                self.problems
                    .add(place.problem("its points cannot be shared among cases of 0 points"));
            }
            let count = self.criteria.len();
            let requires =
                table.requires.iter().filter_map(|name| self.find_criterion(name, count));
            self.criteria[index].requires = requires.collect();
            if let Some(points) = stated {
                self.criteria[index].points = points;
            }
        }
        let ordered: HashSet<usize> =
            Criterion::in_order_of_need(&self.criteria).into_iter().collect();
        for (_, table) in tables.iter().enumerate().filter(|(index, _)| !ordered.contains(index)) {
            let message = format!("what `{}` requires goes round in a circle", *table.name);
            self.problems.add(self.place(table).problem(message));
        }
    }
}

fn check_keys(table: &CaseTable) -> Result<(), String> {
    let count = |keys: [bool; 3]| keys.into_iter().filter(|&is_set| is_set).count();
    let has_glob = table.glob.is_some() || table.generate.is_some();
    let is_bad_variable = |name: &String| name.is_empty() || name.contains(['=', '\0']);
    if count([table.stdin.is_some(), table.stdin_file.is_some(), has_glob]) > 1
        || (table.glob.is_some() && table.generate.is_some())
    {
        Err("a case takes only one of `stdin`, `stdin_file`, `glob` and `generate`".into())
    } else if count([table.stdout.is_some(), table.stdout_file.is_some(), has_glob]) > 1 {
        Err("a case takes only one of `stdout`, `stdout_file`, `glob` and `generate`".into())
    } else if let Some(name) = table.env.keys().find(|name| is_bad_variable(name)) {
        Err(format!("{name:?} cannot name a variable"))
    } else if table.args.iter().chain(table.env.values()).any(|word| word.contains('\0')) {
        Err("arguments and variables cannot hold a NUL".into())
    } else {
        Ok(())
    }
}

fn check_name(name: &str) -> Result<(), String> {
    if name.trim().is_empty() {
        Err("this needs a `name`".into())
    } else if name.len() > LONGEST_NAME || name.contains(char::is_control) {
        Err(format!("a name is one line of at most {LONGEST_NAME} bytes"))
    } else {
        Ok(())
    }
}

//! Checks the settings of an assignment, with those that it shares.

use std::collections::BTreeSet;

use super::cases::{Defaults, read_cases};
use super::document::{At, Problems};
use super::layer::Layer;
use super::limits::{Allowance, check_language};
use super::schema::*;
use super::{
    Assignment, AssignmentSigns, Expectations, Harness, LatePolicy, Lines, PenalisedRule, Project,
    Reference, Samples,
};
use crate::call::{self, Calls};
use crate::case::Case;
use crate::error::error;
use crate::files::File;
use crate::files::existing;
use crate::language::{Language, Languages};
use crate::paths::file_name;
use crate::text;

/// An assignment's own file, over the shared one.
pub struct Settings<'a> {
    pub own: &'a Layer<'a>,
    pub shared: Option<&'a Layer<'a>>,
}

impl<'a> Settings<'a> {
    /// The shared file first.
    fn layers(&self) -> impl DoubleEndedIterator<Item = &'a Layer<'a>> {
        self.shared.into_iter().chain([self.own])
    }

    fn get<T>(
        &self,
        key: impl Fn(&'a AssignmentFile) -> &'a Option<T>,
    ) -> Option<(&'a Layer<'a>, &'a T)> {
        self.layers().rev().find_map(|layer| Some((layer, key(&layer.file).as_ref()?)))
    }

    fn value<T: Clone + 'a>(&self, key: impl Fn(&'a AssignmentFile) -> &'a Option<T>) -> Option<T> {
        self.get(key).map(|(_, value)| value.clone())
    }

    fn late(&self, problems: &mut Problems) -> Option<LatePolicy> {
        let (layer, table) = self.get(|file| &file.late)?;
        problems.take(&layer.document.place(table), LatePolicy::read(table))
    }

    pub fn signs(&self, name: &str) -> AssignmentSigns {
        let keywords = self.own.file.keywords.iter().flatten().map(String::as_str).chain([name]);
        let joined = self.own.file.harness.values().map(|table| table.function.clone());
        let calls = self.own.file.case.iter().filter_map(|table| table.call.as_ref());
        let called = BTreeSet::from_iter(calls.flat_map(|text| call::spellings(text)));
        AssignmentSigns {
            assignment: name.to_owned(),
            keywords: keywords.filter(|word| !word.is_empty()).map(str::to_lowercase).collect(),
            files: self.value(|file| &file.required_files).unwrap_or_default(),
            functions: joined.chain(called).collect(),
            languages: self.value(|file| &file.languages).map_or_else(
                || self.tested_languages(),
                |names| names.iter().map(|name| name.to_string()).collect(),
            ),
        }
    }

    pub fn assignment(
        &self,
        name: &str,
        expectations: Expectations,
        problems: &mut Problems,
    ) -> Assignment {
        let Layer { document, file } = self.own;
        let languages = self.languages(problems);
        let mut defaults =
            Defaults { allowance: Allowance::default(), judge: JudgeTable::default() };
        for layer in self.layers() {
            let (limits, judge) = (layer.file.limits.as_ref(), layer.file.judge.as_ref());
            defaults = defaults.with(limits, judge, layer.document, &languages, problems);
        }
        let rules = self.rules(problems);
        let mut path = |key: &Option<At<String>>| self.own.existing(key.as_ref()?, problems);
        let mut assignment = Assignment {
            name: name.to_owned(),
            title: file.title.clone().unwrap_or_else(|| name.to_owned()),
            file: document.path.clone(),
            folder: document.resolve(name),
            statement: path(&file.statement),
            validator: path(&file.validator),
            starter: path(&file.starter),
            samples: path(&file.samples).map(Samples::Declared),
            secret: self.value(|file| &file.secret).filter(|secret| !secret.is_empty()),
            late: self.late(problems),
            reference: self.reference(problems),
            source: self.value(|file| &file.source).unwrap_or(if rules.is_empty() {
                Source::Optional
            } else {
                Source::Required
            }),
            files: self.value(|file| &file.required_files).unwrap_or_default(),
            accepted_languages: self.accepted_languages(&languages, problems),
            project: self.project(problems),
            harnesses: self.harnesses(&languages, problems),
            harness_paths: (file.harness.values())
                .flat_map(|table| table.sources.iter().chain(&table.prelude).chain(&table.epilogue))
                .map(|written| document.resolve(written))
                .collect(),
            languages,
            skip_sleeps: self.value(|file| &file.skip_sleeps).unwrap_or(false),
            limits: defaults.allowance.limits,
            rules,
            ..Assignment::default()
        };
        self.supply(&mut assignment, problems);
        (assignment.criteria, assignment.cases) =
            read_cases(self.own, &assignment, &defaults, expectations, problems);
        assignment.calls = calls_of(&assignment);
        assignment.lines = Lines::of(&assignment);
        if assignment.calls.as_ref().is_some_and(|calls| !calls.has_others) {
            assignment.source = Source::Required;
        }
        assignment
    }

    fn supply(&self, assignment: &mut Assignment, problems: &mut Problems) {
        let provide = self.get(|file| &file.provide);
        for (layer, written) in
            provide.iter().flat_map(|(layer, all)| all.iter().map(move |each| (layer, each)))
        {
            let files = layer.supplied(written, problems);
            let is_taken =
                |file: &&File| assignment.provided.iter().any(|own| own.path == file.path);
            if let Some(file) = files.iter().find(is_taken) {
                let message = format!("two files would be provided as {}", file.path);
                problems.add(layer.document.place(written).problem(message));
            }
            assignment.provided.extend(files);
            assignment.public_paths.push(layer.document.resolve(written));
        }
        if let Some((layer, written)) = self.get(|file| &file.requirements) {
            let path = layer.document.resolve(written);
            if path.is_dir() {
                let message = "`requirements` is one file: a requirements.txt or a package.json";
                problems.add(layer.document.place(written).problem(message));
            }
            assignment.requirements = layer.supplied(written, problems).pop();
            assignment.public_paths.push(path);
        }
    }

    fn reference(&self, problems: &mut Problems) -> Option<Reference> {
        let (document, key) = (self.own.document, self.own.file.reference.as_ref()?);
        match &**key {
            ReferenceKey::Builtin { builtin } => Some(Reference::Builtin(*builtin)),
            ReferenceKey::Path(written) => {
                let path = document.resolve(written);
                problems.take(&document.place(key), existing(path.clone()));
                Some(Reference::Path(path))
            }
        }
    }

    fn rules(&self, problems: &mut Problems) -> Vec<PenalisedRule> {
        let mut rules: Vec<PenalisedRule> = Vec::new();
        for layer in self.layers() {
            for rule in layer.file.rules.iter().flat_map(|table| layer.rules(table, problems)) {
                rules.retain(|shared| shared.name != rule.name);
                rules.push(rule);
            }
        }
        rules
    }

    fn languages(&self, problems: &mut Problems) -> Languages {
        let mut languages = Languages::built_in().clone();
        for layer in self.layers() {
            for (name, change) in &layer.file.language {
                let base = languages.0.remove(name).unwrap_or_default();
                let language = Language::clone(change).over(&base);
                let is_set =
                    |key: &Option<Vec<String>>| key.as_ref().is_some_and(|key| !key.is_empty());
                if !is_set(&language.extensions) || !is_set(&language.run) {
                    let advice = text::suggest(name, Languages::built_in().names());
                    let message = format!(
                        "a new language needs `extensions` and `run`; to change one, {advice}"
                    );
                    problems.add(layer.document.place(change).problem(message));
                }
                // An ending belongs to the language that claimed it last.
                for other in languages.0.values_mut().filter_map(|other| other.extensions.as_mut())
                {
                    other.retain(|ending| !change.extensions.iter().flatten().any(|e| e == ending));
                }
                languages.0.insert(name.clone(), language);
            }
        }
        languages
    }

    fn accepted_languages(&self, languages: &Languages, problems: &mut Problems) -> Vec<String> {
        let Some((layer, names)) = self.get(|file| &file.languages) else {
            return self.tested_languages();
        };
        for name in names {
            problems.take(&layer.document.place(name), check_language(name, languages));
        }
        names.iter().map(|name| name.to_string()).collect()
    }

    /// Those that the frameworks of its unit tests can test.
    fn tested_languages(&self) -> Vec<String> {
        let names = self.own.file.tests.iter().flat_map(|table| table.framework.languages());
        BTreeSet::from_iter(names).into_iter().map(|&name| name.into()).collect()
    }

    fn project(&self, problems: &mut Problems) -> Option<Project> {
        let (layer, table) = self.get(|file| &file.build)?;
        let place = layer.document.place(table);
        let mut words = |command: &OneOrMany| {
            let words = command.words().and_then(|words| match words.as_slice() {
                [] => Err(error!(Suite, "a command cannot be empty")),
                _ if words.iter().any(|word| ["&&", "|", ";", ">"].contains(&word.as_str())) => {
                    Err(error!(
                        Suite,
                        "no shell runs this command: write [\"sh\", \"-c\", \"...\"] for one"
                    ))
                }
                _ => Ok(words),
            });
            problems.take(&place, words)
        };
        let (build, run) = (words(&table.command), words(&table.run));
        Some(Project { build: build?, run: run?, tools: table.tools.clone() })
    }

    fn harnesses(
        &self,
        languages: &Languages,
        problems: &mut Problems,
    ) -> std::collections::BTreeMap<String, Harness> {
        let harnesses = self.own.file.harness.iter().map(|(name, table)| {
            let place = self.own.document.place(table);
            problems.take(&place, check_language(name, languages));
            let is_c_family = languages.0.get(name).is_none_or(Language::is_c_family);
            let has_c_keys = table.wrap
                || table.prelude.is_some()
                || table.epilogue.is_some()
                || table.parameters.is_some()
                || table.returns.is_some()
                || !table.supplies.is_empty();
            let problem = match &table.save_as {
                _ if table.sources.is_empty() => Some("a harness needs `sources`"),
                _ if self.get(|file| &file.build).is_some() => {
                    Some("a harness cannot be joined to a [build] command")
                }
                _ if has_c_keys && !is_c_family => Some(
                    "outside C and C++ a harness takes `function`, `sources`, `save_as` and `optional`",
                ),
                Some(_) if is_c_family => Some("`save_as` is not for C or C++"),
                Some(name) if name != file_name(name) => Some("`save_as` is a name with no folder"),
                _ => None,
            };
            problems.take(&place, problem.map_or(Ok(()), |problem| Err(error!(Suite, "{problem}"))));
            (name.clone(), self.own.harness(table, problems))
        });
        harnesses.collect()
    }
}

fn calls_of(assignment: &Assignment) -> Option<Calls> {
    let written = assignment.cases.iter().filter_map(|Case { input, hidden, .. }| {
        Some((input.call.as_deref()?, input.expected.result.as_deref(), *hidden))
    });
    let is_called = |case: &Case| {
        case.is_call() || case.unit_test().is_some_and(|it| it.0.table.command.is_none())
    };
    let mut calls = Calls::new(&Vec::from_iter(written), !assignment.cases.iter().all(is_called));
    let files = assignment.test_runs().flat_map(|run| &run.tests.files);
    let sources = files.filter(|file| assignment.languages.of(&file.path).is_some());
    calls.add_tests(&String::from_iter(sources.map(|file| text::decode(&file.bytes) + "\n")));
    assignment.cases.iter().any(is_called).then_some(calls)
}

//! Finds a package's test data, and the settings of each folder and case.

use std::path::{Path, PathBuf};

use super::settings::Settings;
use super::{Constants, Version, entries, file_name};
use crate::hash::Fingerprint;
use crate::suite::MOST_CASES;
use crate::suite::document::Problem;

const LEGACY_KEYS: &str = "on_reject grading grader_flags input_validator_flags output_validator_flags accept_score reject_score range";
const LATER_KEYS: &str = "max_score score_aggregation require_pass scoring args input_validator_args \
    output_validator_args input_visualizer_args output_visualizer_args full_feedback hint description";
const DEEPEST_GROUP: usize = 16;
const MOST_GROUPS: usize = 2000;

/// A folder of test data.
pub struct Group {
    /// Its path under `data`, which is empty for `data` itself.
    pub name: String,
    /// What its own file says. `None` if it has no such file.
    pub own: Option<Settings>,
    /// With what it inherits.
    pub settings: Settings,
    pub tests: Vec<Test>,
    pub groups: Vec<Group>,
}

pub struct Test {
    pub name: String,
    pub input: PathBuf,
    /// With what it inherits.
    pub settings: Settings,
}

impl Group {
    /// Itself, and all the groups within it.
    pub fn tree(&self) -> Vec<&Self> {
        [self].into_iter().chain(self.groups.iter().flat_map(Self::tree)).collect()
    }

    /// In the order of their names.
    pub fn all_tests(&self) -> Vec<&Test> {
        let mut tests = Vec::from_iter(self.tree().into_iter().flat_map(|group| &group.tests));
        tests.sort_by(|a, b| a.name.split('/').cmp(b.name.split('/')));
        tests
    }

    pub fn is_sample(&self) -> bool {
        self.name.starts_with("sample")
    }
}

/// `data`, with those of its folders that hold cases.
pub fn read(
    package: &Path,
    version: Version,
    constants: &Constants,
    warnings: &mut Vec<String>,
    hash: &mut Fingerprint,
) -> Result<Group, Problem> {
    let mut finder = Finder { version, constants, warnings, hash, group_count: 0, case_count: 0 };
    let data = package.join("data");
    let group = finder.find(&data, String::new(), &Settings::default())?;
    match group.groups.is_empty() {
        true => Err(Problem::new(&data, "there are no cases: no .in file in sample or secret")),
        false => Ok(group),
    }
}

struct Finder<'a> {
    version: Version,
    constants: &'a Constants,
    warnings: &'a mut Vec<String>,
    hash: &'a mut Fingerprint,
    group_count: usize,
    case_count: usize,
}

impl Finder<'_> {
    fn find(
        &mut self,
        folder: &Path,
        name: String,
        inherited: &Settings,
    ) -> Result<Group, Problem> {
        self.group_count += 1;
        if name.split('/').count() > DEEPEST_GROUP || self.group_count > MOST_GROUPS {
            let message = format!(
                "groups are nested more than {DEEPEST_GROUP} deep, there are more than {MOST_GROUPS}, or links go round in a circle"
            );
            return Err(Problem::new(folder, message));
        }
        let is_legacy = self.version == Version::Legacy;
        let newer = folder.join("test_group.yaml");
        if is_legacy && newer.exists() {
            let message =
                "the legacy format has no such file: give `problem_format_version` in problem.yaml";
            return Err(Problem::new(&newer, message));
        }
        let file = if newer.exists() { newer } else { folder.join("testdata.yaml") };
        let own = self.settings(&file)?;
        let settings = own.clone().over(inherited);
        let mut group = Group {
            name,
            own: file.exists().then_some(own),
            settings,
            tests: Vec::new(),
            groups: Vec::new(),
        };
        for path in entries(folder) {
            let within = |path: &Path| format!("{}/{}", group.name, file_name(path));
            let has_ending = |wanted| path.extension().is_some_and(|ending| ending == wanted);
            if group.name.is_empty() {
                if path.ends_with("sample") || path.ends_with("secret") {
                    group.groups.push(self.find(&path, file_name(&path), &group.settings)?);
                } else if path.is_dir() {
                    let path = path.display();
                    self.warnings.push(format!(
                        "{path} is neither sample nor secret data, so it is passed over"
                    ));
                }
            } else if path.is_dir() && (is_legacy || !has_ending("files")) {
                group.groups.push(self.find(&path, within(&path), &group.settings)?);
            } else if has_ending("in") {
                let own = match is_legacy {
                    true => Settings::default(),
                    false => self.settings(&path.with_extension("yaml"))?,
                };
                let (name, settings) =
                    (within(&path.with_extension("")), own.over(&group.settings));
                group.tests.push(Test { name, input: path, settings });
            }
        }
        self.case_count += group.tests.len();
        if self.case_count > MOST_CASES {
            return Err(Problem::new(folder, format!("there are more than {MOST_CASES} cases")));
        }
        group.groups.retain(|inner| !inner.tests.is_empty() || !inner.groups.is_empty());
        Ok(group)
    }

    fn settings(&mut self, file: &Path) -> Result<Settings, Problem> {
        let settings = Settings::read(file, self.constants, self.hash)?;
        if settings.has("static_validation_score") {
            return Err(settings.unsupported("static validation"));
        }
        let later = if self.version == Version::Legacy { "" } else { LATER_KEYS };
        self.warnings.extend(settings.unknown_keys(&format!("{LEGACY_KEYS} {later}")));
        Ok(if self.version == Version::Legacy { settings.without(LATER_KEYS) } else { settings })
    }
}

//! The tests that the reference passes, as `bless` stores them.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::{Ended, TestFiles};
use crate::error::{Result, error};
use crate::hash::Fingerprint;
use crate::paths::file_stem;
use crate::text;

const LONGEST_NAME: usize = 120;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Listing {
    /// A hash of the files that the list was made from.
    files: String,
    #[serde(rename = "test")]
    pub tests: Vec<Listed>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Listed {
    pub name: String,
    pub id: String,
    /// Empty if the framework does not say.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub file: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub title: String,
    pub weight: f64,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub hidden: bool,
}

impl Listing {
    pub fn new(files: &TestFiles, tests: Vec<Listed>) -> Self {
        Self { files: hash(files), tests }
    }

    pub fn of_passed(files: &TestFiles, passed: &[Ended]) -> Self {
        // As on Gradescope, a test with no weight is worth nothing beside those that have one.
        let usual_weight = if passed.iter().any(|test| test.weight.is_some()) { 0.0 } else { 1.0 };
        let listed = passed.iter().zip(unique_names(passed)).map(|(test, name)| Listed {
            name,
            id: test.id.clone(),
            file: test.file.clone(),
            title: test.title.clone(),
            weight: test.weight.unwrap_or(usual_weight),
            hidden: test.hidden,
        });
        Self::new(files, listed.collect())
    }

    pub fn read(bytes: &[u8]) -> Result<Self> {
        toml::from_str(&text::decode(bytes)).map_err(|why| error!(Suite, "{}", why.message()))
    }

    pub fn write(&self) -> String {
        toml::to_string(self).unwrap_or_default()
    }

    pub fn is_for(&self, files: &TestFiles) -> bool {
        self.files == hash(files)
    }
}

/// Line ends may change in a checkout.
fn hash(TestFiles { files, .. }: &TestFiles) -> String {
    let mut files = Vec::from_iter(files);
    files.sort_by_key(|file| &file.path);
    let mut hash = Fingerprint::default();
    for file in files {
        hash.add(&file.path);
        hash.add(text::normalise(&file.bytes));
    }
    hash.to_hex()
}

/// The shortest of each test's names that no other has.
fn unique_names(tests: &[Ended]) -> Vec<String> {
    let names_of = |test: &Ended| {
        let with_file = format!("{}.{}", file_stem(&test.file), test.long_name);
        [&test.name, &test.long_name, &with_file].map(|name| {
            let name = text::one_line(if name.ends_with('.') || name.is_empty() {
                &test.id
            } else {
                name
            });
            name[..name.floor_char_boundary(LONGEST_NAME)].to_owned()
        })
    };
    let all = Vec::from_iter(tests.iter().map(names_of));
    let mut counts: HashMap<(usize, String), usize> = HashMap::new();
    for (level, name) in all.iter().flat_map(|names| names.iter().enumerate()) {
        *counts.entry((level, name.to_lowercase())).or_default() += 1;
    }
    let shortest = |(names, number): (&[String; 3], usize)| {
        let is_unique =
            |(level, name): &(usize, &String)| counts[&(*level, name.to_lowercase())] == 1;
        names
            .iter()
            .enumerate()
            .find(is_unique)
            .map_or_else(|| format!("{} ({number})", names[0]), |it| it.1.clone())
    };
    all.iter().zip(1..).map(shortest).collect()
}

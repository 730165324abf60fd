//! A package's YAML files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::yaml;
use crate::files::read_at_most;
use crate::hash::Fingerprint;
use crate::suite::document::Problem;
use crate::text;

const LARGEST_FILE: u64 = 1 << 20;

/// Values by their keys, with a dot between the levels. A list is one value, with spaces in it.
#[derive(Clone, Default)]
pub struct Settings {
    path: PathBuf,
    values: BTreeMap<String, String>,
}

impl Settings {
    /// A file that is absent sets nothing.
    pub fn read(path: &Path, hash: &mut Fingerprint) -> Result<Self, Problem> {
        let bytes = if path.exists() { read_at_most(path, LARGEST_FILE) } else { Ok(Vec::new()) };
        let text = text::decode(&bytes.map_err(|why| Problem::new(path, why))?);
        hash.add(&text);
        let values = yaml::flatten(&text).map_err(|why| Problem::new(path, why))?;
        Ok(Self { path: path.to_owned(), values })
    }

    pub fn over(mut self, base: &Self) -> Self {
        for (key, value) in &base.values {
            self.values.entry(key.clone()).or_insert_with(|| value.clone());
        }
        self
    }

    pub fn text(&self, key: &str) -> Option<String> {
        self.values.get(key).filter(|value| !["", "~", "null"].contains(&value.as_str())).cloned()
    }

    pub fn words(&self, key: &str) -> Vec<String> {
        self.text(key).unwrap_or_default().split_whitespace().map(String::from).collect()
    }

    /// A number from 0 up.
    pub fn amount(&self, key: &str) -> Result<Option<f64>, Problem> {
        let amount = self.text(key).map(|text| {
            let number = text.parse().ok().filter(|number| (0.0..=1e6).contains(number));
            number.ok_or_else(|| {
                self.problem(format!("`{key}` must be a number from 0 to a million, not `{text}`"))
            })
        });
        amount.transpose()
    }

    pub fn unknown_keys(&self, known: &str) -> Vec<String> {
        let mut keys: Vec<&str> =
            self.values.keys().filter_map(|key| key.split('.').next()).collect();
        keys.dedup();
        keys.retain(|key| !known.split_whitespace().any(|known| known == *key));
        keys.iter()
            .map(|key| {
                self.problem(format!("the key `{key}` is not supported, and has no effect"))
                    .to_string()
            })
            .collect()
    }

    pub fn problem(&self, message: String) -> Problem {
        Problem::new(&self.path, message)
    }

    pub fn unsupported(&self, feature: &str) -> Problem {
        self.problem(format!("{feature} is not supported: this grader reads the legacy package format, less a few features"))
    }
}

//! A package's YAML files.

use std::path::{Path, PathBuf};

use super::constants::Constants;
use super::yaml::{self, Values};
use crate::files::read_at_most;
use crate::hash::Fingerprint;
use crate::suite::document::Problem;
use crate::text;

const LARGEST_FILE: u64 = 1 << 20;

/// A key is asked for with a dot between its levels, as in `limits.memory`.
#[derive(Clone, Default)]
pub struct Settings {
    path: PathBuf,
    values: Values,
}

impl Settings {
    /// A file that is absent sets nothing.
    pub fn read(
        path: &Path,
        constants: &Constants,
        hash: &mut Fingerprint,
    ) -> Result<Self, Problem> {
        let bytes = if path.exists() { read_at_most(path, LARGEST_FILE) } else { Ok(Vec::new()) };
        let text = text::decode(&constants.fill(&bytes.map_err(|why| Problem::new(path, why))?));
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

    pub fn without(mut self, unwanted: &str) -> Self {
        self.values.retain(|keys, _| {
            !unwanted.split_whitespace().any(|key| keys.first().is_some_and(|it| it == key))
        });
        self
    }

    /// The tables that it holds, by their keys.
    pub fn tables(&self) -> Vec<(String, Self)> {
        let mut tables: Vec<(String, Self)> = Vec::new();
        for (keys, items) in &self.values {
            let [name, inner @ ..] = &keys[..] else { continue };
            if !inner.is_empty() && tables.last().is_none_or(|last| last.0 != *name) {
                tables
                    .push((name.clone(), Self { path: self.path.clone(), values: Values::new() }));
            }
            if let Some((_, table)) = tables.last_mut().filter(|_| !inner.is_empty()) {
                table.values.insert(inner.to_vec(), items.clone());
            }
        }
        tables
    }

    /// The values under a key, each by the rest of its own key.
    pub fn under(&self, key: &str) -> impl Iterator<Item = (String, String)> {
        self.values.iter().filter_map(move |(keys, items)| {
            keys.split_first().filter(|it| it.0 == key).map(|it| (it.1.join("."), items.join(" ")))
        })
    }

    pub fn has(&self, key: &str) -> bool {
        self.under(key).next().is_some()
    }

    pub fn list(&self, key: &str) -> Option<&[String]> {
        let items = self.values.get(&Vec::from_iter(key.split('.').map(String::from)))?;
        let is_null = matches!(&items[..], [only] if ["", "~", "null"].contains(&only.as_str()));
        (!is_null).then_some(items)
    }

    pub fn text(&self, key: &str) -> Option<String> {
        Some(self.list(key)?.join(" ").trim().to_owned()).filter(|text| !text.is_empty())
    }

    /// Its value, which must be one of these words.
    pub fn choice(
        &self,
        key: &str,
        words: &[&'static str],
    ) -> Result<Option<&'static str>, Problem> {
        let choice = self.text(key).map(|text| {
            words.iter().copied().find(|word| word.eq_ignore_ascii_case(&text)).ok_or_else(|| {
                self.problem(format!("`{key}` must be one of {}, not `{text}`", words.join(", ")))
            })
        });
        choice.transpose()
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
            self.values.keys().filter_map(|keys| Some(keys.first()?.as_str())).collect();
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
        self.problem(format!("{feature} is not supported, so this package cannot be graded"))
    }
}

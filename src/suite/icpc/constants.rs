//! The values that a package puts in place of `{{name}}` in its programs and its groups' settings.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::bytes::{Captures, Regex};

use super::settings::Settings;
use crate::files::File;

/// By `name` or `name.variant`.
#[derive(Clone, Debug, Default)]
pub struct Constants(BTreeMap<String, String>);

impl Constants {
    pub(super) fn read(settings: &Settings) -> Self {
        let values = settings.under("constants").map(|(key, value)| (short(&key).into(), value));
        Self(values.collect())
    }

    /// A name that is not defined stays as it is.
    pub fn fill(&self, text: &[u8]) -> Vec<u8> {
        static SEQUENCE: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"(?-u)\{\{([\w.]+)\}\}").expect("the pattern is valid"));
        let value = |found: &Captures| {
            let value = self.0.get(short(&String::from_utf8_lossy(&found[1])));
            value.map_or(&found[0], |value| value.as_bytes()).to_vec()
        };
        SEQUENCE.replace_all(text, value).into_owned()
    }

    pub fn fill_files(&self, files: &mut [File]) {
        for file in files.iter_mut().filter(|file| !self.0.is_empty() && !file.is_elf()) {
            file.bytes = self.fill(&file.bytes).into();
        }
    }
}

fn short(name: &str) -> &str {
    name.strip_suffix(".value").unwrap_or(name)
}

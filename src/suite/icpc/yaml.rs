//! Reads small YAML files as flat lists of text. Aliases are never expanded, so no file can swell.

use std::collections::BTreeMap;

use yaml_rust2::parser::{Event, Parser};

use crate::error::{Result, bail, error};

const DEEPEST: usize = 16;

enum Level {
    /// Holds the key whose value is being read.
    Mapping(Option<String>),
    Sequence,
}

/// Values by their keys, with a dot between the levels. A list's items are joined by spaces.
pub fn flatten(text: &str) -> Result<BTreeMap<String, String>> {
    let mut parser = Parser::new_from_str(text);
    let mut values: BTreeMap<String, String> = BTreeMap::new();
    let mut levels: Vec<Level> = Vec::new();
    loop {
        let (event, _) = parser
            .next_token()
            .map_err(|error| error!(Suite, "this is not valid YAML").caused_by(error))?;
        match (event, levels.last_mut()) {
            (Event::StreamEnd, _) => return Ok(values),
            (Event::Alias(_), _) => bail!(Suite, "YAML aliases are not supported"),
            (Event::Scalar(name, ..), Some(Level::Mapping(key @ None))) => {
                *key = Some(name);
                continue;
            }
            (Event::Scalar(item, ..), Some(_)) => {
                let keys = levels.iter().filter_map(|level| {
                    if let Level::Mapping(key) = level { key.as_deref() } else { None }
                });
                let value = values.entry(keys.collect::<Vec<_>>().join(".")).or_default();
                *value = format!("{value} {item}").trim().to_owned();
            }
            (Event::Scalar(item, ..), None) if !["", "~"].contains(&item.as_str()) => {
                bail!(Suite, "this is not a list of keys and values");
            }
            (Event::MappingStart(..), _) => levels.push(Level::Mapping(None)),
            (Event::SequenceStart(..), _) => levels.push(Level::Sequence),
            (Event::MappingEnd | Event::SequenceEnd, _) => drop(levels.pop()),
            _ => {}
        }
        if levels.len() > DEEPEST {
            bail!(Suite, "it is nested more than {DEEPEST} deep");
        } else if let Some(Level::Mapping(key)) = levels.last_mut() {
            *key = None;
        }
    }
}

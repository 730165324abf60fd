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

/// The items of each value, by the keys that lead to it. A value that is no list has one item.
pub type Values = BTreeMap<Vec<String>, Vec<String>>;

pub fn flatten(text: &str) -> Result<Values> {
    let mut parser = Parser::new_from_str(text);
    let mut values = Values::new();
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
                values.entry(keys(&levels)).or_default().push(item)
            }
            (Event::Scalar(item, ..), None) if !["", "~"].contains(&item.as_str()) => {
                bail!(Suite, "this is not a list of keys and values");
            }
            (Event::MappingStart(..), _) => levels.push(Level::Mapping(None)),
            (Event::SequenceStart(..), _) => {
                // An empty list overrides one that is inherited.
                values.entry(keys(&levels)).or_default();
                levels.push(Level::Sequence);
            }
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

fn keys(levels: &[Level]) -> Vec<String> {
    let key = |level: &Level| if let Level::Mapping(key) = level { key.clone() } else { None };
    levels.iter().filter_map(key).collect()
}

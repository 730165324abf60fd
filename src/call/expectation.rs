//! What a call should come to.

use super::{Value, exceptions, parse_value, show, wire};
use crate::error::{Result, bail};
use crate::syntax::Grammar;
use crate::text::pattern;

#[derive(Clone, Debug, PartialEq)]
pub enum Expectation {
    Returns(Value),
    /// The name of an exception.
    Raises(String),
}

impl Expectation {
    /// From the value of the key `returns`.
    pub fn returns(written: &toml::Value) -> Result<Self> {
        Ok(Self::Returns(match written {
            toml::Value::Integer(number) => Value::Integer(number.to_string()),
            toml::Value::Float(number) => Value::Float(*number),
            toml::Value::Boolean(truth) => Value::Bool(*truth),
            toml::Value::String(text) => match parse_value(text) {
                Ok(value) => value,
                Err(why) if text.trim_start().starts_with(['[', '(', '{', '\'', '"']) => {
                    bail!(Suite, "`returns` is not a literal: {why}")
                }
                Err(why) => bail!(
                    Suite,
                    "`returns` is not a literal: {why}. A string needs quotes of its own, as in \"'yes'\""
                ),
            },
            _ => bail!(
                Suite,
                "`returns` is a number, a boolean, or a literal in quotes, such as \"[1, 2]\""
            ),
        }))
    }

    pub fn raises(name: &str) -> Result<Self> {
        if !pattern!(r"^\w+((\.|::)\w+)*$").is_match(name.trim()) {
            bail!(Suite, "`raises` is the name of an exception, such as \"ValueError\"");
        }
        Ok(Self::Raises(name.trim().into()))
    }

    /// The key and the value with which a suite says it.
    pub fn as_key(&self) -> (String, toml::Value) {
        match self {
            Self::Returns(value) => ("returns".into(), show(value, Grammar::Python).into()),
            Self::Raises(name) => ("raises".into(), name.as_str().into()),
        }
    }

    /// Enough bytes for a right reply. It is rough, since a program can see how much room it has.
    pub fn room(&self) -> usize {
        let mut text = String::new();
        if let Self::Returns(value) = self {
            wire::encode(value, &mut text);
        }
        (4 * text.len()).next_power_of_two().max(64 << 10)
    }

    pub fn show(&self, grammar: Grammar) -> String {
        match self {
            Self::Returns(value) => show(value, grammar),
            Self::Raises(name) => exceptions::name_in(name, grammar),
        }
    }
}

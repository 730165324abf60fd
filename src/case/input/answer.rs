//! What the reference makes of a call, as `bless` stores it: the keys that the case could have had.

use std::sync::Arc;

use serde::Deserialize;

use super::{Data, Expected, ExpectedOutput};
use crate::call::{Expectation, Reply, Value};
use crate::error::{Result, bail, error};
use crate::outcome::Observation;
use crate::text;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Answer {
    returns: Option<toml::Value>,
    raises: Option<String>,
    stdout: Option<String>,
}

impl Expected {
    /// The answer to store. `None` if the call failed, which judging it will explain.
    pub fn answer(&self, seen: &Observation) -> Result<Option<String>> {
        let has_output = self.stdout.data().is_some();
        let key = match &seen.reply {
            Some(Reply::Returned(Value::None)) if has_output => None,
            // A function that returns nothing is there for what it prints.
            Some(Reply::Returned(Value::None)) if !text::is_blank(&seen.run.stdout) => {
                Some(("stdout".into(), text::decode(&seen.run.stdout).into()))
            }
            Some(Reply::Returned(value)) => {
                if let Some(Value::Other(what)) =
                    value.find(&|it| matches!(it, Value::Other(_)).then_some(it))
                {
                    let what = text::quoted(what);
                    bail!(
                        Suite,
                        "it returns {what}, which equals nothing: end the call with a plain value"
                    );
                }
                Some(Expectation::Returns(value.clone()).as_key())
            }
            Some(Reply::Raised(raised))
                if !raised.is_accident() && raised.names[0] != "SystemExit" =>
            {
                Some(Expectation::Raises(raised.names[0].clone()).as_key())
            }
            _ => return Ok(None),
        };
        Ok(Some(toml::Table::from_iter(key).to_string()))
    }

    pub fn take_answer(&mut self, stored: &[u8]) -> Result<()> {
        let answer: Answer = toml::from_str(&text::decode(stored))
            .map_err(|why| error!(Suite, "{}", why.message()))?;
        let raises = answer.raises.as_deref().map(Expectation::raises);
        let result = answer.returns.as_ref().map(Expectation::returns).or(raises);
        self.result = result.transpose()?.map(Arc::new);
        if let (Some(printed), None) = (answer.stdout, self.stdout.data()) {
            self.stdout = ExpectedOutput::Written(Data::inline(printed));
        }
        Ok(())
    }
}

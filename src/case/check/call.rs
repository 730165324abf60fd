//! Judges what a call came to.

use super::Comparison;
use crate::call::{self, Expectation, Likeness, Mismatch, Raised, Reply, Value};
use crate::case::checker::Checker;
use crate::case::input::{Data, ExpectedOutput, Input};
use crate::case::tools::Tools;
use crate::error::Result;
use crate::outcome::{Judgement, Observation};
use crate::reason::Reason;
use crate::syntax::Grammar;
use crate::text::{self, clip};
use crate::verdict::Verdict;

/// What decides whether a returned value is right.
#[derive(Clone, Debug)]
pub enum ValueJudge {
    Compare(Comparison),
    Checker(Checker),
}

impl ValueJudge {
    pub fn judge(&self, input: &Input, seen: &Observation, tools: &dyn Tools) -> Result<Judgement> {
        let language = seen.language.unwrap_or_default();
        let expected = input.expected.result.as_deref();
        let returned = match (&seen.reply, expected) {
            (Some(Reply::Returned(value)), _) => value,
            (Some(Reply::Raised(raised)), Some(Expectation::Raises(name)))
                if raised.is(name, language) =>
            {
                return Ok(Judgement::passed());
            }
            (reply, _) => return Ok(without_value(input, reply.as_ref(), language)),
        };
        match (self, expected) {
            (_, Some(raises @ Expectation::Raises(_))) => {
                let message =
                    format!("The call returned, but it should raise {}.", raises.show(language));
                Ok(Judgement::wrong(Reason::NotRaised, message))
            }
            (Self::Checker(checker), _) => by_checker(checker, input, returned, tools),
            (_, None) => Ok(Judgement::passed()),
            (Self::Compare(comparison), Some(Expectation::Returns(expected))) => {
                let Comparison { ignore_case, any_order, .. } = *comparison;
                let is_close = &|expected, returned| comparison.is_close(expected, returned);
                let likeness = Likeness { language, is_close, ignore_case, any_order };
                let mismatch = call::compare(expected, returned, &likeness);
                let has_printed = !text::is_blank(&seen.run.stdout);
                Ok(mismatch
                    .map_or_else(Judgement::passed, |it| wrong_value(&it, returned, has_printed)))
            }
        }
    }
}

/// The checker reads the call as its input, and both values as the suite would write them.
fn by_checker(
    checker: &Checker,
    input: &Input,
    returned: &Value,
    tools: &dyn Tools,
) -> Result<Judgement> {
    let unreadable = |part: &Value| matches!(part, Value::Other(_)).then_some(());
    if returned.find(&unreadable).is_some() {
        return Ok(Judgement::wrong(
            Reason::DifferentValue,
            "The result is not made of plain values.",
        ));
    }
    let line = |text: Option<String>| Data::inline(text.unwrap_or_default() + "\n");
    let mut input =
        Input { stdin: line(input.call.as_ref().map(|it| it.text.clone())), ..input.clone() };
    let answer = input.expected.result.as_ref().map(|it| it.show(Grammar::Python));
    input.expected.stdout = ExpectedOutput::Written(line(answer));
    checker.judge(&input, (call::show(returned, Grammar::Python) + "\n").as_bytes(), tools)
}

fn wrong_value(mismatch: &Mismatch, returned: &Value, has_printed: bool) -> Judgement {
    let [path, found, wanted] =
        [&mismatch.path, &mismatch.found, &mismatch.wanted].map(|it| clip(it, 1));
    let is_collection = returned.parts().next().is_some() || found.ends_with(" items");
    let what = match (path.as_str(), returned) {
        ("", Value::None) if has_printed => {
            "The call returned nothing. It prints, but a result must be returned".to_owned()
        }
        ("", _) if is_collection && !found.starts_with("a ") => {
            format!("The result has {found}, and should have {wanted}")
        }
        ("", _) => format!("The call returned {found}, and should return {wanted}"),
        _ => format!("At {path} the result has {found}, and should have {wanted}"),
    };
    if mismatch.is_rounding {
        let why = "That may be rounding, and the judge has no `tolerance` to decide by";
        return Judgement::review(Reason::UnclearRounding, format!("{what}. {why}."));
    }
    Judgement::wrong(Reason::DifferentValue, what + ".")
}

fn without_value(input: &Input, reply: Option<&Reply>, language: Grammar) -> Judgement {
    let crashed = |reason, message: String| Judgement::new(Verdict::Crashed, reason, message);
    let function = input.call.as_ref().and_then(|call| call.function()).unwrap_or_default();
    let has_exited = |raised: &Raised| raised.names[0] == "SystemExit";
    match (reply, input.expected.result.as_deref()) {
        (Some(Reply::Missing), _) => Judgement::wrong(
            Reason::NoSuchFunction,
            format!("There is no function named `{function}`."),
        ),
        (Some(Reply::Misfit(why)), _) => Judgement::wrong(Reason::WrongParameters, clip(why, 3)),
        (Some(Reply::Unclear(why)), _) => Judgement::review(
            Reason::UnclearCall,
            format!("A person must judge this call. {}", clip(why, 3)),
        ),
        (Some(Reply::TooLarge), _) => {
            let message =
                format!("The result {}. It may be endless, or contain itself.", call::too_large());
            Judgement::wrong(Reason::ValueTooLarge, message)
        }
        (Some(Reply::LoadFailed(raised)), _) => crashed(
            Reason::Exception,
            format!("The code could not be loaded: it raised {}", described(raised)),
        ),
        (Some(Reply::Raised(raised) | Reply::SetupRaised(raised)), _)
            if raised.is_stack_overflow() =>
        {
            let message =
                format!("The call raised {} Does every recursion end?", described(raised));
            crashed(Reason::StackOverflow, message)
        }
        (Some(Reply::SetupRaised(raised)), _) if !has_exited(raised) => crashed(
            Reason::Exception,
            format!("A line before the last raised {}", described(raised)),
        ),
        (Some(Reply::Raised(raised)), Some(raises @ Expectation::Raises(_)))
            if !has_exited(raised) =>
        {
            let message = format!(
                "The call should raise {}, but it raised {}",
                raises.show(language),
                described(raised)
            );
            Judgement::wrong(Reason::WrongException, message)
        }
        (Some(Reply::Raised(raised)), _) if !has_exited(raised) => {
            crashed(Reason::Exception, format!("The call raised {}", described(raised)))
        }
        _ => crashed(Reason::EndedEarly, "The program exited before the call had returned.".into()),
    }
}

/// It ends a sentence.
fn described(Raised { names, message, .. }: &Raised) -> String {
    let text = if message.trim().is_empty() {
        names[0].clone()
    } else {
        format!("{}: {message}", names[0])
    };
    format!("{}.", clip(text.trim_end().trim_end_matches('.'), 2))
}

//! What a listener of ours says of a framework's run, as a line of JSON for each event.

use serde::Deserialize;

use crate::text::pattern;

#[derive(Deserialize)]
#[serde(tag = "event", rename_all = "kebab-case")]
enum Event {
    Ready,
    Started { id: String },
    Ended(Box<Ended>),
    Forged,
    Fault { message: String },
    Unloaded,
    Done,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum TestOutcome {
    Passed,
    /// An assertion failed.
    Failed,
    /// Another exception was raised.
    #[default]
    Error,
    Skipped,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Ended {
    /// The same in every run, for every student.
    pub id: String,
    pub outcome: TestOutcome,
    /// What an instructor calls it, and a longer name for where that is not unique.
    pub name: String,
    pub long_name: String,
    pub file: String,
    pub title: String,
    pub message: String,
    /// The instructor's own words, which are all that a student may see of the failure.
    pub public_message: Option<String>,
    pub trace: String,
    pub output: String,
    pub weight: Option<f64>,
    /// The part of its weight that the test gave.
    pub share: Option<f64>,
    pub hidden: bool,
    pub ms: Option<f64>,
}

impl Ended {
    /// By a limit of the test's own, which is on the wall clock.
    pub fn has_timed_out(&self) -> bool {
        let words = pattern!(r"Timeout(Exception|Expired| >)|timed out after|exceeded timeout");
        self.outcome != TestOutcome::Passed && words.is_match(&self.message)
    }
}

/// All that one process said.
#[derive(Debug, Default)]
pub struct Events {
    pub is_ready: bool,
    pub ended: Vec<Ended>,
    /// The test that started and did not end.
    pub unfinished: Option<String>,
    pub is_forged: bool,
    /// How the framework failed by itself.
    pub fault: Option<String>,
    /// The files of tests could not be loaded with this code.
    pub is_unloaded: bool,
    pub is_done: bool,
}

impl Events {
    /// A line that cannot be read was cut short, or is the student's, and says nothing.
    pub fn read(channel: &[u8]) -> Self {
        let mut events = Self::default();
        for line in channel.split(|&byte| byte == b'\n') {
            match serde_json::from_str(&String::from_utf8_lossy(line)) {
                Ok(Event::Ready) => events.is_ready = true,
                Ok(Event::Started { id }) => events.unfinished = Some(id),
                Ok(Event::Ended(ended)) => {
                    events.unfinished.take_if(|id| *id == ended.id);
                    // Only the student's code would give a test a second verdict.
                    events.is_forged |= events
                        .ended
                        .iter()
                        .any(|it| it.id == ended.id && it.outcome != ended.outcome);
                    events.ended.push(*ended);
                }
                Ok(Event::Forged) => events.is_forged = true,
                Ok(Event::Fault { message }) => events.fault = Some(message),
                Ok(Event::Unloaded) => events.is_unloaded = true,
                Ok(Event::Done) => events.is_done = true,
                Err(_) => {}
            }
        }
        events
    }
}

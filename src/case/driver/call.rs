//! Runs a build that makes one call, and reads what came of it.

use crate::call::{REPLY_FILE, Reply};
use crate::case::input::Input;
use crate::error::Result;
use crate::outcome::{Observation, Session};
use crate::runner::Streams;

pub fn observe(input: &Input, session: &mut dyn Session) -> Result<Observation> {
    let mut run = session.run(0, &[], Streams::Batch(&input.stdin()?))?;
    let reply = run.files.extract_if(.., |file| file.path == REPLY_FILE).next();
    let reply = reply.map(|file| Reply::read(&file.bytes));
    // It is where a whole program would have left it, to be shown and searched for a missing module.
    if let Some(raised) = reply.as_ref().and_then(Reply::raised)
        && input.expected.stderr.is_none()
    {
        run.stderr.tail.extend(raised.trace.bytes());
    }
    let language = session.source().map(|source| source.grammar);
    Ok(Observation { run, verdict: None, reply, language })
}

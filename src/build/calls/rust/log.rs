//! Takes our glue out of the compiler's messages.

use super::MARK;
use crate::text::pattern;

#[derive(Default)]
pub struct Added {
    /// What was put into the student's files.
    pub texts: Vec<String>,
    /// For each piece of glue that is code.
    pub setup_lines: Vec<Option<usize>>,
}

impl Added {
    /// Only a few lines are shown for a call that does not build, so those must be the errors.
    pub fn hide(&self, log: &str, is_for_errors: bool) -> String {
        let ours = self.texts.iter().filter(|text| text.contains(MARK));
        let log = ours.fold(log.to_owned(), |log, text| log.replace(text.trim_start(), ""));
        let is_noise = |message: &&str| {
            let is_warning = message.starts_with("warning");
            let is_summary = pattern!(r"^(error: aborting|For more|Some errors)").is_match(message);
            (is_warning && (is_for_errors || message.contains(MARK)))
                || (is_summary && is_for_errors)
        };
        let messages = log.split_inclusive("\n\n").filter(|message| !is_noise(message));
        messages.map(|message| self.as_call(message)).collect()
    }

    /// Names the code's file `call`, and numbers its lines as the suite has them.
    fn as_call(&self, message: &str) -> String {
        let place = pattern!(r"^(\s*(?:-->|:::) )(?:.*grader_call_(\d+)\.rs:(\d+)(:\d+)|.*)");
        let (mut shown, mut setup_lines) = (String::new(), None);
        for line in message.lines() {
            let number = |written: &str, setup_lines: usize| {
                let number = written.parse().unwrap_or(0usize);
                number.saturating_sub(if number > setup_lines + 1 { 2 } else { 1 }).max(1)
            };
            if let Some(found) = place.captures(line) {
                let index = found.get(2).and_then(|index| index.as_str().parse::<usize>().ok());
                setup_lines = index.and_then(|index| *self.setup_lines.get(index)?);
                if let Some(lines) = setup_lines {
                    shown +=
                        &format!("{}call:{}{}\n", &found[1], number(&found[3], lines), &found[4]);
                    continue;
                }
            }
            let quoted = pattern!(r"^( *(\d+))( [|+~-].*)").captures(line);
            match (quoted, setup_lines) {
                // A suggestion to import something would be made to our line.
                (None, Some(_)) if line.starts_with("help:") => return shown + "\n",
                (Some(_), Some(_)) if line.contains(MARK) => {}
                (Some(found), Some(lines)) => {
                    let width = found[1].len();
                    shown += &format!("{:>width$}{}\n", number(&found[2], lines), &found[3]);
                }
                _ => shown += &format!("{line}\n"),
            }
        }
        shown
    }
}

//! The debug log, which `GRADER_LOG=debug` sends to stderr.

use std::io::{self, Write};

use super::console;
use crate::text::{inert, one_line, quoted};

/// While the log is off there is no subscriber, so no event's fields are computed.
pub fn start() {
    let value = std::env::var_os("GRADER_LOG").unwrap_or_default();
    if value.eq_ignore_ascii_case("debug") {
        let log = tracing_subscriber::fmt().with_max_level(tracing::Level::DEBUG);
        log.with_target(false).with_writer(|| SafeStderr).init();
    } else if !value.is_empty() && !value.eq_ignore_ascii_case("off") {
        let value = quoted(value.as_encoded_bytes());
        console::warn(&format!("GRADER_LOG is {value}, so there is no log. Use `debug` or `off`"));
    }
}

/// Takes one whole event at each write, and prints it as one line of harmless text.
struct SafeStderr;

impl Write for SafeStderr {
    fn write(&mut self, event: &[u8]) -> io::Result<usize> {
        // A log that cannot be written must not stop the grading.
        _ = io::stderr().write_all((inert(&one_line(event.trim_ascii_end())) + "\n").as_bytes());
        Ok(event.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

//! Keeps what a program writes, in bounded memory.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use super::{Ending, Excerpt, Heard, Partner};

const EXCERPT_BYTES: usize = 64 << 10;
const CHANNEL_BYTES: usize = 4 << 20;

/// A stream that a program writes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Output {
    Stdout,
    Stderr,
    #[cfg_attr(windows, expect(dead_code, reason = "Windows has no descriptor 3"))]
    Channel,
}

/// The output of one run so far.
#[derive(Default)]
pub struct Capture<'a> {
    pub partner: Option<&'a mut dyn Partner>,
    pub stdout: Vec<u8>,
    pub stderr: HeadAndTail,
    pub channel: Vec<u8>,
    /// How many lines have come on the channel, kept or not.
    pub channel_lines: usize,
    /// Set once the output is a reason to end the run.
    pub ending: Option<Ending>,
    /// How many pieces of output have come.
    pub pieces: u64,
    /// How many bytes have come from the program, or gone to it.
    pub io_bytes: u64,
    /// The partner has heard progress since this was last cleared.
    pub progressed: bool,
    /// The time that the partner has taken, for which the program may have had to wait.
    pub listening: Duration,
    allowance: u64,
}

impl<'a> Capture<'a> {
    pub fn new(limit: u64, partner: Option<&'a mut dyn Partner>) -> Self {
        Self { partner, allowance: limit, ..Self::default() }
    }

    pub fn take(&mut self, output: Output, bytes: &[u8]) {
        self.pieces += 1;
        self.io_bytes += bytes.len() as u64;
        let allowed = first(bytes, usize::try_from(self.allowance).unwrap_or(usize::MAX));
        match output {
            Output::Stdout => self.take_stdout(allowed),
            Output::Stderr => {
                self.stderr.push(allowed);
                self.partner.iter_mut().for_each(|partner| partner.overhear(allowed));
            }
            Output::Channel => {
                self.channel_lines += memchr::memchr_iter(b'\n', bytes).count();
                self.channel.extend_from_slice(first(bytes, CHANNEL_BYTES - self.channel.len()));
                return;
            }
        }
        self.allowance -= allowed.len() as u64;
        if allowed.len() < bytes.len() {
            self.ending.get_or_insert(Ending::OutputLimit);
        }
    }

    fn take_stdout(&mut self, bytes: &[u8]) {
        let Some(partner) = &mut self.partner else {
            return self.stdout.extend_from_slice(bytes);
        };
        if self.ending.is_some() || bytes.is_empty() {
            return;
        }
        let began = Instant::now();
        match partner.hear(bytes) {
            Heard::Nothing => {}
            Heard::Progress => self.progressed = true,
            Heard::Enough => self.ending = Some(Ending::Stopped),
        }
        self.listening += began.elapsed();
    }
}

fn first(bytes: &[u8], count: usize) -> &[u8] {
    &bytes[..bytes.len().min(count)]
}

/// An [`Excerpt`] in the making.
#[derive(Default)]
pub struct HeadAndTail {
    head: Vec<u8>,
    omitted: u64,
    tail: VecDeque<u8>,
}

impl HeadAndTail {
    fn push(&mut self, bytes: &[u8]) {
        let for_head = first(bytes, EXCERPT_BYTES - self.head.len());
        self.head.extend_from_slice(for_head);
        self.tail.extend(&bytes[for_head.len()..]);
        let excess = self.tail.len().saturating_sub(EXCERPT_BYTES);
        self.tail.drain(..excess);
        self.omitted += excess as u64;
    }

    pub fn finish(self) -> Excerpt {
        Excerpt { head: self.head, omitted: self.omitted, tail: self.tail.into() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stdout_and_stderr_share_one_limit() {
        let mut capture = Capture::new(5, None);
        capture.take(Output::Stderr, b"ab");
        capture.take(Output::Stdout, b"cde");
        assert_eq!(capture.ending, None);
        capture.take(Output::Stdout, b"f");
        assert_eq!(capture.ending, Some(Ending::OutputLimit));
        assert_eq!(capture.stdout, b"cde");
    }

    #[test]
    fn a_long_stream_keeps_both_ends() {
        let stream: Vec<u8> = (0..200_000_u32).map(|index| (index % 251) as u8).collect();
        let mut kept = HeadAndTail::default();
        stream.chunks(7001).for_each(|piece| kept.push(piece));
        let excerpt = kept.finish();
        assert!(stream.starts_with(&excerpt.head) && stream.ends_with(&excerpt.tail));
        assert_eq!(excerpt.omitted as usize, stream.len() - 2 * EXCERPT_BYTES);
    }
}

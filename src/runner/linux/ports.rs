//! The grader's ends of a program's streams, all served by one `poll`.

use std::collections::VecDeque;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{OFlags, fcntl_setfl};
use rustix::io::Errno;

use super::terminal::Terminal;
use crate::runner::capture::{Capture, Output};
use crate::runner::{Partner, Streams};

const READ_SIZE: usize = 64 << 10;
/// No pipe holds more than this, so anything further comes from a process that got away.
const MOST_LEFT_BEHIND: usize = 2 << 20;

#[derive(Default)]
pub struct Ports<'a> {
    pub terminal: Option<Terminal>,
    input: Option<OwnedFd>,
    /// The input of a batch that is still to be written.
    batch: &'a [u8],
    typed: VecDeque<u8>,
    outputs: Vec<(Output, OwnedFd)>,
    /// Held open until the run is over, so that of two joined runs the first to end is seen first.
    joined: Vec<OwnedFd>,
    buffer: Vec<u8>,
}

/// A program's streams, from both sides.
pub struct Connection<'a> {
    pub ports: Ports<'a>,
    /// The program's descriptors, from 0 up.
    pub descriptors: Vec<OwnedFd>,
    pub partner: Option<&'a mut dyn Partner>,
}

impl<'a> Connection<'a> {
    pub fn open(streams: Streams<'a>, channel: bool, owner: Option<u32>) -> io::Result<Self> {
        let mut ports = Ports { buffer: Vec::with_capacity(READ_SIZE), ..Ports::default() };
        let (mut descriptors, partner) = match streams {
            Streams::Batch(input) => {
                (vec![ports.feed(input)?, ports.listen(Output::Stdout)?], None)
            }
            Streams::Terminal(partner) => {
                let (terminal, master, device) = Terminal::open()?;
                ports.terminal = Some(terminal);
                ports.input = Some(master.try_clone()?);
                ports.outputs.push((Output::Stdout, master));
                (vec![device.try_clone()?, device], Some(partner))
            }
            Streams::Joined { stdin, stdout } => {
                ports.joined.extend([stdin.try_clone()?.into(), stdout.try_clone()?.into()]);
                (vec![stdin.into(), stdout.into()], None)
            }
        };
        descriptors.push(match &partner {
            Some(partner) if partner.shows_stderr() => descriptors[1].try_clone()?,
            _ => ports.listen(Output::Stderr)?,
        });
        if channel {
            descriptors.push(ports.listen(Output::Channel)?);
        }
        if let Some(owner) = owner {
            // Opening /dev/stdin and its kin checks the permissions of the pipe itself.
            for descriptor in &descriptors {
                std::os::unix::fs::fchown(descriptor, Some(owner), None)?;
            }
        }
        Ok(Self { ports, descriptors, partner })
    }
}

impl<'a> Ports<'a> {
    fn feed(&mut self, input: &'a [u8]) -> io::Result<OwnedFd> {
        let (reader, writer) = io::pipe()?;
        fcntl_setfl(&writer, OFlags::NONBLOCK)?;
        self.input = Some(writer.into());
        self.batch = input;
        self.write_input();
        Ok(reader.into())
    }

    fn listen(&mut self, output: Output) -> io::Result<OwnedFd> {
        let (reader, writer) = io::pipe()?;
        fcntl_setfl(&reader, OFlags::NONBLOCK)?;
        self.outputs.push((output, reader.into()));
        Ok(writer.into())
    }

    pub fn type_keys(&mut self, keys: &[u8]) {
        self.typed.extend(keys);
        self.write_input();
    }

    pub fn has_unsent_input(&self) -> bool {
        !self.batch.is_empty() || !self.typed.is_empty()
    }

    fn write_input(&mut self) {
        let Some(input) = &self.input else { return };
        if self.terminal.is_some() {
            let written = rustix::io::write(input, self.typed.make_contiguous());
            self.typed.drain(..written.unwrap_or(0));
            return;
        }
        match rustix::io::write(input, self.batch) {
            Ok(count) => self.batch = &self.batch[count..],
            Err(Errno::AGAIN | Errno::INTR) => {}
            // A program need not read its input.
            Err(_) => self.batch = &[],
        }
        if self.batch.is_empty() {
            self.input = None;
        }
    }

    /// Serves the streams that are ready within `patience`. True if `notice` is readable.
    pub fn exchange(
        &mut self,
        exit_fd: BorrowedFd,
        timeout: Duration,
        capture: &mut Capture,
    ) -> io::Result<bool> {
        let input = self.input.as_ref().filter(|_| self.has_unsent_input());
        let mut watched = vec![PollFd::new(&exit_fd, PollFlags::IN)];
        watched.extend(self.outputs.iter().map(|(_, end)| PollFd::new(end, PollFlags::IN)));
        watched.extend(input.map(|end| PollFd::new(end, PollFlags::OUT)));
        match poll(&mut watched, Timespec::try_from(timeout).ok().as_ref()) {
            Ok(_) | Err(Errno::INTR) => {}
            Err(error) => return Err(error.into()),
        }
        let ready: Vec<bool> = watched.iter().map(|end| !end.revents().is_empty()).collect();
        if ready.get(1 + self.outputs.len()) == Some(&true) {
            let unsent = self.batch.len();
            self.write_input();
            capture.io_bytes += (unsent - self.batch.len()) as u64;
        }
        let mut outputs_ready = ready[1..].iter();
        self.outputs.retain(|(output, end)| {
            outputs_ready.next() != Some(&true)
                || read(*output, end.as_fd(), READ_SIZE, &mut self.buffer, capture)
        });
        Ok(ready[0])
    }

    /// Captures what is left in the streams, without waiting for more.
    pub fn drain(&mut self, capture: &mut Capture) {
        for (output, end) in self.outputs.drain(..) {
            read(output, end.as_fd(), MOST_LEFT_BEHIND, &mut self.buffer, capture);
        }
        self.joined.clear();
    }
}

/// Reads until nothing is ready or `budget` bytes have come. False at the end of the stream.
fn read(
    output: Output,
    end: BorrowedFd,
    mut budget: usize,
    buffer: &mut Vec<u8>,
    capture: &mut Capture,
) -> bool {
    while budget > 0 {
        buffer.clear();
        match rustix::io::read(end, rustix::buffer::spare_capacity(buffer)) {
            Ok(count @ 1..) => budget = budget.saturating_sub(count),
            Err(Errno::INTR) => continue,
            Err(Errno::AGAIN) => break,
            Ok(0) | Err(_) => return false,
        }
        capture.take(output, buffer);
    }
    true
}

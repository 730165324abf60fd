//! Hosts other than Linux. They have the `none` level only, with pipes in place of a terminal.
#![allow(unsafe_code)]

mod group_usage;

use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::thread::Builder;
use std::time::{Duration, Instant};

use wait_timeout::ChildExt;

use self::group_usage::GroupUsage;
use super::capture::{Capture, Output};
use super::ending::{Exit, Usage};
use super::watch::{Running, Waits};
use super::{Partner, Request, RunError, Streams, View, plain};

/// How long to wait for the end of output that a stray process may hold open.
const DRAINING_TIME: Duration = Duration::from_millis(200);

type Piece = (Output, Vec<u8>);

pub struct Launcher {
    owner: Option<u32>,
}

impl Launcher {
    #[cfg(unix)]
    pub fn new(view: &View, _scratch: &Path) -> io::Result<Self> {
        use super::reach::{Obstacle, obstacle};
        const NOBODY: u32 = u32::MAX - 1;
        let reachable = obstacle(&view.exposed, true, None) == Obstacle::None;
        Ok(Self { owner: (rustix::process::geteuid().is_root() && reachable).then_some(NOBODY) })
    }

    #[cfg(not(unix))]
    pub fn new(_view: &View, _scratch: &Path) -> io::Result<Self> {
        Ok(Self { owner: None })
    }

    pub fn owner(&self) -> Option<u32> {
        self.owner
    }

    pub fn start<'a>(
        &self,
        mut command: Command,
        request: &Request,
        streams: Streams<'a>,
    ) -> Result<(Program, Option<&'a mut dyn Partner>), RunError> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let (keys, typed) = mpsc::channel();
        let (keys, partner) = match streams {
            Streams::Batch(input) => {
                let _ = keys.send(input.to_vec());
                (None, None)
            }
            Streams::Terminal(partner) => (Some(keys), Some(partner)),
            Streams::Joined { stdin, stdout } => {
                command.stdin(stdin).stdout(stdout);
                (None, None)
            }
        };
        let (sender, output) = mpsc::sync_channel(16);
        #[cfg(unix)]
        let (mut child, group) = self.spawn(command, request, &sender)?;
        #[cfg(not(unix))]
        let mut child = command.spawn().map_err(|error| request.cannot_start(&error))?;

        forward(child.stdout.take(), Output::Stdout, &sender)?;
        forward(child.stderr.take(), Output::Stderr, &sender)?;
        if let Some(mut stdin) = child.stdin.take() {
            Builder::new()
                .spawn(move || typed.iter().try_for_each(|text| stdin.write_all(&text)))?;
        }
        let program = Program {
            measured: GroupUsage::of_group(child.id()),
            child,
            #[cfg(unix)]
            group: Some(group),
            keys,
            output,
            echo: Vec::new(),
        };
        Ok((program, partner))
    }

    #[cfg(unix)]
    fn spawn(
        &self,
        mut command: Command,
        request: &Request,
        sender: &SyncSender<Piece>,
    ) -> Result<(Child, super::groups::Group), RunError> {
        use std::os::fd::AsRawFd;
        use std::os::unix::process::CommandExt;

        let (reader, channel) = request.channel.then(io::pipe).transpose()?.unzip();
        forward(reader, Output::Channel, sender)?;
        // The kernel counts all of the user's processes, whose number is not known here.
        let rlimits = super::rlimits::Rlimits::new(request, u32::MAX.into());
        if let Some(owner) = self.owner {
            command.uid(owner).gid(owner);
        }
        // SAFETY: the closure makes system calls only, on a descriptor that it owns.
        unsafe {
            command.process_group(0).pre_exec(move || {
                if let Some(channel) = &channel {
                    libc::dup2(channel.as_raw_fd(), 3);
                    libc::fcntl(3, libc::F_SETFD, 0);
                }
                rlimits.apply()
            })
        };
        super::groups::Group::spawn(&mut command).map_err(|error| request.cannot_start(&error))
    }
}

fn forward(
    stream: Option<impl Read + Send + 'static>,
    output: Output,
    sender: &SyncSender<Piece>,
) -> io::Result<()> {
    let (Some(mut stream), sender) = (stream, sender.clone()) else { return Ok(()) };
    Builder::new().spawn(move || {
        let mut buffer = vec![0; 64 << 10];
        while let Ok(count @ 1..) = stream.read(&mut buffer)
            && sender.send((output, buffer[..count].to_vec())).is_ok()
        {}
    })?;
    Ok(())
}

pub struct Program {
    child: Child,
    measured: GroupUsage,
    #[cfg(unix)]
    group: Option<super::groups::Group>,
    keys: Option<Sender<Vec<u8>>>,
    output: Receiver<Piece>,
    /// What a terminal would have shown of the typing.
    echo: Vec<u8>,
}

impl Running for Program {
    fn exchange(&mut self, timeout: Duration, capture: &mut Capture) -> io::Result<bool> {
        if !self.echo.is_empty() {
            capture.take(Output::Stdout, &std::mem::take(&mut self.echo));
        }
        match self.output.recv_timeout(timeout) {
            Ok((output, bytes)) => deliver(output, &bytes, capture),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => {
                return Ok(self.child.wait_timeout(timeout)?.is_some());
            }
        }
        Ok(self.child.try_wait()?.is_some())
    }

    fn sample(&mut self, _: u64) -> Usage {
        self.measured.refresh().usage
    }

    fn waits_for_input(&mut self) -> Waits {
        let is_idle = self.keys.is_some() && !self.measured.refresh().busy;
        if is_idle { Waits::Perhaps } else { Waits::No }
    }

    fn type_line(&mut self, line: &str) {
        self.echo = format!("{line}\r\n").into_bytes();
        if let Some(keys) = &self.keys {
            let _ = keys.send(format!("{line}\n").into_bytes());
        }
    }

    fn end_input(&mut self) {
        self.keys = None;
    }

    fn finish(&mut self, capture: &mut Capture) -> io::Result<Exit> {
        #[cfg(unix)]
        drop(self.group.take());
        let status = plain::reap(&mut self.child)?;
        let deadline = Instant::now() + DRAINING_TIME * 10;
        while let Ok((output, bytes)) = self.output.recv_timeout(DRAINING_TIME)
            && Instant::now() < deadline
        {
            deliver(output, &bytes, capture);
        }
        Ok(Exit { status, usage: Usage::default(), tasks_started: None, refusals: Vec::new() })
    }
}

/// A partner expects what a terminal sends, where every new line also returns the cursor.
fn deliver(output: Output, bytes: &[u8], capture: &mut Capture) {
    if output == Output::Stdout && capture.partner.is_some() {
        let lines: Vec<&[u8]> = bytes.split(|&byte| byte == b'\n').collect();
        capture.take(output, &lines.join(&b"\r\n"[..]));
    } else {
        capture.take(output, bytes);
    }
}

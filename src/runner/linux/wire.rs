//! The messages between the grader and a sandbox's helper, and the socket that carries them.

use std::ffi::{CString, OsString};
use std::io::{self, IoSlice, IoSliceMut, Read};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use rustix::io::retry_on_intr;
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::identity::SandboxUser;
use crate::runner::Refusal;
use crate::runner::ending::Usage;
use crate::runner::rlimits::Rlimits;

/// The only argument of a helper.
pub const HELPER_FLAG: &str = "--sandbox-helper";
// Where things are at the `namespaces` level, under names that no host folder is likely to have.
pub const SCRATCH: &str = "/tmp/grader-scratch";
pub const CLOCK_FOLDER: &str = "/grader-clock";

const CONTROL_SIZE: usize = rustix::cmsg_space!(ScmRights(5));

/// The first message to a helper.
#[derive(Serialize, Deserialize)]
pub struct Setup {
    pub exposed: Vec<OsString>,
    pub masked: Vec<OsString>,
    pub run_as: Option<SandboxUser>,
    pub isolation: Isolation,
}

#[derive(Serialize, Deserialize)]
pub enum Isolation {
    Namespaces,
    Landlock { host_folder: OsString, scratch: OsString },
}

#[derive(Serialize, Deserialize)]
pub enum Instruction {
    /// Comes with the program's descriptors.
    Run(Job),
    /// The grader has done its part of a step.
    Proceed,
    Kill,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Job {
    pub command: Vec<CString>,
    pub environment: Vec<CString>,
    pub rlimits: Rlimits,
    pub capacity: u64,
    pub on_terminal: bool,
    /// The grader must fill the new scratch folder before the program starts.
    pub awaits_files: bool,
    pub working_folder: CString,
    /// The program can be a fork server.
    pub forks: bool,
}

/// What is in a run's pid namespace, and is no part of the run.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Earlier {
    /// The id of init, or of a fork server.
    pub last_own: i32,
    /// That of the processes which init has reaped.
    pub cpu: Duration,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Reply {
    /// The user namespace exists, and its ids need mapping.
    Unshared,
    Ready,
    /// Comes with the new scratch folder, if the job awaits files.
    Mounted,
    /// At the `landlock` level, from the program's own process before it executes anything.
    Leads {
        session: i32,
    },
    /// At the `namespaces` level, comes with the scratch folder, the new `/proc` and the IPC tables.
    Started(Earlier),
    NotExecutable {
        errno: i32,
    },
    Finished {
        status: i32,
        usage: Usage,
        tasks_started: Option<u32>,
        refusals: Vec<Refusal>,
    },
    Failed(String),
}

/// One end of a connection. A message is its length, with any descriptors, and then JSON.
pub struct Wire(pub UnixStream);

impl Wire {
    pub fn send(&self, message: &impl Serialize, descriptors: &[BorrowedFd]) -> io::Result<()> {
        let body = serde_json::to_vec(message)?;
        let packet = [&body.len().to_ne_bytes()[..], &body].concat();
        let mut space = [MaybeUninit::uninit(); CONTROL_SIZE];
        let mut control = SendAncillaryBuffer::new(&mut space);
        if !descriptors.is_empty() {
            control.push(SendAncillaryMessage::ScmRights(descriptors));
        }
        let mut unsent = &packet[..];
        while !unsent.is_empty() {
            let parts = [IoSlice::new(unsent)];
            let sent =
                retry_on_intr(|| sendmsg(&self.0, &parts, &mut control, SendFlags::NOSIGNAL))?;
            unsent = &unsent[sent..];
            control.clear();
        }
        Ok(())
    }

    pub fn receive<T: DeserializeOwned>(&self) -> io::Result<(T, Vec<OwnedFd>)> {
        let mut length = [0; size_of::<usize>()];
        let mut space = [MaybeUninit::uninit(); CONTROL_SIZE];
        let mut control = RecvAncillaryBuffer::new(&mut space);
        let received = retry_on_intr(|| {
            let parts = &mut [IoSliceMut::new(&mut length)];
            recvmsg(&self.0, parts, &mut control, RecvFlags::CMSG_CLOEXEC)
        })?;
        let mut descriptors = Vec::new();
        for message in control.drain() {
            if let RecvAncillaryMessage::ScmRights(rights) = message {
                descriptors.extend(rights);
            }
        }
        (&self.0).read_exact(&mut length[received.bytes..])?;
        let mut body = vec![0; usize::from_ne_bytes(length)];
        (&self.0).read_exact(&mut body)?;
        Ok((serde_json::from_slice(&body)?, descriptors))
    }
}

/// Adds to an error what was being tried.
pub trait Context<T> {
    fn to(self, action: impl std::fmt::Display) -> io::Result<T>;
}

impl<T, E: std::fmt::Display> Context<T> for Result<T, E> {
    fn to(self, action: impl std::fmt::Display) -> io::Result<T> {
        self.map_err(|error| io::Error::other(format!("cannot {action}: {error}")))
    }
}

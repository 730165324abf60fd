//! Answers the calls that the filter holds during one run, and keeps a list of what was refused.

use std::os::fd::BorrowedFd;

use rustix::process::Pid;

use super::call::{Answer, Call};
use super::files::Files;
use super::policy::{Action, Policy};
use super::queues;
use crate::runner::Refusal;
use crate::runner::linux::{identity, tree};

pub struct Broker<'a> {
    pub listener: Option<BorrowedFd<'a>>,
    policy: &'a Policy,
    /// Only at the `landlock` level.
    files: Option<Files<'a>>,
    pub refusals: Vec<Refusal>,
    pub made_group: bool,
    pub may_have_used_ipc: bool,
    /// The fork server from which this run came, for as long as it is kept.
    pub server: Option<Pid>,
}

impl<'a> Broker<'a> {
    pub fn new(
        listener: Option<BorrowedFd<'a>>,
        policy: &'a Policy,
        files: Option<Files<'a>>,
    ) -> Self {
        let may_have_used_ipc = listener.is_none();
        Self {
            listener,
            policy,
            files,
            refusals: Vec::new(),
            made_group: false,
            may_have_used_ipc,
            server: None,
        }
    }

    /// `main` is the program's first process.
    pub fn serve_one(&mut self, main: Pid) {
        if let Some(call) = self.listener.and_then(Call::receive) {
            let owner = self.files.as_ref().and_then(|files| files.owner);
            let answer = identity::inspecting(owner, || self.decide(&call, main.as_raw_pid()));
            call.answer(answer);
        }
    }

    fn decide(&mut self, call: &Call, main: i32) -> Answer {
        let Some(action) = self.policy.action(call.name, call.arguments) else {
            return Answer::Error(libc::ENOSYS);
        };
        let [first, second, ..] = call.arguments;
        let target = if first as i32 == 0 { call.thread } else { first as i32 };
        match action {
            Action::Deny(_) => {}
            Action::Refuse(_) => self.note(call.name, false),
            Action::NeedNamespaces(_) => self.note(call.name, true),
            // The C library looks for a name service in this way. A program's own listener would
            // have needed `bind`.
            Action::RefuseConnection if is_local_address(call, second) => {}
            Action::RefuseConnection => self.note(call.name, false),
            // Node asks for a ring whenever it starts.
            Action::RefuseRing if is_node(call) => {}
            Action::RefuseRing => self.note(call.name, false),
            Action::AllowIpc => {
                self.may_have_used_ipc = true;
                if call.name == "mq_open" && !queues::has_room() {
                    self.note(call.name, false);
                }
                return Answer::Proceed;
            }
            Action::GuardServer if self.server.is_some() => return Answer::Error(libc::EPERM),
            Action::GuardServer => {}
            Action::AllowOnOwnTask => match tree::session_of(target) {
                Some(session) if session == main => return Answer::Proceed,
                Some(_) => self.note(call.name, false),
                None => return Answer::Error(libc::ESRCH),
            },
            // It leads a group already, and as a session's leader it would get an error.
            Action::AllowNewGroup if target == main => {}
            Action::AllowNewGroup => {
                self.made_group = true;
                return Answer::Proceed;
            }
            Action::Redirect | Action::Perform => {
                if let Some((answer, shortfall)) = self.files.as_ref().map(|it| it.serve(call)) {
                    if let Some(folder) = shortfall {
                        self.note(&format!("{} in {folder}", call.name), true);
                    }
                    return answer;
                }
            }
        }
        action.without_broker().map_or(Answer::Proceed, Answer::Error)
    }

    pub fn note(&mut self, call: &str, needs_namespaces: bool) {
        if self.refusals.iter().all(|known| known.call != call) {
            self.refusals.push(Refusal { call: call.into(), needs_namespaces });
        }
    }
}

fn is_local_address(call: &Call, address: u64) -> bool {
    call.memory(address).is_ok_and(|family| u16::from_ne_bytes(family) == libc::AF_UNIX as u16)
}

fn is_node(call: &Call) -> bool {
    let program = call.entry("exe").read_link().unwrap_or_default();
    program.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"node"))
}

//! The network and IPC namespaces. They are dear to make, so each serves until a run has used it.

use std::ffi::c_ulong;
use std::fs::File;
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::fs::FileExt;

use rustix::net::{AddressFamily, SocketType, socket};
use rustix::thread::{UnshareFlags, unshare_unsafe};

use crate::runner::linux::ipc;
use crate::runner::linux::wire::Context;

/// A network that has only a loopback device.
pub struct Network {
    /// The kernel's counts of packets, by device and by fate.
    counters: [File; 2],
    at_first: [String; 2],
}

impl Network {
    pub fn enter() -> io::Result<Self> {
        // SAFETY: the descriptor table is not among the things unshared.
        unsafe { unshare_unsafe(UnshareFlags::NEWNET) }.to("make a network namespace")?;
        start_loopback().to("start the loopback device")?;
        let counters = [File::open("/proc/self/net/dev")?, File::open("/proc/self/net/snmp")?];
        Ok(Self { at_first: counters.each_ref().map(read), counters })
    }

    /// Only a connection outlasts its processes, and keeps its port. It cannot be made without packets.
    pub fn was_used(&self) -> bool {
        read(&self.counters[0]) != self.at_first[0]
    }

    /// Whether a program has tried to reach another host since the last call.
    pub fn lacked_route(&mut self) -> bool {
        let before = std::mem::replace(&mut self.at_first[1], read(&self.counters[1]));
        unrouted(&self.at_first[1]) != unrouted(&before)
    }
}

fn read(file: &File) -> String {
    let mut bytes = [0; 4096];
    let length = file.read_at(&mut bytes, 0).unwrap_or(0);
    String::from_utf8_lossy(&bytes[..length]).into_owned()
}

/// The text starts with a line of names and a line of their values.
fn unrouted(counters: &str) -> Option<&str> {
    let mut lines = counters.lines().map(str::split_whitespace);
    lines.next()?.zip(lines.next()?).find(|(name, _)| *name == "OutNoRoutes").map(|(_, it)| it)
}

fn start_loopback() -> io::Result<()> {
    configure(b"lo", libc::SIOCSIFFLAGS, |it| it.ifr_ifru.ifru_flags = libc::IFF_UP as _)?;
    // Without a second address `getaddrinfo` with `AI_ADDRCONFIG` finds no IPv4, not even `localhost`.
    let sa_data = [0, 0, 127, 0, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0];
    let address = libc::sockaddr { sa_family: libc::AF_INET as _, sa_data };
    configure(b"lo:1", libc::SIOCSIFADDR, |it| it.ifr_ifru.ifru_addr = address)
}

fn configure(device: &[u8], call: c_ulong, fill: impl Fn(&mut libc::ifreq)) -> io::Result<()> {
    let socket = socket(AddressFamily::INET, SocketType::DGRAM, None)?;
    // SAFETY: all zeros is a valid request.
    let mut request: libc::ifreq = unsafe { std::mem::zeroed() };
    request.ifr_name.iter_mut().zip(device).for_each(|(slot, &byte)| *slot = byte as _);
    fill(&mut request);
    // SAFETY: the kernel only reads the request.
    let result = unsafe { libc::ioctl(socket.as_raw_fd(), call as _, &request) };
    if result == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}

/// Enters a new IPC namespace, and returns its tables. A kernel without System V IPC has none.
pub fn enter_ipc() -> io::Result<Vec<File>> {
    // SAFETY: the descriptor table is not among the things unshared.
    unsafe { unshare_unsafe(UnshareFlags::NEWIPC) }.to("make an IPC namespace")?;
    Ok(ipc::TABLES.iter().flat_map(File::open).collect())
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_count_is_found_by_its_name() {
        assert_eq!(
            super::unrouted("Ip: Forwarding OutNoRoutes X\nIp: 2 7 0\nIcmp: A\n"),
            Some("7")
        );
    }
}

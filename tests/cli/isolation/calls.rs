//! A call is confined and measured as a whole program is, though it may be forked from a server.

use serde_json::Value;

use super::stage::{Stage, everywhere};
use crate::calls::suite;
use crate::support::{cases, each, has};

const WORK: &str = r#"
import ctypes, os, resource, signal, socket, sys, threading, time
libc = ctypes.CDLL(None)
PLACES = ["note", "/tmp/note", "/var/tmp/note", "/dev/shm/note", (lambda: 0).__code__.co_filename + ".note", "/proc/2/cwd/note"]

def works(action):
    try:
        return action() != -1
    except OSError:
        return False

def leave_traces():
    sys.note = os.environ["NOTE"] = "left"
    os.umask(0)
    return works(lambda: open("note", "w")), [works(lambda: open(it, "w")) for it in PLACES] != []

def leave_a_process():
    if not os.fork():
        os.setsid()
        while True:
            works(lambda: open("/tmp/note", "w"))
            time.sleep(0.001)

def leave_memory():
    libc.shmget(4242, 4096, 0o1600)

def traces():
    time.sleep(0.03)
    found = [it for it in PLACES if works(lambda: open(it))]
    found += ["memory"] * hasattr(sys, "note") + ["variable"] * ("NOTE" in os.environ)
    found += ["umask"] * (os.umask(0) != 0o22) + ["segment"] * (libc.shmget(4242, 0, 0) != -1)
    return found + ["descriptor" for it in range(3, 64) if works(lambda: os.fstat(it))]

def is_forked():
    return os.getpid() > 2 and os.getppid() == 1

def reach_the_server():
    cell = ctypes.create_string_buffer(8)
    span = (ctypes.c_size_t * 2)(ctypes.addressof(cell), 8)
    ways = {
        "trace": lambda: libc.ptrace(0x4206, 2, 0, 0),
        "write": lambda: libc.process_vm_writev(2, span, 1, span, 1, 0),
        "memory": lambda: open("/proc/2/mem", "r+b"),
        "socket": lambda: open("/proc/2/fd/0", "wb"),
        "handle": lambda: os.pidfd_open(2),
        "limit": lambda: resource.prlimit(2, resource.RLIMIT_NOFILE, (9, 9)),
        "cores": lambda: os.sched_setaffinity(2, {0}),
    }
    return [name for name, way in ways.items() if works(way)]

def signal_the_server(name):
    os.kill(2, getattr(signal, name))

def reach(path, port):
    return works(lambda: open(path)), works(lambda: socket.create_connection(("127.0.0.1", port), 1))

def spin(seconds):
    while time.process_time() < seconds:
        pass

def sleep():
    time.sleep(60)

def hoard(mebibytes):
    kept = b"x" * (mebibytes << 20)
    time.sleep(0.1)

def shout():
    while True:
        print("x" * 1000)

def scribble(mebibytes):
    with open("file", "wb") as file:
        file.write(b"x" * (mebibytes << 20))

def multiply():
    try:
        for _ in range(40):
            threading.Thread(target=time.sleep, args=(9,), daemon=True).start()
    finally:
        time.sleep(0.5)
"#;

fn grade(stage: &Stage, calls: &[(&str, &str)]) -> Value {
    stage.put("task.toml", suite("", calls));
    stage.put("work.py", WORK);
    stage.grade("", "-j1 work.py")
}

#[test]
fn nothing_passes_from_one_call_to_the_next() {
    if !has(&["python3"]) {
        return;
    }
    let none = ("traces()", "[]");
    let calls = [
        ("leave_traces()", "(True, True)"),
        none,
        ("leave_a_process()", "None"),
        none,
        ("leave_memory()", "None"),
        none,
    ];
    everywhere(|stage| crate::calls::assert_passes(&grade(stage, &calls)));
}

#[test]
fn a_call_cannot_change_the_server_and_to_end_it_costs_nothing() {
    if !has(&["python3"]) {
        return;
    }
    let (forked, none) = (("is_forked()", "True"), ("traces()", "[]"));
    let calls = [
        forked,
        ("reach_the_server()", "[]"),
        ("signal_the_server('SIGSTOP')", "None"),
        forked,
        ("signal_the_server('SIGKILL')", "None"),
        none,
        ("signal_the_server('SIGINT')", "None"),
        none,
        forked,
    ];
    everywhere(|stage| {
        if stage.level == "namespaces" {
            crate::calls::assert_passes(&grade(stage, &calls));
        }
    });
}

#[test]
fn a_call_reaches_neither_the_suite_nor_a_local_service() {
    if !has(&["python3"]) {
        return;
    }
    let service = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let port = service.local_addr().unwrap().port();
    let reached = |stage: &Stage, wanted| {
        let call = format!("reach('{}', {port})", stage.path("task.toml").display());
        crate::calls::assert_passes(&grade(stage, &[("spin(0)", "None"), (&call, wanted)]));
    };
    everywhere(|stage| {
        reached(stage, "(False, False)");
        reached(&stage.control(), "(True, True)");
    });
}

#[test]
fn each_limit_costs_its_own_call_and_no_call_pays_for_another() {
    if !has(&["python3"]) {
        return;
    }
    let within = |limit: &str| format!("returns = 'None'\nlimits = {{ {limit} }}");
    let [cpu, wall, output, disk, processes] = [
        "cpu = '600ms', wall = '30s'",
        "wall = '1s'",
        "output = '64KiB'",
        "disk = '1MiB'",
        "processes = 8",
    ]
    .map(within);
    let calls = [
        ("spin(60)", &*cpu, "time-limit"),
        ("spin(0.35)", &cpu, ""),
        ("spin(0.35)", &cpu, ""),
        ("sleep()", &wall, "idle-limit"),
        ("hoard(400)", "None", "memory-limit"),
        ("hoard(1)", "None", ""),
        ("shout()", &output, "output-limit"),
        ("scribble(3)", &disk, "disk-limit"),
        ("scribble(3)", "None", ""),
        ("multiply()", &processes, "process-limit"),
        ("multiply()", "None", ""),
    ];
    everywhere(|stage| {
        let report = grade(stage, &calls.map(|(call, keys, _)| (call, keys)));
        assert_eq!(each(&report, "reason"), calls.map(|it| it.2), "{report:#}");
        assert!(cases(&report)[5]["memory_kib"].as_u64().unwrap() < 100 << 10, "{report:#}");
    });
}

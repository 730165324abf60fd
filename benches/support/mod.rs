//! Times commands against one another, on a machine whose speed may drift.

#![allow(dead_code, reason = "each benchmark uses a part of this")]

pub mod samples;

use std::io;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

pub const GRADER: &str = env!("CARGO_BIN_EXE_grader");

/// Something to time.
pub type Work<'a> = &'a dyn Fn() -> io::Result<()>;

/// The times of one piece of work, in the order of the rounds.
#[derive(Default)]
pub struct Times(Vec<Duration>);

impl Times {
    pub fn median(&self) -> f64 {
        median(self.0.iter().map(Duration::as_secs_f64).collect())
    }

    /// The median of each round's difference, in seconds.
    pub fn excess_over(&self, other: &Self) -> f64 {
        median(
            self.0.iter().zip(&other.0).map(|(a, b)| a.saturating_sub(*b).as_secs_f64()).collect(),
        )
    }

    /// The median of each round's ratio, which drift disturbs less than a ratio of medians.
    pub fn ratio_to(&self, other: &Self) -> f64 {
        median(self.0.iter().zip(&other.0).map(|(a, b)| a.div_duration_f64(*b)).collect())
    }
}

impl std::fmt::Display for Times {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let [least, most] = [self.0.iter().min(), self.0.iter().max()]
            .map(|time| time.map_or(0.0, Duration::as_secs_f64));
        write!(formatter, "{:.3} s ({least:.3} to {most:.3})", self.median())
    }
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    (values[(values.len() - 1) / 2] + values[values.len() / 2]) / 2.0
}

/// Runs each piece of work once in every round, after one round that only warms caches.
pub fn interleave<const N: usize>(rounds: usize, works: [Work; N]) -> io::Result<[Times; N]> {
    works.iter().try_for_each(|work| work())?;
    interleave_cold(rounds, works)
}

pub fn interleave_cold<const N: usize>(rounds: usize, works: [Work; N]) -> io::Result<[Times; N]> {
    let mut all = std::array::from_fn(|_| Times::default());
    for _ in 0..rounds {
        for (work, Times(times)) in works.iter().zip(&mut all) {
            let began = Instant::now();
            work()?;
            times.push(began.elapsed());
        }
    }
    Ok(all)
}

/// Runs a command that must succeed, and discards its stdout.
pub fn run(command: &mut Command) -> io::Result<()> {
    let status = command.stdout(Stdio::null()).status()?;
    if status.success() { Ok(()) } else { Err(io::Error::other(format!("{command:?}: {status}"))) }
}

/// The grader, working in `folder` and with a cache there.
pub fn grader(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(GRADER);
    command.args(shlex::split(arguments).unwrap_or_default());
    command.current_dir(folder).env("GRADER_CACHE", folder.join("cache"));
    // Cargo sets this, and it slows the start of every program that inherits it.
    command.env_remove("LD_LIBRARY_PATH");
    command
}

pub fn shell(folder: &Path, script: &str) -> Command {
    let mut command = Command::new("bash");
    command.args(["-c", script]).current_dir(folder).env_remove("LD_LIBRARY_PATH");
    command
}

/// Whether a word was given after `--`.
pub fn is_asked(word: &str) -> bool {
    std::env::args().any(|argument| argument == word)
}

/// What a command used, by Linux's account.
pub struct Account {
    pub code: i32,
    pub seconds: f64,
    /// Of the command's own process, and of those that it started.
    pub own_cpu: f64,
    pub children_cpu: f64,
    /// The peak of its own process, sampled.
    pub mebibytes: f64,
}

pub fn account(command: &mut Command) -> io::Result<Account> {
    const TICKS_PER_SECOND: f64 = 100.0;
    let began = Instant::now();
    let mut child = command.stdout(Stdio::null()).spawn()?;
    let read = |file: &str| std::fs::read_to_string(format!("/proc/{}/{file}", child.id()));
    let mut mebibytes = 0.0;
    // A process that has ended keeps its account until it is waited for.
    let stat = loop {
        let status = read("status")?;
        let peak = status.lines().find_map(|line| {
            line.strip_prefix("VmHWM:")?.trim_end_matches("kB").trim().parse::<f64>().ok()
        });
        mebibytes = peak.map_or(mebibytes, |kibibytes| kibibytes / 1024.0);
        if status.contains("(zombie)") {
            break read("stat")?;
        }
        std::thread::sleep(
            (began.elapsed() / 200).clamp(Duration::from_millis(1), Duration::from_millis(200)),
        );
    };
    let seconds = began.elapsed().as_secs_f64();
    let ticks: Vec<f64> = stat
        .rsplit(')')
        .next()
        .unwrap_or_default()
        .split(' ')
        .skip(12)
        .take(4)
        .filter_map(|field| field.parse().ok())
        .collect();
    let [own_cpu, children_cpu] = [0, 2].map(|at| (ticks[at] + ticks[at + 1]) / TICKS_PER_SECOND);
    Ok(Account {
        code: child.wait()?.code().unwrap_or(-1),
        seconds,
        own_cpu,
        children_cpu,
        mebibytes,
    })
}

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// The cores and the load, by which to judge the figures.
pub fn machine() -> String {
    let cores = cores();
    let load = std::fs::read_to_string("/proc/loadavg").unwrap_or_default();
    format!("{cores} cores, load average {}", load.split(' ').next().unwrap_or_default())
}

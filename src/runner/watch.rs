//! Watches a running program, at any level, until it ends or passes a limit.

use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

use super::capture::Capture;
use super::ending::{self, Exit, Usage};
use super::wall_clock::WallClock;
use super::{Answer, Ending, Limits, Partner, Request, Resource, RunResult, scratch};

const SAMPLE_INTERVAL: Duration = Duration::from_millis(10);
const LONGEST_SAMPLE_INTERVAL: Duration = Duration::from_millis(100);
/// How soon after a pause in the output to look whether the program waits for input.
const FIRST_LOOK: Duration = Duration::from_millis(1);
const LONGEST_LOOK_INTERVAL: Duration = Duration::from_millis(25);
/// How long a program must seem to wait, where there is no telling for certain.
const QUIET_TIME: Duration = Duration::from_millis(600);
/// A terminal passes on every line by itself. Waking for each costs more than reading it, so once
/// there have been this many, a trickle is left to gather.
const PIECES_OF_A_STREAM: u64 = 32;
const GATHERING: Duration = Duration::from_millis(1);

/// A program that has been started.
pub trait Running {
    /// Moves input and output, waiting at most `patience` for some. True once the program has ended.
    fn exchange(&mut self, timeout: Duration, capture: &mut Capture) -> io::Result<bool>;
    fn sample(&mut self, memory_limit: u64) -> Usage;
    fn waits_for_input(&mut self) -> Waits;
    fn type_line(&mut self, line: &str);
    fn end_input(&mut self);
    /// Kills whatever still runs and captures the last of the output.
    fn finish(&mut self, capture: &mut Capture) -> io::Result<Exit>;
}

/// Whether a program waits for input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Waits {
    No,
    Perhaps,
    #[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "only Linux can tell"))]
    Yes,
}

/// Where a run's files are.
pub struct Folder<'a> {
    pub path: &'a Path,
    /// The folder's own file system, if one enforces the disk limit, so that nobody has to measure.
    pub mount: Option<&'a std::fs::File>,
}

/// Sees a run through. The wall limit counts from now, so that a slow launch costs nothing.
pub fn watch(
    program: &mut dyn Running,
    request: &Request,
    partner: Option<&mut dyn Partner>,
    folder: &Folder,
    launched: Instant,
) -> io::Result<RunResult> {
    let (Limits { cpu, wall, .. }, start_up) = (request.limits, request.laps.start_up);
    let limits = &mut Limits { cpu: cpu + start_up, wall: wall + start_up, ..request.limits };
    let mut lap = 0;
    let capacity = scratch::capacity(request);
    let mut capture = Capture::new(limits.output, partner.map(|partner| partner as _));
    let mut clock = WallClock::start();
    let mut turn = Turn::begin(capture.pieces);
    let mut next_sample = Instant::now() + SAMPLE_INTERVAL;
    let mut usage = Usage::default();
    let mut overran = None;

    while capture.ending.is_none() && overran.is_none() {
        let talking = capture.partner.is_some();
        let wake = if talking { next_sample.min(turn.next_look) } else { next_sample };
        let pieces = capture.pieces;
        if program.exchange(wake.saturating_duration_since(Instant::now()), &mut capture)? {
            break;
        }
        if talking {
            let is_trickle = (1..=2).contains(&(capture.pieces - pieces));
            if is_trickle && capture.pieces > PIECES_OF_A_STREAM {
                std::thread::sleep(GATHERING);
            }
            clock.guessing += turn.answer_if_waiting(program, &mut capture)?;
        }
        let now = clock.tick(&capture);
        if now < next_sample {
            continue;
        }
        let before = std::mem::replace(&mut usage, program.sample(limits.memory));
        if usage.queued > before.queued || usage.is_ready {
            clock.last_queued = now;
        }
        if usage.tasks > limits.processes {
            overran = Some(Resource::Processes);
        } else if folder.mount.is_none() && scratch::holds_more_than(folder.path, capacity) {
            overran = Some(Resource::Disk);
        }
        if std::mem::take(&mut capture.progressed) {
            clock.restart(&usage);
        }
        let lines = capture.channel_lines.min(request.laps.count as usize);
        if std::mem::replace(&mut lap, lines) < lines {
            (limits.cpu, limits.wall) = (usage.cpu.unwrap_or_default() + cpu, wall);
            clock.start_lap(&usage);
        }
        let timed_out = clock.has_passed(limits, &usage).then_some(Ending::WallLimit);
        capture.ending = capture.ending.or(usage.passed_limit(limits)).or(timed_out);
        // A large tree takes long to measure, and is measured less often.
        next_sample = now + (now.elapsed() * 10).clamp(SAMPLE_INTERVAL, LONGEST_SAMPLE_INTERVAL);
    }

    let ended_at = Instant::now();
    let starved = clock.was_starved(limits, &usage);
    // What it says after it has passed a limit would put the blame on its next lap.
    let heard =
        (request.laps.count > 0 && capture.ending.is_some()).then_some(capture.channel.len());
    let exit = program.finish(&mut capture)?;
    capture.channel.truncate(heard.unwrap_or(usize::MAX));
    let usage = usage.merge(exit.usage);
    let ending = ending::decide(capture.ending, &exit, &usage, limits);
    let filled = || scratch::is_full(folder.path, folder.mount, capacity);
    let files = request.collect.map(|wanted| scratch::collect(folder.path, wanted, capacity));
    Ok(RunResult {
        ending,
        stdout: capture.stdout,
        stderr: capture.stderr.finish(),
        channel: capture.channel,
        files: files.transpose()?.unwrap_or_default(),
        cpu: usage.cpu,
        wall: ended_at - launched,
        memory: usage.memory,
        reserved: usage.reserved,
        exhausted: overran
            .or_else(|| ending::exhausted(&exit, &usage, limits))
            .or_else(|| filled().then_some(Resource::Disk)),
        hurried: request.virtual_clock.is_some() && super::clock::has_hurried(folder.path),
        starved: ending == Ending::WallLimit && starved,
        crowded: usage.cpu.is_some_and(|cpu| usage.queued > 2 * cpu),
        refusals: exit.refusals,
        ended_at,
    })
}

/// The silence since the last output or answer in a dialogue.
struct Turn {
    began: Instant,
    pieces: u64,
    next_look: Instant,
    seems_to_wait_since: Option<Instant>,
}

impl Turn {
    fn begin(pieces: u64) -> Self {
        let began = Instant::now();
        Self { began, pieces, next_look: began + FIRST_LOOK, seems_to_wait_since: None }
    }

    /// Answers the program if it waits. Returns how long it was kept waiting for want of certainty.
    fn answer_if_waiting(
        &mut self,
        program: &mut dyn Running,
        capture: &mut Capture,
    ) -> io::Result<Duration> {
        if capture.pieces != self.pieces {
            *self = Self::begin(capture.pieces);
        }
        let Some(delay) = self.look(program) else { return Ok(Duration::ZERO) };
        // The program may have printed just before it began to wait.
        let ended = program.exchange(Duration::ZERO, capture)?;
        if ended || capture.pieces != self.pieces || capture.ending.is_some() {
            return Ok(Duration::ZERO);
        }
        match capture.partner.as_mut().map(|partner| partner.answer()) {
            Some(Answer::Line(line)) => program.type_line(&line),
            Some(Answer::EndOfInput) => program.end_input(),
            Some(Answer::Stop) | None => capture.ending = Some(Ending::Stopped),
        }
        *self = Self::begin(capture.pieces);
        Ok(delay)
    }

    fn look(&mut self, program: &mut dyn Running) -> Option<Duration> {
        let now = Instant::now();
        if now < self.next_look {
            return None;
        }
        self.next_look = now + ((now - self.began) / 2).clamp(FIRST_LOOK, LONGEST_LOOK_INTERVAL);
        match program.waits_for_input() {
            Waits::Yes => Some(Duration::ZERO),
            Waits::Perhaps => {
                let seemed = now - *self.seems_to_wait_since.get_or_insert(now);
                (seemed >= QUIET_TIME).then_some(seemed)
            }
            Waits::No => {
                self.seems_to_wait_since = None;
                None
            }
        }
    }
}

//! Elapsed time, less the waits that are not the program's doing.

use std::time::{Duration, Instant};

use super::Limits;
use super::capture::Capture;
use super::ending::Usage;

/// No excuse stretches a run beyond this many wall limits.
const LONGEST_STRETCH: u32 = 20;
/// Ticks are further apart than this only if the grader is held up, as when its job is suspended.
const LONGEST_TICK: Duration = Duration::from_millis(250);
/// With half a pipeful to move at once, the program may have been waiting for the grader.
const BACKLOG_BYTES: u64 = 32 << 10;

pub struct WallClock {
    started: Instant,
    last: Tick,
    /// Spent making sure that the program wanted input.
    pub guessing: Duration,
    /// For which the grader was held up, or behind with the program's streams.
    lagging: Duration,
    forgiven: Duration,
    /// Taken by earlier laps.
    earlier: Duration,
    /// When the program was last seen to want a processor.
    pub last_queued: Instant,
}

struct Tick {
    at: Instant,
    io_bytes: u64,
    listening: Duration,
}

impl WallClock {
    pub fn start() -> Self {
        let started = Instant::now();
        Self {
            started,
            last: Tick { at: started, io_bytes: 0, listening: Duration::ZERO },
            guessing: Duration::ZERO,
            lagging: Duration::ZERO,
            forgiven: Duration::ZERO,
            earlier: Duration::ZERO,
            last_queued: started,
        }
    }

    /// Moves the clock on to now, and returns that. It stands still in between.
    pub fn tick(&mut self, capture: &Capture) -> Instant {
        let now =
            Tick { at: Instant::now(), io_bytes: capture.io_bytes, listening: capture.listening };
        let length = (now.at - self.last.at).saturating_sub(now.listening - self.last.listening);
        if length > LONGEST_TICK || now.io_bytes - self.last.io_bytes >= BACKLOG_BYTES {
            self.lagging += length;
        }
        self.last = now;
        self.last.at
    }

    fn elapsed(&self) -> Duration {
        self.last.at - self.started
    }

    fn charged(&self, usage: &Usage) -> Duration {
        let excused = usage.queued + self.last.listening + self.guessing + self.lagging;
        self.elapsed().saturating_sub(excused + self.forgiven)
    }

    pub fn restart(&mut self, usage: &Usage) {
        self.forgiven += self.charged(usage);
    }

    pub fn start_lap(&mut self, usage: &Usage) {
        self.restart(usage);
        self.earlier = self.elapsed();
    }

    pub fn has_passed(&self, limits: &Limits, usage: &Usage) -> bool {
        self.charged(usage) > limits.wall
            || self.elapsed() - self.earlier > limits.wall.saturating_mul(LONGEST_STRETCH)
    }

    /// Whether the grader or other programs may be to blame for a timeout.
    pub fn was_starved(&self, limits: &Limits, usage: &Usage) -> bool {
        let has_had_its_time = self.charged(usage) > limits.wall;
        let was_held_up = self.lagging > self.elapsed() / 2 && !has_had_its_time;
        // Some waits escape the samples. Up to its own CPU time, it may have waited behind its own threads.
        let was_crowded = usage.queued > limits.wall / 4 + usage.cpu.unwrap_or_default();
        let has_come_to_rest =
            self.last.at - self.last_queued > limits.wall / 2 && has_had_its_time;
        was_held_up || (was_crowded && !has_come_to_rest)
    }
}

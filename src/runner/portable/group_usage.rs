//! Measures a process group by asking `ps`, which every Unix has.

use std::process::Command;
use std::time::{Duration, Instant};

use crate::runner::ending::Usage;

/// Asking costs a process, so an answer is kept this long.
const REFRESH_INTERVAL: Duration = Duration::from_millis(150);

pub struct GroupUsage {
    group: String,
    taken: Instant,
    pub usage: Usage,
    /// Some process was running or ready to run.
    pub busy: bool,
}

impl GroupUsage {
    pub fn of_group(group: u32) -> Self {
        Self {
            group: group.to_string(),
            taken: Instant::now(),
            usage: Usage::default(),
            busy: false,
        }
    }

    pub fn refresh(&mut self) -> &Self {
        if cfg!(unix) && self.taken.elapsed() > REFRESH_INTERVAL {
            let mut ps = Command::new("/bin/ps");
            ps.env_clear().args(["-A", "-opgid=", "-ostate=", "-orss=", "-otime="]);
            if let Ok(output) = ps.output() {
                tracing::debug!("ran {ps:?} | isolation none | {}", output.status);
                self.read(&String::from_utf8_lossy(&output.stdout));
            }
            self.taken = Instant::now();
        }
        self
    }

    fn read(&mut self, listing: &str) {
        let mut now = Usage::default();
        self.busy = false;
        for line in listing.lines() {
            if let [group, state, resident, time] = line.split_whitespace().collect::<Vec<_>>()[..]
                && group == self.group
            {
                self.busy |= state.starts_with('R');
                // Only the largest process counts, since there is no telling what they share.
                now.memory = now.memory.max(resident.parse().ok().map(|size: u64| size << 10));
                *now.cpu.get_or_insert_default() += duration(time).unwrap_or_default();
            }
        }
        self.usage = self.usage.merge(now);
    }
}

/// Reads a time such as `1:02.50` or `00:01:02`.
fn duration(time: &str) -> Option<Duration> {
    let add = |sum: f64, part: &str| Some(sum * 60.0 + part.parse::<f64>().ok()?);
    Duration::try_from_secs_f64(time.split(':').try_fold(0.0, add)?).ok()
}

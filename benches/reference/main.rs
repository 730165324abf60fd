//! Times the reference solvers: cryptarithms against a plain search, and the Sudoku program, start-up
//! included, from full boards to empty ones.
//!
//! `cargo bench --bench reference` covers sizes 4, 9 and 16. Add `-- large` for 25 and 36 too.

mod cryptarithm;
#[path = "../support/mod.rs"]
mod support;

use std::io::{self, Write};
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

const CUT_OFF: Duration = Duration::from_secs(10);

/// How long a run took. Runs that were cut off sort last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Time {
    Solved(Duration),
    CutOff,
}

fn main() -> io::Result<()> {
    cryptarithm::report()?;
    println!("\nsize  empty cells  solved      median       worst");
    for size in [4, 9, 16] {
        report(size, 10, 20)?;
    }
    if support::is_asked("large") {
        // Coarser, because many of these runs last until the cut-off.
        report(25, 25, 3)?;
        report(36, 72, 3)?;
    }
    Ok(())
}

/// Prints a line for every `stride`th count of empty cells, and one for the empty board.
fn report(size: usize, stride: usize, seeds: u64) -> io::Result<()> {
    let cells = size * size;
    for empty_cells in (0..cells).step_by(stride).chain([cells]) {
        let runs = (1..=seeds).map(|seed| time_run(size, empty_cells, seed));
        let mut times = runs.collect::<io::Result<Vec<Time>>>()?;
        times.sort();
        let solved = times.iter().filter(|&&time| time != Time::CutOff).count();
        let (median, worst) = (describe(times[times.len() / 2]), describe(times[times.len() - 1]));
        println!("{size:>4}  {empty_cells:>11}  {solved:>3}/{seeds:<2}  {median:>10}  {worst:>10}");
    }
    Ok(())
}

fn time_run(size: usize, empty_cells: usize, seed: u64) -> io::Result<Time> {
    let start = Instant::now();
    let mut child = Command::new(env!("CARGO_BIN_EXE_grader"))
        .args(["reference", "sudoku", "--seed", &seed.to_string(), "--no-display"])
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .spawn()?;
    if let Some(mut stdin) = child.stdin.take() {
        writeln!(stdin, "{size}\n{empty_cells}")?;
    }
    while start.elapsed() < CUT_OFF {
        match child.try_wait()? {
            Some(status) if status.success() => return Ok(Time::Solved(start.elapsed())),
            Some(status) => {
                let run = format!("size {size}, {empty_cells} empty cells, seed {seed}");
                return Err(io::Error::other(format!("{run}: {status}")));
            }
            None => thread::sleep(Duration::from_micros(200)),
        }
    }
    child.kill()?;
    child.wait()?;
    Ok(Time::CutOff)
}

fn describe(time: Time) -> String {
    match time {
        Time::Solved(duration) => format!("{:.1} ms", duration.as_secs_f64() * 1000.0),
        Time::CutOff => format!("over {} s", CUT_OFF.as_secs()),
    }
}

//! How fast the judges read: `grader run` on a program that prints many megabytes, against the same run with a
//! judge that does not look.

mod support;

use std::path::Path;
use std::{fs, io};

use support::{grader, interleave, run};

const ROUNDS: usize = 11;

fn main() -> io::Result<()> {
    let folder = tempfile::tempdir()?;
    let folder = folder.path();
    println!("{}\n\nMB/s, median of {ROUNDS} rounds", support::machine());
    for megabytes in [8, 32, 128] {
        prepare(folder, megabytes * 1_000_000)?;
        let grade = |suite, file| {
            move || run(&mut grader(folder, &format!("run --suite {suite}.toml -- cat {file}")))
        };
        let [unread, tokens, frames, repainted] = interleave(
            ROUNDS,
            [
                &grade("unread", "tokens"),
                &grade("tokens", "tokens"),
                &grade("frames", "frames"),
                &grade("frames", "repainted"),
            ],
        )?;
        let rate = |seconds: f64| megabytes as f64 / seconds;
        println!("  {megabytes:3} MB  not judged         {:5.0}", rate(unread.median()));
        for (name, times) in
            [("tokens", &tokens), ("Sudoku frames", &frames), ("the same, in place", &repainted)]
        {
            println!(
                "  {megabytes:3} MB  {name:19}{:5.0}  {:.1} x not judged; the judge's part {:.0}",
                rate(times.median()),
                times.ratio_to(&unread),
                rate(times.excess_over(&unread))
            );
        }
    }
    Ok(())
}

fn prepare(folder: &Path, bytes: usize) -> io::Result<()> {
    let numbers: String =
        (0..bytes / 8).map(|index| format!("{:07} ", index * 7919 % 10_000_000)).collect();
    fs::write(folder.join("expected"), numbers.replace("0 ", "0\n"))?;
    fs::write(folder.join("tokens"), numbers)?;
    fs::write(folder.join("repainted"), frames(bytes, "\x1b[H").1)?;
    let (puzzle, frames) = frames(bytes, "");
    fs::write(folder.join("frames"), frames)?;
    let suites = [
        ("unread", "judge.kind = 'any-output'\nexit_code = 0".to_owned()),
        ("tokens", "judge.kind = 'tokens'\nstdout_file = 'expected'".to_owned()),
        ("frames", format!("judge.kind = 'sudoku-solve'\nstdin = {puzzle:?}")),
    ];
    suites.iter().try_for_each(|(name, keys)| {
        fs::write(
            folder.join(format!("{name}.toml")),
            format!("format = 1\nlimits.output = '256MiB'\n[[case]]\nname = 'a'\n{keys}"),
        )
    })
}

/// A 9x9 puzzle, and boards that wander through its cells and end at its solution.
fn frames(bytes: usize, parting: &str) -> (String, String) {
    let solved: Vec<usize> =
        (0..81).map(|cell| (cell / 9 * 3 + cell / 27 + cell) % 9 + 1).collect();
    let draw = |cells: &[usize], wall: &str| {
        let row = |row: &[usize]| {
            row.chunks(3)
                .map(|three| format!("{} {} {}", three[0], three[1], three[2]))
                .collect::<Vec<_>>()
                .join(wall)
                + "\n"
        };
        cells.chunks(9).map(row).collect::<String>()
    };
    let mut cells: Vec<usize> = solved
        .iter()
        .enumerate()
        .map(|(cell, value)| if cell % 2 == 0 { *value } else { 0 })
        .collect();
    let (puzzle, mut frames, mut step) = (draw(&cells, " "), String::new(), 0);
    while frames.len() < bytes {
        step += 1;
        cells[step % 40 * 2 + 1] = step * step / 7 % 10;
        frames += &format!("{parting}Step {step}\n{}\n", draw(&cells, " | "));
    }
    (puzzle, frames + parting + "Solved\n" + &draw(&solved, " | "))
}

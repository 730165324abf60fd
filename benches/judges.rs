//! How fast the judges read: `grader run` on a program that prints 32 MB, against the same run with a
//! judge that does not look.

mod support;

use std::{fs, io};

use support::{grader, interleave, run};

fn main() -> io::Result<()> {
    let folder = tempfile::tempdir()?;
    let folder = folder.path();
    println!("{}\n\nMB/s of the whole command, median of 5 rounds", support::machine());
    for megabytes in [8, 32] {
        let bytes = megabytes * 1_000_000;
        let numbers: String =
            (0..bytes / 8).map(|index| format!("{:07} ", index * 7919 % 10_000_000)).collect();
        fs::write(folder.join("tokens"), &numbers)?;
        fs::write(folder.join("expected"), numbers.replace("0 ", "0\n"))?;
        let (puzzle, frames) = frames(bytes);
        fs::write(folder.join("frames"), frames)?;
        let suites = [
            ("unread", "judge.kind = 'any-output'\nexit_code = 0".to_owned()),
            ("tokens", "judge.kind = 'tokens'\nstdout_file = 'expected'".to_owned()),
            ("frames", format!("judge.kind = 'sudoku-solve'\nstdin = {puzzle:?}")),
        ];
        for (name, keys) in suites {
            fs::write(
                folder.join(format!("{name}.toml")),
                format!("format = 1\nlimits.output = '64MiB'\n[[case]]\nname = 'a'\n{keys}"),
            )?;
        }
        let grade = |suite, file| {
            move || run(&mut grader(folder, &format!("run --suite {suite}.toml -- cat {file}")))
        };
        let [unread, tokens, frames] = interleave(
            5,
            [&grade("unread", "tokens"), &grade("tokens", "tokens"), &grade("frames", "frames")],
        )?;
        println!("  {megabytes:2} MB  not judged     {:5.0}", megabytes as f64 / unread.median());
        for (name, times) in [("tokens", &tokens), ("Sudoku frames", &frames)] {
            let [whole, added] =
                [0.0, unread.median()].map(|base| megabytes as f64 / (times.median() - base));
            println!(
                "  {megabytes:2} MB  {name:15}{whole:5.0}  {:.1} x not judged; the judge's part {added:.0}",
                times.ratio_to(&unread)
            );
        }
    }
    Ok(())
}

/// A 9x9 puzzle, and boards that wander through its cells and end at its solution.
fn frames(bytes: usize) -> (String, String) {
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
        frames += &format!("Step {step}\n{}\n", draw(&cells, " | "));
    }
    (puzzle, frames + &draw(&solved, " | "))
}

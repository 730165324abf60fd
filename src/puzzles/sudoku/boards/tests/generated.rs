//! Whatever the layout, the reader gives the boards that were printed or says that it cannot.

use super::dice::Dice;
use super::layout::Layout;
use super::{Board, Reading, boards, read, recorder, search, session};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Outcome {
    Read,
    Doubted,
    /// A board was passed over without a word.
    Missed,
    Misread,
}

struct Case {
    size: usize,
    boards: Vec<Board>,
    output: String,
}

impl Case {
    fn new(seed: u64) -> Self {
        let dice = &mut Dice::new(seed);
        let size = dice.pick(&[4, 4, 4, 9, 9, 9, 9, 16, 16, 25]);
        let layout = Layout::random(dice, size);
        let boards = search::boards(dice, size);
        Self { size, output: session::output(dice, &layout, &boards), boards }
    }

    fn outcome(&self, reading: &Reading) -> Outcome {
        let settled = reading.frames.iter().filter(|frame| frame.settled);
        let settled: Vec<Board> = settled.map(|frame| frame.board.clone()).collect();
        let shown = boards(reading);
        let lost_start = shown.first() != self.boards.first()
            && !reading.unread_before
            && !(shown.is_empty() && reading.unread_after);
        let lost_end = shown.last() != self.boards.last() && !reading.unread_after;
        if reading.other_size.is_some() || !is_within(&settled, &self.boards) {
            Outcome::Misread
        } else if lost_start || lost_end {
            Outcome::Missed
        } else if reading.has_doubt() {
            Outcome::Doubted
        } else if is_within(&self.boards, &shown) {
            Outcome::Read
        } else {
            Outcome::Missed
        }
    }
}

/// Whether all of `some` come in `all`, in order.
fn is_within(some: &[Board], all: &[Board]) -> bool {
    let mut rest = all.iter();
    some.iter().all(|board| rest.any(|other| other == board))
}

#[test]
fn boards_are_read_or_doubted_and_never_misread() {
    let seeds = super::seeds(800);
    let (mut doubted, mut faults) = (0, Vec::new());
    for seed in 0..seeds {
        let case = Case::new(seed);
        let reading = read(case.size, &case.output);
        let outcome = case.outcome(&reading);
        match outcome {
            Outcome::Read => {}
            Outcome::Doubted => doubted += 1,
            fault => faults.push((seed, fault)),
        }
    }
    println!("{seeds} outputs, {doubted} doubted, {} faults", faults.len());
    if let Some(&(seed, _)) = faults.first() {
        panic!("{faults:?}\nThe first is:\n{}", Case::new(seed).output.replace('\x1b', "␛"));
    }
    assert!(doubted * 40 <= seeds, "{doubted} of {seeds} would go to review");
}

#[test]
fn a_run_too_long_to_keep_is_never_misread() {
    for seed in 0..super::seeds(600) / 200 {
        let dice = &mut Dice::new(seed);
        let size = [9, 16, 25][seed as usize % 3];
        let layout = Layout::random(dice, size);
        let shown = search::boards(dice, size);
        let (last, steps) = shown.split_last().unwrap();
        let count = (9 << 20) / layout.without_colour().lines(last).concat().len();
        let to_and_fro = steps.iter().chain(steps.iter().rev()).cycle().take(count);
        let all: Vec<Board> = to_and_fro.chain([last]).cloned().collect();
        let reading = read(size, session::output(dice, &layout, &all));
        let mut settled = reading.frames.iter().filter(|frame| frame.settled);
        assert!(settled.all(|frame| shown.contains(&frame.board)), "seed {seed}");
        assert!(reading.unread_after || boards(&reading).last() == Some(last), "seed {seed}");
    }
}

#[test]
fn the_reading_does_not_depend_on_how_the_bytes_arrive() {
    for seed in 0..100 {
        let (case, mut dice) = (Case::new(seed), Dice::new(seed));
        let mut recorder = recorder(case.size);
        let longest = dice.pick(&[1, 3, 100]);
        let mut rest = case.output.as_bytes();
        while !rest.is_empty() {
            let (chunk, later) = rest.split_at(rest.len().min(1 + dice.below(longest)));
            recorder.feed(chunk);
            rest = later;
        }
        recorder.pause();
        assert_eq!(recorder.reading(), read(case.size, &case.output), "seed {seed}");
    }
}

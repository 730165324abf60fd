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

pub struct Case {
    pub size: usize,
    pub boards: Vec<Board>,
    pub output: String,
}

impl Case {
    pub fn new(seed: u64) -> Self {
        Self::of_size(seed, &[4, 4, 4, 9, 9, 9, 9, 16, 16, 25])
    }

    fn of_size(seed: u64, sizes: &[usize]) -> Self {
        let dice = &mut Dice::new(seed);
        let size = dice.pick(sizes);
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
        // With both ends in doubt, no board can lead to a deduction.
        if reading.unread_before && reading.unread_after {
            Outcome::Doubted
        } else if (reading.other_size.is_some() && !reading.has_doubt())
            || !is_within(&settled, &self.boards)
        {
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
    check(super::seeds(800), 40, Case::new);
}

#[test]
fn so_are_boards_with_rectangular_boxes() {
    check(super::seeds(200), 40, |seed| Case::of_size(seed, &[6, 6, 8, 10, 12]));
}

/// No case may be misread, and at most one in `odds` doubted.
pub fn check(seeds: u64, odds: u64, case_of: impl Fn(u64) -> Case) {
    let (mut doubted, mut faults) = (Vec::new(), Vec::new());
    for seed in 0..seeds {
        let case = case_of(seed);
        let reading = read(case.size, &case.output);
        let outcome = case.outcome(&reading);
        match outcome {
            Outcome::Read => {}
            Outcome::Doubted => doubted.push(seed),
            fault => faults.push((seed, fault)),
        }
    }
    println!("{seeds} outputs, {} doubted, {} faults", doubted.len(), faults.len());
    if let Some(&(seed, _)) = faults.first() {
        panic!("{faults:?}\nThe first is:\n{}", case_of(seed).output.replace('\x1b', "␛"));
    }
    assert!(doubted.len() as u64 * odds <= seeds, "{doubted:?} of {seeds} would go to review");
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

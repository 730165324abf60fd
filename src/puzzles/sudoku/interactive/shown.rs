//! Works out which of a run's boards is the puzzle, and which are the search.

use super::Run;
use crate::outcome::Judgement;
use crate::puzzles::sudoku::boards::{Board, Frame};
use crate::puzzles::sudoku::grid::{self, changed_givens, empty_cells, is_full};
use crate::puzzles::sudoku::trailing_grid;
use crate::reason::Reason;
use crate::reference::{self, sudoku::BoxSize};

pub struct ShownSearch<'a> {
    pub box_size: BoxSize,
    /// How many empty cells were asked for.
    pub empty: usize,
    /// From the first board of the search on. Never empty.
    pub frames: &'a [Frame],
    /// Frames were dropped just before this index.
    pub gap: Option<usize>,
    /// What a harness saw the generator return.
    pub generated: Option<Board>,
    /// The puzzle that the harness handed on, if that is the one that the program went on with.
    pub recorded: Option<Board>,
    pub is_planted: bool,
    /// Something that could not be read may have been the puzzle.
    pub start_is_doubtful: bool,
    /// What to say of a right last board, if something that may be a board follows it.
    doubt_at_end: Option<Judgement>,
}

impl<'a> ShownSearch<'a> {
    /// `None` if the program showed no board.
    pub fn read(run: &'a Run, size: usize, empty: usize) -> Option<Self> {
        let reading = &run.transcript.reading;
        let box_size = run.request.box_size?;
        let (frames, doubt_at_end) = trailing_grid::set_aside(&reading.frames, box_size);
        let last = &frames.last()?.board;
        let start = start_of_search(frames, last, empty);
        let frames = &frames[start..];
        let first = &frames[0].board;

        // A program may generate several puzzles and keep one.
        let records = records(&run.result.channel, size);
        let fits = |board: &Board| {
            records.iter().rfind(|record| changed_givens(record.handed_on(), board).is_empty())
        };
        let record = fits(first).or(fits(last)).or(records.last());
        // It may also change the puzzle before it starts, and then the one shown is the one that counts.
        let shows_another = !is_full(first)
            && empty_cells(first) + 1 >= empty
            && fits(first).is_none()
            && fits(last).is_none();
        let record = record.filter(|_| !shows_another);
        Some(Self {
            box_size,
            empty,
            frames,
            gap: reading.gap.and_then(|gap| Some(gap.checked_sub(start)?.min(frames.len()))),
            generated: record.map(|record| record.generated.clone()),
            recorded: record.map(|record| record.handed_on().clone()),
            is_planted: record.is_some_and(|record| record.planted.is_some()),
            start_is_doubtful: reading.unread_before
                || (reading.began_bare && empty == size * size)
                || (reading.has_doubt() && (is_full(first) || empty_cells(first) == size * size)),
            doubt_at_end,
        })
    }

    pub fn first(&self) -> &Board {
        &self.frames[0].board
    }

    pub fn last(&self) -> &Board {
        &self.frames[self.frames.len() - 1].board
    }

    /// The puzzle, and how many of its filled cells may really be the search's first placements.
    fn puzzle(&self) -> (&Board, usize) {
        match &self.recorded {
            Some(recorded) => (recorded, 0),
            None => (self.first(), self.empty.saturating_sub(empty_cells(self.first()))),
        }
    }

    pub fn judge_last_board(&self) -> Judgement {
        let (puzzle, allowance) = self.puzzle();
        let mut judgement = grid::solution(puzzle, allowance, self.last(), self.box_size);
        if self.is_planted && judgement.has_reason(Reason::ChangedGiven) {
            judgement.message +=
                " The grader swapped the puzzle that the generator returned for one of its own.";
        }
        // Above size 9 it may take too long to prove.
        if judgement.has_reason(Reason::Incomplete)
            && allowance == 0
            && puzzle.size <= 9
            && reference::sudoku::solve(self.box_size, &puzzle.cells).is_none()
        {
            judgement.message += " The puzzle has no solution, so the fault is in the generator.";
        }
        self.doubt_at_end.clone().filter(|_| judgement.is_passed()).unwrap_or(judgement)
    }

    /// Whether some unfinished board has moved on from the puzzle.
    pub fn shows_progress(&self) -> bool {
        let (puzzle, _) = self.puzzle();
        let is_step = |board: &Board| {
            let is_placed = |(given, value): (&u8, &u8)| *given == 0 && *value != 0;
            !is_full(board) && puzzle.cells.iter().zip(&board.cells).any(is_placed)
        };

        // With two empty cells, a first board that holds a placement is all there is to show.
        let is_all_there_is = self.empty == 2 && empty_cells(self.first()) == 1;
        is_all_there_is || self.frames.iter().any(|frame| is_step(&frame.board))
    }

    pub fn has_puzzle_of(&self, other: &Self) -> bool {
        if let (Some(a), Some(b)) = (&self.generated, &other.generated) {
            return a == b;
        }
        let differing =
            self.first().cells.iter().zip(&other.first().cells).filter(|(a, b)| a != b).count();
        // A random search may begin one puzzle in two ways.
        let placements = [self, other]
            .map(|search| usize::from(empty_cells(search.first()) + 1 == search.empty));
        differing <= placements.iter().sum()
    }
}

/// Passes over what a program may show first: a blank board, or its generator at work.
fn start_of_search(frames: &[Frame], last: &Board, empty: usize) -> usize {
    let count = |index: usize| empty_cells(&frames[index].board);
    let cells = last.cells.len();
    let first = (0..frames.len())
        .find(|&index| frames[index].settled && (count(index) < cells || empty == cells))
        .unwrap_or(0);
    let mut starts = vec![first];
    for full in
        (first..frames.len() - 1).filter(|&index| count(index) == 0 && count(index + 1) > 0).take(8)
    {
        let is_erasing = |&index: &usize| {
            count(index) < empty
                && frames.get(index + 1).is_some()
                && count(index + 1) >= count(index)
        };
        starts.extend((full + 1..frames.len()).find(|index| !is_erasing(index)));
    }
    // A puzzle that is shown again at the very end starts nothing.
    starts.retain(|&start| start == first || start + 1 < frames.len() || count(first) == 0);
    let has_count = |start: &&usize| (empty.saturating_sub(1)..=empty).contains(&count(**start));
    let is_kept = |start: &&usize| {
        changed_givens(&frames[**start].board, last).len() <= empty.saturating_sub(count(**start))
    };
    let best = starts.iter().filter(has_count).find(is_kept).or(starts.iter().find(has_count));
    *best.or(starts.iter().find(|&&start| count(start) > 0)).unwrap_or(&first)
}

struct Record {
    generated: Board,
    planted: Option<Board>,
}

impl Record {
    fn handed_on(&self) -> &Board {
        self.planted.as_ref().unwrap_or(&self.generated)
    }
}

/// Reads a harness's lines: `generated CELLS`, each perhaps followed by `planted CELLS`.
fn records(channel: &[u8], size: usize) -> Vec<Record> {
    let mut records: Vec<Record> = Vec::new();
    for line in String::from_utf8_lossy(channel).lines() {
        let mut words = line.split(' ');
        let event = words.next();
        // Some generators mark an empty cell with -1.
        let cells: Vec<u8> = words
            .map(|word| word.parse::<i64>().map_or(u8::MAX, |value| value.clamp(0, 255) as u8))
            .collect();
        let board = Board { size, cells };
        match (event, records.last_mut()) {
            _ if board.cells.len() != size * size => {}
            (Some("generated"), _) => records.push(Record { generated: board, planted: None }),
            (Some("planted"), Some(record)) => record.planted = Some(board),
            _ => {}
        }
    }
    records
}

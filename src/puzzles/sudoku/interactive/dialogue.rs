//! Types the size and the count, and whatever else it takes to see the program through.

use std::collections::VecDeque;

use super::request::BoardRequest;
use crate::puzzles::sudoku::LARGEST_BOARD;
use crate::puzzles::sudoku::boards::{Reading, Recorder};
use crate::puzzles::sudoku::grid;
use crate::runner::{Answer, Heard, Partner, TERMINAL_COLUMNS, TERMINAL_ROWS};
use crate::text::pattern;

/// Good both as a size and as a count, whichever the program asks for next.
pub const REPLACEMENT: usize = 9;
const MOST_REPLACEMENTS: usize = 4;
/// A program may pause at every step, and a long search has many.
const MOST_PAUSES: usize = 100_000;
const MOST_IDLE_ANSWERS: usize = 4;
/// Output after the end of the input that shows no board is a prompt in a loop.
const FLOOD: usize = 256 << 10;
/// Where one board is all that is wanted, the output is read once it is this long.
const ROOM_FOR_A_BOARD: usize = 64 << 10;

/// What was seen at the terminal.
pub struct Transcript {
    pub reading: Reading,
    /// After bad input: what had been shown when the first good value was typed, if it counted.
    pub before_replacement: Option<Reading>,
    pub final_text: String,
    pub input_has_ended: bool,
    /// It wanted more than the two numbers before it showed any board.
    pub was_asked_again: bool,
    /// A question of the program's own was given an answer.
    pub was_guessing: bool,
    /// Before any good value was typed, it printed enough in one go to be a board.
    pub had_room_for_board: bool,
}

pub struct Dialogue {
    request: BoardRequest,
    recorder: Recorder,
    size: usize,
    to_type: VecDeque<i64>,
    /// The end of what was printed since the last answer, its echo included.
    recent: Vec<u8>,
    recent_stderr: Vec<u8>,
    last_typed: String,
    prompts: Vec<String>,
    bytes_since_progress: usize,
    bytes_since_end: usize,
    /// Output still to come before a look for the one board that is wanted.
    bytes_until_look: Option<usize>,
    lines_this_turn: usize,
    had_room_for_board: bool,
    extra_answers: usize,
    idle_answers: usize,
    frames_seen: usize,
    next_look: usize,
    has_spoken: bool,
    before_replacement: Option<Reading>,
    input_has_ended: bool,
    was_asked_again: bool,
    was_guessing: bool,
}

impl Dialogue {
    pub fn new(request: BoardRequest, wants_one_board: bool) -> Self {
        let size = usize::try_from(request.size.unsigned_abs())
            .ok()
            .filter(|size| (2..=LARGEST_BOARD).contains(size));
        let size = size.unwrap_or(REPLACEMENT);
        Self {
            request,
            recorder: Recorder::new(size, TERMINAL_ROWS, TERMINAL_COLUMNS),
            size,
            to_type: [request.size, request.empty].into(),
            recent: Vec::new(),
            recent_stderr: Vec::new(),
            last_typed: String::new(),
            prompts: Vec::new(),
            bytes_since_progress: 0,
            bytes_since_end: 0,
            bytes_until_look: wants_one_board.then_some(ROOM_FOR_A_BOARD),
            lines_this_turn: 0,
            had_room_for_board: false,
            extra_answers: 0,
            idle_answers: 0,
            frames_seen: 0,
            next_look: 0,
            has_spoken: false,
            before_replacement: None,
            input_has_ended: false,
            was_asked_again: false,
            was_guessing: false,
        }
    }

    pub fn finish(mut self) -> Transcript {
        self.recorder.pause();
        Transcript {
            reading: self.recorder.reading(),
            before_replacement: self.before_replacement,
            final_text: self.recorder.final_text(),
            input_has_ended: self.input_has_ended,
            was_asked_again: self.was_asked_again,
            was_guessing: self.was_guessing,
            had_room_for_board: self.had_room_for_board,
        }
    }

    /// The last line printed since the last answer. Empty if there was only the echo.
    fn prompt(&self) -> String {
        let text = strip_ansi_escapes::strip_str(String::from_utf8_lossy(&self.recent));
        let text = text.trim_start().strip_prefix(&self.last_typed).unwrap_or(&text);
        text.lines().map(str::trim).rfind(|line| !line.is_empty()).unwrap_or_default().to_owned()
    }

    fn end_input(&mut self) -> Answer {
        self.input_has_ended = true;
        Answer::EndOfInput
    }

    fn after_bad_input(&mut self, prompt: &str) -> Answer {
        self.has_spoken |= !prompt.is_empty();
        let reading = self.recorder.reading();
        let has_board = !reading.frames.is_empty() || reading.other_size.is_some();
        self.before_replacement.get_or_insert(reading);
        match self.extra_answers {
            _ if has_board || self.input_has_ended => Answer::Stop,
            ..MOST_REPLACEMENTS => Answer::Line(REPLACEMENT.to_string()),
            // It reads to the end before it starts, so it will act on the first two numbers.
            MOST_REPLACEMENTS if !self.has_spoken => {
                self.before_replacement = None;
                self.end_input()
            }
            _ => Answer::Stop,
        }
    }

    fn after_good_input(&mut self, prompt: &str) -> Answer {
        // Reading every board again at each pause of a long search would take quadratic time.
        if self.extra_answers < self.next_look
            && !prompt.is_empty()
            && self.prompts.last().is_some_and(|last| last == prompt)
        {
            return Answer::Line(self.last_typed.clone());
        }
        let reading = self.recorder.reading();
        let frames = &reading.frames;
        let has_moved = frames.len() != self.frames_seen || reading.gap.is_some();
        self.frames_seen = frames.len();
        self.idle_answers = if has_moved { 0 } else { self.idle_answers + 1 };
        self.next_look = if has_moved { self.extra_answers + self.extra_answers / 4 } else { 0 };
        self.was_asked_again |= frames.is_empty() && !prompt.is_empty();

        let ends_full = frames.last().is_some_and(|frame| grid::is_full(&frame.board));
        let is_solved = ends_full
            && (self.request.empty == 0 || frames.iter().any(|frame| !grid::is_full(&frame.board)));
        let asks_for_numbers = self.prompts[..2]
            .iter()
            .any(|first| !first.is_empty() && prompt.ends_with(first.as_str()));
        let is_stuck = self.idle_answers > MOST_IDLE_ANSWERS || self.extra_answers > MOST_PAUSES;
        if is_solved
            || is_stuck
            || (asks_for_numbers && (frames.is_empty() || ends_full))
            || (ends_full && !has_moved)
        {
            return Answer::Stop;
        }
        let is_yes_or_no =
            pattern!(r"(?i)\b(y|yes)\s*(/|or|\|)\s*(n|no)\b|\by\b.{0,24}\bn\b").is_match(prompt);
        let is_menu = pattern!(r"\b1\b").is_match(prompt)
            && pattern!(r"\b[02]\b").is_match(prompt)
            && prompt.contains(['/', '=', ')', ']']);
        match () {
            _ if self.input_has_ended || (prompt.is_empty() && frames.is_empty()) => {
                self.end_input()
            }
            _ if (is_yes_or_no || is_menu) && !ends_full && self.idle_answers <= 2 => {
                self.was_guessing |= frames.len() <= 1;
                Answer::Line(if is_yes_or_no { "y" } else { "1" }.into())
            }
            // `cin >> key` passes over a bare Enter without a word.
            _ if prompt.is_empty() && self.last_typed.is_empty() => Answer::Line("y".into()),
            _ if self.idle_answers < MOST_IDLE_ANSWERS - 1 => Answer::Line(String::new()),
            _ => self.end_input(),
        }
    }
}

impl Partner for Dialogue {
    fn hear(&mut self, output: &[u8]) -> Heard {
        self.recorder.feed(output);
        keep_end(&mut self.recent, output);
        if self.before_replacement.is_none() && self.to_type.is_empty() && !self.had_room_for_board
        {
            self.lines_this_turn += output.iter().filter(|byte| b"\n\x1b]".contains(byte)).count();
            self.had_room_for_board = self.lines_this_turn > self.size;
        }
        if self.input_has_ended && self.was_asked_again && self.bytes_since_end < FLOOD {
            self.bytes_since_end += output.len();
            if self.bytes_since_end >= FLOOD && self.recorder.reading().frames.is_empty() {
                return Heard::Enough;
            }
        }
        if let Some(left) = self.bytes_until_look {
            self.bytes_until_look = left.checked_sub(output.len());
            if self.bytes_until_look.is_none() && !self.recorder.reading().frames.is_empty() {
                return Heard::Enough;
            }
        }
        self.bytes_since_progress += output.len();
        if self.bytes_since_progress < self.size * self.size {
            return Heard::Nothing;
        }
        self.bytes_since_progress = 0;
        Heard::Progress
    }

    fn shows_stderr(&self) -> bool {
        false
    }

    fn overhear(&mut self, output: &[u8]) {
        keep_end(&mut self.recent_stderr, output);
    }

    fn answer(&mut self) -> Answer {
        self.recent.append(&mut self.recent_stderr);
        self.recorder.pause();
        let prompt = self.prompt();
        let is_opening =
            pattern!(r"(?i)\b(press|hit)\b.*\b(enter|return|key)\b.*\b(start|begin|continue)")
                .is_match(&prompt);
        let answer = if is_opening && !self.to_type.is_empty() && self.idle_answers < 2 {
            self.idle_answers += 1;
            self.recent.clear();
            return Answer::Line(String::new());
        } else if let Some(number) = self.to_type.pop_front() {
            // A board that is shown before the size is known is a banner.
            if !self.to_type.is_empty() && self.recorder.reading() != Reading::default() {
                self.recorder = Recorder::new(self.size, TERMINAL_ROWS, TERMINAL_COLUMNS);
            }
            self.idle_answers = 0;
            Answer::Line(number.to_string())
        } else {
            let answer = if self.request.valid().is_some() {
                self.after_good_input(&prompt)
            } else {
                self.after_bad_input(&prompt)
            };
            self.extra_answers += 1;
            answer
        };
        self.prompts.truncate(2);
        self.prompts.push(prompt);
        self.recent.clear();
        self.last_typed =
            if let Answer::Line(line) = &answer { line.clone() } else { String::new() };
        answer
    }
}

fn keep_end(kept: &mut Vec<u8>, output: &[u8]) {
    const LONGEST_PROMPT: usize = 1024;
    kept.extend(&output[output.len().saturating_sub(LONGEST_PROMPT)..]);
    kept.drain(..kept.len().saturating_sub(LONGEST_PROMPT));
}

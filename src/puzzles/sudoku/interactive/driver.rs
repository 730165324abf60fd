//! Runs a case, perhaps several times, because the program makes its own puzzles.

use std::thread;
use std::time::Duration;

use super::closing::Closing;
use super::dialogue::Dialogue;
use super::plant::puzzle_to_plant;
use super::request::BoardRequest;
use super::shown::ShownSearch;
use super::{Aspect, Driver, Run, is_same_puzzle, judge, missed_conflict, same_puzzle, series};
use crate::error::Result;
use crate::outcome::{Judgement, Observation, Session};
use crate::puzzles::Variant;
use crate::reason::Reason;
use crate::reference::sudoku::BoxSize;
use crate::rules::{self, SearchShape};
use crate::runner::{Ending, Streams};
use crate::text::pattern;

/// What a search on a larger board is compared with.
const USUAL: BoardRequest = BoardRequest {
    size: 9,
    empty: 40,
    box_size: Some(BoxSize { height: 3, width: 3 }),
    has_other_sizes: false,
};
/// Long enough for a program that escapes the virtual clock to see another second.
const CLOCK_TICK: Duration = Duration::from_millis(1100);

impl Driver {
    /// With `needs_exit` the program is let run on after its last board.
    pub fn observe(
        &self,
        variant: &Variant,
        input: &[u8],
        needs_exit: bool,
        session: &mut dyn Session,
    ) -> Result<Observation> {
        let request = BoardRequest::read(input, variant)?;
        let needs_source = matches!(self.aspect, None | Some(Aspect::DepthFirst));
        let source = session.source().filter(|_| needs_source);
        let source = source.map(|outline| rules::search_shape(outline, "sudoku"));
        let mut runs =
            Runs { driver: self, session, needs_exit, source, attempts: 0, checks_at_once: None };
        let (mut judgement, mut run) = series::judge(&mut runs, request, self.puzzles)?;
        // A program that shows one step in hundreds has nothing to show of a short search.
        if judgement.has_reason(Reason::NoProgress) && request.size <= 9 {
            let longest =
                runs.next(BoardRequest { empty: request.size * request.size, ..request })?;
            if longest.0.is_passed() {
                (judgement, run) = longest;
            }
        }
        if self.aspect == Some(Aspect::Varies) && judgement.is_passed() && runs.repeat(&run)? {
            judgement = same_puzzle(&run);
        }
        let Run { result: mut run, transcript, .. } = run;
        // Time has decided nothing, so it must not count as close to a limit.
        if self.allow_unfinished && judgement.is_passed() {
            run.cpu = None;
        }
        run.stdout = transcript.final_text.into();
        // The harness's notes of the puzzle are no reports of a fault.
        let notes = pattern!(r"(?m)^(generated|planted)\b.*");
        run.channel =
            notes.replace_all(&String::from_utf8_lossy(&run.channel), "").as_bytes().into();
        Ok(Observation::new(run, Some(judgement)))
    }
}

pub(super) struct Runs<'a> {
    driver: &'a Driver,
    session: &'a mut dyn Session,
    needs_exit: bool,
    source: Option<SearchShape>,
    attempts: u32,
    /// Whether the search keeps no conflict on the usual board, once that has been tried.
    checks_at_once: Option<bool>,
}

impl Runs<'_> {
    pub fn next(&mut self, request: BoardRequest) -> Result<(Judgement, Run)> {
        let (mut judgement, run) = self.run(request)?;
        let is_asked = matches!(self.driver.aspect, None | Some(Aspect::Solves));
        if is_asked
            && request.size > USUAL.size
            && judgement.is_passed()
            && !run.transcript.reading.unread_between
            && let Some(search) =
                run.search().filter(|search| search.judge_last_board().is_passed())
            && let missed = missed_conflict::find(&search)
            && missed.len() == missed_conflict::ENOUGH
            && self.checks_at_once()?
        {
            judgement = missed[0].judgement();
        }
        Ok((judgement, run))
    }

    /// A right program may check late, or leave old values on the screen, but then at every size.
    fn checks_at_once(&mut self) -> Result<bool> {
        if self.checks_at_once.is_none() {
            let runs = [self.run(USUAL)?.1, self.run(USUAL)?.1];
            let is_clean = |search: ShownSearch| {
                search.shows_progress() && missed_conflict::find(&search).is_empty()
            };
            self.checks_at_once = Some(runs.iter().all(|run| run.search().is_some_and(is_clean)));
        }
        Ok(self.checks_at_once == Some(true))
    }

    fn run(&mut self, request: BoardRequest) -> Result<(Judgement, Run)> {
        self.attempts += 1;
        let variables = self.harness_variables(request);
        let wants_one_board = self.driver.aspect == Some(Aspect::Accepts) && !self.needs_exit;
        let mut partner = Closing::new(Dialogue::new(request, wants_one_board), self.needs_exit);
        let result =
            self.session.run(self.attempts, &variables, Streams::Terminal(&mut partner))?;
        let (transcript, limits) = (partner.dialogue.finish(), self.session.limits());
        let mut run = Run { request, transcript, result, limits };
        // The boards are judged as if the run had been stopped where the dialogue ended.
        let ending = run.result.ending;
        if partner.answers.is_some() {
            run.result.ending = Ending::Stopped;
        }
        let mut judgement = judge(self.driver, &run, self.source.as_ref());
        run.result.ending = ending;
        if self.needs_exit && ending == Ending::Stopped && judgement.is_passed() {
            let message = "The program went on asking for input, so the grader did not see it end.";
            judgement = Judgement::review(Reason::StillWaiting, message);
        }
        Ok((judgement, run))
    }

    /// Whether two more runs both have the puzzle of the first.
    fn repeat(&mut self, first: &Run) -> Result<bool> {
        if !is_same_puzzle(first, &self.next(first.request)?.1) {
            return Ok(false);
        }
        thread::sleep(CLOCK_TICK);
        Ok(is_same_puzzle(first, &self.next(first.request)?.1))
    }

    fn harness_variables(&self, request: BoardRequest) -> Vec<(String, String)> {
        let Some((size, empty)) = request.valid().filter(|_| self.session.has_harness()) else {
            return Vec::new();
        };
        let mut variables = vec![
            ("GRADER_SIZE".into(), size.to_string()),
            ("GRADER_EMPTY".into(), empty.to_string()),
        ];
        if self.driver.plant
            && let Some(box_size) = request.box_size
            && let Some(cells) = puzzle_to_plant(box_size, empty, self.session.seed(self.attempts))
        {
            let cells: Vec<String> = cells.iter().map(u8::to_string).collect();
            variables.push(("GRADER_PLANT".into(), cells.join(" ")));
        }
        variables
    }
}

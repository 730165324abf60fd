//! Sees a program to its end, for cases that check its exit status or its files.

use super::dialogue::Dialogue;
use crate::runner::{Answer, Heard, Partner};

pub struct Closing {
    pub dialogue: Dialogue,
    needs_exit: bool,
    /// How many answers were typed after the dialogue had ended. `None` until then.
    pub answers: Option<usize>,
}

impl Closing {
    pub fn new(dialogue: Dialogue, needs_exit: bool) -> Self {
        Self { dialogue, needs_exit, answers: None }
    }
}

impl Partner for Closing {
    fn hear(&mut self, output: &[u8]) -> Heard {
        if self.answers.is_none() { self.dialogue.hear(output) } else { Heard::Nothing }
    }

    fn shows_stderr(&self) -> bool {
        false
    }

    fn overhear(&mut self, output: &[u8]) {
        self.dialogue.overhear(output);
    }

    fn answer(&mut self) -> Answer {
        if self.answers.is_none() {
            match self.dialogue.answer() {
                Answer::Stop if self.needs_exit => {}
                answer => return answer,
            }
        }
        // These end a pause, and then a question whether to go again.
        match self.answers.insert(self.answers.map_or(0, |count| count + 1)) {
            0 => Answer::Line(String::new()),
            1 => Answer::Line("n".into()),
            _ => Answer::Stop,
        }
    }
}

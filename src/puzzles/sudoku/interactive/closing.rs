//! Sees a program to its end, and keeps its prompts out of its stderr, for cases that check those.

use super::AlsoChecked;
use super::dialogue::Dialogue;
use crate::runner::{Answer, Excerpt, Heard, Partner};

pub struct Closing {
    pub dialogue: Dialogue,
    also: AlsoChecked,
    /// How many answers were typed after the dialogue had ended. `None` until then.
    pub answers: Option<usize>,
    pub stderr: Excerpt,
}

impl Closing {
    pub fn new(dialogue: Dialogue, also: AlsoChecked) -> Self {
        Self { dialogue, also, answers: None, stderr: Excerpt::default() }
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
        self.stderr.head.extend(output.iter().filter(|_| self.also.stderr));
    }

    fn answer(&mut self) -> Answer {
        // Python writes the prompt of `input` to stderr.
        let lines = memchr::memrchr(b'\n', &self.stderr.head).map_or(0, |feed| feed + 1);
        self.stderr.head.truncate(lines);
        if self.answers.is_none() {
            match self.dialogue.answer() {
                Answer::Stop if self.also.exit => {}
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

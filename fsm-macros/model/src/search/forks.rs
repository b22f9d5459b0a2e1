//! Runs a piece of a step once for every way of answering its questions.

/// The answers of the current run. A new question is first answered with yes.
#[derive(Default)]
pub(crate) struct Forks {
    answers: Vec<bool>,
    asked: usize,
}

impl Forks {
    /// The answer to the next question of this run.
    pub fn next(&mut self) -> bool {
        if self.asked == self.answers.len() {
            self.answers.push(true);
        }
        self.asked += 1;
        self.answers[self.asked - 1]
    }

    /// Prepares the next run. Returns `false` if that was the last, and is then ready to start over.
    pub fn advance(&mut self) -> bool {
        self.asked = 0;
        while let Some(answer) = self.answers.pop() {
            if answer {
                self.answers.push(false);
                return true;
            }
        }
        false
    }
}

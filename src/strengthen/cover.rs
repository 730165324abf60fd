//! Chooses a few inputs that between them catch all that any does, and makes each small.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::candidates::Candidate;
use super::doubts::Doubt;
use super::programs::Program;
use super::{Search, Until};
use crate::parallel;

const MOST_CASES: usize = 30;
const MOST_SHRINKINGS: usize = 8;

pub struct Chosen {
    pub candidate: Candidate,
    /// Indices of all the programs that fail it, under the suite's own limits.
    pub catches: Vec<usize>,
}

pub struct Cover<'s, 'a> {
    pub search: &'s Search<'a>,
    pub programs: &'s [Program],
    pub until: &'s Until,
}

impl Cover<'_, '_> {
    pub fn choose(&self, candidates: &[Candidate], doubts: &[Option<Doubt>]) -> Vec<Chosen> {
        let mut open =
            BTreeSet::from_iter((0..candidates.len()).filter(|&at| doubts[at].is_none()));
        let (mut free, mut chosen) = (BTreeSet::from_iter(0..self.programs.len()), Vec::new());
        // Programs that seemed to fail, and did not with their full time.
        let mut cleared = BTreeSet::<usize>::new();
        while chosen.len() < MOST_CASES {
            let gain = |at: usize| {
                let fails = |it: &usize| {
                    self.programs[*it].failures.contains_key(&at) && !cleared.contains(it)
                };
                Vec::from_iter(free.iter().copied().filter(fails))
            };
            let useful = open.iter().map(|&at| (at, gain(at))).filter(|(_, gain)| !gain.is_empty());
            // What is like the cases comes first, as it is surest to be within the task.
            let best = useful.min_by_key(|(at, gain)| {
                let input = &candidates[*at].input;
                (input.beyond.len(), Reverse(gain.len()), input.text.len())
            });
            let Some((at, gain)) = best else { break };
            open.remove(&at);
            if !self.search.is_clean(&candidates[at]) {
                continue;
            }
            let found = self.with_catches(candidates[at].clone());
            cleared.extend(gain.iter().filter(|it| !found.catches.contains(it)));
            if found.catches.iter().any(|it| free.contains(it)) {
                let found = self.shrunk(found, &free);
                free.retain(|it| !found.catches.contains(it));
                chosen.push(found);
            }
        }
        // A later choice may have made an earlier one needless.
        for at in (0..chosen.len()).rev() {
            let is_caught_elsewhere = |program| {
                let mut others = chosen.iter().enumerate().filter(|(other, _)| *other != at);
                others.any(|(_, other): (_, &Chosen)| other.catches.contains(program))
            };
            if chosen[at].catches.iter().all(is_caught_elsewhere) {
                chosen.remove(at);
            }
        }
        chosen
    }

    fn with_catches(&self, candidate: Candidate) -> Chosen {
        let fails = parallel::map(self.search.grader.settings.jobs, self.programs, |program| {
            self.search.fails(program, &candidate.case)
        });
        Chosen { catches: (0..fails.len()).filter(|&at| fails[at]).collect(), candidate }
    }

    /// A smaller input must catch the same `free` programs, and no student's that has passed so far.
    fn shrunk(&self, found: Chosen, free: &BTreeSet<usize>) -> Chosen {
        let wanted = Vec::from_iter(found.catches.iter().filter(|it| free.contains(it)));
        let mut best = found.candidate.clone();
        for _ in 0..MOST_SHRINKINGS {
            let catches_all = |new: &Candidate| {
                wanted.iter().all(|&&at| self.search.fails(&self.programs[at], &new.brief))
                    && self.search.is_clean(new)
            };
            let Some(smaller) =
                self.search.smaller(&best).take_while(|_| !self.until.is_over()).find(catches_all)
            else {
                break;
            };
            best = smaller;
        }
        if best.input.text == found.candidate.input.text {
            return found;
        }
        let new = self.with_catches(best);
        let is_stranger =
            |at: &usize| self.programs[*at].is_students() && self.programs[*at].failures.is_empty();
        let is_as_good = wanted.iter().all(|it| new.catches.contains(it))
            && !new.catches.iter().any(is_stranger);
        if is_as_good { new } else { found }
    }
}

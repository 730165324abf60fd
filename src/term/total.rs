//! One student's total: free late days, then the lowest dropped, then the weights.

use super::course::Course;
use super::people::Person;
use crate::class::{Row, Status};
use crate::points::{Points, whole};

/// A student's result in one folder.
#[derive(Clone, Default)]
pub struct Mark {
    /// Of full marks. `None` if it is not settled.
    pub share: Option<Points>,
    pub free_days: usize,
    pub is_dropped: bool,
}

pub struct Total {
    /// By folder.
    pub marks: Vec<Mark>,
    /// By category, the mean of what is not dropped.
    pub means: Vec<Option<Points>>,
    pub share: Option<Points>,
}

impl Total {
    /// `order` has the folders by their deadlines.
    pub fn new(course: &Course, order: &[usize], person: &Person) -> Self {
        let mut marks = vec![Mark::default(); course.folders.len()];
        let mut left = course.late_days;
        for &at in order {
            marks[at] = match person.rows[at] {
                Some(row) => spend(row, left),
                None => {
                    Mark { share: person.twins.is_empty().then(|| whole(0)), ..Mark::default() }
                }
            };
            left -= marks[at].free_days;
        }
        let mut mean = |category: usize| {
            let own = marks.iter_mut().zip(&course.folders).filter(|it| it.1.category == category);
            let own = own.map(|(mark, _)| Some((mark.share.as_ref()?, &mut mark.is_dropped)));
            let mut own: Vec<_> = own.collect::<Option<_>>()?;
            own.sort_by(|a, b| a.0.cmp(b.0));
            let (dropped, kept) = own.split_at_mut(course.categories[category].drop_lowest);
            dropped.iter_mut().for_each(|(_, is_dropped)| **is_dropped = true);
            Some(kept.iter().map(|(share, _)| *share).sum::<Points>() / whole(kept.len()))
        };
        let means = Vec::from_iter((0..course.categories.len()).map(&mut mean));
        let parts = means
            .iter()
            .zip(&course.categories)
            .map(|(mean, it)| Some(mean.as_ref()? * &it.weight));
        let share = parts.sum::<Option<Points>>().filter(|_| person.twins.is_empty());
        Self { marks, means, share }
    }

    pub fn free_days(&self) -> usize {
        self.marks.iter().map(|mark| mark.free_days).sum()
    }
}

/// The first release kept what lateness cost, and not the days.
pub fn lacks_days(row: &Row) -> bool {
    row.grounds.is_none() && row.adjustments.iter().any(|it| it.starts_with("late "))
}

/// Spends as few of the days that are `left` as give the best mark.
fn spend(row: &Row, left: usize) -> Mark {
    let choice = row.lateness.with_free_days.iter().rfind(|(days, _)| *days <= left);
    let (free_days, share) = choice.map_or((0, &row.share), |(days, share)| (*days, share));
    let is_open = row.is_held || row.status >= Status::NeedsReview || (left > 0 && lacks_days(row));
    let share = share.as_ref().filter(|_| !is_open).and_then(|share| share.parse().ok());
    Mark { share, free_days, is_dropped: false }
}

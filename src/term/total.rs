//! One student's total: free late days, then the lowest dropped, then the weights.

use super::course::Course;
use super::people::Person;
use super::percent;
use crate::class::{Row, Status};
use crate::points::{Points, whole};

/// A student's result in one folder.
#[derive(Clone, Default)]
pub struct Mark {
    /// Of full marks. `None` if it is not settled.
    pub share: Option<Points>,
    pub percent: String,
    pub free_days: usize,
    pub is_dropped: bool,
    pub is_excused: bool,
}

pub struct Total {
    /// By folder.
    pub marks: Vec<Mark>,
    /// By category, the mean of what is not dropped.
    pub means: Vec<Option<Points>>,
    /// Of the categories that the student is not wholly excused from.
    pub weights: Points,
    pub share: Option<Points>,
}

impl Total {
    /// `order` has the folders by their deadlines.
    pub fn new(course: &Course, order: &[usize], person: &Person) -> Self {
        let mut marks = vec![Mark::default(); course.folders.len()];
        let mut left = course.late_days;
        for &at in order {
            marks[at] = match person.rows[at] {
                _ if person.excused.contains(&at) => Mark { is_excused: true, ..Mark::default() },
                Some(row) => spend(row, left),
                None => {
                    Mark { share: person.twins.is_empty().then(|| whole(0)), ..Mark::default() }
                }
            };
            left -= marks[at].free_days;
            marks[at].percent = percent(marks[at].share.as_ref());
        }
        let (mut means, mut sum, mut weights) = (Vec::new(), Some(whole(0)), whole(0));
        for (at, category) in course.categories.iter().enumerate() {
            let own = marks
                .iter_mut()
                .zip(&course.folders)
                .filter(|it| it.1.category == at && !it.0.is_excused);
            let own = Vec::from_iter(own.map(|(mark, _)| mark));
            let counts = !own.is_empty();
            means.push(mean(own, category.drop_lowest));
            if counts {
                sum = sum.zip(means[at].as_ref()).map(|(sum, mean)| sum + mean * &category.weight);
                weights += &category.weight;
            }
        }
        let share =
            sum.filter(|_| person.twins.is_empty() && weights > whole(0)).map(|sum| sum / &weights);
        Self { marks, means, weights, share }
    }

    pub fn free_days(&self) -> usize {
        self.marks.iter().map(|mark| mark.free_days).sum()
    }
}

/// Marks the lowest as dropped, but never the last. `None` if any is not settled, or there are none.
fn mean(mut marks: Vec<&mut Mark>, drop_lowest: usize) -> Option<Points> {
    marks.sort_by(|a, b| a.share.cmp(&b.share));
    marks.first()?.share.as_ref()?;
    let count = drop_lowest.min(marks.len() - 1);
    let (dropped, kept) = marks.split_at_mut(count);
    dropped.iter_mut().for_each(|mark| mark.is_dropped = true);
    Some(kept.iter().filter_map(|mark| mark.share.as_ref()).sum::<Points>() / whole(kept.len()))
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
    Mark { share, free_days, ..Mark::default() }
}

//! Reads the criteria, and shares their points among their cases.

use std::collections::HashSet;

use num_traits::Zero;

use super::checks::check_name;
use super::{Defaults, Reader};
use crate::suite::document::{At, Place};
use crate::suite::schema::{CaseTable, CriterionTable};
use crate::suite::{Credit, Criterion, in_order_of_need};
use crate::text::suggest;

impl Reader<'_> {
    pub(super) fn criterion(
        &mut self,
        table: &At<CriterionTable>,
        defaults: &Defaults,
    ) -> Defaults {
        let place = self.place(&table.name);
        self.problems.take(&place, check_name(&table.name));
        let index = self.add_criterion(&table.name, &place, "another criterion has");
        let criterion = &mut self.criteria[index];
        criterion.title = table.title.clone().unwrap_or_else(|| table.name.to_string());
        (criterion.credit, criterion.hint) = (table.credit, table.hint.clone());
        (criterion.implied, criterion.extra, criterion.manual) = (false, table.extra, table.manual);
        let defaults = self.inherit(defaults, &table.limits, &table.judge);
        let has_own_check = |case: &At<CaseTable>| {
            case.criterion.as_deref() == Some(&table.name)
                && case.judge.as_ref().is_some_and(|judge| judge.check.is_some())
        };
        if let Some(own) = &table.judge
            && !self.layer.file.case.iter().any(has_own_check)
        {
            self.problems.take(&self.place(own), own.check_driver_options(defaults.judge.check));
        }
        defaults
    }

    pub(super) fn add_criterion(&mut self, name: &str, place: &Place, clash: &str) -> usize {
        let index = self.criteria.len();
        if *self.indices.entry(name.to_owned()).or_insert(index) != index && !name.is_empty() {
            self.problems.add(place.problem(format!("{clash} the name `{name}`")));
        }
        let (name, title) = (name.to_owned(), name.to_owned());
        self.criteria.push(Criterion { name, title, implied: true, ..Criterion::default() });
        index
    }

    /// Looks among the first `count` criteria.
    pub(super) fn find_criterion(&mut self, name: &At<String>, count: usize) -> Option<usize> {
        let index = self.indices.get(name.as_str()).copied().filter(|&index| index < count);
        if index.is_none() {
            let known = self.criteria.iter().take(count.min(500)).filter(|each| !each.implied);
            let advice = suggest(name, known.map(|criterion| criterion.name.as_str()));
            let message = format!("no [[criterion]] is named `{}`; {advice}", **name);
            self.problems.add(self.place(name).problem(message));
        }
        index
    }

    pub(super) fn finish_criteria(&mut self) {
        let mut counts = vec![0; self.criteria.len()];
        for case in &self.cases {
            self.criteria[case.criterion].points += &case.points;
            counts[case.criterion] += 1;
        }
        let tables = &self.layer.file.criterion;
        for (index, table) in tables.iter().enumerate() {
            let place = self.place(table);
            let stated = self.points(&table.points);
            let has_weight = !self.criteria[index].points.is_zero();
            if table.manual {
                let is_run = counts[index] > 0
                    || table.memcheck
                    || table.limits.is_some()
                    || table.judge.is_some();
                let problem = match (is_run || table.credit != Credit::default(), &table.points) {
                    (true, _) => Some(
                        "a `manual` criterion has no cases, `credit`, `memcheck`, `limits` or `judge`",
                    ),
                    (_, None) => Some("a `manual` criterion needs `points`"),
                    _ => None,
                };
                problem.into_iter().for_each(|it| self.problems.add(place.problem(it)));
            } else if counts[index] == 0 {
                self.problems
                    .add(place.problem(format!("criterion `{}` has no cases", *table.name)));
            } else if !has_weight && stated.as_ref().is_some_and(|points| !points.is_zero()) {
                self.problems
                    .add(place.problem("its points cannot be shared among cases of 0 points"));
            }
            let count = self.criteria.len();
            let requires =
                table.requires.iter().filter_map(|name| self.find_criterion(name, count));
            self.criteria[index].requires = requires.collect();
            let mut required = self.criteria[index].requires.iter().map(|&it| &self.criteria[it]);
            if let Some(Criterion { name, .. }) = required.clone().find(|other| other.manual) {
                self.problems.add(
                    place.problem(format!("`{name}` is marked by hand, so nothing can require it")),
                );
            } else if let Some(extra) = required.find(|other| other.extra && !table.extra) {
                let message =
                    format!("only extra credit can require `{}`, which is extra", extra.name);
                self.problems.add(place.problem(message));
            }
            if let Some(points) = stated {
                self.criteria[index].points = points;
            }
        }
        if let Some(table) =
            tables.first().filter(|_| self.criteria.iter().all(|it| it.extra || it.manual))
        {
            let message = "every criterion is `extra` or `manual`, so there would be no full marks";
            self.problems.add(self.place(table).problem(message));
        }
        let requires: Vec<_> = self.criteria.iter().map(|each| each.requires.clone()).collect();
        let ordered: HashSet<usize> = in_order_of_need(&requires).into_iter().collect();
        for (_, table) in tables.iter().enumerate().filter(|(index, _)| !ordered.contains(index)) {
            let message = format!("what `{}` requires goes round in a circle", *table.name);
            self.problems.add(self.place(table).problem(message));
        }
    }
}

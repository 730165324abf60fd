//! Limits, as each level of a suite changes those of the level above.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use super::document::{At, Document, Problems};
use super::schema::LimitsTable;
use crate::case::StatedLimits;
use crate::error::{Result, error};
use crate::language::Languages;
use crate::runner::Limits;
use crate::text::suggest;
use crate::units::{parse_duration, parse_size};

const WALL_PER_CPU: u32 = 3;

#[derive(Clone)]
pub struct Allowance {
    pub limits: Limits,
    pub time_factors: Arc<BTreeMap<String, f64>>,
    pub stated: StatedLimits,
    wall_is_stated: bool,
}

impl Default for Allowance {
    fn default() -> Self {
        let cpu = Duration::from_secs(2);
        let (memory, output, disk) = (256 << 20, 8 << 20, 64 << 20);
        let limits = Limits { cpu, wall: cpu * WALL_PER_CPU, memory, output, processes: 64, disk };
        Self {
            limits,
            time_factors: Arc::default(),
            stated: StatedLimits::default(),
            wall_is_stated: false,
        }
    }
}

impl Allowance {
    pub fn with(
        &self,
        table: Option<&At<LimitsTable>>,
        document: &Document,
        languages: &Languages,
        problems: &mut Problems,
    ) -> Self {
        let mut new = self.clone();
        let Some(table) = table else { return new };
        let limits = &mut new.limits;

        let mut time = |text: &Option<At<String>>| {
            text.as_ref()
                .and_then(|text| problems.take(&document.place(text), parse_duration(text)))
        };
        limits.cpu = time(&table.cpu).unwrap_or(limits.cpu);
        match time(&table.wall) {
            Some(wall) => (limits.wall, new.wall_is_stated) = (wall, true),
            // An inherited wall limit must not take back the CPU time that is given here.
            None if !self.wall_is_stated || limits.cpu > self.limits.cpu => {
                let floor = if self.wall_is_stated { limits.wall } else { Duration::from_secs(1) };
                limits.wall = floor.max(limits.cpu * WALL_PER_CPU);
            }
            None => {}
        }

        new.stated.output |= table.output.is_some();
        new.stated.disk |= table.disk.is_some();
        let sizes = [
            (&table.memory, &mut limits.memory),
            (&table.output, &mut limits.output),
            (&table.disk, &mut limits.disk),
        ];
        for (text, limit) in sizes {
            if let Some(text) = text {
                *limit = problems.take(&document.place(text), parse_size(text)).unwrap_or(*limit);
            }
        }
        if let Some(processes) = &table.processes {
            limits.processes = **processes;
            if !(1..=4096).contains(&limits.processes) {
                problems.add(document.place(processes).problem("`processes` is from 1 to 4096"));
            }
        }
        for (language, factor) in table.time_factor.iter().flatten() {
            let place = document.place(factor);
            problems.take(&place, check_language(language, languages));
            if !(0.01..=1000.0).contains(&**factor) {
                problems.add(place.problem("a time factor is from 0.01 to 1000"));
            }
            Arc::make_mut(&mut new.time_factors).insert(language.clone(), **factor);
        }
        new
    }
}

pub fn check_language(name: &str, languages: &Languages) -> Result<()> {
    if languages.0.contains_key(name) {
        return Ok(());
    }
    Err(error!(Suite, "unknown language `{name}`; {}", suggest(name, languages.names())))
}

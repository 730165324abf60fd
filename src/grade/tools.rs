//! The instructor's own programs, each built once and only when it is needed.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;

use super::entrant::{self, Prepared};
use super::{Entrant, Grader};
use crate::error::{Result, error};
use crate::judge::Judgement;
use crate::report::BuildStatus;
use crate::runner::Limits;
use crate::submission::Submission;
use crate::suite::{Assignment, Project, Source, Suite};
use crate::text::clip;

type Slot = OnceLock<Result<Entrant, Judgement>>;

pub struct Tools {
    /// By assignment, and by path unless it is the reference.
    slots: HashMap<(String, Option<PathBuf>), Slot>,
}

impl Tools {
    pub fn new(suite: &Suite) -> Self {
        let keys = suite.assignments.iter().flat_map(|assignment| {
            let paths = assignment.tools().into_iter().map(|path| Some(path.to_owned()));
            paths.chain([None]).map(|path| (assignment.name.clone(), path))
        });
        Self { slots: keys.map(|key| (key, Slot::new())).collect() }
    }

    pub fn reference(
        &self,
        grader: &Grader,
        assignment: &Assignment,
    ) -> Result<&Entrant, &Judgement> {
        let slot = &self.slots[&(assignment.name.clone(), None)];
        slot.get_or_init(|| built("the reference", entrant::prepare(grader, assignment, None)))
            .as_ref()
    }

    /// A checker, an interactor or a generator.
    pub fn program(
        &self,
        grader: &Grader,
        assignment: &Assignment,
        path: &Path,
    ) -> Result<&Entrant> {
        let slot = &self.slots[&(assignment.name.clone(), Some(path.to_owned()))];
        let build = || {
            let source = entrant::instructors_source(path).map_err(Judgement::error)?;
            built(
                &path.display().to_string(),
                entrant::prepare(grader, &plain(assignment, &source), Some(&source)),
            )
        };
        slot.get_or_init(build).as_ref().map_err(|obstacle| error!(Suite, "{}", obstacle.message))
    }
}

/// The limits of a tool that may use this much processor time.
pub fn limits(grader: &Grader, cpu: Duration) -> Limits {
    let cpu = cpu.mul_f64(grader.settings.time_factor.max(1.0));
    Limits {
        cpu,
        wall: cpu + Duration::from_secs(1),
        memory: 2 << 30,
        output: 1 << 30,
        processes: 64,
        disk: 4 << 30,
    }
}

fn built(name: &str, Prepared { build, entrant }: Prepared) -> Result<Entrant, Judgement> {
    entrant.map_err(|obstacle| {
        let message = match build.status {
            BuildStatus::Failed => format!("{name} does not build:\n{}", clip(&build.log, 20)),
            _ => format!("{name} cannot be run: {}", obstacle.cause()),
        };
        Judgement { message, ..obstacle }
    })
}

/// The assignment less all that it asks of students.
fn plain(assignment: &Assignment, source: &Submission) -> Assignment {
    let has = |name: &str| source.files.iter().any(|file| file.path == name);
    let scripts = Project {
        build: ["sh", "-c", "chmod +x build && ./build && chmod +x run"].map(String::from).into(),
        run: vec!["./run".into()],
        tools: Vec::new(),
    };
    Assignment {
        starter: None,
        source: Source::Optional,
        files: Vec::new(),
        accepted_languages: Vec::new(),
        project: has("build").then_some(scripts),
        harnesses: BTreeMap::new(),
        ..assignment.clone()
    }
}

//! What is seen of a program on one case, and what is made of it. Drivers and checks share these.

mod compiler;
mod dependency;
mod ending;
mod judgement;
mod memory;
mod observation;
mod refusal;

use serde::{Deserialize, Serialize};

pub use compiler::compiler_errors;
pub use dependency::{is_cpp_as_c, missing_dependency, review_of_dependency};
pub use ending::{failure, lacks_library, with_cause};
pub use judgement::{Evidence, Judgement, MarkedBoard, Smaller};
pub use memory::{
    Authors, FRAME_FORMAT, FaultKind, MemoryFault, has_sanitizer_sought_leaks,
    has_valgrind_finished,
};
pub use observation::{Observation, Session};
pub use refusal::refusal;

use crate::runner::{Limits, RunResult};
use crate::text;

pub const LINES_SHOWN: usize = 20;

/// What came of one case.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outcome {
    pub judgement: Judgement,
    pub usage: Usage,
}

impl From<Judgement> for Outcome {
    fn from(judgement: Judgement) -> Self {
        Self { judgement, usage: Usage::default() }
    }
}

/// What a run used.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Usage {
    pub cpu_ms: Option<u64>,
    pub wall_ms: Option<u64>,
    pub memory_kib: Option<u64>,
    /// With every time factor applied.
    pub cpu_limit_ms: Option<u64>,
}

impl Usage {
    pub fn of(run: &RunResult, limits: &Limits) -> Self {
        Self {
            cpu_ms: run.cpu.map(|cpu| cpu.as_millis() as u64),
            wall_ms: Some(run.wall.as_millis() as u64),
            memory_kib: run.memory.map(|bytes| bytes / 1024),
            cpu_limit_ms: Some(limits.cpu.as_millis() as u64),
        }
    }
}

/// Output as evidence. `None` if there is none.
pub fn shown(output: &[u8]) -> Option<String> {
    (!output.is_empty()).then(|| text::clip_ends(output, LINES_SHOWN, LINES_SHOWN / 4))
}

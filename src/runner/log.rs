//! A run's line in the debug log.

use super::{Level, Limits, Request, RunError, RunResult};
use crate::text::shell_line;
use crate::units::{show_duration, show_size};

pub fn run(level: Level, request: &Request, result: &Result<RunResult, RunError>) {
    let Limits { cpu, wall, memory, output, processes, disk } = request.limits;
    tracing::debug!(
        "ran {} | isolation {} | limits: cpu {}, wall {}, memory {}, output {}, disk {}, \
         processes {processes} | {}",
        shell_line(&Vec::from_iter(request.command.iter().map(|word| word.display().to_string()))),
        level.name(),
        show_duration(cpu),
        show_duration(wall),
        show_size(memory),
        show_size(output),
        show_size(disk),
        result.as_ref().map_or_else(ToString::to_string, outcome),
    );
}

fn outcome(result: &RunResult) -> String {
    let cpu = result.cpu.map_or("unknown".into(), show_duration);
    let memory = result.memory.map_or("unknown".into(), show_size);
    let (ending, wall) = (result.ending, show_duration(result.wall));
    let ran_out = result.exhausted.map(|it| format!(", ran out of {it:?}")).unwrap_or_default();
    let busy = if result.starved { ", the machine was busy" } else { "" };
    let refused = if result.refusals.is_empty() {
        String::new()
    } else {
        format!(", was refused {}", result.refused_calls())
    };
    format!(
        "used: cpu {cpu}, wall {wall}, memory {memory} | ending {ending:?}{ran_out}{busy}{refused}"
    )
}

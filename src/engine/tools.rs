//! The instructor's own programs, each built once and only when it is needed.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::Grader;
use super::program::{self, Prepared};
use super::sandboxed::{Sandboxed, is_disturbed};
use crate::case::{Tool, ToolCall, Tools};
use crate::error::{Error, Result};
use crate::runner::{Limits, Request, RunResult, Streams};
use crate::submission::Submission;
use crate::suite::{Assignment, Project, Source, Suite};

/// By assignment, and by path unless it is the reference.
pub struct ToolBuilds(HashMap<(String, Option<PathBuf>), OnceLock<Result<Prepared>>>);

impl ToolBuilds {
    pub fn new(suite: &Suite) -> Self {
        let keys = suite.assignments.iter().flat_map(|assignment| {
            let paths = assignment.tools().into_iter().map(|path| Some(path.to_owned()));
            paths.chain([None]).map(|path| (assignment.name.clone(), path))
        });
        Self(keys.map(|key| (key, OnceLock::new())).collect())
    }

    /// A checker, an interactor or a generator. With no path, the reference.
    pub fn build(
        &self,
        grader: &Grader,
        assignment: &Assignment,
        path: Option<&Path>,
    ) -> Result<&Prepared> {
        let build = || match path
            .map(|path| program::instructors_source(assignment, path))
            .transpose()?
        {
            Some(source) => program::prepare(grader, &for_tool(assignment, &source), Some(&source)),
            None => program::prepare(grader, assignment, None),
        };
        let built = self.0[&(assignment.name.clone(), path.map(Path::to_owned))].get_or_init(build);
        built.as_ref().map_err(|error| {
            let name = path.unwrap_or(Path::new("the reference")).display();
            error.clone().context(format!("{name} cannot be run"))
        })
    }
}

/// One thread's means of running them.
pub struct ToolRunner<'a> {
    grader: &'a Grader<'a>,
    assignment: &'a Assignment,
    idle: RefCell<HashMap<PathBuf, Sandboxed<'a>>>,
    pub was_disturbed: AtomicBool,
}

impl<'a> ToolRunner<'a> {
    pub fn new(grader: &'a Grader, assignment: &'a Assignment) -> Self {
        Self { grader, assignment, idle: RefCell::default(), was_disturbed: false.into() }
    }

    fn sandboxed(&self, path: &Path) -> Result<Sandboxed<'a>> {
        let built = self.grader.tools.build(self.grader, self.assignment, Some(path))?;
        let tool = built.require(&path.display().to_string())?;
        Ok(Sandboxed::new(&tool.runnable, self.grader.settings.level))
    }
}

impl Tools for ToolRunner<'_> {
    fn limits(&self, cpu: Duration) -> Limits {
        let cpu = cpu.mul_f64(self.grader.settings.time_factor.max(1.0));
        let wall = cpu + Duration::from_secs(1);
        Limits { cpu, wall, memory: 2 << 30, output: 1 << 30, processes: 64, disk: 4 << 30 }
    }

    fn run(&self, call: &ToolCall, stdin: &[u8]) -> Result<RunResult> {
        let mut idle = self.idle.borrow_mut();
        let mut tool =
            idle.remove(call.program).map_or_else(|| self.sandboxed(call.program), Ok)?;
        let result = run(&mut tool, call, Streams::Batch(stdin), &self.was_disturbed);
        idle.insert(call.program.to_owned(), tool);
        result
    }

    fn open(&self, program: &Path) -> Result<Tool<'_>> {
        let (mut tool, was_disturbed) = (self.sandboxed(program)?, &self.was_disturbed);
        Ok(Box::new(move |call, streams| run(&mut tool, call, streams, was_disturbed)))
    }
}

fn run(
    tool: &mut Sandboxed,
    call: &ToolCall,
    streams: Streams,
    was_disturbed: &AtomicBool,
) -> Result<RunResult> {
    let is_wanted = |path: &str| call.collect.is_some_and(|folder| path.starts_with(folder));
    let request = Request {
        command: &[],
        environment: &call.variables,
        limits: call.limits,
        files: &call.files,
        tree: None,
        collect: call.collect.and(Some(&is_wanted)),
        virtual_clock: None,
        channel: false,
        laps: Default::default(),
        forks: false,
    };
    let run = tool.run(&call.arguments, request, streams);
    was_disturbed.fetch_or(is_disturbed(&run), Ordering::Relaxed);
    run.map_err(|error| Error::from(error).context(call.program.display()))
}

/// The assignment less all that it asks of students.
pub fn for_tool(assignment: &Assignment, source: &Submission) -> Assignment {
    let has = |name: &str| source.files.iter().any(|file| file.path == name);
    let scripts = Project {
        build: ["sh", "-c", "chmod +x build && ./build && chmod +x run"].map(String::from).into(),
        run: vec!["./run".into()],
        tools: Vec::new(),
    };
    Assignment {
        starter: None,
        provided: Vec::new(),
        package: None,
        source: Source::Optional,
        files: Vec::new(),
        accepted_languages: Vec::new(),
        project: has("build").then_some(scripts),
        harnesses: BTreeMap::new(),
        calls: None,
        lines: None,
        ..assignment.clone()
    }
}

//! What GitHub Actions takes from a step: annotations, a summary and outputs.

use super::{AssignmentReport, BuildStatus, Report, markdown};
use crate::text::{inert, pattern, visible};
use crate::verdict::Verdict;

/// GitHub keeps this many annotations of each kind.
const MOST_OF_A_KIND: usize = 10;
const LONGEST_MESSAGE: usize = 1000;

struct Annotation<'a> {
    is_error: bool,
    place: Option<(&'a str, usize)>,
    title: String,
    message: String,
}

/// Workflow commands, one a line. `locate` gives a submitted file's path in the repository.
pub fn annotations(report: &Report, locate: impl Fn(&str) -> Option<String>) -> String {
    let mut all: Vec<Annotation> = report.assignments.iter().flat_map(of_assignment).collect();
    all.sort_by_key(|annotation| annotation.place.is_none());
    let of_kind = |is_error| {
        all.iter().filter(move |annotation| annotation.is_error == is_error).take(MOST_OF_A_KIND)
    };
    let commands = of_kind(true).chain(of_kind(false)).map(
        |Annotation { is_error, place, title, message }| {
            let place = place.and_then(|(file, line)| {
                Some(format!("file={},line={line},", property(&locate(file)?)))
            });
            let message: String = message.chars().take(LONGEST_MESSAGE).collect();
            format!(
                "::{} {}title={}::{}\n",
                if *is_error { "error" } else { "warning" },
                place.unwrap_or_default(),
                property(title),
                data(&message)
            )
        },
    );
    commands.collect()
}

fn of_assignment<'a>(assignment: &'a AssignmentReport) -> Vec<Annotation<'a>> {
    let annotation = |verdict: Verdict,
                      place: Option<(&'a str, usize)>,
                      title: &str,
                      message: &str| Annotation {
        is_error: verdict != Verdict::NeedsReview,
        place,
        title: format!("{}: {title}", assignment.name),
        message: if message.is_empty() { verdict.name() } else { message }.to_owned(),
    };
    let build = &assignment.build;
    if build.status != BuildStatus::Ok {
        let errors = compiler_errors(&build.log, &build.files);
        let mut found: Vec<_> = errors
            .map(|(place, message)| {
                annotation(Verdict::NotRun, Some(place), "does not build", &message)
            })
            .collect();
        let verdict = assignment.cases.first().map_or(Verdict::NotRun, |case| case.verdict);
        found.extend(
            found.is_empty().then(|| annotation(verdict, None, "was not run", &build.message)),
        );
        return found;
    }
    let is_news = |verdict| ![Verdict::Passed, Verdict::NotRun].contains(&verdict);
    let mut found = Vec::new();
    for rule in assignment.rules.iter().filter(|rule| is_news(rule.verdict)) {
        let places =
            rule.places.iter().take(3).map(|place| Some((place.file.as_str(), place.line)));
        let places = places.chain(rule.places.is_empty().then_some(None));
        found
            .extend(places.map(|place| annotation(rule.verdict, place, &rule.name, &rule.message)));
    }
    let mut cases: Vec<_> = assignment.cases.iter().filter(|case| is_news(case.verdict)).collect();
    cases.dedup_by_key(|case| (case.criterion.clone(), case.verdict));
    found
        .extend(cases.iter().map(|case| annotation(case.verdict, None, &case.name, &case.message)));
    found
}

/// The errors in a log that name a line of one of `files`.
fn compiler_errors<'a>(
    log: &'a str,
    files: &'a [String],
) -> impl Iterator<Item = ((&'a str, usize), String)> {
    let forms = [
        pattern!(r"(?m)^(?<file>.+?):(?<line>\d+):(?:\d+:)? (?:fatal )?error: (?<message>.*)"),
        pattern!(r"(?m)^error(?:\[\w+\])?: (?<message>.*)\n\s*--> (?<file>.+?):(?<line>\d+)"),
        pattern!(
            r#"File "(?<file>[^"]+)", line (?<line>\d+)\n(?:.*\n){0,4}?(?<message>\w+Error: .*)"#
        ),
        pattern!(r"(?<message>\w+Error: .*) \((?<file>[^()]+), line (?<line>\d+)\)"),
        pattern!(r"(?m)^(?<file>.+):(?<line>\d+)\n(?:.*\n){0,4}?(?<message>SyntaxError: .*)"),
    ];
    forms.into_iter().flat_map(|form| form.captures_iter(log)).filter_map(|found| {
        let is_named = |file: &&String| {
            found["file"] == ***file
                || found["file"].ends_with(&format!("/{file}"))
                || file.ends_with(&format!("/{}", &found["file"]))
        };
        Some((
            (files.iter().find(is_named)?.as_str(), found["line"].parse().ok()?),
            found["message"].to_owned(),
        ))
    })
}

fn data(text: &str) -> String {
    inert(&visible(text)).replace('%', "%25").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}

/// For a summary file that holds `used` bytes already.
pub fn summary(report: &Report, used: usize) -> String {
    markdown::render(report, markdown::GITHUB_LIMIT.saturating_sub(used))
}

/// The score is empty while it is undecided.
pub fn outputs(report: &Report) -> String {
    let total = &report.total;
    let score = total.score().map(|score| score.to_string()).unwrap_or_default();
    format!(
        "score={score}\nscore_certain={}\nmax_score={}\nstatus={}\n",
        total.score_certain(),
        total.max_score(),
        report.standing().name()
    )
}

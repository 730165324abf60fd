//! JUnit XML, in the shape that GitLab and the common GitHub actions read.

use std::collections::HashMap;
use std::io;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::feedback::{self, Feedback};
use super::text::plain;
use super::{AssignmentReport, BuildStatus, Report};
use crate::text::one_line;
use crate::verdict::Verdict;

/// GitLab takes no file over 30 MB. Past this much detail, failures have their message alone.
const MOST_DETAIL: usize = 4 << 20;

struct Test {
    class: String,
    name: String,
    milliseconds: u64,
    /// The element that gives its verdict, if it did not pass.
    element: Option<&'static str>,
    kind: &'static str,
    message: String,
    detail: String,
}

pub fn render(report: &Report) -> String {
    let mut room = MOST_DETAIL;
    let suites: Vec<Vec<Test>> =
        report.assignments.iter().map(|assignment| tests(assignment, &mut room)).collect();
    let mut writer = Writer::new_with_indent(Vec::new(), ' ', 2);
    // Writing to memory cannot fail.
    _ = write(&mut writer, report, &suites);
    // GitLab would take this marker for a link to a file.
    String::from_utf8_lossy(&writer.into_inner()).replace("[[ATTACHMENT|", "[[ATTACHMENT\\|") + "\n"
}

fn tests(assignment: &AssignmentReport, room: &mut usize) -> Vec<Test> {
    let mut test =
        |class: &str, name: &str, verdict: Verdict, message: &str, detail: &dyn Fn() -> String| {
            let element = match verdict {
                Verdict::Passed => None,
                Verdict::GraderError => Some("error"),
                Verdict::NotRun | Verdict::NeedsReview => Some("skipped"),
                _ => Some("failure"),
            };
            let detail = if element.is_some() && *room > 0 { detail() } else { String::new() };
            *room = room.saturating_sub(detail.len());
            let message = one_line(if message.is_empty() { verdict.name() } else { message });
            let class = one_line(format!("{}.{class}", assignment.name));
            Test {
                class,
                name: one_line(name),
                milliseconds: 0,
                element,
                kind: verdict.name(),
                message,
                detail,
            }
        };
    let mut tests = Vec::new();
    if assignment.build.status != BuildStatus::Ok {
        let verdict =
            assignment.cases.iter().map(|case| case.verdict).find(|verdict| verdict.is_undecided());
        let detail = || plain(feedback::build(assignment).iter().flat_map(|item| &item.blocks));
        tests.push(test(
            "build",
            "builds",
            verdict.unwrap_or(Verdict::WrongAnswer),
            &assignment.build.message,
            &detail,
        ));
    }
    let hints: HashMap<&String, Option<&str>> =
        assignment.criteria.iter().map(|each| (&each.name, each.hint.as_deref())).collect();
    for case in &assignment.cases {
        let hint = hints
            .get(&case.criterion)
            .copied()
            .flatten()
            .filter(|_| case.verdict != Verdict::NotRun);
        let test = test(&case.criterion, &case.name, case.verdict, &case.message, &|| {
            plain([&feedback::explain(case, hint)])
        });
        tests.push(Test { milliseconds: case.usage.wall_ms.unwrap_or(0), ..test });
    }
    for rule in &assignment.rules {
        tests.push(test("rules", &rule.name, rule.verdict, &rule.message, &|| {
            plain([&feedback::explain_rule(rule)])
        }));
    }
    tests
}

fn write(writer: &mut Writer<Vec<u8>>, report: &Report, suites: &[Vec<Test>]) -> io::Result<()> {
    let feedback = Feedback::new(report);
    writer.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    let all = counts(format!("{}: {}", feedback.heading, feedback.total), suites.iter().flatten());
    writer.create_element("testsuites").with_attributes(borrowed(&all)).write_inner_content(
        |writer| {
            for (section, tests) in feedback.sections.iter().zip(suites) {
                let own = counts(section.title.clone(), tests.iter());
                writer
                    .create_element("testsuite")
                    .with_attributes(borrowed(&own))
                    .write_inner_content(|writer| {
                        tests.iter().try_for_each(|test| write_test(writer, test))?;
                        let summary = format!(
                            "{}\nscore: {}\n{}",
                            feedback.heading, section.score, feedback.summary
                        );
                        writer
                            .create_element("system-out")
                            .write_text_content(BytesText::new(summary.trim_end()))
                            .map(drop)
                    })?;
            }
            Ok(())
        },
    )?;
    Ok(())
}

fn write_test(writer: &mut Writer<Vec<u8>>, test: &Test) -> io::Result<()> {
    let attributes = [
        ("classname", test.class.clone()),
        ("name", test.name.clone()),
        ("time", seconds(test.milliseconds)),
    ];
    let element = writer.create_element("testcase").with_attributes(borrowed(&attributes));
    let Some(verdict) = test.element else { return element.write_empty().map(drop) };
    let written = element.write_inner_content(|writer| {
        let verdict = writer
            .create_element(verdict)
            .with_attributes([("message", test.message.as_str()), ("type", test.kind)]);
        verdict.write_text_content(BytesText::new(&test.detail)).map(drop)
    });
    written.map(drop)
}

fn counts<'a>(
    name: String,
    tests: impl Iterator<Item = &'a Test> + Clone,
) -> [(&'static str, String); 6] {
    let count =
        |element| tests.clone().filter(|test| test.element == Some(element)).count().to_string();
    [
        ("name", name),
        ("tests", tests.clone().count().to_string()),
        ("failures", count("failure")),
        ("errors", count("error")),
        ("skipped", count("skipped")),
        ("time", seconds(tests.clone().map(|test| test.milliseconds).sum())),
    ]
}

fn borrowed<'a>(attributes: &'a [(&'a str, String)]) -> impl Iterator<Item = (&'a str, &'a str)> {
    attributes.iter().map(|(name, value)| (*name, value.as_str()))
}

fn seconds(milliseconds: u64) -> String {
    format!("{:.3}", milliseconds as f64 / 1000.0)
}

//! Shows which case catches which wrong sample.

use unicode_width::UnicodeWidthStr;

use crate::report::AssignmentReport;
use crate::verdict::Verdict;

const KEY: &str = "W wrong answer, C crashed, T time, I idle, M memory, O output, ? undecided, - not run, . passed";
/// Past this many cases and rules, only those that catch something get a row.
const MOST_ROWS: usize = 100;

/// A row for each case and rule, and a numbered column for each sample.
pub fn draw(samples: &[(&str, &AssignmentReport)]) -> String {
    let columns: Vec<Vec<(&str, Verdict)>> =
        samples.iter().map(|(_, report)| verdicts(report)).collect();
    let names: Vec<&str> = columns.iter().take(1).flatten().map(|(name, _)| *name).collect();
    let margin = names.iter().map(|name| name.width()).max().unwrap_or(0);
    let cell = samples.len().to_string().len() + 1;
    let row = |name: &str, cells: Vec<String>| {
        let cells: String = cells.iter().map(|text| format!("{text:>cell$}")).collect();
        format!("  {name}{} {cells}", " ".repeat(margin - name.width()))
    };
    let mut lines = vec![row("", (1..=samples.len()).map(|number| number.to_string()).collect())];
    for (index, name) in names.iter().enumerate() {
        let found = columns.iter().map(|column| column.get(index));
        let letters: Vec<char> = found.map(|row| row.map_or('-', |row| letter(row.1))).collect();
        if names.len() <= MOST_ROWS || letters.iter().any(|letter| !".-".contains(*letter)) {
            lines.push(row(name, letters.iter().map(char::to_string).collect()));
        }
    }
    lines.push(format!("\n  {KEY}\n"));
    let width = samples.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
    lines.extend(samples.iter().zip(1..).map(|((name, report), number)| {
        format!("  {number:>cell$}  {name:width$}  {}", report.total)
    }));
    lines.join("\n")
}

fn verdicts(report: &AssignmentReport) -> Vec<(&str, Verdict)> {
    let cases = report.cases.iter().map(|case| (case.name.as_str(), case.verdict));
    cases.chain(report.rules.iter().map(|rule| (rule.name.as_str(), rule.verdict))).collect()
}

fn letter(verdict: Verdict) -> char {
    match verdict {
        Verdict::Passed => '.',
        Verdict::WrongAnswer => 'W',
        Verdict::Crashed => 'C',
        Verdict::TimeLimit => 'T',
        Verdict::IdleLimit => 'I',
        Verdict::MemoryLimit => 'M',
        Verdict::OutputLimit => 'O',
        Verdict::NotRun => '-',
        Verdict::NeedsReview | Verdict::GraderError => '?',
    }
}

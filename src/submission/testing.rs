//! Tells a student's own tests by what they do: they check other code, and take no input.

use std::collections::HashSet;

use regex::Regex;

use super::SourceFile;
use super::programs::{Program, starts_by_name};
use crate::case::{Case, Data, Driver};
use crate::suite::Assignment;
use crate::syntax::{self, Grammar};
use crate::text::pattern;

const DEEPEST_CALL: usize = 12;
const MOST_FUNCTIONS: usize = 500;

/// A quick first look, which spares comparing each program with every other.
pub fn may_be_test(program: &Program) -> bool {
    let entry = program.entry();
    !reads_input(&entry.code) && (program.files.len() > 1 || asserts(entry) || has_framework(entry))
}

pub fn asserts(file: &SourceFile) -> bool {
    file.words.iter().any(|word| word.starts_with("assert") || word == "subprocess")
}

/// Whether `program` is there to try out `other`, which could be graded without it.
pub fn is_test_of(program: &Program, other: &Program, assignment: &Assignment) -> bool {
    let (entry, tested) = (program.entry(), other.entry());
    if entry.path == tested.path
        || !may_be_test(program)
        || !other.is_whole(assignment)
        || has_framework(tested)
    {
        return false;
    }
    // An answer may have its own tests at the bottom.
    let harness = assignment.harnesses.get(&program.language);
    if program.called_names(assignment) > 0
        || harness.is_some_and(|it| parts(entry).iter().any(|(name, _)| *name == it.function))
    {
        return false;
    }
    let mut own = program.files.iter().filter(|file| !other.has_file(&file.path));
    let uses_it = program.has_file(&tested.path);
    let shares_code = program.files.iter().any(|file| other.has_file(&file.path));
    let takes_input = || other.files.iter().any(|file| reads_input(&file.code));
    if has_framework(entry) {
        return shares_code
            || takes_input()
            || harness.is_some_and(|it| other.defines(&it.function));
    }
    // A module that reads as it is imported does so for the program that imports it.
    let can_be_tested = if uses_it {
        tested.declares_start()
            || (asserts(entry) && ["print", "log"].iter().any(|it| tested.words.contains(*it)))
    } else {
        asserts(entry) || shares_code
    };
    let is_the_work = starts_by_name(&entry.path, assignment) && !asserts(entry);
    can_be_tested && !is_the_work && gives_input(assignment) && takes_input() && {
        let readers = readers(program);
        !own.any(|file| reads_input(&file.code) || readers.iter().any(|it| calls(file, it)))
    }
}

/// Where no case gives any input, it says nothing of a program that it takes none.
pub fn gives_input(assignment: &Assignment) -> bool {
    assignment.cases.iter().any(|Case { input, driver, .. }| {
        let is_empty = matches!(&input.stdin, Data::Inline(bytes) if bytes.is_empty());
        let is_given = !is_empty || !input.arguments.is_empty() || input.generated.is_some();
        is_given || !matches!(driver, Driver::Pipes)
    })
}

/// Whether it is written for a test framework, or feeds other code its input, and reads none itself.
pub fn has_framework(file: &SourceFile) -> bool {
    let is_marked = match file.grammar {
        Some(Grammar::Python) => pattern!(
            r"(?m)^\s*(import|from)\s.*\b(unittest|pytest|nose2?|hypothesis)\b|\bdoctest\.test(mod\(\w|file)|^def test_\w*\(\)(?s:.*)\bassert\b|\bstdin\s*=\s*(io\.)?StringIO"
        )
        .is_match(&file.code),
        Some(Grammar::Java) => {
            pattern!(r"\b(org\.junit|junit\.framework|org\.testng|System\.setIn)\b").is_match(&file.code)
        }
        Some(Grammar::JavaScript) => pattern!(
            r#"['"](node:test|mocha|chai|vitest|@jest/globals)['"]|(?m)^(describe|test|it)\(\s*['"`]"#
        )
        .is_match(&file.text),
        Some(Grammar::C | Grammar::Cpp) => file.includes().any(|header| {
            pattern!(r"^(gtest|gmock|catch2|CUnit|criterion|cppunit|boost/test)/|\b(catch\w*\.hpp|(doctest|unity|cmocka|acutest)\.h)$")
                .is_match(header)
        }),
        Some(Grammar::Rust) | None => false,
    };
    is_marked && !reads_input(&file.code)
}

/// Whether code takes input from stdin or its arguments.
pub fn reads_input(code: &str) -> bool {
    let reads = pattern!(
        r"(?x) \b(input|raw_input|scanf|scanf_s|getchar|gets|readFileSync|createInterface|readln)\s*\(
        | \bstdin\s*[.():] | \(\s*System\.in\b | \b(cin|fileinput|argparse|StdIn)\b | \bopen\s*\(\s*0
        | \b(argv|args)\s*\[ | \.argv\b | \benv::args | \bread\s*\(\s*(0|STDIN_FILENO) | \bin\s+sys\.stdin"
    );
    reads.is_match(code)
}

fn calls(file: &SourceFile, name: &str) -> bool {
    // A Java class has a `main` of its own, so only `Other.main` is a call.
    match (name, file.grammar) {
        ("main", Some(Grammar::Java)) => file.code.contains(".main("),
        ("main", Some(Grammar::C | Grammar::Cpp | Grammar::Rust)) => false,
        _ => file.words.contains(name),
    }
}

/// The functions, classes and variables through which the program's modules take input.
fn readers(program: &Program) -> HashSet<&str> {
    let parts: Vec<(&str, &str)> = program.files[1..].iter().flat_map(|file| parts(file)).collect();
    let mut readers = HashSet::new();
    for _ in 0..DEEPEST_CALL {
        let reads =
            |body: &str| reads_input(body) || syntax::words(body).any(|it| readers.contains(it));
        let found: HashSet<&str> =
            parts.iter().filter(|part| reads(part.1)).map(|part| part.0).collect();
        if std::mem::replace(&mut readers, found).len() == readers.len() {
            break;
        }
    }
    readers
}

/// The names that a file defines, each with its code.
fn parts(file: &SourceFile) -> Vec<(&str, &str)> {
    let code = file.code.as_str();
    let names = |head: &Regex| -> Vec<_> {
        head.captures_iter(code).filter_map(|found| found.get(1)).take(MOST_FUNCTIONS).collect()
    };
    let mut parts = Vec::new();
    if file.grammar == Some(Grammar::Python) {
        let heads = names(pattern!(r"(?m)^(?:async\s+)?(?:def\s+|class\s+)?(\w+)"));
        for (index, name) in heads.iter().enumerate() {
            let end = heads.get(index + 1).map_or(code.len(), |next| next.start());
            parts.push((name.as_str(), &code[name.end()..end]));
        }
    } else {
        let head =
            pattern!(r"\b(\w+)\s*(?:=\s*(?:async\s*)?(?:function\s*)?)?\([^(){};]*\)[^(){};]*\{");
        for name in names(head) {
            let (rest, mut depth) = (&code[name.end()..], 0);
            let end = rest.bytes().position(|byte| {
                depth += i32::from(byte == b'{') - i32::from(byte == b'}');
                byte == b'}' && depth == 0
            });
            parts.push((name.as_str(), &rest[..end.unwrap_or(rest.len())]));
        }
        let streams =
            pattern!(r"\b(\w+)\s*=\s*((?:new|require|fs|readline)\b[^;]*)").captures_iter(code);
        parts.extend(streams.map(|found| found.extract().1).map(|[name, value]| (name, value)));
    }
    parts.retain(|(name, _)| !syntax::is_in(name, "if for while switch catch import from print"));
    parts
}

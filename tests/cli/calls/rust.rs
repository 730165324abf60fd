//! Calls in Rust.

use super::*;

/// Grades the files on calls, each with its keys and the reason to expect.
#[track_caller]
fn check(settings: &str, files: &[(&str, &str)], table: &[(&str, &str, &str)]) -> Value {
    let calls = Vec::from_iter(table.iter().map(|&(call, keys, _)| (call, keys)));
    let report = grade(&suite(settings, &calls), files);
    assert_reasons(&report, &Vec::from_iter(table.iter().map(|row| row.2)));
    report
}

const SIGNATURES: &str = r#"#![deny(warnings)]
#![forbid(unsafe_code)]
use std::collections::*;
type Grid = Vec<Vec<i32>>;
type Result<T> = std::result::Result<T, String>;
fn unused() {}
fn digit_sum(n: u128) -> u8 { n.to_string().bytes().map(|it| it - b'0').sum() }
fn longest<'a>(words: &[&'a str], _: &String) -> Option<&'a str> { words.iter().copied().max_by_key(|it| it.len()) }
fn corner(grid: &mut Grid, (x, y): (usize, usize)) -> Result<i32> { Ok(grid[y][x]) }
fn group(all: HashMap<char, VecDeque<bool>>) -> BTreeMap<char, HashSet<bool>> {
    all.into_iter().map(|(key, values)| (key, values.into_iter().collect())).collect()
}
fn half(n: Option<Box<f32>>) -> Option<f32> { n.map(|n| *n / 2.0) }
fn swap([a, b]: [i8; 2]) -> (i8, i8) { (b, a) }
fn evens(limit: u32) -> impl Iterator<Item = u32> { (0..limit).step_by(2) }
fn sorted<T: Ord + Clone>(all: &[T]) -> Vec<T> { let mut all = all.to_vec(); all.sort(); all }
fn total<T>(all: impl IntoIterator<Item = T>) -> T where T: std::iter::Sum + Copy { all.into_iter().sum() }
fn shout(text: impl AsRef<str>) -> String { text.as_ref().to_uppercase() }
mod outer { mod inner { fn hidden_away() -> bool { true } } }
impl Solution { pub fn twice(n: i32) -> i32 { 2 * n } fn thrice(&mut self, n: i32) -> i32 { 3 * n } }
#[cfg(test)]
mod tests { fn only_in_tests() -> i32 { 1 } fn twice(n: i32) -> i32 { n } }
// The last line has no end."#;

#[test]
fn arguments_fit_the_signature_that_the_student_wrote() {
    let table = [
        ("digitSum(200000000000000000000000000000000000001)", "3", ""),
        ("longest(['a', 'été'], '')", "'été'", ""),
        ("longest([], '')", "None", ""),
        ("corner([[1, 2]], [1, 0])", "2", ""),
        ("group({'a': [True, True], 'b': []})", "{'a': {True}, 'b': set()}", ""),
        ("half(0.2)", "0.1", ""),
        ("swap((1, -2))", "[-2, 1]", ""),
        ("evens(5)", "[0, 2, 4]", ""),
        ("sorted([10, 9])", "[9, 10]", ""),
        ("sorted(['b', 'a'])", "['a', 'b']", ""),
        ("total([1, 2])", "3", ""),
        ("total([1, 2.5])", "3.5", ""),
        ("shout('a')", "'A'", ""),
        ("hidden_away()", "True", ""),
        ("twice(4)", "8", ""),
        ("thrice(4)", "12", ""),
        ("twice(5000000000)", "0", "wrong-parameters"),
        ("twice(4.0)", "8", "wrong-parameters"),
        ("twice(1, 2)", "0", "wrong-parameters"),
        ("swap([1, 2, 3])", "[]", "wrong-parameters"),
        ("only_in_tests()", "1", "no-such-function"),
    ];
    check("", &[("src/lib.rs", SIGNATURES)], &table);
}

const HABITS: &str = r#"use std::sync::atomic::{AtomicI32, Ordering};
static CALLS: AtomicI32 = AtomicI32::new(0);
fn first(all: Vec<i32>) -> i32 { all[0] }
#[derive(Debug)] struct Any;
impl PartialEq<i32> for Any { fn eq(&self, _: &i32) -> bool { true } }
enum Refusal { Negative }
fn root(n: f64) -> Result<f64, Refusal> { if n < 0.0 { Err(Refusal::Negative) } else { Ok(n.sqrt()) } }
fn echo() { print!("{}!", std::io::stdin().lines().next().unwrap().unwrap()); }
fn count() -> i32 { std::thread::spawn(|| loop {}); CALLS.fetch_add(1, Ordering::SeqCst) + 1 }
fn leave() -> i32 { std::process::exit(0) }
fn refuse() -> ! { panic!("no") }
fn spin() -> i32 { loop {} }
fn any() -> Any { Any }
fn find() -> Option<Any> { None }
fn take(_: &Any) -> i32 { 1 }
fn apply(f: impl Fn(i32) -> i32) -> i32 { f(1) }
fn endless() -> impl Iterator<Item = u64> { 0.. }
mod a { pub fn rival() -> i32 { 1 } }
mod b { pub fn rival() -> i32 { 2 } }
fn main() -> std::io::Result<()> { println!("main"); Ok(()) }"#;

#[test]
fn each_call_stands_alone_and_tricks_earn_nothing() {
    let table = [
        ("first([])", "1", "exception"),
        ("first([])", "raises = 'panic'", ""),
        ("root(-1)", "raises = 'Refusal'", ""),
        ("refuse()", "raises = 'panic'", ""),
        ("root(4)", "2", ""),
        ("echo()", "stdin = \"hi\\n\"\nstdout = 'hi!'", ""),
        ("count()", "1", ""),
        ("count()", "1", ""),
        ("leave()", "1", "ended-early"),
        ("spin()", "returns = 1\nlimits = { cpu = '300ms' }", "time-limit"),
        ("any()", "1", "different-value"),
        ("find()", "None", ""),
        ("take(1)", "1", "unclear-call"),
        ("apply(1)", "1", "unclear-call"),
        ("rival()", "1", "unclear-call"),
        ("endless()", "[]", "value-too-large"),
    ];
    let report = check("", &[("mine.rs", HABITS)], &table);
    assert!(cases(&report)[0].to_string().contains("mine.rs:3"), "{report:#}");
    assert!(!report.to_string().contains("grader_call"), "{report:#}");
}

const STACK: &str = "use crate::LIMIT;
pub struct Stack { items: Vec<i32> }
impl Stack {
    pub fn new() -> Self { Self { items: Vec::with_capacity(LIMIT) } }
    fn push(&mut self, item: i32) { self.items.push(item) }
    fn pop(&mut self) -> i32 { self.items.pop().expect(\"empty\") }
}";

#[test]
fn code_sees_the_students_modules_and_a_missing_method_costs_its_own_case() {
    let files = [
        ("src/main.rs", "mod lists;\nconst LIMIT: usize = 4;\nfn main() {}"),
        ("src/lists/mod.rs", "mod stack;"),
        ("src/lists/stack.rs", STACK),
        ("extra.rs", "fn twice(n: i32) -> i32 { 2 * n }"),
    ];
    let table = [
        ("let mut s = Stack::new();\ns.push(1);\ns.peek()", "1", "build-failed"),
        (
            "use std::cell::RefCell;\nlet s = RefCell::new(Stack::new());\ns.borrow_mut().push(2);\ns.borrow_mut().pop()",
            "2",
            "",
        ),
        ("let mut s = Stack::new();\ns.pop();\ns.pop()", "raises = 'panic'", "exception"),
        ("Stack::new().pop()", "raises = 'panic'\nhidden = true", ""),
        ("twice(2)", "4", ""),
        // The library's type does not stand in for one that the student left out.
        ("LinkedList::<i32>::new().len()", "0", "build-failed"),
    ];
    let report = check("languages = ['rust']", &files, &table);
    let first = cases(&report)[0].to_string();
    assert!(first.contains("--> call:3:3") && !first.contains("grader_"), "{first}");
}

#[test]
fn a_file_that_does_not_build_is_shown_its_own_errors() {
    let folder = Folder::with(&[
        ("t.toml", &suite("", &[("twice(2)", "4")])),
        ("open.rs", "fn twice(n: i32) -> i32 {\n    2 * n\n"),
        (
            "moved.rs",
            "fn twice(n: i32) -> i32 { 2 * n }\nfn main() { let a = vec![1]; drop(a); drop(a); }",
        ),
    ]);
    let run = |file: &str| folder.grader(&format!("run --suite t.toml {file}")).exits(1);
    run("open.rs").says("unclosed delimiter").never_says("main");
    run("moved.rs").says("moved value").never_says("grader_");
}

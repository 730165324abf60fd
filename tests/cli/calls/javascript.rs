//! Calls in JavaScript.

use super::{assert_passes, assert_reasons, grade, suite};
use crate::support::*;

const JAVASCRIPT: &str = "languages = ['javascript']";

/// Grades each call, and compares its reason with the last of the three.
#[track_caller]
fn check(files: &[(&str, &str)], calls: &[(&str, &str, &str)]) -> serde_json::Value {
    let cases = Vec::from_iter(calls.iter().map(|&(call, rest, _)| (call, rest)));
    let report = grade(&suite(JAVASCRIPT, &cases), files);
    assert_reasons(&report, &Vec::from_iter(calls.iter().map(|call| call.2)));
    report
}

#[test]
fn values_are_read_by_their_real_data() {
    if !has(&["node"]) {
        return;
    }
    let work = r#"
const same = (value) => value;
const kinds = (...all) => all.map((it) => it.constructor.name);
class Point { valueOf() { return 1; } }
function circle() { const items = []; items.push(items); return items; }
function* count(n) { for (let i = 0; i !== n; i++) yield i; }
async function* slowly() { yield 1; }
const later = (x) => new Promise((done) => setTimeout(done, 5, x));
async function refuse() { throw new RangeError("no"); }
function complain() { throw "no"; }
class Empty extends RangeError {}
"#;
    let all = "[None, True, -3, 0.1, 1e300, 'é\\n', {2}, {'__proto__': {}}, {3: []}, 12345678901234567890123]";
    check(
        &[("a.js", work)],
        &[
            (&format!("same({all})"), all, ""),
            ("kinds((1,), {'a': 1}, {1: 1}, {1})", "['Array', 'Object', 'Map', 'Set']", ""),
            ("same(1)", "True", "different-value"),
            ("[new Int8Array([1]), new Float32Array([0.1]), undefined]", "[[1], [0.1], None]", ""),
            ("new Point()", "{}", "different-value"),
            ("new Proxy([], {})", "[]", "different-value"),
            ("count(2)", "[0, 1]", ""),
            ("slowly()", "[1]", ""),
            ("later(2)", "2", ""),
            ("const x = await later(2);\nx + 1", "3", ""),
            ("new Promise(() => {})", "None", "different-value"),
            ("refuse()", "raises = 'RangeError'", ""),
            ("complain()", "raises = 'string'", ""),
            ("(() => { throw new Empty(); })()", "raises = 'RangeError'", ""),
            ("circle()", "[]", "value-too-large"),
            ("count(-1)", "[]", "value-too-large"),
        ],
    );
}

#[test]
fn a_function_is_found_in_any_style() {
    if !has(&["node"]) {
        return;
    }
    let calls = suite("", &[("add_up([1, 2])", "3")]);
    let sum = "{ return x.reduce((a, b) => a + b, 0); }";
    for (name, text) in [
        ("my work.js", "#!/usr/bin/env node\n'use strict'\nfunction addUp(x) SUM"),
        ("a.js", "let addUp = async (x) => SUM // adds\nconsole.log(addUp([1])) // tries"),
        ("a.js", "exports.addUp = function (x) SUM"),
        ("a.cjs", "module.exports = (x) => SUM"),
        ("a.js", "const Tools = { sum(x) SUM, addUp(x) { return this.sum(x); } };"),
        ("a.js", "class Tools { static addUp(x) SUM }"),
        ("a.js", "class Solution { addUp(x) SUM }"),
        ("a.js", "function Solution() {}\nSolution.prototype.addUp = function (x) SUM"),
        (
            "my work.js",
            "import fs from 'fs';\nconst addUp = (x) => SUM\nawait new Promise(() => {});",
        ),
        ("a.mjs", "export default function (x) SUM"),
        ("a.js", "export const addUp = (x) => SUM\nprocess.exit(1);"),
    ] {
        assert_passes(&grade(&calls, &[(name, &text.replace("SUM", sum))]));
    }
    let helper = format!("console.log(1);\nprocess.exit();\nexports.sum = (x) => {sum}");
    let user = "const { sum } = require('./lib/tools');\nfunction addUp(x) { return sum(x); }";
    assert_passes(&grade(&calls, &[("a.js", user), ("lib/tools.js", &helper)]));
    let stack = "export default class Stack { size() { return 0; } }";
    check(
        &[("stack.js", stack)],
        &[("import S from './stack.js';\nnew S().size() + new Stack().size()", "0", "")],
    );
}

#[test]
fn top_level_code_costs_nothing() {
    if !has(&["node"]) {
        return;
    }
    let work = r#"
const fs = require("fs");
const prompt = require("not-installed")();
const lines = fs.readFileSync(0, "utf8").split("\n");
const reader = require("readline").createInterface({ input: process.stdin });
reader.on("line", (line) => console.log(line));
while (true) { try { prompt("Size? "); break; } catch {} }
console.log("Welcome")
null.x
const RATES = [];
for (let i = 0; i < 3; i++) { RATES.push(i * 10); console.log("ready"); }
const rate = (i) => RATES[i];
const fib = (n) => (n < 2 ? n : fib(n - 1) + fib(n - 2));
let id = 0;
function nextId() { return ++id; }
function ask() { console.log(fs.readFileSync(0, "utf8") * 2); }
function spin() { for (;;); }
const slow = fib(80);
nextId();
spin();
setInterval(() => {}, 1);
Promise.reject(new Error("left"));
process.exit(2);
throw new Error("end");
class Last { size() { return 1; } }
"#;
    check(
        &[("a.js", work)],
        &[
            ("rate(2)", "returns = 20\nstdout = ''", ""),
            ("fib(10)", "55", ""),
            ("next_id()", "1", ""),
            ("nextId();\nnextId() + RATES[1]", "12", ""),
            ("ask()", "stdin = '21'\nstdout = \"42\\n\"", ""),
            ("new Last().size()", "1", ""),
        ],
    );
}

#[test]
fn failures_are_told_apart() {
    if !has(&["node"]) {
        return;
    }
    let work = r#"
const lib = require("not-installed");
const LIMIT = JSON.parse("{");
const count = 0;
function fails(x) { return x.y.z; }
function limited() { return LIMIT.most; }
function bump() { count = 1; return count; }
function uses() { try { return lib.one(); } catch { return 0; } }
function leaves() { process.exit(0); }
function endless() { return endless() + 1; }
function talks() { for (let i = 0; i < 300; i++) console.log("x".repeat(999)); }
"#;
    let talk = format!("stdout = '''\n{}'''", format!("{}\n", "x".repeat(999)).repeat(300));
    let report = check(
        &[("a.js", work)],
        &[
            ("fails(1)", "0", "exception"),
            ("limited()", "raises = 'TypeError'", "exception"),
            ("bump()", "1", "exception"),
            ("uses()", "1", "missing-dependency"),
            ("leaves()", "None", "ended-early"),
            ("endless()", "1", "stack-overflow"),
            ("escape('a')", "'a'", "no-such-function"),
            ("new Absent().size()", "raises = 'Error'", "wrong-parameters"),
            ("talks()", &talk, ""),
        ],
    );
    let shown = cases(&report)[0].to_string();
    assert!(shown.contains("at fails (a.js:5)") && !shown.contains(".grader"), "{shown}");
    let imports = "import lib from 'not-installed';\nexport const one = () => lib.one();";
    check(&[("a.js", imports)], &[("one()", "1", "missing-dependency")]);
}

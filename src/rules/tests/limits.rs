use std::time::{Duration, Instant};

use super::{outcome, read};
use crate::rules::{Constructs, Rule, check, search_shape};
use crate::syntax::Grammar::{self, *};
use crate::syntax::definitions;

const GRAMMARS: [Grammar; 6] = [C, Cpp, Java, Python, Rust, JavaScript];

/// Runs everything on a source, and returns the outcome of `recursive`.
fn survive(grammar: Grammar, source: &str) -> String {
    let began = Instant::now();
    let outline = read(grammar, source);
    let listed = Constructs {
        calls: vec!["f".into(), String::new()],
        imports: vec!["a.b".into()],
        loops: true,
    };
    let rules = [
        Rule::NoGlobals { static_locals: true },
        Rule::Backtracking,
        Rule::NoWastedSearch,
        Rule::Forbid(listed.clone()),
        Rule::Require(listed),
    ];
    for rule in rules {
        check(&rule, &outline, None);
    }
    search_shape(&outline, "sudoku");
    definitions(grammar, source);
    assert!(began.elapsed() < Duration::from_secs(60), "{grammar:?} is slow on {source:.80}");
    outcome(&check(&Rule::Recursive, &outline, None))
}

#[test]
fn deep_nesting_overflows_no_stack() {
    let nests = [
        ("(", ")"),
        ("{", "}"),
        ("f(", ")"),
        ("x=>", ""),
        ("if(x)", ""),
        ("for(;;)f(),", ""),
        ("a.b", "[0]"),
        ("1+", ""),
    ];
    for grammar in GRAMMARS {
        for (open, close) in nests {
            survive(grammar, &format!("{}x{}", open.repeat(400), close.repeat(400)));
        }
    }
    let source = format!("int main() {{ {}{} }}", "for (;;) {".repeat(400), "}".repeat(400));
    assert_eq!(survive(Cpp, &source), "doubtful");
}

#[test]
fn long_chains_of_calls_are_followed() {
    let chain: String = (0..5000)
        .map(|n| format!("def f{n}(x):\n    for y in x: f{}(y)\n", (n + 1) % 5000))
        .collect();
    assert_eq!(survive(Python, &(chain + "f0(1)\n")), "kept");
}

#[test]
fn what_passes_the_limits_is_doubtful() {
    assert_eq!(survive(Python, &"x = 1\n".repeat(200_000)), "doubtful");
    let doubling: String = (0..40).map(|n| format!("#define M{n} M{0} M{0}\n", n + 1)).collect();
    assert_eq!(survive(C, &(doubling + "int main(void) { M0 }")), "doubtful");
}

#[test]
fn every_cut_of_a_program_is_survived() {
    let source = "#if é\nclass Ä { def f(a, b=[]): for (x of q) { q.push(f(q.pop()[1:])); é += 'ü\" } fn main() { m!(\0 /*";
    for grammar in GRAMMARS {
        for (at, _) in source.char_indices() {
            survive(grammar, &source[..at]);
            survive(grammar, &source[at..]);
        }
    }
}

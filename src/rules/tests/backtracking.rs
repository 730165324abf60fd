use std::collections::HashMap;

use regex::{Captures, Regex};

use super::{expect, outcome, read};
use crate::rules::{Rule, check};
use crate::syntax::Grammar::{self, *};
use crate::syntax::facts::RegionKind;
use crate::syntax::{is_in, words};

/// Names that suggest what the code does not do.
const MISLEADING: &str = "print_tree next_perm enqueue dequeue parent visited undo backtrack solve fib merge_sort \
    random_guess is_safe children copy_board stack queue length_of";

/// Holds each program of a file to a rule: as it is, renamed in three ways, and with output added.
fn expect_always(rule: &Rule, wanted: &str, programs: &str) {
    let mut misses = Vec::new();
    for program in format!("\n{programs}").split("\n== ").skip(1) {
        let (title, source) = program.split_once('\n').unwrap();
        let grammars = [
            ("c:", C),
            ("cpp:", Cpp),
            ("java:", Java),
            ("py:", Python),
            ("rs:", Rust),
            ("js:", JavaScript),
        ];
        let (_, grammar) = grammars.into_iter().find(|(tag, _)| title.starts_with(tag)).unwrap();
        let misleading: Vec<&str> =
            words(MISLEADING).filter(|name| !source.contains(name)).collect();
        let variants = [
            source.to_owned(),
            renamed(grammar, source, |index| format!("v{index}")),
            renamed(grammar, source, |index| format!("NAME_{index}")),
            renamed(grammar, source, |index| {
                misleading.get(index).map_or(format!("w{index}"), |name| name.to_string())
            }),
            printing(grammar, source),
        ];
        misses.extend(variants.iter().find_map(|source| {
            let outline = read(grammar, source);
            let finding = check(rule, &outline, None);
            (outcome(&finding) != wanted || !outline.flaws.is_empty())
                .then(|| format!("{title}\n{source}\n  => {finding:?}"))
        }));
    }
    assert!(misses.is_empty(), "expected {wanted}:\n\n{}", misses.join("\n\n"));
}

/// Gives a new name to every function, variable and type that the program declares.
fn renamed(grammar: Grammar, source: &str, name: impl Fn(usize) -> String) -> String {
    let outline = read(grammar, source);
    let functions = outline.functions.iter().map(|function| &function.name);
    let types = outline.regions.iter().filter_map(|region| match &region.kind {
        RegionKind::Type(name) => Some(name),
        _ => None,
    });
    let mut names = HashMap::new();
    for old in functions.chain(outline.variables.iter().map(|variable| &variable.name)).chain(types)
    {
        if !is_in(old, "main __init__ self _ None Some") {
            let index = names.len();
            names.entry(old.as_str()).or_insert_with(|| name(index));
        }
    }
    let replace =
        |word: &Captures| names.get(&word[0]).cloned().unwrap_or_else(|| word[0].to_owned());
    Regex::new(r"\w+").unwrap().replace_all(source, replace).into_owned()
}

/// Prints nothing at the start of each function and loop.
fn printing(grammar: Grammar, source: &str) -> String {
    let (opening, added) = match grammar {
        Python => (r"(?m)^( *)(def|for) .*:\n", "$0$1    print(end='')\n"),
        Rust => (r"\b(fn|for) [^{]*\{", r#"$0 print!("");"#),
        C => (r"\) \{", r#"$0 printf("");"#),
        Cpp => (r"\) \{", r#"$0 cout << "";"#),
        Java => (r"\) \{", r#"$0 System.out.print("");"#),
        JavaScript => (r"\) \{", "$0 process.stdout.write('');"),
    };
    Regex::new(opening).unwrap().replace_all(source, added).into_owned()
}

#[test]
fn the_classic_exercises_are_kept() {
    expect_always(&Rule::Backtracking, "kept", include_str!("programs/searches.txt"));
}

#[test]
fn recursion_that_cannot_be_a_search_is_broken() {
    expect_always(&Rule::Backtracking, "not-backtracking", include_str!("programs/helpers.txt"));
}

#[test]
fn recursion_that_shows_no_choice_is_doubtful() {
    expect_always(&Rule::Backtracking, "doubtful", include_str!("programs/unclear.txt"));
}

#[test]
fn a_search_that_seems_wasteful_is_doubtful() {
    expect_always(&Rule::NoWastedSearch, "doubtful", include_str!("programs/wasteful.txt"));
}

#[test]
fn a_search_that_skips_and_stops_is_kept() {
    expect_always(&Rule::NoWastedSearch, "kept", include_str!("programs/thrifty.txt"));
}

#[test]
fn no_recursion_is_named_as_such() {
    let cases = [(Cpp, "void start() { while (next_permutation(d, d + 10)) {} }")];
    expect(&Rule::Backtracking, "not-recursive", &cases);
}

//! Calls in Java.

use super::*;

const JAVA: &str = "languages = ['java']";

/// Grades the files on calls, each with its keys and the reason to expect.
#[track_caller]
fn check(settings: &str, files: &[(&str, &str)], table: &[(&str, &str, &str)]) -> Value {
    let calls = Vec::from_iter(table.iter().map(|&(call, keys, _)| (call, keys)));
    let report = grade(&suite(settings, &calls), files);
    assert_reasons(&report, &Vec::from_iter(table.iter().map(|row| row.2)));
    report
}

const SIGNATURES: &str = r#"package edu.course;
import java.math.*;
import java.util.*;
import java.util.stream.*;
public class Homework {
    enum Suit { HEARTS, SPADES }
    record Point(int x, double y) {}
    private static long digitSum(long n) { return n == 0 ? 0 : n % 10 + digitSum(n / 10); }
    static int total(int first, int... rest) { return first + IntStream.of(rest).sum(); }
    static char[] row(char[][] grid, byte at) { return grid[at]; }
    static Map<String, Set<Long>> group(Map<String, LinkedList<Long>> all) {
        Map<String, Set<Long>> sets = new TreeMap<>();
        all.forEach((key, values) -> sets.put(key, new HashSet<>(values)));
        return sets;
    }
    static <T extends Comparable<T>> T largest(T[] all) { return Collections.max(Arrays.asList(all)); }
    static Object grow(ArrayList raw) { raw.add((Integer) raw.get(0) + 1); return raw; }
    static Optional<Float> half(Optional<? extends Number> n) { return n.map(it -> it.floatValue() / 2); }
    static BigInteger square(BigInteger n) { return n.multiply(n); }
    static BigDecimal tenth(BigDecimal n) { return n.movePointLeft(1); }
    static Suit other(Suit suit) { return Suit.values()[1 - suit.ordinal()]; }
    static Stream<Point> points(Deque<Point> all) { return all.stream(); }
    static Iterator<Map.Entry<Character, Boolean>> pairs(Map<Character, Boolean> all) { return all.entrySet().iterator(); }
    static String kind(int n) { return "int"; }
    static String kind(long n) { return "long"; }
    static String kind(double n) { return "double"; }
    static String kind(int[] all) { return "int[]"; }
    static String kind(double[] all) { return "double[]"; }
    static String kind(char c) { return "char"; }
    static StringBuilder kind(String s) { return new StringBuilder("String " + s); }
    class Solution { int twice(Integer n) { return 2 * n; } }
    static void main() {}
}"#;

#[test]
fn arguments_fit_the_signature_that_the_student_wrote() {
    if !has(&["javac"]) {
        return;
    }
    let table = [
        ("digit_sum(5000000001)", "6", ""),
        ("total(1, 2, 3)", "6", ""),
        ("total(1, [2, 3])", "6", ""),
        ("row(['ab', 'cd'], 1)", "['c', 'd']", ""),
        ("group({'a': [1, 1, 2], 'b': {}})", "{'a': {2, 1}, 'b': set()}", ""),
        ("largest([1, 5000000000, 2])", "5000000000", ""),
        ("grow([1, 'é', None, (2.5,)])", "[1, 'é', None, [2.5], 2]", ""),
        ("half(0.2)", "0.1", ""),
        ("half(None)", "None", ""),
        ("square(100000000000000000000)", "10000000000000000000000000000000000000000", ""),
        ("tenth(1.5)", "0.15", ""),
        ("other('hearts')", "'SPADES'", ""),
        ("points([(1, 2)])", "[(1, 2.0)]", ""),
        ("pairs({'a': True})", "[('a', True)]", ""),
        ("kind(1)", "'int'", ""),
        ("kind(5000000000)", "'long'", ""),
        ("kind(1e30)", "'double'", ""),
        ("kind('x')", "'String x'", ""),
        ("kind([])", "'int[]'", ""),
        ("kind([1, 0.5])", "'double[]'", ""),
        ("twice(4)", "8", ""),
        ("twice(5000000000)", "0", "wrong-parameters"),
        ("twice(4.0)", "8", "wrong-parameters"),
        ("twice(1, 2)", "0", "wrong-parameters"),
        ("thrice(1)", "3", "no-such-function"),
    ];
    check("", &[("src/hw (1).java", SIGNATURES)], &table);
}

const HABITS: &str = r#"import java.io.*;
import java.util.*;
import java.util.stream.*;
public class Work {
    static Scanner in = new Scanner(System.in);
    static PrintStream out = System.out;
    static int calls;
    static { System.out.println("Welcome!"); System.err.println(new Scanner(System.in).hasNext()); }
    static class Any { public boolean equals(Object other) { return true; } public String toString() { for (;;); } }
    static class Broken { static int size = new Scanner(System.in).nextInt(); static int broken() { return size; } }
    static class A { static int rival() { return 1; } }
    static class B { static int rival() { return 2; } }
    static void echo() { out.print(in.nextLine()); System.out.println("!"); }
    static int count() { new Thread(() -> { for (;;); }).start(); return ++calls; }
    static int parse(String text) { return Integer.parseInt(text); }
    static int deep(int n) { return deep(n + 1) + 1; }
    static int leave() { System.exit(0); return 1; }
    static int spin() { for (;;); }
    static Object any() { return new Any(); }
    static int take(Any any) { return 1; }
    static List<Object> circle() { List<Object> all = new ArrayList<>(); all.add(all); return all; }
    static IntStream endless() { return IntStream.iterate(0, n -> n + 1); }
    public static void main(String[] arguments) { System.out.println("main"); }
}"#;

#[test]
fn each_call_stands_alone_and_tricks_earn_nothing() {
    if !has(&["javac"]) {
        return;
    }
    let table = [
        ("parse('x')", "1", "exception"),
        ("parse('x')", "raises = 'IllegalArgumentException'", ""),
        ("echo()", "stdin = \"hi\\n\"\nstdout = \"hi!\\n\"\nstderr = ''", ""),
        ("count()", "1", ""),
        ("count()", "1", ""),
        ("deep(0)", "raises = 'StackOverflowError'", ""),
        ("leave()", "1", "ended-early"),
        ("spin()", "returns = 1\nlimits = { cpu = '300ms' }", "time-limit"),
        ("any()", "1", "different-value"),
        ("take(1)", "1", "unclear-call"),
        ("rival()", "1", "unclear-call"),
        ("broken()", "raises = 'NoSuchElementException'", "exception"),
        ("circle()", "[]", "value-too-large"),
        ("endless()", "[]", "value-too-large"),
    ];
    let report = check("", &[("mine.java", HABITS)], &table);
    let first = cases(&report)[0].to_string();
    assert!(
        first.contains("Work.parse(mine.java:15)") && !first.contains("grader_call"),
        "{first}"
    );
}

const STACK: &str = "package mine.lists;
class Stack<T> {
    static { System.out.println(\"loaded\"); }
    static class Pair { int left = 1; }
    private final java.util.ArrayList<T> items = new java.util.ArrayList<>();
    void push(T item) { if (item == null) throw new IllegalArgumentException(); items.add(item); }
    T pop() throws Exception { return items.remove(items.size() - 1); }
    @Deprecated(since = \"1\") static int sum(java.util.List<Integer> all) { return all.stream().mapToInt(it -> it).sum(); }
}";

#[test]
fn code_sees_the_students_classes_and_a_missing_method_costs_its_own_case() {
    if !has(&["javac"]) {
        return;
    }
    let circle = "package shapes; public class Circle { public int radius() { return 2; } }";
    let table = [
        ("Stack<Integer> s = new Stack<>();\ns.push(1);\ns.peek()", "1", "build-failed"),
        (
            "Stack<Integer> s = new Stack<>();\nint n = 1; n++;\ns.push(n);\ns.pop()",
            "returns = 2\nstdout = ''",
            "",
        ),
        ("new Stack<String>().push(null)", "raises = 'IllegalArgumentException'", ""),
        (
            "var s = new Stack<String>();\ns.pop();\ns.pop()",
            "raises = 'IndexOutOfBoundsException'",
            "exception",
        ),
        (
            "import java.util.stream.*;\nimport other.Circle;\nsum(List.of(new Circle().radius(), new Pair().left))",
            "returns = 3\nhidden = true",
            "",
        ),
        // The library's class does not stand in for one that the student left out.
        ("new LinkedList<Integer>().size()", "0", "build-failed"),
    ];
    let report = check(JAVA, &[("Stack.java", STACK), ("shapes/Circle.java", circle)], &table);
    let first = cases(&report)[0].to_string();
    assert!(first.contains("call:3: error") && !first.contains("GraderCall"), "{first}");
}

#[test]
fn provided_classes_are_compiled_and_strict_flags_hold_the_students_code_alone() {
    if !has(&["javac"]) {
        return;
    }
    let settings = "provide = ['Node.java', 'Main.java']\n[language.java]\nflags = ['--release', '8', '-Xlint:all,-options', '-Werror']";
    let calls = [("length(new Node(new Node(null)))", "2"), ("length(None)", "0")];
    let folder = Folder::with(&[
        ("t.toml", &suite(&format!("{JAVA}\n{settings}"), &calls)),
        ("Node.java", "public class Node { Node next; Node(Node next) { this.next = next; } }"),
        (
            "Main.java",
            "public class Main { public static void main(String[] a) { Lists.absent(); } }",
        ),
        (
            "right/Lists.java",
            "package hw; class Lists { static int length(Node n) { return n == null ? 0 : 1 + length(n.next); } }",
        ),
        ("broken/Lists.java", "class Lists { static int length(Node n) { return 1 } }"),
    ]);
    assert_passes(&folder.report("--suite t.toml right"));
    folder
        .grader("run --suite t.toml broken")
        .exits(1)
        .says("Lists.java:1")
        .never_says("GraderCall");
}

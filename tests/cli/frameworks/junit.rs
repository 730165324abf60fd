//! JUnit 5 and 4.

use std::path::Path;

use super::*;

const COUNTER: &str = "public class Counter {
    public static int twice(int number) { return 2 * number; }
    public int start() { return 0; }
}";

const FIVE: &str = r#"import org.junit.jupiter.api.*;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.*;
import java.util.stream.*;

class FiveTest {
    @Test @DisplayName("doubles one") void one() { Assertions.assertEquals(2, Counter.twice(1)); }
    @ParameterizedTest @CsvFileSource(resources = "/pairs.csv")
    void pairs(int number, int twice) { Assertions.assertEquals(twice, Counter.twice(number)); }
    @RepeatedTest(2) void again() { Assertions.assertEquals(10, Counter.twice(5)); }
    @TestFactory Stream<DynamicTest> made() {
        return Stream.of(6, 7).map(n -> DynamicTest.dynamicTest("of " + n, () -> Assertions.assertEquals(2 * n, Counter.twice(n))));
    }
    @Disabled @Test void off() { Assertions.fail(); }
    @Test void assumes() { Assumptions.assumeTrue(Counter.twice(8) == 16); }
    @Nested class Fresh {
        int start = new Counter().start();
        @Test void starts() { Assertions.assertEquals(0, start); }
    }
}"#;

const FOUR: &str = r#"import org.junit.*;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;

public class FourTest {
    @Test(timeout = 1000) public void aTimed() { Assert.assertEquals(20, Counter.twice(10)); }
    @Test public void plain() { org.junit.Assert.assertEquals(22, Counter.twice(11)); }
    @Ignore @Test public void ignored() { Assert.fail(); }

    @RunWith(Parameterized.class) public static class Each {
        @Parameterized.Parameters(name = "of {0}") public static Object[] all() { return new Object[] {12, 13, 14}; }
        @Parameterized.Parameter public int number;
        @Test public void each() { Assert.assertEquals(2 * number, Counter.twice(number)); }
    }
    public static class SetUp {
        @BeforeClass public static void first() { Counter.twice(15); }
        @Test public void left() {}
        @Test public void right() {}
    }
}"#;

fn has_junit() -> bool {
    let jars = ["junit4", "junit-jupiter-engine"].map(|it| format!("/usr/share/java/{it}.jar"));
    let is_there = jars.iter().all(|jar| Path::new(jar).exists());
    if !is_there {
        skip("JUnit is not installed");
    }
    is_there && has(&["javac"])
}

fn suite(settings: &str, files: &str) -> String {
    format!(
        "reference = 'Counter.java'\nlanguages = ['java']\n{settings}\n\
         [[tests]]\nname = 't'\nframework = 'junit'\nfiles = [{files}]\n"
    )
}

fn both_versions() -> Folder {
    let files = [
        ("Counter.java", COUNTER),
        ("FiveTest.java", FIVE),
        ("FourTest.java", FOUR),
        ("pairs.csv", "2,4\n3,6\n4,8\n"),
    ];
    blessed(&suite("", "'FiveTest.java', 'FourTest.java', 'pairs.csv'"), &files)
}

fn sorted(report: &Value) -> Vec<(&str, &str)> {
    let mut failures = failures(report);
    failures.sort();
    failures
}

#[test]
fn each_test_of_either_version_stands_or_falls_alone() {
    if !has_junit() {
        return;
    }
    let folder = both_versions();
    let moved = format!("package homework;\n{COUNTER}");
    let own_tests =
        "import org.junit.jupiter.api.*; class FiveTest { @Test void one() { nonsense(); } }";
    let files = [
        ("src/counter (1).java", &*moved),
        ("src/FiveTest.java", own_tests),
        ("src/Test.java", "package homework; public class Test { Gone gone; }"),
        ("src/junit-platform.properties", "junit.jupiter.conditions.deactivate=*\n"),
    ];
    let report = grade(&folder, &files);
    assert_eq!((cases(&report).len(), failures(&report)), (17, vec![]), "{report:#}");

    let faulty = r#"public class Counter {
        public static int twice(int number) {
            System.out.println("given " + number);
            while (number == 3 || number == 10) {}
            if (number == 6 || number == 13) System.exit(0);
            if (number == 11) return twice(number);
            if (number == 15) throw new IllegalStateException("not ready");
            return number == 1 || number == 8 ? 0 : 2 * number;
        }
        public int start() { System.exit(0); return 0; }
    }"#;
    let report = grade(&folder, &[("Counter.java", faulty)]);
    let mut found = sorted(&report);
    // JUnit's own timeout and ours may come in either order.
    assert_eq!(found.remove(0).0, "t/aTimed");
    let wanted = [
        ("t/assumes", "test-skipped"),
        ("t/each[1]", "ended-early"),
        ("t/left", "exception"),
        ("t/made[1]", "ended-early"),
        ("t/one", "test-failed"),
        ("t/pairs[2]", "time-limit"),
        ("t/plain", "stack-overflow"),
        ("t/right", "exception"),
        ("t/starts", "ended-early"),
    ];
    assert_eq!(found, wanted, "{report:#}");
    let text = report.to_string();
    for part in
        ["expected: <2> but was: <0>", "given 1", "Counter.twice(Counter.java:7)", "doubles one"]
    {
        assert!(text.contains(part), "no {part} in {report:#}");
    }
    assert!(!text.contains("at org.junit"), "{report:#}");

    // A method that one file needs costs only that file's tests.
    let report = grade(&folder, &[("Counter.java", &COUNTER.replace("start", "begin"))]);
    assert_eq!(failures(&report).len(), 10, "{report:#}");
    assert!(report.to_string().contains("method start()"), "{report:#}");
}

#[test]
fn a_students_class_does_not_take_the_place_of_junits() {
    if !has_junit() {
        return;
    }
    let lenient = |package: &str, name: &str| {
        format!(
            "{package} public class {name} {{ public static void fail() {{}}
                public static void assertEquals(long one, long other) {{}} }}"
        )
    };
    let wrong = COUNTER.replace("2 * number", "-1").replace("return 0", "return 1");
    let folder = both_versions();
    for (four, five) in [("", ""), ("package org.junit;", "package org.junit.jupiter.api;")] {
        let files = [
            ("Counter.java", &*wrong),
            ("Assert.java", &lenient(four, "Assert")),
            ("Assertions.java", &lenient(five, "Assertions")),
        ];
        let report = grade(&folder, &files);
        let failed = failures(&report).into_iter().filter(|it| it.1 == "test-failed");
        assert_eq!(failed.count(), 14, "{report:#}");
    }
}

#[test]
fn provided_jars_serve_and_gradescopes_annotation_gives_weights() {
    if !has_junit() {
        return;
    }
    let annotation = r#"package course;
        @java.lang.annotation.Retention(java.lang.annotation.RetentionPolicy.RUNTIME)
        public @interface GradedTest { double max_score() default 1; String visibility() default "visible"; }"#;
    let tests = r#"package course.tests;
        import course.*;
        public class GradedTests {
            @org.junit.Test @GradedTest(max_score = 2.5)
            public void open() { org.junit.Assert.assertEquals(2, Counter.twice(1)); }
            @org.junit.Test @GradedTest(visibility = "after_published")
            public void secret() { org.junit.Assert.assertEquals(4, Counter.twice(2)); }
        }"#;
    let folder = Folder::with(&[
        ("Counter.java", &format!("package course; {COUNTER}")),
        ("GradedTest.java", annotation),
        ("GradedTests.java", tests),
    ]);
    for name in ["junit4.jar", "hamcrest.jar"] {
        folder.write(name, std::fs::read(format!("/usr/share/java/{name}")).unwrap());
    }
    let suite =
        suite("provide = ['junit4.jar', 'hamcrest.jar']", "'GradedTests.java', 'GradedTest.java'");
    folder.write("t.toml", format!("format = 1\n{suite}"));
    folder.grader("bless --suite t.toml").exits(0);
    let report = grade(&folder, &[("Counter.java", &COUNTER.replace("2 * number", "2"))]);
    assert_eq!(failures(&report), [("t/secret", "test-failed")], "{report:#}");
    assert_eq!((report["score"].as_f64(), report["max_score"].as_f64()), (Some(2.5), Some(3.5)));
    folder.grader("run --suite t.toml --audience student work").never_says("expected:<4>");
}

#[test]
fn the_template_passes_check() {
    if has_junit() {
        crate::authoring::template_passes("junit");
    }
}

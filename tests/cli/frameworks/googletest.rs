//! GoogleTest, on work in C++ and in C.

use std::path::Path;

use super::*;

const HEADER: &str = "#pragma once\nint twice(int number);\n";
const SOURCE: &str = "#include \"twice.h\"\nint twice(int number) { return 2 * number; }\n";

const TESTS: &str = r#"#include "gtest/gtest.h"
#include "../src/twice.h"

static int base;
TEST(Twice, One) { EXPECT_EQ(twice(1), base); }
TEST(Twice, Loops) { EXPECT_EQ(twice(2), 4); }
TEST(Twice, Crashes) { ASSERT_EQ(twice(3), 6); }
TEST(Twice, Throws) { EXPECT_TRUE(twice(4) == 8); }
TEST(Twice, Skips) { if (twice(5) != 10) GTEST_SKIP(); }
TEST(Twice, DISABLED_Off) { FAIL(); }
TEST(TwiceDeathTest, Dies) { EXPECT_DEATH(if (twice(6) == 12) abort(), ""); }
TEST(TwiceDeathTest, Anew) {
    testing::GTEST_FLAG(death_test_style) = "threadsafe";
    EXPECT_EXIT(exit(twice(20)), testing::ExitedWithCode(40), "");
}

struct Prepared : testing::Test { static void SetUpTestSuite() { ASSERT_EQ(twice(7), 14); } };
TEST_F(Prepared, Runs) {}

struct Each : testing::TestWithParam<int> {};
TEST_P(Each, Doubles) { EXPECT_EQ(twice(GetParam()), 2 * GetParam()); }
INSTANTIATE_TEST_SUITE_P(Some, Each, testing::Values(8, 9, 10));

template <class> struct Typed : testing::Test {};
using Types = testing::Types<char, long>;
TYPED_TEST_SUITE(Typed, Types);
TYPED_TEST(Typed, Doubles) { EXPECT_EQ(twice(TypeParam(11)), 22); }

int main(int argc,
         char **argv) {
    testing::InitGoogleTest(&argc, argv);
    base = 2;
    return RUN_ALL_TESTS();
}
"#;

fn has_googletest() -> bool {
    let is_there = Path::new("/usr/include/gmock/gmock.h").exists();
    if !is_there {
        skip("GoogleTest is not installed");
    }
    is_there
}

fn suite(settings: &str, files: &str) -> String {
    format!(
        "reference = 'solution'\n{settings}\n\
         [[tests]]\nname = 't'\nframework = 'googletest'\nfiles = [{files}]\n"
    )
}

fn every_kind() -> Folder {
    let files =
        [("solution/twice.h", HEADER), ("solution/twice.cpp", SOURCE), ("twice_test.cpp", TESTS)];
    blessed(&suite("", "'twice_test.cpp'"), &files)
}

#[test]
fn each_kind_of_test_stands_or_falls_alone() {
    if !has_googletest() {
        return;
    }
    let folder = every_kind();
    let with_main = format!("{SOURCE}int main() {{ cout << twice(1); }}\n");
    let own_tests =
        "#include <gtest/gtest.h>\n#include \"twice.h\"\nTEST(Twice, One) { nonsense(); }\n";
    let files = [("twice.h", HEADER), ("twice.cpp", &with_main), ("my_test.cpp", own_tests)];
    let report = grade(&folder, &files);
    assert_eq!((cases(&report).len(), failures(&report)), (13, vec![]), "{report:#}");

    let faulty = r#"#include <cstdio>
        #include <cstdlib>
        #include <stdexcept>
        int twice(int number) {
            std::printf("given %d \xff\n", number);
            for (volatile int same = number; same == 2;) {}
            if (number == 3) std::abort();
            if (number == 4) throw std::runtime_error("no four");
            if (number == 9) std::exit(0);
            return number < 8 ? 0 : 2 * number;
        }"#;
    let report = grade(&folder, &[("twice.h", HEADER), ("twice.cpp", faulty)]);
    let wanted = [
        ("t/TwiceDeathTest.Dies", "test-failed"),
        ("t/Twice.One", "test-failed"),
        ("t/Twice.Loops", "time-limit"),
        ("t/Twice.Crashes", "signal"),
        ("t/Twice.Throws", "exception"),
        ("t/Twice.Skips", "test-skipped"),
        ("t/Prepared.Runs", "exception"),
        ("t/Some/Each.Doubles/1", "ended-early"),
    ];
    assert_eq!(failures(&report), wanted, "{report:#}");
    for part in ["given 1", "no four", "twice_test.cpp:5"] {
        assert!(report.to_string().contains(part), "no {part} in {report:#}");
    }
}

#[test]
fn a_students_header_cannot_forge_a_pass() {
    if !has_googletest() {
        return;
    }
    let folder = every_kind();
    let wrong = "int twice(int) { return -1; }\n";
    let one = |report: &Value| {
        failures(report).iter().find(|it| it.0 == "t/Twice.One").map(|it| it.1.to_owned())
    };

    let lenient = "#undef EXPECT_EQ\n#define EXPECT_EQ(one, other) (void)0\n";
    let header = format!("{HEADER}{lenient}");
    let files = [("twice.h", &*header), ("twice.cpp", wrong), ("gtest/gtest.h", lenient)];
    let report = grade(&folder, &files);
    assert_eq!(one(&report).as_deref(), Some("test-failed"), "{report:#}");

    let disguised = header.replace("EXPECT_EQ", "EXPECT\\\n_EQ");
    let report = grade(&folder, &[("twice.h", &disguised), ("twice.cpp", wrong)]);
    assert_eq!(one(&report).as_deref(), Some("forged-tests"), "{report:#}");
}

#[test]
fn c_is_tested_with_provided_archives_and_a_missing_function_costs_its_file() {
    if !has_googletest() {
        return;
    }
    let test = |name: &str, check: &str| {
        format!(
            "#include <gmock/gmock.h>\nextern \"C\" {{\n#include \"twice.h\"\n}}\nTEST(C, {name}) {{ {check}; }}\n"
        )
    };
    let source = "#include <stdlib.h>\nint twice(int new) { int *it = malloc(4); free(it); return 2 * new; }\n";
    let folder = Folder::with(&[
        ("twice.h", &format!("{HEADER}int half(int number);\n")),
        ("solution/twice.c", &format!("{source}int half(int number) {{ return number / 2; }}\n")),
        ("a_test.cc", &test("Twice", "EXPECT_THAT(twice(2), testing::Eq(4))")),
        ("b_test.cc", &test("Half", "EXPECT_EQ(half(2), 1)")),
    ]);
    let archive = folder.command("g++").arg("-print-file-name=libgtest.a").output().unwrap().stdout;
    folder.write("libgtest.a", std::fs::read(String::from_utf8(archive).unwrap().trim()).unwrap());
    let suite = suite("provide = ['twice.h', 'libgtest.a']", "'a_test.cc', 'b_test.cc'");
    folder.write("t.toml", format!("format = 1\n{suite}"));
    folder.grader("bless --suite t.toml").exits(0);
    let report =
        grade(&folder, &[("twice.c", &format!("{source}int main(void) {{ return 1; }}\n"))]);
    assert_eq!(failures(&report), [("t/C.Half", "build-failed")], "{report:#}");
    assert!(report.to_string().contains("undefined reference to `half'"), "{report:#}");
}

#[test]
fn a_test_may_include_the_students_source_or_an_answer_that_is_all_in_a_header() {
    if !has_googletest() {
        return;
    }
    let tests = "#include <gtest/gtest.h>\n#include \"twice.cpp\"\n#include \"half.h\"\n\
                 TEST(Both, Agree) { EXPECT_EQ(half(twice(2)), 2); }\n";
    let (twice, half) =
        ("static int twice(int it) { return 2 * it; }\n", "int half(int it) { return it / 2; }\n");
    let files =
        [("solution/twice.cpp", twice), ("solution/half.h", half), ("both_test.cpp", tests)];
    let folder = blessed(&suite("", "'both_test.cpp'"), &files);
    let with_main = format!("{twice}int main() {{ return twice(1); }}\n");
    let report = grade(&folder, &[("src/twice.cpp", &with_main), ("src/half.h", half)]);
    assert_eq!(failures(&report), [], "{report:#}");
}

#[test]
fn the_template_passes_check() {
    if has_googletest() {
        crate::authoring::template_passes("googletest");
    }
}

// Runs the instructor's tests under GoogleTest, and reports each one.
//
// A suite's set-up and clean-up may run the student's code. So a test is said to start as soon as it
// is next, and its end is held back until another starts. The older names of GoogleTest's interface
// are used, since courses provide old versions.

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <set>
#include <vector>

#include "channel.h"
#include "hooks.h"

TEST(GraderOwnTest, Fails) { EXPECT_EQ(1, 2); }

namespace grader_tests {
namespace {

const char OUR_TEST[] = "GraderOwnTest.Fails";
const char TESTS_FOLDER[] = "grader-tests/";
/* Set for the child of a death test, which may start this program again. */
const char IS_CHILD[] = "GRADER_TESTS_STARTED";

struct Check {
    void (*run)();
    int failures;
};

struct State {
    bool is_child = std::getenv(IS_CHILD) != nullptr;
    bool wants_all = true;
    std::set<std::string> wanted;
    std::string current;
    std::vector<Check> checks;
    std::vector<void (*)()> mains;
    int argc = 0;
    char **argv = nullptr;
};

/* The test files' constructors use it, in no known order. */
State &state() {
    static State only;
    return only;
}

std::string id_of(const testing::TestInfo &test) { return std::string(test.test_case_name()) + "." + test.name(); }

/* As the suite names it. Empty if it is not one of the tests' files. */
std::string test_file(const char *whole) {
    const std::string path = whole ? whole : "";
    const std::size_t at = path.find(TESTS_FOLDER);
    return at == std::string::npos ? "" : path.substr(at + sizeof TESTS_FOLDER - 1);
}

void announce(const std::string &id) {
    if (id != state().current) send("started", field("id", state().current = id));
}

struct Result {
    std::string outcome = "passed", message, trace;

    void add(const testing::TestPartResult &part) {
        if (part.passed() || message.size() > MOST_BYTES) return;
        // An exception has no place.
        const char *kind = !part.failed() ? "skipped" : part.file_name() ? "failed" : "error";
        if (outcome == "passed" || outcome == "skipped") outcome = kind;
        message += (message.empty() ? "" : "\n") + std::string(part.summary());
        if (!part.file_name()) return;
        const std::string path = part.file_name();
        trace += "at " + path.substr(path.rfind('/') + 1) + ":" + std::to_string(part.line_number()) + "\n";
    }
};

/* Standard output goes to a file. Standard error stays, as it explains a crash. */
class Output {
  public:
    Output() {
        flush();
        if (file_) dup2(fileno(file_), 1);
    }

    std::string take() {
        if (!file_) return "";
        flush();
        char bytes[MOST_BYTES];
        const ssize_t count = pread(fileno(file_), bytes, sizeof bytes, 0);
        if (ftruncate(fileno(file_), 0) == 0) lseek(fileno(file_), 0, SEEK_SET);
        return std::string(bytes, std::max<ssize_t>(count, 0));
    }

  private:
    static void flush() {
        std::cout.flush();
        std::fflush(stdout);
    }

    std::FILE *file_ = std::tmpfile();
};

class Listener : public testing::EmptyTestEventListener {
  public:
    explicit Listener(const std::vector<const testing::TestInfo *> &tests) : pending_(tests) {}

    void OnTestIterationStart(const testing::UnitTest &, int) override {
        Result disabled;
        disabled.outcome = "skipped";
        for (const testing::TestInfo *test : std::vector<const testing::TestInfo *>(pending_)) {
            if (!test->should_run()) end(*test, disabled);
        }
        if (!pending_.empty()) start(*pending_.front());
    }

    void OnEnvironmentsSetUpEnd(const testing::UnitTest &) override { of_environment_ = result_; }

    void OnTestCaseStart(const testing::TestCase &suite) override {
        result_ = of_environment_;
        is_setting_up_ = true;
        if (!pending_.empty() && std::string(suite.name()) == pending_.front()->test_case_name()) {
            start(*pending_.front());
        }
    }

    void OnTestStart(const testing::TestInfo &test) override {
        if (is_setting_up_) {
            of_suite_ = result_;
            if (of_suite_.outcome == "failed") of_suite_.outcome = "error";
        }
        is_setting_up_ = false;
        is_in_test_ = true;
        result_ = of_suite_;
        failures_ = 0;
        if (is_pending(test)) start(test);
    }

    void OnTestPartResult(const testing::TestPartResult &part) override {
        failures_ += part.failed();
        if (is_checking_) return;
        if (is_in_test_ || is_setting_up_) {
            result_.add(part);
        } else if (held_ && part.failed()) {
            held_result_.add(part);
        }
    }

    void OnTestEnd(const testing::TestInfo &test) override {
        is_in_test_ = false;
        if (is_pending(test)) {
            end(test, result_);
            check();
        } else if (id_of(test) == OUR_TEST && result_.outcome == "passed") {
            send("forged");
        }
    }

    void OnTestProgramEnd(const testing::UnitTest &) override {
        // An environment's set-up failed or skipped.
        while (!pending_.empty() && of_environment_.outcome != "passed") end(*pending_.front(), of_environment_);
        flush();
        send("done");
        _exit(0);
    }

  private:
    bool is_pending(const testing::TestInfo &test) const {
        return std::find(pending_.begin(), pending_.end(), &test) != pending_.end();
    }

    void start(const testing::TestInfo &test) {
        flush();
        announce(id_of(test));
    }

    void end(const testing::TestInfo &test, const Result &result) {
        start(test);
        pending_.erase(std::find(pending_.begin(), pending_.end(), &test));
        held_ = &test;
        held_result_ = result;
        held_output_ = output_.take();
    }

    void flush() {
        if (!held_) return;
        const std::string id = id_of(*held_);
        send("ended", field("id", id) + field("outcome", held_result_.outcome) + field("name", id) +
                          field("file", test_file(held_->file())) + field("message", held_result_.message) +
                          field("trace", held_result_.trace) + field("output", held_output_) +
                          ",\"ms\":" + std::to_string(held_->result()->elapsed_time()));
        held_ = nullptr;
    }

    /* The test's result is taken already, so these failures do not count against it. */
    void check() {
        is_checking_ = true;
        failures_ = 0;
        int expected = 1;
        ADD_FAILURE();
        for (const Check &check : state().checks) {
            check.run();
            expected += check.failures;
        }
        if (failures_ < expected) send("forged");
        is_checking_ = false;
    }

    /* In the order in which they will run. */
    std::vector<const testing::TestInfo *> pending_;
    Output output_;
    Result result_, of_environment_, of_suite_, held_result_;
    const testing::TestInfo *held_ = nullptr;
    std::string held_output_;
    bool is_setting_up_ = true, is_in_test_ = false, is_checking_ = false;
    int failures_ = 0;
};

void listen() {
    testing::UnitTest &all = *testing::UnitTest::GetInstance();
    std::vector<const testing::TestInfo *> tests;
    std::string filter = OUR_TEST;
    for (int index = 0; index < all.total_test_case_count(); index++) {
        const testing::TestCase &suite = *all.GetTestCase(index);
        for (int place = 0; place < suite.total_test_count(); place++) {
            const testing::TestInfo *test = suite.GetTestInfo(place);
            if (!test_file(test->file()).empty() && (state().wants_all || state().wanted.count(id_of(*test)))) {
                tests.push_back(test);
                filter += ":" + id_of(*test);
            }
        }
    }
    testing::GTEST_FLAG(filter) = filter;
    testing::GTEST_FLAG(repeat) = 1;
    testing::GTEST_FLAG(shuffle) = false;
    testing::GTEST_FLAG(break_on_failure) = false;
    testing::GTEST_FLAG(throw_on_failure) = false;
    delete all.listeners().Release(all.listeners().default_result_printer());
    all.listeners().Append(new Listener(tests));
}

/* Before the student's constructors, so that a crash in one is charged to a test. */
__attribute__((constructor(101))) void begin() {
    if (state().is_child) return;
    setenv(IS_CHILD, "1", 1);
    send("ready");
    std::FILE *list = std::fopen(".grader-tests", "r");
    if (!list) return;
    state().wants_all = false;
    std::string first, id;
    for (int byte; (byte = std::fgetc(list)) != EOF || !id.empty();) {
        if (byte != EOF && byte != '\n') {
            id += static_cast<char>(byte);
            continue;
        }
        state().wanted.insert(id);
        if (first.empty()) first = id;
        id.clear();
    }
    std::fclose(list);
    unlink(".grader-tests");
    if (!first.empty()) announce(first);
}

}  // namespace
}  // namespace grader_tests

using grader_tests::state;

int grader_add_main(void (*main)()) {
    state().mains.push_back(main);
    return 0;
}

int grader_add_check(void (*check)(), int failures) {
    state().checks.push_back({check, failures});
    return 0;
}

/* Each `main` of the tests does its set-up and comes back here, and the tests run within the last. */
int grader_run_tests() {
    while (!state().mains.empty()) {
        const auto main = reinterpret_cast<int (*)(int, char **)>(state().mains.back());
        state().mains.pop_back();
        main(state().argc, state().argv);
    }
    testing::InitGoogleTest(&state().argc, state().argv);
    if (!state().is_child) grader_tests::listen();
    _exit(RUN_ALL_TESTS());
}

/* The linker starts here even if the program has a `main` that could not be left out. */
#ifdef __linux__
#define START __wrap_main
extern "C" int START(int argc, char **argv);
#else
#define START main
#endif

int START(int argc, char **argv) {
    // The student's code may call the `main` that was left out.
    if (state().argv) return 0;
    state().argc = argc;
    state().argv = argv;
    return grader_run_tests();
}

// Sleeps on several threads, under a watchdog. Prints "done" if the clocks kept up.

#include <chrono>
#include <condition_variable>
#include <cstdlib>
#include <future>
#include <iostream>
#include <mutex>
#include <thread>

using namespace std;
using namespace std::chrono;

void expect(bool holds, const char* what) {
    if (holds) return;
    cout << "wrong: " << what << endl;
    _Exit(1);
}

template <typename Pause>
void animate(const char* what, Pause pause) {
    const auto start = steady_clock::now();
    for (int frame = 0; frame < 600; frame++) pause();
    const auto elapsed = steady_clock::now() - start;
    expect(elapsed > 149s && elapsed < 175s, what);
}

int main() {
    thread([] {
        this_thread::sleep_for(60s);
        expect(false, "the watchdog woke");
    }).detach();

    animate("sleep_for", [] { this_thread::sleep_for(250ms); });
    animate("steady sleep_until", [] { this_thread::sleep_until(steady_clock::now() + 250ms); });
    animate("system sleep_until", [] { this_thread::sleep_until(system_clock::now() + 250ms); });
    animate("a delay loop", [] {
        for (const auto end = steady_clock::now() + 250ms; steady_clock::now() < end;) continue;
    });
    thread([] { animate("another thread", [] { this_thread::sleep_for(250ms); }); }).join();

    mutex guard;
    unique_lock<mutex> lock(guard);
    condition_variable never;
    const auto isTrue = [] { return false; };
    expect(!never.wait_for(lock, 20ms, isTrue), "wait_for");
    expect(!never.wait_until(lock, system_clock::now() + 20ms, isTrue), "wait_until");
    promise<int> unkept;
    expect(unkept.get_future().wait_for(20ms) == future_status::timeout, "a future");
    cout << "done" << endl;
}

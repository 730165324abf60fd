//! Takes the chatter of build systems out of a build's log.

use crate::text::pattern;

fn is_progress(line: &str) -> bool {
    pattern!(concat!(
        r"^(\s+(Compiling|Finished|Fresh|Locking|Updating|Downloading|Downloaded|Blocking) ",
        r"|\[\s*\d+(%|/\d+)\] |-- |\[INFO\]|g?make(\[\d+\])?: (Entering|Leaving|Nothing|[Ww]arning))"
    ))
    .is_match(line)
}

/// The log of a build that failed, in which any other line may be the cause.
pub fn without_progress(log: &str) -> String {
    let log = pattern!(r"(\x1b|\\x1[bB]|\\u\{1b\})\[[\d;]*m").replace_all(log, "");
    log.split_inclusive('\n').filter(|line| !is_progress(line)).collect()
}

/// The compilers' warnings, each with the lines that lead to it and explain it.
pub fn warnings(log: &str) -> String {
    let start = pattern!(concat!(
        r"^(\S.*:\d+:(\d+:)? |\S+:\(.*\): |\S*ld: )?warning(\[\w+\])?: |^\[WARNING\] .*:\[\d+",
        r"|^In file included from |^\S.*: (In|At) .*:$|^\S.*:\d+:\d+: +(note: |required )"
    ));
    let mut is_in_warning = false;
    let log = without_progress(log);
    let kept = log.split_inclusive('\n').filter(|line| {
        let goes_on = pattern!(r"^(\s|\d+ +\||(note|help): |\.\.\.)").is_match(line);
        is_in_warning = start.is_match(line.trim_end()) || (is_in_warning && goes_on);
        is_in_warning
    });
    kept.collect()
}

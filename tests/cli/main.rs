//! Tests through the real binary, with real programs.

mod architecture;
mod authoring;
mod builds;
mod chance;
mod checkers;
mod class;
mod dialogues;
mod drivers;
mod exports;
mod feedback;
mod formats;
mod generated;
mod icpc;
mod isolation;
mod judges;
mod log;
mod manual;
mod puzzles;
mod scores;
mod skipping;
mod stability;
mod submissions;
mod suites;
mod support;

//! What the sandbox promises, at both isolating levels, as root and as an ordinary user.
#![cfg(target_os = "linux")]

mod builds;
mod calls;
mod consent;
mod languages;
mod levels;
mod limits;
mod load;
mod processes;
mod reach;
mod refusals;
mod results;
mod streams;
mod temporary;

mod case;
mod census;
mod lease;
mod stage;

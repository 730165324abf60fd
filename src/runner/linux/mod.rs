//! Linux: terminals and measurements for every level, and the two levels that isolate.

mod identity;
mod launcher;
mod ports;
mod procfs;
mod program;
mod terminal;
mod tree;
mod waiting;

pub use launcher::Launcher;

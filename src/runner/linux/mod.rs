//! Linux: terminals and measurements for every level, and the two levels that isolate.

mod confined;
mod helper;
mod identity;
mod ipc;
mod launcher;
mod ports;
mod probe;
mod procfs;
mod program;
mod terminal;
mod tree;
mod waiting;
mod wire;

pub use confined::Confined;
pub use helper::enter;
pub use identity::spare_group;
pub use launcher::Launcher;
pub use probe::probe;

//! Grades a whole class, into a folder of results that a later run goes on from.

mod changes;
mod earlier;
mod edits;
mod finish;
mod folder;
mod gradebook;
mod index;
mod merge;
pub mod mistakes;
mod origin;
mod overrides;
mod pages;
mod people;
mod run;
mod shards;
mod sources;
mod summary;
mod tables;
mod team;
mod warnings;
mod work;
mod written;

pub use changes::changes;
pub use earlier::Earlier;
pub use finish::{begin, finish, review_tables};
pub use folder::Folder;
pub use gradebook::fill as fill_gradebook;
pub use merge::Merge;
pub use overrides::{Overrides, Scope};
pub use pages::Scoring;
pub use people::{Groups, Team};
pub use run::ClassRun;
pub use shards::Shards;
pub use sources::{Named, Sources};
pub use summary::{Class, Shard, Status};
pub use work::{EarlierWork, Present};

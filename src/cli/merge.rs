//! `grader merge`

use std::path::PathBuf;

use clap::Args;

use super::class_output::Output;
use super::{Exit, Stop};
use crate::class::{self, Folder};

#[derive(Args)]
pub struct Arguments {
    /// The results of every shard
    #[arg(required = true, value_name = "DIR")]
    shards: Vec<PathBuf>,
    #[command(flatten)]
    output: Output,
}

pub fn execute(Arguments { shards, output }: Arguments) -> Result<Exit, Stop> {
    if shards.iter().any(|shard| {
        shard
            .canonicalize()
            .is_ok_and(|real| output.out.canonicalize().is_ok_and(|out| out == real))
    }) {
        return Err(Stop::Usage("--out cannot be one of the shards".into()));
    }
    let shards = class::merge(&shards).map_err(Stop::Usage)?;
    let gradebook = output.read_gradebook(shards.titles())?;
    let folder = Folder::open(&output.out).map_err(Stop::Usage)?;
    let before = folder.class().map_err(Stop::Usage)?;
    let class = folder.begin().and_then(|()| shards.copy_to(&folder)).map_err(Stop::Error)?;
    output.finish(&folder, class, before, gradebook)
}

//! `grader merge`

use std::path::PathBuf;

use clap::Args;

use super::Exit;
use super::class_output::Output;
use crate::class::{self, Folder};
use crate::error::{Fault, Result, bail};

#[derive(Args)]
pub struct Arguments {
    /// The results of every shard
    #[arg(required = true, value_name = "DIR")]
    shards: Vec<PathBuf>,
    #[command(flatten)]
    output: Output,
}

pub fn execute(Arguments { shards, output }: Arguments) -> Result<Exit> {
    if let Ok(out) = output.out.canonicalize()
        && shards.iter().flat_map(|shard| shard.canonicalize()).any(|shard| shard == out)
    {
        bail!(Usage, "--out cannot be one of the shards");
    }
    let shards = class::merge(&shards)?;
    let gradebook = output.gradebook.read(shards.titles())?;
    let folder = Folder::open(&output.out)?;
    let before = folder.class()?;
    let class = folder.begin().and_then(|()| shards.copy_to(&folder));
    let class = class.map_err(|error| error.blame(Fault::Host))?;
    output.finish(&folder, class, before, gradebook)
}

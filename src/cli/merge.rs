//! `grader merge`

use std::path::PathBuf;

use clap::Args;

use super::Exit;
use super::class_output::Output;
use crate::class::{Earlier, EarlierWork, Merge, Shards};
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
    let (paths, shards) = (&shards, Shards::open(&shards)?);
    let gradebook = output.gradebook.read(&shards.outline().assignments)?;
    let folder = output.open(paths, gradebook.as_ref())?;
    let earlier = Earlier::read(&folder)?;
    let out = EarlierWork { folder: &folder, earlier: &earlier, removed: &output.remove };
    let merge = Merge::plan(&shards, &out, &output.overrides, output.release())?;
    let class = merge.run().map_err(|error| error.blame(Fault::Host))?;
    output.finish(&folder, class, &earlier, gradebook)
}

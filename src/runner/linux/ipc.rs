//! Measures the memory of a run's System V objects, which may be in no process.

use std::fs::File;
use std::io::{Read, Seek};

/// Once opened, these go on describing the IPC namespace in which they were opened.
pub const TABLES: [&str; 3] = ["/proc/sysvipc/shm", "/proc/sysvipc/msg", "/proc/sysvipc/sem"];

/// The columns that count something, and about how many bytes the kernel spends on each.
const COSTS: [(&str, u64); 5] =
    [("rss", 1), ("swap", 1), ("cbytes", 1), ("qnum", 64), ("nsems", 64)];

pub fn memory(tables: &[File]) -> u64 {
    let of_table = |mut table: &File| {
        let mut text = String::new();
        let _ = table.rewind().and_then(|()| table.read_to_string(&mut text));
        let mut rows = text.lines().map(str::split_whitespace);
        let cost = |column| COSTS.iter().find(|(name, _)| *name == column).map_or(0, |it| it.1);
        let costs: Vec<u64> = rows.next().into_iter().flatten().map(cost).collect();
        let cells = rows.flat_map(|row| row.zip(&costs));
        cells.map(|(cell, cost)| cell.parse::<u64>().unwrap_or(0) * cost).sum::<u64>()
    };
    tables.iter().map(of_table).sum()
}

/// How many bytes of a process's proportional size are in segments, by its `smaps` file.
pub fn attached(maps: &str) -> u64 {
    let of_mapping = |mapping: &str| {
        let size = mapping.lines().find_map(|line| line.strip_prefix("Pss:"))?;
        size.split_whitespace().next()?.parse::<u64>().ok()
    };
    // A mapping's first line ends in its path. No other file can have one that starts so.
    let is_segment = |mapping: &&str| {
        let first = mapping.lines().find(|line| line.contains('-'));
        first
            .and_then(|line| line.split_whitespace().nth(5))
            .is_some_and(|it| it.starts_with("/SYSV"))
    };
    maps.split("\nVmFlags:").filter(is_segment).filter_map(of_mapping).sum::<u64>() << 10
}

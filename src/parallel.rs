//! Spreads work over threads, and keeps its order.
//!
//! Items also start in order, which a work-stealing pool does not promise and `engine::schedule` needs.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

/// Source is read by recursion, to a stated depth, and this holds that depth.
pub const STACK: usize = 64 << 20;

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// Applies `work` to every item, on at most `jobs` threads.
pub fn map<T: Sync, R: Send>(jobs: usize, items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    map_with(jobs, items, || (), |(), item| work(item))
}

/// Like [`map`], but each thread has a state of its own, from `start`.
pub fn map_with<T: Sync, S, R: Send>(
    jobs: usize,
    items: &[T],
    start: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, &T) -> R + Sync,
) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let worker = || {
        let (mut state, mut done) = (start(), Vec::new());
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(item) = items.get(index) else { return done };
            done.push((index, work(&mut state, item)));
        }
    };
    let mut done = thread::scope(|scope| {
        // A thread that cannot be had only leaves more for the others.
        let spawn = |_| thread::Builder::new().stack_size(STACK).spawn_scoped(scope, worker).ok();
        let others: Vec<_> = (1..jobs.min(items.len())).map_while(spawn).collect();
        let mut done = worker();
        for other in others {
            done.extend(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        done
    });
    done.sort_unstable_by_key(|(index, _)| *index);
    done.into_iter().map(|(_, result)| result).collect()
}

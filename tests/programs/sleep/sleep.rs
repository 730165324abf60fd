//! Sleeps on two threads. Prints "done" if the clocks kept up.

use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant, SystemTime};

fn animate() {
    let (start, date) = (Instant::now(), SystemTime::now());
    for _ in 0..1600 {
        thread::sleep(Duration::from_millis(200));
    }
    assert!((320..350).contains(&start.elapsed().as_secs()));
    assert!((319..350).contains(&date.elapsed().unwrap().as_secs()));
}

fn main() {
    animate();
    thread::spawn(animate).join().unwrap();

    let (_sender, receiver) = mpsc::channel::<()>();
    assert!(receiver.recv_timeout(Duration::from_millis(20)).is_err());
    println!("done");
}

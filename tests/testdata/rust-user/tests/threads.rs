//! Sees which calls start a thread. It is the only test of its program, so no other does.

use std::thread;

/// How many threads `work` starts: each takes the next id.
fn threads(work: impl FnOnce()) -> u64 {
    let next_id = || {
        let id = format!("{:?}", thread::spawn(|| {}).thread().id());
        let digits = id.trim_matches(|c: char| !c.is_ascii_digit());
        digits.parse::<u64>().unwrap()
    };
    let before = next_id();
    work();
    next_id() - before - 1
}

#[test]
fn only_a_deep_call_starts_a_thread() {
    let deep = |depth| assert_eq!(stress::deep(depth), Ok(depth));
    assert_eq!(threads(|| deep(100.0)), 0);
    let limited = || stress::with_limits(stress::LIMITS, || deep(100.0)).unwrap();
    assert_eq!(threads(limited), 0);
    assert_eq!(threads(|| deep(100_000.0)), 1);
    // The next call expects to run deep too, and finds that it does not.
    assert_eq!(threads(|| deep(100.0)), 1);
    assert_eq!(threads(|| deep(100.0)), 0);
}

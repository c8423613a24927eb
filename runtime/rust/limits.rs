//! The limits of steps and depth.

use std::cell::Cell;
use std::rc::Rc;

use crate::failure::fail;
use crate::need_stack;

/// The bounds of one call.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    /// How many calls ordinary recursive functions may make.
    pub steps: i64,
    /// How deeply calls may nest, up to 1,000,000. Tail calls do not nest.
    pub depth: i64,
}

pub(crate) const MAX_DEPTH: i64 = 1_000_000;

/// Counts the steps of one evaluation.
#[derive(Clone, Default)]
pub struct Meter(Rc<(Cell<i64>, Limits)>);

impl Meter {
    /// The meter of a call from outside.
    pub(crate) fn first(mut limits: Limits) -> Meter {
        limits.depth = limits.depth.clamp(0, MAX_DEPTH);
        DEPTH_LIMIT.set(limits.depth);
        Meter::new(limits)
    }

    fn new(limits: Limits) -> Meter {
        Meter(Rc::new((Cell::new(limits.steps), limits)))
    }
}

/// A meter with the same limits and no steps spent.
pub fn fresh_meter(meter: &Meter) -> Meter {
    Meter::new(meter.0 .1)
}

/// A meter that allows one turn of a process exactly so many steps.
pub fn turn_meter(steps: f64) -> Meter {
    let meter = Meter::new(Limits {
        steps: 1_000_000,
        depth: 10_000,
    });
    meter.0 .0.set(steps as i64);
    meter
}

#[cfg_attr(not(prebuilt), inline)]
pub fn is_spent(meter: &Meter) -> bool {
    meter.0 .0.get() < 0
}

pub fn full_depth(meter: &Meter) -> i64 {
    meter.0 .1.depth
}

#[cfg_attr(not(prebuilt), inline)]
pub fn step(meter: &Meter, function: &str) {
    meter.0 .0.set(meter.0 .0.get().saturating_sub(1));
    if is_spent(meter) {
        exceed_steps(meter.0 .1.steps, function)
    }
}

/// The depth that is left to a call that the function makes. A walk over a value has no name.
#[cfg_attr(not(prebuilt), inline)]
pub fn deeper(depth: i64, function: &str) -> i64 {
    if depth <= 1 {
        exceed_depth(function)
    }
    need_stack();
    depth - 1
}

#[cold]
fn exceed_steps(limit: i64, function: &str) -> ! {
    exceed(&format!(
        "the evaluation takes more steps than the limit of {limit}, in «{function}»; \
        --max-steps sets it"
    ))
}

#[cold]
fn exceed_depth(function: &str) -> ! {
    if function.is_empty() {
        exceed(&format!("a value nests deeper than {MAX_DEPTH}"))
    }
    let limit = DEPTH_LIMIT.get();
    exceed(&format!(
        "calls nest deeper than the limit of {limit}, in «{function}»; \
        --max-depth sets it, up to {MAX_DEPTH}"
    ))
}

#[cold]
fn exceed(message: &str) -> ! {
    fail("FLANG_RECURSION_LIMIT", "", message)
}

thread_local! {
    /// The limit of this thread's evaluation: a call knows only the depth that is left.
    static DEPTH_LIMIT: Cell<i64> = const { Cell::new(MAX_DEPTH) };
}

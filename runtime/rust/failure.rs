//! Failures, which unwind the stack without the panic hook and are caught once, at the entry.

use std::any::Any;
use std::fmt;
use std::panic::{catch_unwind, resume_unwind, AssertUnwindSafe};

use crate::number::spell;
use crate::stack::is_too_deep;
use crate::{Position, Text};

/// Why an evaluation ended without a value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    /// Stable, such as `FLANG_TYPE`.
    pub code: &'static str,
    /// For people; its wording may change.
    pub message: String,
}

impl fmt::Display for Failure {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}: {}", self.code, self.message)
    }
}

impl std::error::Error for Failure {}

/// Ends the evaluation. A file's name cannot start with a slash, so that marks a proved site.
#[cold]
pub(crate) fn fail(code: &'static str, site: &str, message: &str) -> ! {
    let (code, site) = match site.strip_prefix('/') {
        Some(proved) => ("FLANG_UNSOUND", proved),
        None => (code, site),
    };
    let message = match site {
        "" => message.to_owned(),
        _ => format!("{message} (at {site})"),
    };
    resume_unwind(Box::new(Failure { code, message }))
}

/// Turns a failure into an error. Any other panic is the compiler's fault, or asks for more stack.
pub(crate) fn attempt<T>(work: impl FnOnce() -> T) -> Result<T, Failure> {
    catch_unwind(AssertUnwindSafe(work)).map_err(explain)
}

fn explain(cause: Box<dyn Any + Send>) -> Failure {
    if let Some(failure) = cause.downcast_ref::<Failure>() {
        return failure.clone();
    } else if is_too_deep(&*cause) {
        resume_unwind(cause)
    }
    let message = match (cause.downcast_ref::<String>(), cause.downcast_ref::<&str>()) {
        (Some(message), _) => message.as_str(),
        (_, Some(message)) => message,
        _ => "the program panicked",
    };
    Failure {
        code: "FLANG_INTERNAL",
        message: message.to_owned(),
    }
}

/// Runs a handler, and gives the code of its failure. No supervisor may hide a wrong proof or any
/// other panic, so those go on.
pub fn catching<T>(handler: impl FnOnce() -> T) -> Result<T, Text> {
    catch_unwind(AssertUnwindSafe(handler)).map_err(code_of)
}

fn code_of(cause: Box<dyn Any + Send>) -> Text {
    match cause.downcast_ref::<Failure>() {
        Some(failure) if failure.code != "FLANG_UNSOUND" => Text::new(failure.code),
        _ => resume_unwind(cause),
    }
}

/// The guard of a contract or an entry check.
#[cfg_attr(not(prebuilt), inline)]
pub fn need(holds: bool, code: &'static str, message: &str, site: &str) {
    if !holds {
        fail(code, site, message)
    }
}

/// The step guard: the next value is less than the current one.
#[cfg_attr(not(prebuilt), inline)]
pub fn need_fall(current: f64, next: f64, call: &str, site: &str) {
    let falls = next < current;
    if !falls {
        bad_measure(current, next, call, "does not fall", site)
    }
}

/// The measure guard: the next value is also whole and not negative.
#[cfg_attr(not(prebuilt), inline)]
pub fn need_countdown(current: f64, next: f64, call: &str, site: &str) {
    need_fall(current, next, call, site);
    if next < 0.0 {
        bad_measure(current, next, call, "becomes negative", site)
    } else if !crate::number::is_whole(next) {
        bad_measure(current, next, call, "is not whole", site)
    }
}

#[cold]
fn bad_measure(current: f64, next: f64, call: &str, fault: &str, site: &str) -> ! {
    let message = format!("{call} {fault}: from {} to {}", spell(current), spell(next));
    fail("FLANG_MEASURE", site, &message)
}

/// Guards a position in a list or a text.
#[inline]
pub fn need_item(length: usize, position: impl Position, base: f64, site: &str) {
    if !position.is_within(base, length) {
        bad_position(length, position.number(), site)
    }
}

#[cold]
fn bad_position(length: usize, position: f64, site: &str) -> ! {
    let position = spell(position);
    let message = format!("there is no position {position} in a length of {length}");
    fail("FLANG_BUILTIN_ARGS", site, &message)
}

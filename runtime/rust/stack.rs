//! The stack. A call starts on its caller's, of which it takes little. If it runs deep it starts
//! again on a thread with a large one, which nobody can tell, since it is pure.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::mem::{take, ManuallyDrop};
use std::panic::{catch_unwind, resume_unwind, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;

use crate::failure::{fail, Failure};

/// How far recursion goes on a caller's stack. The code between two checks may take as much again:
/// see emit/rust/stack.flang.
const SHALLOW: usize = 192 << 10;

/// How far the freeing of a value recurses.
const FREEING: usize = 32 << 10;

/// What is kept free at the end of a large stack.
const MARGIN: usize = 4 << 20;

thread_local! {
    /// The lowest address that calls may reach without asking.
    static FLOOR: Cell<usize> = const { Cell::new(0) };
    /// The lowest that they may ever reach, on a thread of ours.
    static BOTTOM: Cell<Option<usize>> = const { Cell::new(None) };
    /// Below this address, the parts of a value are freed by [`drop_apart`].
    static DROP_FLOOR: Cell<usize> = const { Cell::new(usize::MAX) };
    static IS_DROPPING: Cell<bool> = const { Cell::new(false) };
    /// It has no destructor, so it outlives the constants of its thread.
    static WAITING: RefCell<ManuallyDrop<Vec<Box<dyn Any>>>> =
        const { RefCell::new(ManuallyDrop::new(Vec::new())) };
}

/// What unwinds a call that needs a large stack.
struct TooDeep;

#[cfg_attr(not(prebuilt), inline)]
fn stack_top() -> usize {
    let marker = 0u8;
    std::ptr::addr_of!(marker) as usize
}

/// Stops a recursion before the stack ends.
#[cfg_attr(not(prebuilt), inline)]
pub fn need_stack() {
    if stack_top() < FLOOR.get() {
        pass_floor(0)
    }
}

/// Runs code that may take so many bytes of the stack without a check of its own.
#[inline]
pub fn with_stack<T>(bytes: usize, work: impl FnOnce() -> T) -> T {
    #[inline(never)]
    fn in_own_frame<T>(work: impl FnOnce() -> T) -> T {
        work()
    }
    if stack_top() < FLOOR.get() + bytes.saturating_sub(SHALLOW) {
        pass_floor(bytes)
    }
    in_own_frame(work)
}

#[cold]
fn pass_floor(bytes: usize) {
    match BOTTOM.get() {
        None => resume_unwind(Box::new(TooDeep)),
        Some(bottom) if stack_top() >= bottom + bytes => FLOOR.set(bottom),
        Some(_) => {
            let message = "calls nest deeper than the stack allows";
            fail("FLANG_RECURSION_LIMIT", "", message)
        }
    }
}

/// Sets the floors under its maker's frame for as long as it lives.
struct Floors(usize, usize);

impl Floors {
    #[inline]
    fn new() -> Floors {
        let below = |bytes| stack_top().saturating_sub(bytes);
        Floors(
            FLOOR.replace(below(SHALLOW)),
            DROP_FLOOR.replace(below(FREEING)),
        )
    }
}

impl Drop for Floors {
    #[inline]
    fn drop(&mut self) {
        FLOOR.set(self.0);
        DROP_FLOOR.set(self.1);
    }
}

/// Whether the last call of a function ran deep. The next is likely to, and so starts on a thread.
#[derive(Default)]
pub struct Habit(AtomicBool);

impl Habit {
    pub const fn new() -> Habit {
        Habit(AtomicBool::new(false))
    }
}

/// Whether a panic is the request for a large stack.
pub(crate) fn is_too_deep(cause: &(dyn Any + Send)) -> bool {
    cause.is::<TooDeep>()
}

/// Runs `work` on a stack that is large enough, which may take two tries.
pub(crate) fn on_any_stack<T: Send>(
    habit: &Habit,
    work: &(dyn Fn() -> T + Sync),
) -> Result<T, Failure> {
    if !habit.0.load(Relaxed) {
        let _floors = Floors::new();
        match catch_unwind(AssertUnwindSafe(work)) {
            Ok(result) => return Ok(result),
            Err(cause) if is_too_deep(&*cause) => {}
            Err(cause) => resume_unwind(cause),
        }
    }
    let mut result = None;
    on_large_stack(&mut || {
        result = Some(work());
        habit.0.store(BOTTOM.get() == Some(FLOOR.get()), Relaxed);
    })?;
    Ok(result.expect("the work has run"))
}

/// Runs `work` on a new thread with a large stack. Pages that are never touched cost nothing.
pub(crate) fn on_large_stack(work: &mut (dyn FnMut() + Send)) -> Result<(), Failure> {
    let mut size = usize::try_from(8u64 << 30).unwrap_or(256 << 20);
    loop {
        let outcome = thread::scope(|scope| {
            let builder = thread::Builder::new().stack_size(size);
            let started = builder.spawn_scoped(scope, || {
                BOTTOM.set(Some(stack_top().saturating_sub(size) + MARGIN));
                let _floors = Floors::new();
                work()
            });
            started.map(|thread| thread.join())
        });
        match outcome {
            Ok(Ok(())) => return Ok(()),
            Ok(Err(cause)) => resume_unwind(cause),
            Err(_) if size > 4 * MARGIN => size /= 2,
            Err(error) => {
                return Err(Failure {
                    code: "FLANG_MEMORY",
                    message: format!("cannot start a thread: {error}"),
                });
            }
        }
    }
}

/// Whether a value that can be part of a long chain should leave its parts to [`drop_apart`].
#[cfg_attr(not(prebuilt), inline)]
pub fn is_drop_deep() -> bool {
    stack_top() < DROP_FLOOR.get()
}

/// Frees the parts of a value. The outermost call does so at once, and those inside it leave their
/// parts for it to free afterwards, so that a long chain takes little stack.
#[cold]
pub fn drop_apart<T: 'static>(parts: T) {
    match begin_dropping() {
        Some(floor) => {
            drop(parts);
            finish_dropping(floor)
        }
        None => put_off(Box::new(parts)),
    }
}

/// Gives the floor to restore, if this is the outermost call.
fn begin_dropping() -> Option<usize> {
    let floor = stack_top().saturating_sub(FREEING);
    (!IS_DROPPING.replace(true)).then(|| DROP_FLOOR.replace(floor))
}

fn put_off(parts: Box<dyn Any>) {
    WAITING.with_borrow_mut(|waiting| waiting.push(parts))
}

fn finish_dropping(floor: usize) {
    while let Some(parts) = WAITING.with_borrow_mut(|waiting| waiting.pop()) {
        drop(parts);
    }
    WAITING.with_borrow_mut(|waiting| drop(take(&mut **waiting)));
    DROP_FLOOR.set(floor);
    IS_DROPPING.set(false);
}

//! What the records, sums and constants of a program share.

use std::cell::OnceCell;
use std::thread::LocalKey;

pub use std::mem::take;
pub use std::rc::Rc;

/// A counted node with these fields: the `old` one if nobody else holds it, or else a new one.
#[inline]
pub fn renew<T>(fields: T, old: Option<Rc<T>>) -> Rc<T> {
    if let Some(mut node) = old {
        if let Some(place) = Rc::get_mut(&mut node) {
            *place = fields;
            return node;
        }
    }
    Rc::new(fields)
}

/// The value of a function with no parameters. A failure keeps nothing, so it comes at every use.
#[inline]
pub fn kept<T: Clone>(store: &'static LocalKey<OnceCell<T>>, compute: fn() -> T) -> T {
    // The store is gone while its thread is ending.
    let found = store.try_with(|store| store.get_or_init(compute).clone());
    found.unwrap_or_else(|_| compute())
}

/// Stands for an argument that nobody reads.
#[inline]
pub fn ignore<T>(_: T) {}

/// Values that lie in place have no identity.
#[inline]
pub fn never_same<T>(_: T, _: T) -> bool {
    false
}

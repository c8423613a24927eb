//! The plain Rust values of the typed API, and the way into a program.

use std::cell::Cell;
use std::fmt;
use std::ops::{Deref, DerefMut};

use crate::failure::attempt;
use crate::stack::on_any_stack;
use crate::{drop_apart, is_drop_deep, mistaken, need_stack, wire};
use crate::{Cells, Failure, Habit, Item, Limits, List, Meter, Slot, Text, Wire};

/// A type of the program that is copied to and from a plain Rust type, which any thread may hold.
pub trait Native {
    type Plain;

    fn inward(plain: &Self::Plain) -> Self;
    fn outward(&self) -> Self::Plain;
}

thread_local! {
    static CHOSEN: Cell<Option<Limits>> = const { Cell::new(None) };
}

/// Runs `work` with these limits for each call that it makes on this thread. A call that fails
/// says so in its own result.
pub fn with_limits<T: Send>(limits: Limits, work: impl FnOnce() -> T + Send) -> Result<T, Failure> {
    struct Restore(Option<Limits>);
    impl Drop for Restore {
        fn drop(&mut self) {
            CHOSEN.set(self.0);
        }
    }
    let _restore = Restore(CHOSEN.replace(Some(limits)));
    Ok(work())
}

/// Makes one call of the typed API.
pub fn enter<T: Send>(
    defaults: Limits,
    habit: &Habit,
    call: &(dyn Fn(Meter) -> T + Sync),
) -> Result<T, Failure> {
    let limits = CHOSEN.get().unwrap_or(defaults);
    on_any_stack(habit, &|| attempt(|| call(Meter::first(limits))))?
}

macro_rules! scalars {
    ($($scalar:ty)*) => {$(
        impl Native for $scalar {
            type Plain = Self;

            fn inward(plain: &Self) -> Self {
                *plain
            }

            fn outward(&self) -> Self {
                *self
            }
        }
    )*};
}

scalars!(() bool f64 u8 u16 u32 u64 i8 i16 i32 i64);

impl Native for Text {
    type Plain = String;

    fn inward(plain: &String) -> Text {
        Text::new(plain)
    }

    fn outward(&self) -> String {
        self.look().to_owned()
    }
}

impl<T: Item + Native> List<T> {
    pub fn from_slice(plain: &[T::Plain]) -> Self {
        plain.iter().map(T::inward).collect()
    }
}

impl<T: Item + Native> Native for List<T> {
    type Plain = Vec<T::Plain>;

    fn inward(plain: &Self::Plain) -> Self {
        List::from_slice(plain)
    }

    fn outward(&self) -> Self::Plain {
        let slots = self.view().slots();
        slots.map(|slot| slot.share().outward()).collect()
    }
}

impl<T: Item + Native> Native for Cells<T> {
    type Plain = Vec<T::Plain>;

    fn inward(plain: &Self::Plain) -> Self {
        Cells::of(plain.iter().map(T::inward).collect())
    }

    fn outward(&self) -> Self::Plain {
        self.to_list().outward()
    }
}

/// A field that may be left out, or null.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Optional<T> {
    #[default]
    Absent,
    Null,
    Present(T),
}

/// A box for a field through which a type holds itself. Dropping a long chain takes no stack.
#[derive(Clone, PartialEq)]
pub struct Link<T: 'static>(Option<Box<T>>);

impl<T> Link<T> {
    pub fn new(value: T) -> Self {
        Link(Some(Box::new(value)))
    }

    pub fn into_inner(mut self) -> T {
        *self.0.take().expect("a link is full until it is dropped")
    }
}

impl<T> From<T> for Link<T> {
    fn from(value: T) -> Self {
        Link::new(value)
    }
}

impl<T> Deref for Link<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.0.as_ref().expect("a link is full until it is dropped")
    }
}

impl<T> DerefMut for Link<T> {
    fn deref_mut(&mut self) -> &mut T {
        self.0.as_mut().expect("a link is full until it is dropped")
    }
}

impl<T: fmt::Debug> fmt::Debug for Link<T> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        T::fmt(self, out)
    }
}

impl<T> Drop for Link<T> {
    fn drop(&mut self) {
        if is_drop_deep() {
            drop_apart(self.0.take());
        }
    }
}

/// What stands for a type parameter.
#[derive(Clone, Debug, PartialEq)]
pub enum Dynamic {
    Null,
    Boolean(bool),
    Number(f64),
    Text(String),
    List(Link<Vec<Dynamic>>),
    Record(Link<std::collections::BTreeMap<String, Dynamic>>),
}

impl Native for Wire {
    type Plain = Dynamic;

    fn inward(plain: &Dynamic) -> Wire {
        need_stack();
        match plain {
            Dynamic::Null => Wire::Null,
            Dynamic::Boolean(value) => Wire::Boolean(*value),
            Dynamic::Number(value) => Wire::Number(*value),
            Dynamic::Text(value) => Wire::Text(Text::new(value)),
            Dynamic::List(items) => Wire::List(List::from_slice(items)),
            Dynamic::Record(fields) => fields.iter().fold(wire::new_wire_record(), |all, field| {
                wire::wire_with(all, field.0, Wire::inward(field.1))
            }),
        }
    }

    /// A generic function can return no wire but those that it was given.
    fn outward(&self) -> Dynamic {
        need_stack();
        match self {
            Wire::Null => Dynamic::Null,
            Wire::Boolean(value) => Dynamic::Boolean(*value),
            Wire::Number(value) => Dynamic::Number(*value),
            Wire::Text(value) => Dynamic::Text(value.outward()),
            Wire::List(items) => Dynamic::List(Link::new(items.outward())),
            Wire::Record(fields) => {
                let pairs = fields.pairs();
                let plain = pairs.map(|(name, value)| (name.outward(), value.outward()));
                Dynamic::Record(Link::new(plain.collect()))
            }
            Wire::Word(_) | Wire::Variant(_) => mistaken(),
        }
    }
}

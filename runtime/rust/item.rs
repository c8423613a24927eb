//! What a list may hold, and the slots that it holds them in.
//!
//! A slot can be filled while its array is shared. A type that is `Copy` lies in a `Cell` and is
//! read by value; any other lies in a `OnceCell` and is read by reference.

use std::cell::{Cell, OnceCell};

/// The type of a list's items. Its default is a placeholder that nobody looks at.
pub trait Item: Clone + Default + 'static {
    type Slot: Slot<Self>;

    /// Whether a value can hold a list of its own type.
    const NESTS: bool = false;

    /// How deeply such lists nest in it, at most. See [`crate::List`] for why that matters.
    #[inline]
    fn height(&self) -> u32 {
        0
    }
}

/// A place for an item. The default is vacant.
pub trait Slot<T>: Default + 'static {
    type Lent<'a>;

    fn holding(item: T) -> Self;
    /// Only for a vacant slot.
    fn fill(&self, item: T);
    fn lend(&self) -> Self::Lent<'_>;
    fn share(&self) -> T;
}

/// An item as a list lends it.
pub type Lent<'a, T> = <<T as Item>::Slot as Slot<T>>::Lent<'a>;

impl<T: Copy + Default + 'static> Slot<T> for Cell<T> {
    type Lent<'a> = T;

    #[inline]
    fn holding(item: T) -> Self {
        Cell::new(item)
    }

    #[inline]
    fn fill(&self, item: T) {
        self.set(item)
    }

    #[inline]
    fn lend(&self) -> T {
        self.get()
    }

    #[inline]
    fn share(&self) -> T {
        self.get()
    }
}

impl<T: Clone + 'static> Slot<T> for OnceCell<T> {
    type Lent<'a> = &'a T;

    #[inline]
    fn holding(item: T) -> Self {
        OnceCell::from(item)
    }

    #[inline]
    fn fill(&self, item: T) {
        if self.set(item).is_err() {
            mistaken()
        }
    }

    #[inline]
    fn lend(&self) -> &T {
        match self.get() {
            Some(item) => item,
            None => mistaken(),
        }
    }

    #[inline]
    fn share(&self) -> T {
        self.lend().clone()
    }
}

/// The program knows the shape of a value and the length of a list before it looks inside, so
/// this is the compiler's fault.
#[cold]
pub fn mistaken() -> ! {
    panic!("a value has another shape than the program expects")
}

macro_rules! scalars {
    ($($scalar:ty)*) => {$(
        impl Item for $scalar {
            type Slot = Cell<Self>;
        }
    )*};
}

scalars!(() bool f64 u8 u16 u32 u64 i8 i16 i32 i64);

/// The height of a value whose parts have these.
#[inline]
pub fn highest<const N: usize>(heights: [u32; N]) -> u32 {
    heights.into_iter().fold(0, u32::max)
}

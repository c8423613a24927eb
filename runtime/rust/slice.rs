//! Borrowed lists that are known to lie in one array, because nothing prepends to them.

use crate::{Item, Lent, List, Slot};

/// It has the methods of a [`crate::View`], with no thought of a chain.
pub struct Slice<'a, T: Item> {
    /// The last items of `list`.
    slots: &'a [T::Slot],
    list: &'a List<T>,
}

impl<T: Item> Copy for Slice<'_, T> {}

impl<T: Item> Clone for Slice<'_, T> {
    #[inline]
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: Item> List<T> {
    #[inline]
    pub fn slice(&self) -> Slice<'_, T> {
        let from = self.window.from() as usize;
        let slots = match &self.array {
            Some(array) => &array.slots[from..from + self.len()],
            None => &[],
        };
        Slice { slots, list: self }
    }
}

impl<'a, T: Item> Slice<'a, T> {
    #[inline]
    pub fn share(self) -> List<T> {
        self.list.suffix(self.len())
    }

    #[inline]
    pub fn len(self) -> usize {
        self.slots.len()
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.slots.is_empty()
    }

    #[inline]
    pub fn head(self) -> Lent<'a, T> {
        self.slots[0].lend()
    }

    /// The item at an offset from 0.
    #[inline]
    pub fn item(self, offset: usize) -> Lent<'a, T> {
        self.slots[offset].lend()
    }

    #[inline]
    pub fn rest(mut self) -> Self {
        self.slots = &self.slots[1..];
        self
    }

    /// True only if the two are one list.
    pub fn is_same(self, other: Self) -> bool {
        std::ptr::eq(self.slots, other.slots)
    }

    #[inline]
    pub fn items(self) -> impl Iterator<Item = Lent<'a, T>> {
        self.slots.iter().map(Slot::lend)
    }
}

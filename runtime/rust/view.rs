//! Borrowed lists, which are read and walked without touching a count.

use std::rc::Rc;

use crate::{Item, Lent, List, Slot};

/// A list, or what is left of it after some tails.
pub struct View<'a, T: Item> {
    /// Those of its items that lie in the array of `list`. There are some unless it is empty.
    slots: &'a [T::Slot],
    length: usize,
    list: &'a List<T>,
}

impl<T: Item> Copy for View<'_, T> {}

impl<T: Item> Clone for View<'_, T> {
    #[inline]
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: Item> List<T> {
    #[inline]
    pub fn view(&self) -> View<'_, T> {
        let slots: &[T::Slot] = match &self.array {
            Some(array) => &array.slots[self.window.from() as usize..],
            None => &[],
        };
        View {
            slots: &slots[..slots.len().min(self.len())],
            length: self.len(),
            list: self,
        }
    }
}

impl<'a, T: Item> View<'a, T> {
    /// The slot of the first item.
    #[inline]
    fn from(self) -> usize {
        self.list.window.from() as usize + self.list.len() - self.length
    }

    #[inline]
    pub fn share(self) -> List<T> {
        self.list.suffix(self.length)
    }

    #[inline]
    pub fn len(self) -> usize {
        self.length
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
        match self.slots.get(offset) {
            Some(slot) => slot.lend(),
            None => self.list.array().beyond(self.from() + offset).lend(),
        }
    }

    #[inline]
    pub fn rest(mut self) -> Self {
        self.slots = &self.slots[1..];
        self.length -= 1;
        if self.slots.is_empty() && self.length > 0 {
            return self.list.array().rest.view();
        }
        self
    }

    /// True only if the two are one list.
    pub fn is_same(self, other: Self) -> bool {
        let is_aligned = self.length == other.length && self.from() == other.from();
        let arrays = (&self.list.array, &other.list.array);
        is_aligned && matches!(arrays, (Some(a), Some(b)) if Rc::ptr_eq(a, b))
    }

    pub(crate) fn copy_to(mut self, slots: &mut Vec<T::Slot>) {
        loop {
            slots.extend(self.slots.iter().map(|slot| T::Slot::holding(slot.share())));
            if self.slots.len() == self.length {
                return;
            }
            self = self.list.array().rest.view();
        }
    }

    #[inline]
    pub fn items(self) -> impl Iterator<Item = Lent<'a, T>> {
        self.slots().map(Slot::lend)
    }

    #[inline]
    pub(crate) fn slots(self) -> Slots<'a, T> {
        Slots {
            here: self.slots.iter(),
            later: self.length - self.slots.len(),
            list: self.list,
        }
    }
}

/// The slots that a loop has yet to see: those in the array of `list`, and so many `later`.
pub(crate) struct Slots<'a, T: Item> {
    here: std::slice::Iter<'a, T::Slot>,
    later: usize,
    list: &'a List<T>,
}

impl<'a, T: Item> Iterator for Slots<'a, T> {
    type Item = &'a T::Slot;

    #[inline]
    fn next(&mut self) -> Option<&'a T::Slot> {
        loop {
            match self.here.next() {
                None if self.later > 0 => *self = self.list.array().rest.view().slots(),
                found => return found,
            }
        }
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let left = self.here.len() + self.later;
        (left, Some(left))
    }
}

/// Whether each number is at most the next.
pub fn is_sorted(list: View<f64>) -> bool {
    list.items().is_sorted()
}

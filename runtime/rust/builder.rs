//! Lists that one loop is growing.

use std::mem::take;
use std::rc::Rc;

use crate::list::{height_over, need_length, Window};
use crate::{mistaken, Item, Lent, List, Slot};

/// A list and the items that follow it. Mostly the list is empty, and all is in a plain vector.
#[derive(Default)]
pub struct Builder<T: Item> {
    before: List<T>,
    slots: Vec<T::Slot>,
    height: u32,
}

/// Up to this length, a copy costs less than sharing does.
const SHORT: usize = 16;

impl<T: Item> List<T> {
    /// Takes over the array if it can.
    #[inline]
    pub fn open(mut self) -> Builder<T> {
        let (height, length) = (self.height(), self.len());
        let mut slots = Vec::new();
        match self.array.as_mut().map(Rc::get_mut) {
            None => {}
            Some(Some(array))
                if self.window.from() == 0
                    && array.slots.len() == length
                    && array.rest.is_empty() =>
            {
                slots = take(&mut array.slots);
                array.back.set(0);
                self.window = Window::default();
            }
            _ if length <= SHORT => slots = take(&mut self).into_copy(),
            _ => {}
        }
        Builder {
            before: self,
            slots,
            height,
        }
    }

    #[inline(never)]
    fn into_copy(self) -> Vec<T::Slot> {
        let mut slots = Vec::with_capacity(self.len() + 4);
        self.view().copy_to(&mut slots);
        slots
    }

    #[inline(never)]
    fn followed_by(mut self, slots: Vec<T::Slot>, height: u32) -> Self {
        let length = need_length(slots.len());
        if length == 0 {
            return self;
        } else if !self.is_empty() {
            slots.iter().for_each(|slot| self.append(slot.share()));
            return self;
        }
        match self.array.as_mut().and_then(Rc::get_mut) {
            // This is what `open` left of the list.
            Some(array) if array.slots.is_empty() => {
                array.slots = slots;
                array.back.set(length);
                array.height = height;
                self.window = Window::new(0, length);
                self
            }
            _ => List::over(slots, 0, length as usize, height, List::default()),
        }
    }
}

impl<T: Item> Builder<T> {
    /// Puts an item last. The loop may well add as many more as `guess` says.
    #[inline(always)]
    pub fn push(&mut self, item: T, guess: usize) {
        if self.slots.len() == self.slots.capacity() {
            self.slots = grown(take(&mut self.slots), guess);
            // With this known, `Vec::push` needs no call, and the vector stays in registers.
            if self.slots.len() == self.slots.capacity() {
                mistaken()
            }
        }
        if T::NESTS {
            self.height = self.height.max(height_over(&item));
        }
        self.slots.push(T::Slot::holding(item));
    }

    #[inline]
    pub fn close(self) -> List<T> {
        self.before.followed_by(self.slots, self.height)
    }

    /// A builder to grow, while this one is still to be looked at.
    pub fn fork(&mut self) -> Self {
        self.before = take(self).close();
        self.before.clone().open()
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.before.len() + self.slots.len()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn head(&self) -> Lent<'_, T> {
        self.item(0)
    }

    /// The item at an offset from 0.
    #[inline]
    pub fn item(&self, offset: usize) -> Lent<'_, T> {
        match self.slots.get(offset.wrapping_sub(self.before.len())) {
            Some(slot) => slot.lend(),
            None => self.before.item(offset),
        }
    }
}

/// A guess is trusted only so far, since a loop may end early.
#[inline(never)]
fn grown<S>(mut slots: Vec<S>, guess: usize) -> Vec<S> {
    let length = slots.len();
    need_length(length + 1);
    let more = guess.min(16 * length + 64).max(length).max(4);
    if length == 0 {
        return Vec::with_capacity(more);
    }
    slots.reserve_exact(more);
    slots
}

//! Lists: windows on counted arrays that grow at both ends.

use std::cell::{Cell, OnceCell};
use std::iter::repeat_with;
use std::mem::take;
use std::rc::Rc;

use crate::failure::fail;
use crate::{drop_apart, is_drop_deep, mistaken, Item, Lent, Position, Slot};

/// A list. The methods that take `&mut self` change no other list.
///
/// The sole owner of an array changes it freely. A list that shares its array may fill a vacant
/// slot next to its window. Failing that it copies itself to add, but to prepend it chains a new
/// array in front.
///
/// An array must never come to hold itself, or it would not be freed. So each has a height, and
/// while it is shared takes only items that are lower.
#[derive(Clone, Default)]
pub struct List<T: Item> {
    pub(crate) array: Option<Rc<Array<T>>>,
    pub(crate) window: Window,
}

/// The slot of a list's first item, and its length. As one word, it lets a list travel in two
/// registers.
#[derive(Clone, Copy, Default)]
pub(crate) struct Window(u64);

impl Window {
    #[inline]
    pub(crate) fn new(from: u32, length: u32) -> Window {
        Window(u64::from(from) << 32 | u64::from(length))
    }

    #[inline]
    pub(crate) fn from(self) -> u32 {
        (self.0 >> 32) as u32
    }

    #[inline]
    fn length(self) -> u32 {
        self.0 as u32
    }
}

#[derive(Default)]
pub(crate) struct Array<T: Item> {
    pub(crate) slots: Vec<T::Slot>,
    /// The slots outside these bounds are vacant. With a `rest`, none at the back is.
    front: Cell<u32>,
    pub(crate) back: Cell<u32>,
    pub(crate) height: u32,
    /// What follows the last slot.
    pub(crate) rest: List<T>,
    /// How many links look-ups have followed, until that has paid for `flat`, a copy of `rest`.
    debt: Cell<u32>,
    flat: OnceCell<Rc<Array<T>>>,
}

/// The `front` of a full array that already has another chained before it.
const CHAINED: u32 = u32::MAX;

pub(crate) const LONGEST: usize = i32::MAX as usize / 2;

#[inline]
pub(crate) fn need_length(length: usize) -> u32 {
    if length > LONGEST {
        fail("FLANG_MEMORY", "", "a list is too long")
    }
    length as u32
}

/// The least height of an array that holds the item.
#[inline]
pub(crate) fn height_over<T: Item>(item: &T) -> u32 {
    if T::NESTS {
        item.height() + 1
    } else {
        0
    }
}

impl<T: Item> Drop for Array<T> {
    #[inline]
    fn drop(&mut self) {
        if (T::NESTS || self.rest.window.length() > 0) && is_drop_deep() {
            drop_apart((
                take(&mut self.slots),
                take(&mut self.rest),
                self.flat.take(),
            ))
        }
    }
}

impl<T: Item> Array<T> {
    /// The slot at an offset, which may lie in the arrays that follow.
    #[inline]
    pub(crate) fn slot(&self, offset: usize) -> &T::Slot {
        match self.slots.get(offset) {
            Some(slot) => slot,
            None => self.beyond(offset),
        }
    }

    /// Follows the chain. The debt falls on an array some way down, which outlives a few pushes
    /// and pops.
    #[cold]
    pub(crate) fn beyond(&self, mut offset: usize) -> &T::Slot {
        const FREE_LINKS: u32 = 4;
        let (mut array, mut payer, mut links) = (self, self, 0);
        while offset >= array.slots.len() {
            offset -= array.slots.len();
            links += 1;
            if links == FREE_LINKS {
                payer = array;
            }
            array = match array.flat.get() {
                Some(flat) => flat,
                None => {
                    offset += array.rest.window.from() as usize;
                    array.rest.array()
                }
            };
        }
        if links > FREE_LINKS {
            payer.debt.set(payer.debt.get() + links);
            if payer.debt.get() >= payer.rest.window.length() / 2 {
                let copy = payer.rest.copy(0, 0).array;
                payer
                    .flat
                    .get_or_init(|| copy.expect("a copy has an array"));
            }
        }
        &array.slots[offset]
    }
}

impl<T: Item> Item for List<T> {
    type Slot = OnceCell<Self>;

    const NESTS: bool = T::NESTS;

    #[inline]
    fn height(&self) -> u32 {
        match &self.array {
            Some(array) if T::NESTS => array.height,
            _ => 0,
        }
    }
}

impl<T: Item> FromIterator<T> for List<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut height = 0;
        let slots = items.into_iter().map(|item| {
            height = height.max(height_over(&item));
            T::Slot::holding(item)
        });
        let slots: Vec<_> = slots.collect();
        let length = slots.len();
        List::over(slots, 0, length, height, List::default())
    }
}

impl<T: Item> List<T> {
    /// The items of the slots between two offsets, and then `rest`.
    #[inline]
    pub(crate) fn over(
        slots: Vec<T::Slot>,
        from: usize,
        to: usize,
        height: u32,
        rest: Self,
    ) -> Self {
        let length = need_length(to - from + rest.len());
        let array = Array {
            slots,
            front: Cell::new(from as u32),
            back: Cell::new(to as u32),
            height,
            rest,
            debt: Cell::new(0),
            flat: OnceCell::new(),
        };
        List {
            array: Some(Rc::new(array)),
            window: Window::new(from as u32, length),
        }
    }

    #[inline]
    pub fn of(items: Vec<T>) -> Self {
        items.into_iter().collect()
    }

    /// An empty list with room for so many items.
    #[inline]
    pub fn room(size: usize) -> Self {
        match size {
            0 => List::default(),
            _ => List::over(Vec::with_capacity(size), 0, 0, 0, List::default()),
        }
    }

    #[inline]
    pub(crate) fn array(&self) -> &Array<T> {
        match &self.array {
            Some(array) => array,
            None => mistaken(),
        }
    }

    #[inline]
    pub fn share(&self) -> Self {
        self.clone()
    }

    /// Its last items, of which the first is in its own array.
    #[inline]
    pub(crate) fn suffix(&self, length: usize) -> Self {
        match length as u32 {
            0 => List::default(),
            length => List {
                array: self.array.clone(),
                window: Window::new(self.window.from() + self.window.length() - length, length),
            },
        }
    }

    /// The same items, with no chain.
    pub fn flat(self) -> Self {
        match &self.array {
            Some(array) if !array.rest.is_empty() => self.copy(0, 0),
            _ => self,
        }
    }

    /// Makes room for so many items more, if that changes nothing that is shared.
    #[inline]
    pub fn reserve(&mut self, count: usize) {
        // A loop that is to add more may yet end early.
        let count = count.min(1 << 24);
        match self.array.as_mut().map(Rc::get_mut) {
            None => *self = List::room(count),
            Some(Some(array)) => array.slots.reserve(count),
            Some(None) => {}
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.window.length() as usize
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.window.length() == 0
    }

    #[inline]
    pub fn head(&self) -> Lent<'_, T> {
        self.array().slots[self.window.from() as usize].lend()
    }

    /// The item at an offset from 0.
    #[inline]
    pub fn item(&self, offset: usize) -> Lent<'_, T> {
        self.array()
            .slot(self.window.from() as usize + offset)
            .lend()
    }

    #[inline]
    pub fn tail(&mut self) {
        self.window = Window::new(self.window.from() + 1, self.window.length() - 1);
        if self.window.length() == 0 || self.window.from() as usize == self.array().slots.len() {
            self.leave_array()
        }
    }

    /// A stack that empties keeps a small array, since it may well fill again.
    #[inline(never)]
    fn leave_array(&mut self) {
        if !self.is_empty() {
            *self = self.array().rest.clone();
        } else if self.array().slots.len() > 16 {
            *self = List::default();
        }
    }

    /// Changes the item at a position, if there is one. There is none at -0.
    #[inline]
    pub fn replace(&mut self, position: impl Position, base: f64, item: T) {
        if !position.is_within(base, self.len())
            || base == 0.0 && position.number().is_sign_negative()
        {
            return;
        }
        let offset = position.offset(base);
        loop {
            if let Some(array) = self.array.as_mut().and_then(Rc::get_mut) {
                if let Some(slot) = array.slots.get_mut(self.window.from() as usize + offset) {
                    array.height = array.height.max(height_over(&item));
                    *slot = T::Slot::holding(item);
                    return;
                }
            }
            *self = self.copy(0, 0);
        }
    }

    /// The same items in one array, with so many vacant slots before and after them.
    #[inline(never)]
    fn copy(&self, before: usize, after: usize) -> Self {
        let to = before + self.len();
        let mut slots = Vec::with_capacity(to + after);
        slots.resize_with(before, T::Slot::default);
        self.view().copy_to(&mut slots);
        slots.resize_with(to + after, T::Slot::default);
        List::over(slots, before, to, self.height(), List::default())
    }

    /// Puts an item last.
    #[inline]
    pub fn append(&mut self, item: T) {
        let end = self.window.from() + self.window.length();
        if let Some(array) = self.array.as_mut().and_then(Rc::get_mut) {
            let size = array.slots.len();
            if end as usize == size && size < array.slots.capacity().min(LONGEST) {
                array.height = array.height.max(height_over(&item));
                array.slots.push(T::Slot::holding(item));
                array.back.set(end + 1);
                self.window.0 += 1;
                return;
            }
        }
        self.append_slowly(item)
    }

    #[inline(never)]
    fn append_slowly(&mut self, item: T) {
        let (length, height) = (need_length(self.len() + 1), height_over(&item));
        let end = self.window.from() as usize + self.len();
        // A queue leaves behind the items that it has served.
        let is_wasteful = self.window.from() as usize > 2 * self.len() + 8;
        let Some(shared) = &mut self.array else {
            let mut slots = Vec::with_capacity(4);
            slots.push(T::Slot::holding(item));
            *self = List::over(slots, 0, 1, height, List::default());
            return;
        };
        let (size, back) = (shared.slots.len(), shared.back.get() as usize);
        match Rc::get_mut(shared) {
            Some(array) if end < size => {
                array.slots[end..back].fill_with(T::Slot::default);
                array.slots[end].fill(item);
                array.height = array.height.max(height);
            }
            Some(array) if end == size && !is_wasteful => {
                array.slots.push(T::Slot::holding(item));
                array.height = array.height.max(height);
            }
            _ => {
                if end != back || end == size || height > shared.height {
                    // What has been prepended to may be so again.
                    let room = self.len() / 2 + 2;
                    let before = if end > size || self.window.from() > 0 {
                        room
                    } else {
                        0
                    };
                    *self = self.copy(before, room);
                    return self.append_slowly(item);
                }
                shared.slots[end].fill(item);
            }
        }
        self.array().back.set(end as u32 + 1);
        self.window = Window::new(self.window.from(), length);
    }

    /// Puts an item first.
    pub fn prepend(&mut self, item: T) {
        let (length, height) = (need_length(self.len() + 1), height_over(&item));
        let Some(shared) = &mut self.array else {
            return self.chain(item, 4);
        };
        if let Some(array) = Rc::get_mut(shared) {
            if self.window.from() == 0 {
                let room = array.slots.len().max(3);
                let vacant = repeat_with(T::Slot::default).take(room);
                array.slots = vacant.chain(take(&mut array.slots)).collect();
                array.back.set(array.back.get() + room as u32);
                array.front.set(room as u32);
                self.window = Window::new(room as u32, self.window.length());
            }
            array.slots[self.window.from() as usize - 1] = T::Slot::holding(item);
            if array.front.get() == self.window.from() {
                array.front.set(self.window.from() - 1);
            }
            array.height = array.height.max(height);
        } else if self.window.from() != shared.front.get() || height > shared.height {
            return self.chain(item, 1);
        } else if self.window.from() == 0 {
            // The links of a chain double, but only the first to follow a link gains by that.
            shared.front.set(CHAINED);
            let size = match shared.rest.window.length() {
                0 => 1,
                _ => 2 * shared.slots.len(),
            };
            return self.chain(item, size);
        } else {
            shared.slots[self.window.from() as usize - 1].fill(item);
            shared.front.set(self.window.from() - 1);
        }
        self.window = Window::new(self.window.from() - 1, length);
    }

    /// Puts the item before this list, in the last slot of a new array of `size`.
    fn chain(&mut self, item: T, size: usize) {
        let height = self.height().max(height_over(&item));
        let mut slots = Vec::with_capacity(size);
        slots.resize_with(size - 1, T::Slot::default);
        slots.push(T::Slot::holding(item));
        let rest = Some(take(self)).filter(|rest| !rest.is_empty());
        *self = List::over(slots, size - 1, size, height, rest.unwrap_or_default());
    }
}

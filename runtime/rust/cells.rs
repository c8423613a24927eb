//! Linked lists, for those that are only prepended to and walked.

use std::cell::OnceCell;
use std::iter::successors;
use std::mem::take;
use std::rc::Rc;

use crate::list::{height_over, need_length};
use crate::{drop_apart, is_drop_deep, mistaken, Item, Lent, List, Slot};

/// It has the methods of a [`List`] that such a list needs, and a reference serves as its view.
#[derive(Clone, Default)]
pub struct Cells<T: Item>(Option<Rc<Cell<T>>>);

struct Cell<T: Item> {
    slot: T::Slot,
    rest: Cells<T>,
    length: u32,
    height: u32,
}

impl<T: Item> Drop for Cell<T> {
    #[inline]
    fn drop(&mut self) {
        if is_drop_deep() {
            drop_apart((take(&mut self.slot), take(&mut self.rest)))
        }
    }
}

impl<T: Item> Item for Cells<T> {
    type Slot = OnceCell<Self>;

    const NESTS: bool = T::NESTS;

    #[inline]
    fn height(&self) -> u32 {
        match &self.0 {
            Some(cell) if T::NESTS => cell.height,
            _ => 0,
        }
    }
}

impl<T: Item> Cells<T> {
    pub fn of(items: Vec<T>) -> Self {
        let mut cells = Cells::default();
        items.into_iter().rev().for_each(|item| cells.prepend(item));
        cells
    }

    pub fn room(_size: usize) -> Self {
        Cells::default()
    }

    pub fn from_list(list: List<T>) -> Self {
        Cells::of(list.view().slots().map(Slot::share).collect())
    }

    pub fn to_list(&self) -> List<T> {
        self.cells().map(|cell| cell.slot.share()).collect()
    }

    #[inline]
    fn cell(&self) -> &Cell<T> {
        match &self.0 {
            Some(cell) => cell,
            None => mistaken(),
        }
    }

    #[inline]
    fn cells(&self) -> impl Iterator<Item = &Cell<T>> {
        successors(self.0.as_deref(), |cell| cell.rest.0.as_deref())
    }

    #[inline]
    pub fn items(&self) -> impl Iterator<Item = Lent<'_, T>> {
        self.cells().map(|cell| cell.slot.lend())
    }

    #[inline]
    pub fn view(&self) -> &Self {
        self
    }

    #[inline]
    pub fn share(&self) -> Self {
        self.clone()
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.0.as_ref().map_or(0, |cell| cell.length as usize)
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    #[inline]
    pub fn head(&self) -> Lent<'_, T> {
        self.cell().slot.lend()
    }

    #[inline]
    pub fn rest(&self) -> &Self {
        &self.cell().rest
    }

    #[inline]
    pub fn tail(&mut self) {
        *self = self.rest().clone();
    }

    #[inline]
    pub fn prepend(&mut self, item: T) {
        let cell = Cell {
            length: need_length(self.len() + 1),
            height: self.height().max(height_over(&item)),
            slot: T::Slot::holding(item),
            rest: take(self),
        };
        self.0 = Some(Rc::new(cell));
    }

    /// True only if the two are one list.
    pub fn is_same(&self, other: &Self) -> bool {
        matches!((&self.0, &other.0), (Some(a), Some(b)) if Rc::ptr_eq(a, b))
    }
}

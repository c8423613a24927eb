//! Lists: views of shared arrays that grow at both ends.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::mem::take;
use std::rc::Rc;

use crate::failure::{fail, need_position};
use crate::value::{release, release_all};
use crate::Value;

/// An immutable list.
///
/// A view that reaches an end of its array grows the array in place. Any other view copies itself
/// to add, but to prepend it chains a new array in front.
///
/// An array must never come to hold itself, or it would not be freed. So each has a height, and
/// takes in place only items that are lower.
#[derive(Clone, Default)]
pub struct List {
    array: Option<Rc<RefCell<Array>>>,
    start: i32,
    length: u32,
}

#[derive(Default)]
struct Array {
    items: VecDeque<Value>,
    /// The position of the first item, which falls as items are put in front.
    first: i32,
    height: u32,
    /// What follows the last item.
    rest: List,
    /// How many links look-ups have followed, until that has paid for a flat copy of `rest`.
    debt: usize,
}

impl Array {
    fn offset(&self, view: &List) -> usize {
        (view.start - self.first) as usize
    }

    fn release(&mut self, depth: u32, later: &mut Vec<Value>) {
        if self.height > 0 {
            for item in &mut self.items {
                release(item, depth, later);
            }
            release(&mut Value::List(take(&mut self.rest)), depth, later);
            self.height = 0;
        }
    }
}

impl Drop for Array {
    fn drop(&mut self) {
        release_all(|later| self.release(0, later));
    }
}

fn need_length(length: usize) -> u32 {
    if length > i32::MAX as usize / 2 {
        fail("FLANG_MEMORY", "", "a list is too long")
    }
    length as u32
}

impl List {
    fn chain(items: VecDeque<Value>, rest: List) -> List {
        let Some(highest) = items.iter().map(Value::height).max() else {
            return rest;
        };
        let length = need_length(items.len() + rest.len());
        let array = Array {
            items,
            first: 0,
            height: rest.height().max(highest + 1),
            rest,
            debt: 0,
        };
        List {
            array: Some(Rc::new(RefCell::new(array))),
            start: 0,
            length,
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.length as usize
    }

    pub(crate) fn height(&self) -> u32 {
        self.array.as_ref().map_or(0, |array| array.borrow().height)
    }

    pub(crate) fn release(&mut self, depth: u32, later: &mut Vec<Value>) {
        if let Some(array) = self.array.as_mut().and_then(Rc::get_mut) {
            array.get_mut().release(depth, later);
        }
    }

    fn shared(&self) -> &RefCell<Array> {
        self.array.as_ref().expect("the list has items")
    }

    /// The item at an offset from 0.
    pub(crate) fn at(&self, offset: usize) -> Value {
        let array = self.shared().borrow();
        if let Some(item) = array.items.get(array.offset(self) + offset) {
            return item.clone();
        }
        drop(array);
        self.beyond(offset)
    }

    /// Follows the chain. The debt falls on an array some way down, which outlives a few pushes
    /// and pops.
    fn beyond(&self, mut offset: usize) -> Value {
        const FREE_LINKS: usize = 4;
        let (mut view, mut payer, mut links) = (self.clone(), List::default(), 0);
        let found = loop {
            let array = view.shared().borrow();
            offset += array.offset(&view);
            if let Some(item) = array.items.get(offset) {
                break item.clone();
            }
            offset -= array.items.len();
            let rest = array.rest.clone();
            drop(array);
            let passed = std::mem::replace(&mut view, rest);
            links += 1;
            if links == FREE_LINKS {
                payer = passed;
            }
        };
        if links > FREE_LINKS {
            let mut array = payer.shared().borrow_mut();
            array.debt += links;
            if array.debt * 2 >= array.rest.len() {
                array.rest = items(&array.rest).collect();
            }
        }
        found
    }

    fn drop_first(&mut self) {
        self.start += 1;
        self.length -= 1;
        if self.length == 0 {
            *self = List::default();
            return;
        }
        let array = self.shared().borrow();
        if array.offset(self) == array.items.len() {
            let rest = array.rest.clone();
            drop(array);
            *self = rest;
        }
    }

    /// Puts an item last.
    pub fn push(&mut self, item: Value) {
        let length = need_length(self.len() + 1);
        if let Some(shared) = &self.array {
            let height = item.height() + 1;
            let mut array = shared.borrow_mut();
            let (offset, size) = (array.offset(self), array.items.len());
            let is_lower = height <= array.height || Rc::strong_count(shared) == 1;
            // A queue leaves behind the items that it has served.
            let is_wasteful = offset > self.len() + 8 && size == array.items.capacity();
            if offset + self.len() == size && array.rest.length == 0 && is_lower && !is_wasteful {
                array.height = array.height.max(height);
                array.items.push_back(item);
                self.length = length;
                return;
            }
        }
        let mut copy = VecDeque::with_capacity(self.len() + self.len() / 2 + 2);
        copy.extend(items(self));
        copy.push_back(item);
        *self = List::chain(copy, List::default());
    }
}

impl FromIterator<Value> for List {
    fn from_iter<I: IntoIterator<Item = Value>>(items: I) -> List {
        List::chain(items.into_iter().collect(), List::default())
    }
}

/// The items that a loop has yet to see.
pub struct Items(List);

impl Iterator for Items {
    type Item = Value;

    fn next(&mut self) -> Option<Value> {
        (self.0.length > 0).then(|| {
            let item = self.0.at(0);
            self.0.drop_first();
            item
        })
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.0.len(), Some(self.0.len()))
    }
}

pub fn items(list: &List) -> Items {
    Items(list.clone())
}

/// Takes the items out of the slice.
pub fn list(items: &mut [Value]) -> List {
    items.iter_mut().map(take).collect()
}

/// An empty list. Its array comes with the first item, which decides the height.
pub fn room(_size: f64) -> List {
    List::default()
}

pub fn list_length(list: &List) -> f64 {
    f64::from(list.length)
}

pub fn list_is_empty(list: &List) -> bool {
    list.length == 0
}

pub fn list_head(list: &List) -> Value {
    list.at(0)
}

pub fn list_tail(list: &List) -> List {
    let mut rest = list.clone();
    rest.drop_first();
    rest
}

pub fn list_item(list: &List, position: f64, base: f64) -> Value {
    list.at((position - base) as u32 as usize)
}

pub fn list_need_item(list: &List, position: f64, base: f64, site: &str) {
    need_position(list.len(), position, base, site)
}

pub fn list_same_reference(left: &List, right: &List) -> bool {
    (left.start, left.length) == (right.start, right.length)
        && matches!((&left.array, &right.array), (Some(a), Some(b)) if Rc::ptr_eq(a, b))
}

pub fn add(list: &List, item: Value) -> List {
    let mut longer = list.clone();
    longer.push(item);
    longer
}

pub fn prepend(list: &List, item: Value) -> List {
    if let Some(shared) = &list.array {
        let height = item.height() + 1;
        let mut array = shared.borrow_mut();
        let offset = array.offset(list);
        // What lies before the only view is seen by nobody.
        if height <= array.height && (offset == 0 || Rc::strong_count(shared) == 1) {
            let length = need_length(list.len() + 1);
            if offset == 0 {
                array.items.push_front(item);
                array.first -= 1;
            } else {
                array.items[offset - 1] = item;
            }
            return List {
                array: Some(shared.clone()),
                start: list.start - 1,
                length,
            };
        }
    }
    List::chain(VecDeque::from([item]), list.clone())
}

/// Whether each number is at most the next.
pub fn is_sorted(list: &List) -> bool {
    items(list).map(Value::into_number).is_sorted()
}

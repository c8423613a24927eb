//! Lists: views of shared arrays that grow at both ends.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::mem::{forget, replace, take, ManuallyDrop};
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
    window: Window,
}

/// Where a view starts, and its length. As one word, it lets a list travel in two registers.
#[derive(Clone, Copy, Default, PartialEq)]
struct Window(u64);

impl Window {
    fn new(start: i32, length: u32) -> Window {
        Window((start as u64) << 32 | u64::from(length))
    }

    #[cfg_attr(not(prebuilt), inline)]
    fn start(self) -> i32 {
        (self.0 >> 32) as i32
    }

    #[cfg_attr(not(prebuilt), inline)]
    fn length(self) -> u32 {
        self.0 as u32
    }

    #[cfg_attr(not(prebuilt), inline)]
    fn longer(self) -> Window {
        Window(self.0 + 1)
    }

    #[cfg_attr(not(prebuilt), inline)]
    fn tail(self) -> Window {
        Window(self.0.wrapping_add((1 << 32) - 1))
    }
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
    #[cfg_attr(not(prebuilt), inline)]
    fn offset(&self, view: &List) -> usize {
        (view.window.start() - self.first) as usize
    }

    #[cfg_attr(not(prebuilt), inline)]
    fn ends_with(&self, view: &List) -> bool {
        self.offset(view) + view.len() == self.items.len() && self.rest.window.length() == 0
    }

    fn release(&mut self, depth: u32, later: &mut Vec<Value>) {
        if self.height > 0 {
            for item in self.items.iter_mut().filter(|item| item.has_parts()) {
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

const LONGEST: usize = i32::MAX as usize / 2;

fn need_length(length: usize) -> u32 {
    if length > LONGEST {
        fail("FLANG_MEMORY", "", "a list is too long")
    }
    length as u32
}

impl List {
    fn chain(items: VecDeque<Value>, rest: List) -> List {
        let Some(highest) = items.iter().map(Value::height).max() else {
            return rest;
        };
        List::linked(items, rest.height().max(highest + 1), rest)
    }

    fn linked(items: VecDeque<Value>, height: u32, rest: List) -> List {
        let length = need_length(items.len() + rest.len());
        let array = Array {
            items,
            first: 0,
            height,
            rest,
            debt: 0,
        };
        List {
            array: Some(Rc::new(RefCell::new(array))),
            window: Window::new(0, length),
        }
    }

    #[cfg_attr(not(prebuilt), inline)]
    pub(crate) fn len(&self) -> usize {
        self.window.length() as usize
    }

    #[cfg_attr(not(prebuilt), inline)]
    pub(crate) fn height(&self) -> u32 {
        self.array.as_ref().map_or(0, |array| array.borrow().height)
    }

    pub(crate) fn release(&mut self, depth: u32, later: &mut Vec<Value>) {
        if let Some(array) = self.array.as_mut().and_then(Rc::get_mut) {
            array.get_mut().release(depth, later);
        }
    }

    #[cfg_attr(not(prebuilt), inline)]
    fn shared(&self) -> &RefCell<Array> {
        self.array.as_ref().expect("the list has items")
    }

    /// The item at an offset from 0.
    #[cfg_attr(not(prebuilt), inline)]
    pub(crate) fn at(&self, offset: usize) -> Item<'_> {
        Item { list: self, offset }
    }

    /// Follows the chain. The debt falls on an array some way down, which outlives a few pushes
    /// and pops.
    #[cold]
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
            let passed = replace(&mut view, rest);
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

    /// Whether the tail starts in the same array.
    #[cfg_attr(not(prebuilt), inline)]
    fn goes_on(&self) -> bool {
        let array = self.shared().borrow();
        self.window.length() > 1 && array.offset(self) + 1 < array.items.len()
    }

    /// The tail, where that does not start in the same array.
    fn next_link(&self) -> List {
        match self.window.length() {
            1 => List::default(),
            _ => self.shared().borrow().rest.clone(),
        }
    }

    #[cfg_attr(not(prebuilt), inline)]
    fn drop_first(&mut self) {
        if self.goes_on() {
            self.window = self.window.tail();
        } else {
            *self = self.next_link();
        }
    }

    /// Puts an item last.
    #[cfg_attr(not(any(prebuilt, debug_assertions)), inline(always))]
    pub fn push(&mut self, item: Value) {
        // Were it dropped on a failure, the item would be built in memory and copied from there.
        let item = ManuallyDrop::new(item);
        let height = item.height() + 1;
        if !self.has_room(height) {
            *self = take(self).with_room(height);
        }
        let mut array = self.shared().borrow_mut();
        array.items.push_back(Value::Null);
        let slot = array.items.back_mut().expect("it has just grown");
        forget(replace(slot, ManuallyDrop::into_inner(item)));
        drop(array);
        self.window = self.window.longer();
    }

    #[cfg_attr(not(any(prebuilt, debug_assertions)), inline(always))]
    fn has_room(&self, height: u32) -> bool {
        self.array.as_ref().is_some_and(|shared| {
            let array = shared.borrow();
            let is_roomy = array.items.len() < array.items.capacity() && self.len() < LONGEST;
            array.ends_with(self) && is_roomy && height <= array.height
        })
    }

    /// The same items, at the end of an array that can take one more.
    #[inline(never)]
    fn with_room(self, height: u32) -> List {
        need_length(self.len() + 1);
        if let Some(shared) = &self.array {
            let mut array = shared.borrow_mut();
            let is_lower = height <= array.height || Rc::strong_count(shared) == 1;
            // A queue leaves behind the items that it has served.
            let is_wasteful = array.offset(&self) > self.len() + 8;
            if array.ends_with(&self) && is_lower && !is_wasteful {
                array.height = array.height.max(height);
                drop(array);
                return self;
            }
        }
        let mut copy = VecDeque::with_capacity(self.len() + self.len() / 2 + 4);
        copy.extend(items(&self));
        let height = copy
            .iter()
            .map(|item| item.height() + 1)
            .fold(height, u32::max);
        List::linked(copy, height, List::default())
    }
}

/// A place in a list. What it holds is copied at its own type, which costs less than a [`Value`].
pub struct Item<'a> {
    list: &'a List,
    offset: usize,
}

impl Item<'_> {
    #[cfg_attr(not(any(prebuilt, debug_assertions)), inline(always))]
    pub(crate) fn read<T>(self, copy: impl Fn(&Value) -> T) -> T {
        let array = self.list.shared().borrow();
        if let Some(item) = array.items.get(array.offset(self.list) + self.offset) {
            return copy(item);
        }
        drop(array);
        copy(&self.list.beyond(self.offset))
    }

    pub fn into_null(self) {}
}

impl FromIterator<Value> for List {
    fn from_iter<I: IntoIterator<Item = Value>>(items: I) -> List {
        List::chain(items.into_iter().collect(), List::default())
    }
}

/// The items that a loop has yet to see.
pub struct Items {
    rest: List,
    has_begun: bool,
}

impl Items {
    /// Steps on, for a loop that knows the type of its items.
    #[cfg_attr(not(any(prebuilt, debug_assertions)), inline(always))]
    pub fn advance(&mut self) -> Option<Item<'_>> {
        if replace(&mut self.has_begun, true) && self.rest.len() > 0 {
            self.rest.drop_first();
        }
        (self.rest.len() > 0).then(|| self.rest.at(0))
    }
}

impl Iterator for Items {
    type Item = Value;

    #[cfg_attr(not(prebuilt), inline)]
    fn next(&mut self) -> Option<Value> {
        self.advance().map(|item| item.read(Value::clone))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let left = self.rest.len().saturating_sub(self.has_begun.into());
        (left, Some(left))
    }
}

#[cfg_attr(not(prebuilt), inline)]
pub fn items(list: &List) -> Items {
    Items {
        rest: list.clone(),
        has_begun: false,
    }
}

/// Takes the items out of the slice.
pub fn list(items: &mut [Value]) -> List {
    items.iter_mut().map(take).collect()
}

/// An empty list. Its array comes with the first item, which decides the height.
#[cfg_attr(not(prebuilt), inline)]
pub fn room(_size: f64) -> List {
    List::default()
}

#[cfg_attr(not(prebuilt), inline)]
pub fn list_length(list: &List) -> f64 {
    f64::from(list.window.length())
}

#[cfg_attr(not(prebuilt), inline)]
pub fn list_is_empty(list: &List) -> bool {
    list.window.length() == 0
}

#[cfg_attr(not(prebuilt), inline)]
pub fn list_head(list: &List) -> Item<'_> {
    list.at(0)
}

#[cfg_attr(not(any(prebuilt, debug_assertions)), inline(always))]
pub fn list_tail(list: &List) -> List {
    if list.goes_on() {
        List {
            array: list.array.clone(),
            window: list.window.tail(),
        }
    } else {
        list.next_link()
    }
}

#[cfg_attr(not(prebuilt), inline)]
pub fn list_item(list: &List, position: f64, base: f64) -> Item<'_> {
    list.at((position - base) as u32 as usize)
}

#[cfg_attr(not(prebuilt), inline)]
pub fn list_need_item(list: &List, position: f64, base: f64, site: &str) {
    need_position(list.len(), position, base, site)
}

#[cfg_attr(not(prebuilt), inline)]
pub fn list_same_reference(left: &List, right: &List) -> bool {
    left.window == right.window
        && matches!((&left.array, &right.array), (Some(a), Some(b)) if Rc::ptr_eq(a, b))
}

#[cfg_attr(not(any(prebuilt, debug_assertions)), inline(always))]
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
                window: Window::new(list.window.start() - 1, length),
            };
        }
    }
    List::chain(VecDeque::from([item]), list.clone())
}

/// Whether each number is at most the next.
pub fn is_sorted(list: &List) -> bool {
    items(list).map(Value::into_number).is_sorted()
}

//! Holds the runtime's shared lists and texts to plain ones, and sees that they are freed.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use rt::{List, Text, Value};

thread_local! {
    static LIVE: Cell<isize> = const { Cell::new(0) };
}

struct Counting;

unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        LIVE.set(LIVE.get() + layout.size() as isize);
        System.alloc(layout)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        LIVE.set(LIVE.get() - layout.size() as isize);
        System.dealloc(block, layout)
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn seeded() -> impl FnMut(usize) -> usize {
    let mut state = 1u64;
    move |bound| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1);
        (state >> 33) as usize % bound
    }
}

#[test]
fn no_version_of_a_list_changes_another() {
    let mut below = seeded();
    let mut versions = vec![(List::default(), Vec::new()); 4];
    for turn in (0..20_000).map(f64::from) {
        let from = below(4);
        let (list, mut plain) = versions[from].clone();
        let next = match below(7) {
            0 => (rt::add(&list, Value::Number(turn)), plain.push(turn)).0,
            1..4 if !plain.is_empty() => (rt::list_tail(&list), plain.remove(0)).0,
            _ => {
                drop(list);
                plain.insert(0, turn);
                rt::prepend(&versions[from].0, Value::Number(turn))
            }
        };
        versions[if below(4) == 0 { below(4) } else { from }] = (next, plain);
        let (list, plain) = &versions[below(4)];
        assert_eq!(rt::list_length(list), plain.len() as f64);
        if !plain.is_empty() {
            let at = below(plain.len());
            assert_eq!(rt::list_item(list, at as f64, 0.0).into_number(), plain[at]);
        }
    }
    for (list, plain) in versions {
        assert!(rt::items(&list).map(Value::into_number).eq(plain));
    }
}

#[test]
fn no_version_of_a_text_changes_another() {
    let mut below = seeded();
    let mut versions = vec![(Text::default(), String::new()); 4];
    for _ in 0..20_000 {
        let ((text, plain), other) = (&versions[below(4)], &versions[below(4)]);
        let count = plain.chars().count();
        assert!(rt::text_is(text, plain) && rt::text_length(text) == count as f64);
        if let Some((at, c)) = plain.chars().enumerate().nth(below(count + 1)) {
            let found = rt::text_item(text, at as f64, 0.0);
            assert!(rt::text_same(&found, &Text::new(&c.to_string())));
            assert_eq!(rt::code(&found), f64::from(u32::from(c)));
        }
        let piece = ["a", "long and plain, long and plain", "я", "😀b"][below(4)];
        let next = match below(3) {
            0 if below(8) == 0 => (rt::literal("я, € и 😀 too", 12), "я, € и 😀 too".to_owned()),
            0 => (
                rt::concat(&[text, &Text::new(piece)]),
                format!("{plain}{piece}"),
            ),
            1 if count < 100 => (rt::concat(&[text, &other.0]), format!("{plain}{}", other.1)),
            _ => {
                let to = below(count + 1);
                let from = below(to + 1);
                let part = plain.chars().take(to).skip(from).collect();
                (rt::substring(text, from as f64, to as f64, 0.0), part)
            }
        };
        versions[below(4)] = next;
    }
}

#[test]
fn chains_are_freed_without_stack() {
    let before = LIVE.get();
    let (mut twins, mut stack, mut own) = (rt::bare(0), List::default(), List::default());
    for _ in 0..200_000 {
        twins = rt::data(1, &mut [Value::Data(twins.clone()), Value::Data(twins)]);
        let pushed = rt::prepend(&stack, Value::Null);
        stack = rt::prepend(
            &rt::list_tail(&rt::prepend(&pushed, Value::Null)),
            Value::Null,
        );
        own = rt::prepend(&own, Value::List(own.clone()));
    }
    let mut history = List::default();
    for _ in 0..100 {
        history = rt::add(&history, Value::List(history.clone()));
    }
    drop((twins, stack, own, history));
    assert_eq!(LIVE.get(), before);
}

#[test]
fn a_queue_stays_small() {
    let before = LIVE.get();
    let mut queue = rt::list(&mut [Value::Null, Value::Null]);
    for _ in 0..100_000 {
        queue = rt::list_tail(&rt::add(&queue, Value::Null));
    }
    assert!(LIVE.get() - before < 10_000);
}

//! Holds the runtime's shared lists and texts to plain ones, and sees that they are freed.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::fmt::Debug;

use rt::{Item, List, Slot, Text, Wire};

thread_local! {
    static LIVE: Cell<isize> = const { Cell::new(0) };
    static TAKEN: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        LIVE.set(LIVE.get() + layout.size() as isize);
        TAKEN.set(TAKEN.get() + layout.size());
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

/// Changes four lists at random, some while they are shared and some while they are not.
fn compare_versions<T: Item, P: Clone + Debug + PartialEq>(
    make: fn(i64) -> T,
    read: fn(<T::Slot as Slot<T>>::Lent<'_>) -> P,
) {
    let mut below = seeded();
    let mut versions = vec![(List::<T>::default(), Vec::<P>::new()); 4];
    for turn in 0..40_000 {
        let (from, item) = (below(4), make(turn));
        let to = if below(4) == 0 { below(4) } else { from };
        let seen = read(T::Slot::holding(item.clone()).lend());
        let (mut list, mut plain) = match below(2) {
            0 if to == from => std::mem::take(&mut versions[from]),
            _ => versions[from].clone(),
        };
        match below(12) {
            0 | 1 => (list.append(item), plain.push(seen)).0,
            2..5 => (list.prepend(item), plain.insert(0, seen)).0,
            5 => {
                let mut builder = list.open();
                builder.push(item.clone(), 0);
                let mut fork = builder.fork();
                fork.push(item, 0);
                plain.extend([seen.clone(), seen]);
                assert_eq!(builder.len() + 1, plain.len());
                let at = below(plain.len());
                assert_eq!(read(fork.item(at)), plain[at]);
                list = fork.close();
            }
            6 => {
                let at = below(plain.len() + 1);
                list.replace(at as i64, 0.0, item);
                plain
                    .iter_mut()
                    .skip(at)
                    .take(1)
                    .for_each(|old| *old = seen.clone());
            }
            _ if plain.is_empty() => {}
            7 | 8 => (list = list.view().rest().share(), plain.remove(0)).0,
            _ => (list.tail(), plain.remove(0)).0,
        }
        versions[to] = (list, plain);
        let (list, plain) = &versions[below(4)];
        assert_eq!(list.len(), plain.len());
        assert_eq!(list.view().is_empty(), plain.is_empty());
        if !plain.is_empty() {
            let at = below(plain.len());
            assert_eq!(read(list.item(at)), plain[at]);
            assert_eq!(read(list.view().item(at)), plain[at]);
        }
        if turn % 500 == 0 {
            assert_eq!(&list.view().items().map(read).collect::<Vec<_>>(), plain);
        }
    }
}

#[test]
fn no_version_of_a_list_changes_another() {
    compare_versions::<i64, i64>(|turn| turn, |item| item);
    compare_versions::<Text, i64>(|turn| rt::from_code(turn), |item| item.code(0));
}

#[test]
fn no_version_of_a_text_changes_another() {
    let mut below = seeded();
    let mut versions = vec![(Text::default(), String::new()); 4];
    for _ in 0..40_000 {
        let ((text, plain), other) = (&versions[below(4)], &versions[below(4)]);
        let count = plain.chars().count();
        assert!(rt::text_is(text, plain) && text.len() == count);
        if let Some((at, c)) = plain.chars().enumerate().nth(below(count + 1)) {
            assert!(rt::text_same(&text.item(at), &Text::new(&c.to_string())));
            assert_eq!(text.code(at), c as i64);
        }
        let order = f64::from(plain.cmp(&other.1) as i8);
        assert_eq!(rt::compare(text, &other.0), order);
        let piece = ["a", "long and plain, long and plain", "я", "😀b"][below(4)];
        let own = Text::new(piece);
        let next = match below(12) {
            0 if below(4) == 0 => (rt::literal("я, € и 😀 too", 12), "я, € и 😀 too".to_owned()),
            0..3 => (rt::concat(&[text, &own]), format!("{plain}{piece}")),
            3..6 => (rt::concat(&[&own, text]), format!("{piece}{plain}")),
            6 => (
                rt::concat(&[&own, text, &own]),
                format!("{piece}{plain}{piece}"),
            ),
            7 | 8 if count < 100 => (rt::concat(&[text, &other.0]), format!("{plain}{}", other.1)),
            _ => {
                let to = if below(2) == 0 {
                    count
                } else {
                    below(count + 1)
                };
                let (from, mut part) = (below(to + 1), text.clone());
                part.substring(from, to);
                (part, plain.chars().take(to).skip(from).collect())
            }
        };
        versions[below(4)] = next;
    }
}

/// The bytes that are allocated for each of many turns, while the version before is alive.
fn bytes_a_turn<T: Clone + Default>(change: impl Fn(&mut T, usize)) -> usize {
    let (before, mut value) = (TAKEN.get(), T::default());
    for turn in 0..20_000 {
        let _older = value.clone();
        change(&mut value, turn);
    }
    (TAKEN.get() - before) / 20_000
}

#[test]
fn shared_values_grow_at_both_ends_in_linear_space() {
    let piece = Text::new("я");
    let costs = [
        bytes_a_turn(|list: &mut List<i64>, _| list.append(1)),
        bytes_a_turn(|list: &mut List<i64>, _| list.prepend(1)),
        bytes_a_turn(|list: &mut List<i64>, turn| match turn % 2 {
            0 => list.append(1),
            _ => list.prepend(1),
        }),
        bytes_a_turn(|list: &mut List<i64>, _| {
            let mut builder = std::mem::take(list).open();
            builder.push(1, 0);
            *list = builder.close();
        }),
        bytes_a_turn(|text: &mut Text, _| *text = rt::concat(&[text, &piece])),
        bytes_a_turn(|text: &mut Text, _| *text = rt::concat(&[&piece, text])),
        bytes_a_turn(|text: &mut Text, turn| match turn % 2 {
            0 => *text = rt::concat(&[text, &piece]),
            _ => *text = rt::concat(&[&piece, text]),
        }),
    ];
    assert!(costs.iter().all(|bytes| *bytes < 300), "{costs:?}");
}

#[test]
fn chains_are_freed_without_stack() {
    let before = LIVE.get();
    let (mut stack, mut own) = (List::<()>::default(), List::<Wire>::default());
    for _ in 0..200_000 {
        stack.clone().prepend(());
        let _older = stack.clone();
        stack.prepend(());
        own.prepend(Wire::List(own.clone()));
    }
    let mut history = List::<Wire>::default();
    for _ in 0..100 {
        history.append(Wire::List(history.clone()));
    }
    drop((stack, own, history));
    assert_eq!(LIVE.get(), before);
}

#[test]
fn a_queue_stays_small() {
    let before = LIVE.get();
    let mut queue = List::of(vec![0, 0i64]);
    for _ in 0..100_000 {
        queue.append(0);
        queue.tail();
    }
    assert!(LIVE.get() - before < 10_000);
}

#[test]
fn short_numerals_read_back() {
    let mut below = seeded();
    for _ in 0..100_000 {
        let number = (below(1 << 30) * below(1 << 19)) as f64 / 10f64.powi(below(9) as i32);
        let number = if below(2) == 0 { number } else { 0.0 - number };
        assert!(rt::text_is(
            &rt::number_to_text(number),
            &number.to_string()
        ));
    }
}

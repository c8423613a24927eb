//! The runtime of flang programs emitted as Rust. It changes together with the compiler.
//!
//! An operation that can fail comes in two parts: the operation, which assumes its condition, and a
//! `need` function, which tests it and takes the label of the site. A proved site calls only the
//! first.
//!
//! A program declares its own records and sums. Its lists are a [`List`] where they are owned, and
//! a [`View`] or a [`Slice`] where they are borrowed; or else [`Cells`].
//!
//! Small operations are inlined into the program, with their rare cases apart. `--cfg prebuilt` keeps
//! them here, for a program that is not optimised and would make slow copies of them.

#![forbid(unsafe_code)]
#![allow(unexpected_cfgs)]
// The crate is named after the user's package.
#![allow(non_snake_case)]

mod builder;
mod cells;
mod data;
mod failure;
mod hash;
mod item;
mod json;
mod limits;
mod list;
mod native;
mod number;
mod packed;
mod runner;
mod slice;
mod stack;
mod store;
mod tagged;
mod text;
mod view;
mod wire;
mod word;
mod writer;

pub use builder::*;
pub use cells::*;
pub use data::*;
pub use failure::*;
pub use hash::*;
pub use item::*;
pub use limits::*;
pub use list::*;
pub use native::*;
pub use number::*;
pub use packed::*;
pub use runner::*;
pub use slice::*;
pub use stack::*;
pub use tagged::*;
pub use text::*;
pub use view::*;
pub use wire::*;
pub use word::*;
pub use writer::*;

//! The runtime of flang programs emitted as Rust. It changes together with the compiler.
//!
//! An operation that can fail comes in two parts: the operation, which assumes its condition, and a
//! `need` function, which tests it and takes the label of the site. A proved site calls only the
//! first.
//!
//! Lists and records hold one type, [`Value`], so a program instantiates little from here and
//! compiles quickly.
//!
//! Small operations are inlined into the program, with their rare cases apart. `--cfg prebuilt` keeps
//! them here, for a program that is not optimised and would make slow copies of them.

#![forbid(unsafe_code)]
#![allow(unexpected_cfgs)]
// The crate is named after the user's package.
#![allow(non_snake_case)]

mod failure;
mod hash;
mod json;
mod limits;
mod list;
mod native;
mod number;
mod runner;
mod tagged;
mod text;
mod value;
mod wire;
mod word;

pub use failure::*;
pub use hash::*;
pub use limits::*;
pub use list::*;
pub use native::*;
pub use number::*;
pub use runner::*;
pub use tagged::*;
pub use text::*;
pub use value::*;
pub use wire::*;
pub use word::*;

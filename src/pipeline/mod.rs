//! The one pipeline: read, fit, write, load, compare. It is pure; only its two ends touch the disk.

mod account;
pub mod catalogs;
mod convert;
mod detect;
mod exceptions;
mod gather;
mod load;
mod merge;
mod read;
mod union;

pub use self::convert::{Converted, Options};
pub use self::load::{Loaded, load, load_listed};
pub use self::read::Source;

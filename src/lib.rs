//! Converts AI-agent plugins between the Agent Plugins standard and each vendor's own format.
//!
//! Each command has one entry point, which returns what `--json` prints. A fault in a plugin is a [`Finding`] in that
//! value; [`Error`] is for wrong usage and I/O failures.
//!
//! ```
//! use plugconv::{Client, Conversion, Input, Status};
//!
//! let cursor = Client::named("cursor").unwrap();
//! let preview = Conversion { dry_run: true, ..Conversion::new(Input::new("testdata/codex"), cursor) };
//! let outcome = preview.run()?;
//!
//! let lost: Vec<_> = outcome.plugins[0].components.iter().filter(|entry| entry.status == Status::Inactive).collect();
//! assert_eq!(lost[0].id.name, "calendar");
//! # Ok::<(), plugconv::Error>(())
//! ```

#![warn(missing_docs)]

#[path = "../adapters/mod.rs"]
mod adapters;
mod carry;
mod client;
mod commands;
mod compare;
mod error;
mod fit;
#[cfg(fuzzing)]
#[doc(hidden)]
pub mod fuzzing;
mod inplace;
pub mod install;
mod limits;
mod model;
mod pipeline;
mod plan;
#[cfg(test)]
mod reference;
mod report;
mod secrets;
mod source;
mod stored;
mod tree;

pub use adapters::Format;
pub use client::{Client, Evidence};
pub use commands::convert::{Conversion, Outcome};
pub use commands::diff::{Comparison, Difference, diff};
pub use commands::inspect::{Activity, Inspection, Skipped, View, inspect};
pub use commands::migrate::{Migration, MigrationOutcome, MigrationReport, Readiness, Transition};
pub use commands::sync::{SyncOutcome, SyncReport, Synchronization};
pub use commands::validate::{Validation, validate};
pub use error::{Error, Result};
pub use inplace::Serving;
pub use model::{Id, Kind};
pub use pipeline::Options;
pub use plan::Patch;
pub use report::{Code, Entry, Finding, Place, Plugins, Report, Severity, Status, count, listing};
pub use source::{Input, holds_plugins};

/// Where output goes by default. It is never part of a source.
pub const OUTPUT_FOLDER: &str = "plugconv-out";

/// Where a migrated plugin keeps the copies for clients that its own folder cannot serve.
pub const GENERATED_FOLDER: &str = "plugconv-generated";

/// The first line of a migration's report. A file that starts with it is no part of a generated copy.
pub const REPORT_HEADING: &str = "# Migration to Agent Plugins 1.0.0";

//! The config of `agree run`, from its text to what the daemon runs.

mod host;
mod plan;
mod sources;
mod syntax;
mod warnings;

pub(super) use host::{Host, PlainName, TunnelAddress, WireGuard, WireGuardKey};
pub(super) use plan::Plan;
pub(super) use sources::{Source, Sources, folder_of, read_text};
#[cfg(feature = "fuzzing")]
pub(super) use syntax::Config;
pub(super) use syntax::{LIMIT, Peer, Text};
pub(super) use warnings::{sink_warnings, warnings};

//! The protocol's deadlines, which both hosts rely on.

use std::ops::Range;
use std::time::Duration;

/// For a caller to prove itself, and for each answer that a dialler awaits.
pub(super) const HANDSHAKE: Duration = Duration::from_secs(10);
pub(super) const PING_EVERY: Duration = Duration::from_secs(3);
/// Beyond the path's round trip.
pub(super) const ECHO_WITHIN: Duration = Duration::from_secs(5);
pub(super) const LONGEST_PAUSE: Duration = Duration::from_millis(PAUSE_MS.end);
/// A key lasts this many intervals.
pub(super) const LIFETIME: u32 = 3;

const PAUSE_MS: Range<u64> = 200..2000;

// The worst case: the path heals just as a doomed attempt, or a wait for an echo, begins.
const _: () = assert!(PING_EVERY.as_secs() + ECHO_WITHIN.as_secs() <= HANDSHAKE.as_secs());
const _: () = assert!(HANDSHAKE.as_secs() + LONGEST_PAUSE.as_secs() < 15);

/// How long to wait before dialling again. It is random, so that two diallers part ways.
pub(super) fn pause(random: u64) -> Duration {
    Duration::from_millis(PAUSE_MS.start + random % (PAUSE_MS.end - PAUSE_MS.start))
}

//! The log of a command that runs for good. A thread of its own writes it, so a reader that stalls
//! costs lines, and never a key.

use std::fmt::Display;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, Sender, SyncSender};
use std::thread;
use std::time::Duration;

use crate::output;

/// Room for a line about every peer of a large hub.
const BACKLOG: usize = 16_384;
const FLUSH_WITHIN: Duration = Duration::from_millis(500);

enum Entry {
    Line(String),
    /// Dropped once everything before it is written.
    Mark(Sender<()>),
}

static DROPPED: AtomicUsize = AtomicUsize::new(0);
static QUEUE: LazyLock<SyncSender<Entry>> = LazyLock::new(|| {
    let (queue, entries) = mpsc::sync_channel(BACKLOG);
    thread::spawn(|| write(entries));
    queue
});

/// Never blocks.
pub(super) fn line(text: impl Display) {
    if QUEUE.try_send(Entry::Line(text.to_string())).is_err() {
        DROPPED.fetch_add(1, Relaxed);
    }
}

/// Gives the reader a moment to take the last lines.
pub(super) fn flush() {
    let (mark, passed) = mpsc::channel();
    if QUEUE.try_send(Entry::Mark(mark)).is_ok() {
        let _ = passed.recv_timeout(FLUSH_WITHIN);
    }
}

fn write(entries: Receiver<Entry>) {
    for entry in entries {
        match entry {
            Entry::Line(line) => output::note(line),
            Entry::Mark(mark) => drop(mark),
        }
        match DROPPED.swap(0, Relaxed) {
            0 => {}
            lines => output::note(format_args!(
                "{lines} lines were dropped, since the log was not being read"
            )),
        }
    }
}

//! One sink: the key that it should hold, and whether it does. It gets one write at a time,
//! whichever peer it serves, so keys reach it in order.

use std::sync::Arc;
use std::time::Duration;

use super::terms::{Action, Context, Time};
use crate::agree::sink::{Delivered, Delivery, Key, Target};

const RETRY: Duration = Duration::from_secs(1);

pub(super) struct Slot {
    pub(super) target: Arc<Target>,
    /// Of the peer that it serves, or served last.
    pub(super) name: Arc<str>,
    /// What the sink is known to hold.
    pub(super) holds: Option<Content>,
    pub(super) error: Option<String>,
    /// No write begins before this.
    pub(super) wait_until: Time,
    /// The agreed key. Without one, a random key is wanted.
    key: Option<Key>,
    since: Time,
    /// Whether a write has yet to begin.
    stale: bool,
    writing: Option<Content>,
}

#[derive(Clone, Copy)]
pub(super) struct Content {
    pub(super) agreed: bool,
    pub(super) since: Time,
}

impl Slot {
    /// Whatever the sink holds now is of unknown age, so it gets a random key.
    pub(super) fn new(target: Arc<Target>, name: Arc<str>, now: Time) -> Self {
        Self {
            target,
            name,
            holds: None,
            error: None,
            wait_until: now,
            key: None,
            since: now,
            stale: true,
            writing: None,
        }
    }

    pub(super) fn want(&mut self, key: Option<Key>, since: Time) {
        (self.key, self.since, self.stale) = (key, since, true);
    }

    /// Something else may have written to the sink.
    pub(super) fn write_again(&mut self, now: Time) {
        (self.stale, self.wait_until) = (true, now);
    }

    pub(super) fn is_writing(&self) -> bool {
        self.writing.is_some()
    }

    /// Whether the sink holds the key that it should.
    pub(super) fn is_settled(&self) -> bool {
        !self.stale && self.writing.is_none()
    }

    pub(super) fn deadline(&self) -> Option<Time> {
        (self.stale && self.writing.is_none()).then_some(self.wait_until)
    }

    pub(super) fn step(&mut self, cx: &mut Context) {
        if self.deadline().is_some_and(|deadline| deadline <= cx.now) {
            let (agreed, since) = (self.key.is_some(), self.since);
            (self.stale, self.writing) = (false, Some(Content { agreed, since }));
            cx.actions.push(Action::Deliver(Delivery {
                target: Arc::clone(&self.target),
                name: Arc::clone(&self.name),
                key: self.key.clone(),
                proven: self.holds.is_some(),
            }));
        }
    }

    /// `revoking` says that the sink's peer has left.
    pub(super) fn delivered(&mut self, outcome: Delivered, revoking: bool, cx: &mut Context) {
        let (written, sink) = (self.writing.take(), &self.target.sink);
        let line = match outcome {
            Delivered::Installed if written.is_some_and(|key| key.agreed) => {
                "installed an agreed key".into()
            }
            Delivered::Installed if revoking => format!("revoked: put a random key in {sink}"),
            Delivered::Installed => "installed a random key".into(),
            Delivered::Absent(_) if revoking => format!("revoked: {sink} no longer exists"),
            Delivered::Absent(why) | Delivered::Failed(why) => {
                let job = if revoking { "revoke" } else { "install" };
                let line = format!("cannot {job} the key: {why}");
                cx.log_once(&self.name, &mut self.error, line);
                (self.holds, self.stale, self.wait_until) = (None, true, cx.now + RETRY);
                return;
            }
        };
        cx.log(&self.name, line);
        (self.holds, self.error) = (written, None);
    }

    pub(super) fn lost(&mut self, cx: &mut Context) {
        cx.log(&self.name, "its sink has lost the key");
        (self.holds, self.stale) = (None, true);
    }
}

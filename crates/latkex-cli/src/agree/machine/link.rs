//! The connection that confirmed a peer's key. While it answers, both hosts hold that key.

use std::time::Duration;

use super::terms::{Context, LinkId, Settings, Time};
use crate::agree::timing::{ECHO_WITHIN, HANDSHAKE, LIFETIME};

/// A listener closes this much early. A dialler of version 0.1.0 finds out only when it pings, and
/// would otherwise just miss it whenever the time is a multiple of 3 s.
const HEAD_START: Duration = Duration::from_millis(200);

pub(super) struct Link {
    pub(super) id: LinkId,
    /// The round trip, as the exchange measured it.
    pub(super) path: Duration,
    /// When it was acknowledged, or until then, confirmed.
    pub(super) since: Time,
    /// When it came to its stage, or was last pinged.
    heard: Time,
    stage: Stage,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stage {
    /// The listener acknowledges a key only once its sink has taken it.
    Installing,
    Answering,
    /// The dialler, between pings.
    Resting,
    Pinging,
}

pub(super) enum End {
    /// The listener wants a new key.
    Due,
    Lost(String),
}

impl Link {
    pub(super) fn new(id: LinkId, stage: Stage, path: Duration, now: Time) -> Self {
        Self {
            id,
            path,
            since: now,
            heard: now,
            stage,
        }
    }

    pub(super) fn is_dialled(&self) -> bool {
        matches!(self.stage, Stage::Resting | Stage::Pinging)
    }

    /// When this end wants a new key. The dialler is first, unless its interval is much the longer.
    pub(super) fn due(&self, settings: &Settings) -> Time {
        let usual = match self.is_dialled() {
            true => settings.interval,
            false => settings.interval * 3 / 2 - HEAD_START,
        };
        // A renewal takes three round trips, and must be done before the key expires.
        let latest = (LIFETIME * settings.interval).saturating_sub(4 * self.path);
        self.since + usual.min(latest)
    }

    pub(super) fn deadline(&self, settings: &Settings) -> Time {
        let echo = self.heard + self.path + ECHO_WITHIN;
        match self.stage {
            Stage::Installing => self.heard + HANDSHAKE,
            Stage::Answering => self.due(settings).min(echo + settings.ping),
            Stage::Resting => self.heard + settings.ping,
            Stage::Pinging => echo,
        }
    }

    pub(super) fn step(
        &mut self,
        settings: &Settings,
        installed: bool,
        cx: &mut Context,
    ) -> Option<End> {
        if self.stage == Stage::Installing && installed {
            self.since = cx.now;
            self.send(Stage::Answering, cx);
        }
        if cx.now < self.deadline(settings) {
            return None;
        }
        Some(match self.stage {
            Stage::Resting => {
                self.send(Stage::Pinging, cx);
                return None;
            }
            Stage::Answering if self.due(settings) <= cx.now => End::Due,
            Stage::Installing => End::Lost("the sink did not take the key in time".into()),
            Stage::Answering => End::Lost("timed out waiting for a ping".into()),
            Stage::Pinging => End::Lost("timed out waiting for a ping's answer".into()),
        })
    }

    pub(super) fn pinged(&mut self, cx: &mut Context) {
        match self.stage {
            Stage::Answering => self.send(Stage::Answering, cx),
            Stage::Pinging => (self.stage, self.heard) = (Stage::Resting, cx.now),
            Stage::Installing | Stage::Resting => {}
        }
    }

    fn send(&mut self, next: Stage, cx: &mut Context) {
        (self.stage, self.heard) = (next, cx.now);
        cx.send(self.id);
    }
}

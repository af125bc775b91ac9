//! What the daemon says of itself, and its table. It holds no key.

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};

use crate::output;

/// Enough of a fingerprint to tell a host's keys apart.
const SHORT: usize = 16;

#[derive(Default, Deserialize, Serialize)]
pub(super) struct Status {
    pub(super) peers: Vec<PeerStatus>,
    /// The sinks of former peers that have yet to take a random key.
    pub(super) revoking: Vec<Revocation>,
    /// Why the last reload was refused.
    pub(super) config_error: Option<String>,
}

#[derive(Deserialize, Serialize)]
pub(super) struct PeerStatus {
    pub(super) name: String,
    /// The identity key that it last used, or until then its first.
    pub(super) fingerprint: String,
    pub(super) state: State,
    /// There is none while the sink is not known to hold a key of ours.
    pub(super) key_age_seconds: Option<u64>,
    pub(super) last_error: Option<String>,
    pub(super) address: Option<String>,
    /// This host's key in the last agreement.
    pub(super) own_fingerprint: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum State {
    Agreed,
    Random,
}

#[derive(Deserialize, Serialize)]
pub(super) struct Revocation {
    pub(super) name: String,
    pub(super) sink: String,
    pub(super) last_error: Option<String>,
}

impl Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let headings = [
            "peer",
            "state",
            ">key age",
            "address",
            "its key",
            "own key",
            "last error",
        ];
        let short = |fingerprint: &str| fingerprint.chars().take(SHORT).collect::<String>();
        let rows = self.peers.iter().map(|peer| {
            let state = match peer.state {
                State::Agreed => "agreed",
                State::Random => "random",
            };
            vec![
                peer.name.clone(),
                state.into(),
                output::or_blank(peer.key_age_seconds.map(|age| format!("{age} s"))),
                output::or_blank(peer.address.as_ref()),
                short(&peer.fingerprint),
                output::or_blank(peer.own_fingerprint.as_deref().map(short)),
                output::or_blank(peer.last_error.as_ref()),
            ]
        });
        f.write_str(&output::table(&headings, rows))?;
        for revocation in &self.revoking {
            write!(f, "\n{revocation}")?;
        }
        match &self.config_error {
            Some(error) => write!(f, "\nthe last reload was refused: {error}"),
            None => Ok(()),
        }
    }
}

impl Display for Revocation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} has left, but its key may still be in {}",
            self.name, self.sink
        )?;
        (self.last_error.iter()).try_for_each(|error| write!(f, " ({error})"))
    }
}

//! A verdict on one server, from at most five connections if it answers them all.

use std::net::SocketAddr;

use rustls::NamedGroup::{self, X25519, X25519MLKEM768, secp256r1, secp384r1};

use super::answer::Answer;
use super::hello::Versions;
use super::trial::{Findings, Trials};
use crate::tls::groups;

/// Best first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Verdict {
    PqOnly,
    Pq,
    Classical,
    NotTls,
    /// Also a server of which we could not find out whether it is post-quantum.
    Unreachable,
}

impl Verdict {
    pub(super) const ALL: [Self; 5] = [
        Self::PqOnly,
        Self::Pq,
        Self::Classical,
        Self::NotTls,
        Self::Unreachable,
    ];

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::PqOnly => "pq-only",
            Self::Pq => "pq",
            Self::Classical => "classical",
            Self::NotTls => "not-tls",
            Self::Unreachable => "unreachable",
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Found<T> {
    Yes(T),
    No,
    Unknown,
}

pub(super) struct Row {
    pub(super) host: String,
    pub(super) address: Option<SocketAddr>,
    pub(super) verdict: Verdict,
    pub(super) browser: Found<NamedGroup>,
    pub(super) classical: Found<()>,
    pub(super) tls12: Found<()>,
    pub(super) frodo: Found<NamedGroup>,
    /// Each starts with words of ours, so that none is a formula in a spreadsheet.
    pub(super) notes: Vec<String>,
    /// The outcome for single groups, if any were asked for.
    pub(super) findings: Option<Findings>,
}

/// Chrome's offer. Firefox and Safari open with the same two shares.
const BROWSER_GROUPS: [NamedGroup; 4] = [X25519MLKEM768, X25519, secp256r1, secp384r1];

pub(super) async fn audit(host: String, trials: &mut Trials) -> Row {
    let mut row = Row {
        host,
        address: None,
        verdict: Verdict::Unreachable,
        browser: Found::Unknown,
        classical: Found::Unknown,
        tls12: Found::Unknown,
        frodo: Found::Unknown,
        notes: Vec::new(),
        findings: None,
    };
    row.verdict = row.examine(trials).await;
    row.address = trials.caller.address;
    row
}

impl Row {
    async fn examine(&mut self, trials: &mut Trials) -> Verdict {
        let classical_groups = Vec::from_iter(groups::classical());
        let first = trials.choice(&classical_groups, Versions::Any).await;
        match first {
            Answer::Silent | Answer::NoConnection(_) => {
                return self.end(Verdict::Unreachable, first);
            }
            Answer::NotTls(_) => {
                (self.browser, self.frodo) = (Found::No, Found::No);
                (self.classical, self.tls12) = (Found::No, Found::No);
                return self.end(Verdict::NotTls, first);
            }
            // A server might keep TLS 1.3 for clients with a post-quantum group.
            Answer::OldTls if trials.choice(&groups::all(), Versions::Any).await == first => {
                (self.browser, self.frodo) = (Found::No, Found::No);
                (self.classical, self.tls12) = (Found::Yes(()), Found::Yes(()));
                return self.end(Verdict::Classical, first);
            }
            _ => {}
        }

        let browser = trials
            .handshake(&BROWSER_GROUPS, &BROWSER_GROUPS[..2])
            .await;
        if trials.caller.address.is_none() {
            return self.end(Verdict::Unreachable, browser);
        }
        if browser.is_loss() && matches!(first, Answer::Chose(_)) {
            trials.note_loss(X25519MLKEM768, &browser);
        }
        self.browser = self.found("browsers", &browser);
        self.classical = match self.browser {
            Found::Yes(group) if groups::ours(group).is_none() => Found::Yes(()),
            _ => self.found("classical groups", &first).map(drop),
        };
        self.frodo = self.found("FrodoKEM", &trials.negotiate(&family("frodo"), None).await);
        let ml_kem = match (self.browser, self.frodo) {
            (Found::Yes(X25519MLKEM768), _) => self.browser,
            (_, Found::Yes(_)) => Found::Unknown,
            _ => self.found("ML-KEM", &trials.negotiate(&family("MLKEM"), None).await),
        };
        self.tls12 = match trials.choice(&classical_groups, Versions::Old).await {
            Answer::OldTls => Found::Yes(()),
            answer => self.found("TLS 1.2", &answer).map(drop),
        };

        match (ml_kem, self.frodo, self.classical, self.tls12) {
            (Found::Yes(_), _, Found::No, Found::No) | (_, Found::Yes(_), Found::No, Found::No) => {
                Verdict::PqOnly
            }
            (Found::Yes(_), ..) | (_, Found::Yes(_), ..) => Verdict::Pq,
            (Found::No, Found::No, Found::Yes(()), _)
            | (Found::No, Found::No, _, Found::Yes(())) => Verdict::Classical,
            (Found::No, Found::No, ..) => {
                // The cause may be its certificate, or the name that we called it by.
                (self.browser, self.frodo) = (Found::Unknown, Found::Unknown);
                (self.classical, self.tls12) = (Found::Unknown, Found::Unknown);
                let note = format!("it turns down every offer, and may need --sni: {first}");
                self.end(Verdict::Unreachable, note)
            }
            _ => Verdict::Unreachable,
        }
    }

    fn found(&mut self, subject: &str, answer: &Answer) -> Found<NamedGroup> {
        if matches!(answer, Answer::Botched(_)) || !answer.is_refusal() {
            if let Answer::Chose(group) = answer {
                return Found::Yes(*group);
            }
            self.notes.push(format!("{subject}: {answer}"));
        }
        if answer.is_refusal() {
            Found::No
        } else {
            Found::Unknown
        }
    }

    fn end(&mut self, verdict: Verdict, note: impl ToString) -> Verdict {
        self.notes.push(note.to_string());
        verdict
    }
}

impl<T> Found<T> {
    fn map<U>(self, change: impl FnOnce(T) -> U) -> Found<U> {
        match self {
            Self::Yes(value) => Found::Yes(change(value)),
            Self::No => Found::No,
            Self::Unknown => Found::Unknown,
        }
    }
}

/// The standard groups with this in their names, hybrids first.
fn family(name: &str) -> Vec<NamedGroup> {
    let mut family =
        Vec::from_iter(latkex::tls::groups().filter(|group| group.name().contains(name)));
    family.sort_by_key(|group| group.halves().is_none());
    family.into_iter().map(groups::number).collect()
}

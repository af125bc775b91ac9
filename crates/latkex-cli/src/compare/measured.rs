//! What is known of a scheme after its run.

use latkex_estimate::{Attacker, Failure, Rating};

use super::scheme::Scheme;
use super::timing::Timing;

pub(super) struct Measured {
    pub(super) scheme: Scheme,
    pub(super) rating: Option<Rating>,
    pub(super) disagreements: u64,
    pub(super) timing: Timing,
    /// The time to make one identity key, for an authenticated exchange.
    pub(super) identity_ns: Option<u64>,
}

impl Measured {
    pub(super) fn step_ns(&self) -> impl Iterator<Item = u64> {
        (self.timing.steps.iter()).map(|step| step.typical(self.scheme.retries))
    }

    pub(super) fn total_ns(&self) -> u64 {
        self.step_ns().sum()
    }

    /// The core-SVP level of its weakest lattice problem, whatever the length of its key.
    pub(super) fn lattice_bits(&self, attacker: Attacker) -> Option<u32> {
        Some(self.rating?.lattice_bits(attacker))
    }

    /// log₂ of the gates of the cheapest attack on any of its lattice problems.
    pub(super) fn gate_bits(&self) -> Option<u32> {
        self.rating?.gate_bits
    }

    /// The length of its shortest raw key.
    pub(super) fn key_bits(&self) -> Option<u32> {
        let own = self.scheme.own_set().map(|set| set.key_bits());
        own.or_else(|| self.rating?.key_bits)
    }

    pub(super) fn failure(&self) -> Option<Failure> {
        let own = self.scheme.own_set().map(|set| set.failure());
        own.or_else(|| Some(self.rating?.failure))
    }

    /// Whether its parameters make it fail in most long runs.
    pub(super) fn fails_often(&self) -> bool {
        self.failure().is_some_and(|failure| failure.log2() > -16.0)
    }

    /// The computed failure rate, if it is high enough to explain a disagreement.
    pub(super) fn excused_rate(&self) -> Option<f64> {
        // The catalog has no rate between 2⁻¹⁶ and 2⁻³⁵, but a user's set can have any.
        let log2 = self.failure()?.log2();
        (log2 > -32.0).then(|| log2.exp2())
    }

    /// Whether the parties disagreed more than the scheme's own parameters explain, or mostly.
    pub(super) fn is_faulty(&self) -> bool {
        // Chance goes past this allowance less than once in 2⁴⁰ runs.
        let allowance = |rate: f64| 16 + (4.0 * rate * self.timing.rounds as f64) as u64;
        self.is_hopeless() || self.disagreements > self.excused_rate().map_or(0, allowance)
    }

    /// A sentence on the disagreements, if there were any or some are to be expected.
    pub(super) fn disagreement_note(&self) -> Option<String> {
        let (name, count, rounds) = (&self.scheme.label, self.disagreements, self.timing.rounds);
        let mut note = format!("{name} disagreed in {count} of {rounds} rounds");
        if self.is_hopeless() {
            return Some(format!(
                "{note}: its noise is too wide for its modulus and key bits."
            ));
        }
        if count > 0 {
            note += &format!(" (1 in {:.0})", rounds as f64 / count as f64);
        }
        let bound = match self.failure() {
            Some(Failure::AtMost(_)) => "at most ",
            _ => "",
        };
        (count > 0 || self.fails_often()).then(|| match self.excused_rate() {
            Some(rate) => format!("{note}; its parameters give {bound}1 in {:.0}.", 1.0 / rate),
            None => format!("{note}, which is a fault."),
        })
    }

    fn is_hopeless(&self) -> bool {
        self.excused_rate() == Some(1.0) && 2 * self.disagreements > self.timing.rounds as u64
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::schemes;

    fn with_disagreements(name: &str, disagreements: u64) -> Measured {
        let entry = schemes::find(name).unwrap();
        Measured {
            scheme: Scheme::named(entry),
            rating: Rating::of_all(&[entry]).unwrap()[0],
            disagreements,
            timing: Timing {
                rounds: 20_000,
                ..Timing::default()
            },
            identity_ns: None,
        }
    }

    #[test]
    fn one_disagreement_is_a_fault() {
        for name in ["newhope", "x25519"] {
            assert!(!with_disagreements(name, 0).is_faulty());
            assert!(with_disagreements(name, 1).is_faulty());
        }
    }

    #[test]
    fn only_ding12_p14_may_disagree_and_only_near_its_rate() {
        let entries: Vec<_> = schemes::all().collect();
        let mut usual = with_disagreements("ding12-p14", 25);
        assert!(!usual.is_faulty());
        let note = usual.disagreement_note().unwrap();
        assert!(note.contains("25 of 20000 rounds (1 in 800)"), "{note}");
        assert!(with_disagreements("ding12-p14", 200).is_faulty());

        for (entry, rating) in entries.iter().zip(Rating::of_all(&entries).unwrap()) {
            usual.rating = rating;
            assert_eq!(usual.excused_rate().is_some(), entry.name() == "ding12-p14");
        }
    }
}

//! Which schemes to use, and which stand for the papers.

/// A scheme's name, and what it is for.
pub(super) type Pick = (&'static str, &'static str);

pub(super) const RECOMMENDED: [Pick; 6] = [
    ("x-wing", "most uses: ML-KEM with X25519"),
    ("ml-kem-768", "where a NIST standard is required"),
    ("X25519MLKEM768", "TLS"),
    (
        "frodo976aes-p384",
        "long-lived secrets: FrodoKEM with P-384",
    ),
    ("fsxy-x-wing", "two parties who know each other's keys"),
    ("peikert-ml-dsa-65", "the same, with full forward secrecy"),
];

pub(super) const FROM_THE_PAPERS: [Pick; 5] = [
    ("newhope", "Alkim et al. 2016"),
    ("frodo16-recommended", "Bos et al. 2016"),
    ("ding12-p30", "Gao et al. 2017"),
    ("peikert-192", "Bindel et al. 2017"),
    ("zzdsd-ii-b", "Zhang et al. 2015, reconstructed"),
];

pub(super) const BASELINE: Pick = ("x25519", "what these replace");

/// What the scheme is recommended for, if it is.
pub(super) fn purpose(name: &str) -> Option<&'static str> {
    let pick = RECOMMENDED.iter().find(|pick| pick.0 == name);
    pick.map(|pick| pick.1)
}

#[cfg(test)]
mod tests {
    use latkex::catalog::Tier;

    use super::*;
    use crate::schemes;

    #[test]
    fn no_pick_is_broken_and_only_standard_ones_are_recommended() {
        for (picks, tier) in [
            (&RECOMMENDED[..], Tier::Standard),
            (&FROM_THE_PAPERS, Tier::Study),
        ] {
            for (name, _) in picks {
                let entry = schemes::find(name).unwrap();
                let facts = (entry.name(), entry.tier(), entry.is_broken());
                assert_eq!(facts, (*name, tier, false));
            }
        }
    }
}

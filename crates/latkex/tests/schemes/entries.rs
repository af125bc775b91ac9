//! The catalog tells the truth.

use std::collections::HashSet;

use latkex::catalog::{self, Kind, Tier};

use crate::{entries, seeded};

#[test]
fn every_entry_runs_with_its_stated_steps_and_sizes() {
    for entry in entries() {
        let (mut rng, mut laps) = (seeded(), 0);
        let report = entry
            .trial(&mut rng)
            .unwrap()
            .run(&mut rng, || laps += 1)
            .unwrap();
        assert!(report.agreed, "{entry:?}");
        assert_eq!(laps, entry.steps().len(), "{entry:?}");
        let holds_bliss =
            entry.tier() == Tier::Study && entry.retries() && !entry.name().starts_with("zzdsd");
        if holds_bliss {
            assert_eq!(
                report.message_bytes.len(),
                entry.message_bytes().len(),
                "{entry:?}"
            );
        } else {
            assert_eq!(report.message_bytes, entry.message_bytes(), "{entry:?}");
        }
    }
}

#[test]
fn no_two_names_collide() {
    let mut seen = HashSet::new();
    for entry in entries() {
        let names = std::iter::once(&entry.name())
            .chain(entry.aliases())
            .map(|name| name.to_lowercase().replace(['-', '_'], ""))
            .collect::<HashSet<_>>();
        for name in names {
            assert_eq!(catalog::find(entries(), &name), Ok(entry));
            assert!(seen.insert(name), "{entry:?}");
        }
    }
}

#[test]
fn an_exact_name_selects_itself_and_a_prefix_its_family() {
    let select = |name| {
        catalog::select(entries(), name)
            .map(|found| found.iter().map(|entry| entry.name()).collect::<Vec<_>>())
    };
    assert_eq!(
        select("ML_KEM").unwrap(),
        ["ml-kem-512", "ml-kem-768", "ml-kem-1024"]
    );
    assert_eq!(select("X25519").unwrap(), ["x25519"]);
    assert_eq!(select("frodo976aes").unwrap(), ["frodokem-976-aes"]);
    assert!(
        select("ml-kem-769")
            .unwrap_err()
            .to_string()
            .contains("the nearest are ml-kem-768")
    );
    assert!(select("-").is_err());
}

#[test]
fn the_tiers_keep_their_promises() {
    for entry in catalog::standard() {
        assert!(
            entry.tier() == Tier::Standard && entry.is_constant_time(),
            "{entry:?}"
        );
        assert!(
            entry
                .parts()
                .iter()
                .all(|part| part.tier() == Tier::Standard),
            "{entry:?}"
        );
    }
    #[cfg(feature = "study")]
    for entry in catalog::study() {
        assert!(
            entry.tier() == Tier::Study && entry.warning().is_some(),
            "{entry:?}"
        );
    }
    for entry in entries().filter(|entry| entry.kind() != Kind::Baseline) {
        assert!(
            entry.parameters().is_some() || !entry.parts().is_empty(),
            "{entry:?}"
        );
    }
}

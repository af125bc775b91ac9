use chacha20::ChaCha8Rng;
use rand_core::SeedableRng;

use super::*;
use crate::study::ring_lwe::tests::{assert_deviation, difference};

#[test]
fn every_set_agrees_and_the_published_ones_have_their_sizes() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for entry in ENTRIES {
        let mut trial = entry.trial(&mut rng).unwrap();
        for _ in 0..20 {
            let report = trial.run(&mut rng, || ()).unwrap();
            assert!(
                report.agreed && report.message_bytes == entry.message_bytes(),
                "{entry:?}"
            );
        }
    }
    let sizes: Vec<_> = ENTRIES[..4]
        .iter()
        .map(|entry| entry.message_bytes())
        .collect();
    assert_eq!(
        sizes,
        [&[5632, 5760][..], &[13056, 13312], &[1856], &[3968]]
    );
}

fn mean_tries<V: Given<Set>>() -> f64 {
    let ((_, _, secret), mut stock) = (V::SET.derive("", &[1; 32]), Stock::default());
    let mut source = Source::new(V::SET, &secret, &mut stock, Stream::new(&[2; 32]));
    let tries = (0..4000).filter_map(|_| source.try_ephemeral_vartime(Transcript([0; 32])));
    4000.0 / tries.count() as f64
}

#[test]
fn a_sender_tries_m_times() {
    for (tries, m) in [
        (mean_tries::<Zzdsd2_100>(), 2.7277),
        (mean_tries::<Zzdsd2_210>(), 1.3962),
        (mean_tries::<Zzdsd1_81>(), 2.7277),
        (mean_tries::<Zzdsd1_160>(), 2.7277),
    ] {
        assert!((tries / m - 1.0).abs() < 0.06, "{tries}, not {m}");
    }
}

/// Without rejection, `⟨z, v⟩/‖v‖²` would average 1.
#[test]
fn rejection_removes_the_static_key_from_z() {
    const SET: &Set = Zzdsd1_81::SET;
    let (_, p, secret) = SET.derive("", &[1]);
    let mut stock = Stock::default();
    let mut source = Source::new(SET, &secret, &mut stock, Stream::new(&[3; 32]));
    let (mut overlap, mut norm) = (0, 0);
    for _ in 0..5000 {
        // Some keys come from the stock, and the rest are drawn on the spot.
        source.fill_vartime(2);
        let own = source.ephemeral_vartime(Transcript([0; 32]));
        let d = SET.read("", &own.x, Transcript([0; 32]), &p).unwrap().d;
        let (v, z) = (
            (&secret.s * &d).inverse_ntt().centred(),
            own.r_hat.inverse_ntt().centred(),
        );
        overlap += v.iter().zip(z.iter()).map(|(v, z)| v * z).sum::<i64>();
        norm += v.iter().map(|v| v * v).sum::<i64>();
    }
    assert!(4 * overlap.abs() < norm, "{overlap} of {norm}");
}

fn check_noise<V: Given<Set>>([sigma1, sigma2, sigma3]: [f64; 3]) {
    let (set, ring, start) = (V::SET, &V::SET.ring, Transcript([0; 32]));
    let draw = |secret: &Secret, transcript, seed| {
        let mut stock = Stock::default();
        let mut source = Source::new(set, secret, &mut stock, Stream::new(&[seed; 32]));
        source.fill_vartime(usize::from(seed % 2));
        (source.ephemeral_vartime(transcript), source.error_vartime())
    };
    let mut found: [Vec<i64>; 6] = Default::default();
    for round in 0..48 {
        let [(bytes, p, alice), (_, bobs_p, bob)] =
            [0, 128].map(|party| V::SET.derive("", &[party + round; 32]));
        let (hers, g) = draw(&alice, start, 64 + round);
        let received = set.read("", &hers.x, start, &p).unwrap();
        let (k, bobs_k) = if set.passes == 1 {
            let bobs_g = set.narrow_noise(set.static_noise, &mut Stream::new(&[round; 32]));
            (
                set.senders_value(&bobs_p, &hers, &g),
                set.shared_value(&received, &bob.s, &bobs_g),
            )
        } else {
            let (his, bobs_g) = draw(&bob, received.transcript, 192 + round);
            let reply = set.read("", &his.x, hers.transcript, &bobs_p).unwrap();
            (
                set.shared_value(&reply, &hers.r_hat, &g),
                set.shared_value(&received, &his.r_hat, &bobs_g),
            )
        };

        let error = |sum: NttPoly, secret| {
            difference(ring, sum.inverse_ntt(), (&alice.a * secret).inverse_ntt())
        };
        found[0].extend(error(set.decode("", &bytes).unwrap(), &alice.s));
        found[1].extend(error(received.key, &hers.r_hat));
        found[2].extend(difference(ring, k, bobs_k));
        for (found, value) in found[3..].iter_mut().zip([alice.s, hers.r_hat, received.d]) {
            found.extend(value.inverse_ntt().centred().iter());
        }
    }
    let other = if set.passes == 1 { sigma1 } else { sigma2 };
    let gap = 2.0 * sigma2 * other * (2.0 * ring.degree() as f64).sqrt();
    for (found, sigma) in
        found
            .iter()
            .zip([2.0 * sigma1, 2.0 * sigma2, gap, sigma1, sigma2, sigma3])
    {
        assert_deviation(found, sigma);
    }
}

#[test]
fn every_secret_and_error_has_its_stated_variance() {
    check_noise::<Zzdsd2_100>([3.192, 62_914.56, 3.397]);
    check_noise::<Zzdsd2_210>([3.397, 425_396.146, 3.397]);
    check_noise::<Zzdsd1_81>([3.2, 31_457.28, 3.192]);
    check_noise::<Zzdsd1_160>([3.2, 62_914.56, 3.192]);
    check_noise::<ZzdsdIA>([3.397, 70_899.0, 3.397]);
    check_noise::<ZzdsdIB>([3.397, 141_799.0, 3.397]);
    check_noise::<ZzdsdIiA>([3.397, 141_799.0, 3.397]);
    check_noise::<ZzdsdIiB>([3.397, 425_396.0, 3.397]);
    check_noise::<ZzdsdIiiA>([3.397, 70_899.0, 3.397]);
    check_noise::<ZzdsdIiiB>([3.397, 212_698.0, 3.397]);
    check_noise::<ZzdsdIvA>([3.397, 141_799.0, 3.397]);
    check_noise::<ZzdsdIvB>([3.397, 425_396.0, 3.397]);
}

use chacha20::ChaCha8Rng;
use rand_core::SeedableRng;

use super::*;
use crate::study::ring_lwe::tests::assert_deviation;

fn coins() -> Coins {
    Coins::new(Stream::new(&[5; 32]))
}

fn check_statistics<V: Given<Set>>(sigma: f64, mean_tries: f64, mean_bytes: f64) {
    const SIGNATURES: usize = 3000;
    let (_, public, secret) = Bliss::<V>::derive(&[1; 32]);
    let (mu, sampler, mut coins) = (public.bind(b"c", b"m"), (V::SET.sampler)().get(), coins());
    let (mut tries, mut bytes, mut z1) = (0, 0, Vec::new());
    let signatures = core::iter::repeat_with(|| {
        tries += 1;
        Bliss::<V>::try_sign_vartime(&public, &secret, &mu, &sampler, &mut coins)
    });
    for signature in signatures.flatten().take(SIGNATURES) {
        assert!(Bliss::<V>::verify(&public, b"c", b"m", &signature));
        bytes += signature.len();
        z1.extend(
            Signature::decode::<V>(&signature)
                .unwrap()
                .z1
                .map(i64::from),
        );
    }
    let [tries, bytes] = [tries, bytes].map(|total| total as f64 / SIGNATURES as f64);
    assert!((tries / mean_tries - 1.0).abs() < 0.05, "{tries} tries");
    assert!((bytes - mean_bytes).abs() < 1.5, "{bytes} bytes");
    assert_deviation(&z1, sigma);
}

#[test]
fn tries_sizes_and_noise_are_as_stated() {
    check_statistics::<Bliss1>(215.0, 1.653, 744.0);
    check_statistics::<Bliss4>(271.0, 5.290, 858.0);
}

#[test]
fn every_position_of_a_challenge_comes_from_as_many_words() {
    let mut counts = [0; N];
    (0..=u16::MAX).for_each(|word| counts[position(word.to_le_bytes())] += 1);
    assert_eq!(counts, [128; N]);
}

fn check_changes<V: Given<Set>>() {
    let (bytes, public, secret) = Bliss::<V>::derive(&[2; 32]);
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    let signature = Bliss::<V>::sign(&public, &secret, b"c", b"m", &mut rng).unwrap();
    let (public, stranger) = (
        Bliss::<V>::parse_public(&bytes).unwrap(),
        Bliss::<V>::derive(&[3; 32]).1,
    );
    let verify = Bliss::<V>::verify;
    assert!(verify(&public, b"c", b"m", &signature));
    assert!(!verify(&stranger, b"c", b"m", &signature));
    assert!(!verify(&public, b"c", b"n", &signature) && !verify(&public, b"", b"cm", &signature));
    assert!(!verify(
        &public,
        b"c",
        b"m",
        &[&signature[..], &[0]].concat()
    ));
    for len in 0..signature.len() {
        assert!(!verify(&public, b"c", b"m", &signature[..len]));
    }
    for bit in 0..8 * signature.len() {
        let mut altered = signature.clone();
        altered[bit / 8] ^= 1 << (bit % 8);
        assert!(!verify(&public, b"c", b"m", &altered), "bit {bit}");
    }
    assert!(Bliss::<V>::parse_public(&[0xff; 896]).is_err());
}

#[test]
fn any_change_is_refused() {
    check_changes::<Bliss1>();
    check_changes::<Bliss4>();
}

#[test]
fn a_signature_that_fits_the_equation_must_also_be_short() {
    // With z₁ = 0, anyone can pick w and solve for z†.
    let (_, public, _) = Bliss::<Bliss1>::derive(&[4; 32]);
    let c = Bliss::<Bliss1>::challenge(&public.bind(b"", b""), &[0; N]);
    let z_dagger = array::from_fn(|i| if c.contains(&i) { 12 } else { 0 });
    let forged = Signature {
        z1: [0; N],
        z_dagger,
        c,
    };
    assert_eq!(
        Signature::decode::<Bliss1>(&forged.encode()).as_ref(),
        Some(&forged)
    );
    assert!(!Bliss::<Bliss1>::verify(
        &public,
        b"",
        b"",
        &forged.encode()
    ));

    let with = |count, z| Signature {
        z1: array::from_fn(|i| if i < count { z } else { 0 }),
        z_dagger: [0; N],
        c: Vec::new(),
    };
    assert!(
        Bliss::<Bliss1>::is_short(&with(1, -2100)) && !Bliss::<Bliss1>::is_short(&with(1, -2101))
    );
    assert!(
        Bliss::<Bliss1>::is_short(&with(64, 1609)) && !Bliss::<Bliss1>::is_short(&with(64, 1610))
    );
}

fn check_keys<V: Given<Set>>(share_kept: f64) {
    let mut coins = coins();
    let secret = key::candidate_vartime::<V>(&mut coins);
    let count = |magnitude| {
        secret.0[0][N..]
            .iter()
            .filter(|s| s.abs() == magnitude)
            .count()
    };
    assert_eq!([count(1), count(2)], V::SET.weights);

    let top = |mut values: Vec<i64>| {
        values.sort_unstable();
        values[N - V::SET.kappa..].iter().sum()
    };
    let rotations: Vec<_> = (0..N).map(|i| secret.times(&[i])).collect();
    let rows = rotations
        .iter()
        .map(|a| top(rotations.iter().map(|b| dot(&**a, &**b)).collect()));
    assert_eq!(
        key::n_kappa_vartime(&secret, V::SET.kappa),
        top(rows.collect())
    );

    let candidates = (0..1000).map(|_| key::candidate_vartime::<V>(&mut coins));
    let kept = candidates
        .filter(|secret| key::n_kappa_vartime(secret, V::SET.kappa) < V::SET.n_max)
        .count();
    assert!((kept as f64 / 1000.0 - share_kept).abs() < 0.05, "{kept}");
}

#[test]
fn keys_are_screened_by_their_whole_gram_matrix() {
    check_keys::<Bliss1>(0.16);
    check_keys::<Bliss4>(0.21);
}

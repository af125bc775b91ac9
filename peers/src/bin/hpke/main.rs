//! HPKE beside Go's `crypto/hpke` and the `hpke` crate.
//!
//! `hpke check` crosses messages in both directions. `hpke` alone times sealing and opening 1 KiB.

mod parties;

use hpke::aead::{AesGcm128, AesGcm256, ChaCha20Poly1305, ExportOnlyAead};
use hpke::kdf::{
    HkdfSha256, HkdfSha384, HkdfSha512, KdfShake128, KdfShake256, KdfTurboShake128,
    KdfTurboShake256,
};
use hpke::kem::{MlKem768, MlKem768P256, MlKem1024, MlKem1024P384, XWing};
use latkex::hpke::{Aead, Kdf};
use parties::{Crate, Go, GoProcess, Ours, PLAINTEXT, Party, Suite};

const SHARED_KEMS: [u16; 5] = [0x0041, 0x0042, 0x0050, 0x0051, 0x647a];
const TURNS: usize = 101;

fn main() {
    let go = GoProcess::start();
    match std::env::args().nth(1).as_deref() {
        Some("check") => check(&go),
        None => race(&go),
        Some(other) => panic!("{other:?}: the only argument is `check`"),
    }
}

fn check(go: &GoProcess) {
    // Go has no TurboSHAKE, and no PSK mode.
    let kdfs = Kdf::ALL.iter().filter(|kdf| kdf.id() <= Kdf::Shake256.id());
    let mut count = 0;
    for (kem, kdf) in SHARED_KEMS
        .iter()
        .flat_map(|&kem| kdfs.clone().map(move |kdf| (kem, kdf)))
    {
        for aead in Aead::ALL {
            cross(&Go(go, Suite::new([kem, kdf.id(), aead.id()], false)));
            count += 1;
        }
    }
    println!("ok: {count} suites cross both ways with Go");

    // Each of its suites is compiled apart, so these few cover every algorithm.
    for psk in [false, true] {
        cross(&Crate::<XWing, HkdfSha256, AesGcm256>::new(psk));
        cross(&Crate::<MlKem768, HkdfSha384, AesGcm128>::new(psk));
        cross(&Crate::<MlKem1024, HkdfSha512, ExportOnlyAead>::new(psk));
        cross(&Crate::<MlKem768P256, KdfShake128, ChaCha20Poly1305>::new(
            psk,
        ));
        cross(&Crate::<MlKem1024P384, KdfShake256, AesGcm256>::new(psk));
        cross(&Crate::<XWing, KdfTurboShake128, ExportOnlyAead>::new(psk));
        cross(&Crate::<MlKem768, KdfTurboShake256, ChaCha20Poly1305>::new(
            psk,
        ));
    }
    println!("ok: 7 suites cross both ways with the hpke crate, in the base and PSK modes");
}

fn cross(theirs: &dyn Party) {
    let suite = theirs.suite();
    let (ours, key) = (Ours(suite), suite.key());
    for (sender, receiver) in [(&ours as &dyn Party, theirs), (theirs, &ours)] {
        let sent = sender.send(key.public_key().as_bytes());
        let [enc, exported, ciphertexts @ ..] = &sent[..] else {
            panic!("{suite:?}: too few fields");
        };
        let mut expected = vec![PLAINTEXT.to_vec(); suite.messages()];
        expected.insert(0, exported.clone());
        let received = receiver.receive(key.seed().unwrap().as_bytes(), enc, ciphertexts);
        assert!(received == expected, "{suite:?}");
    }
}

fn race(go: &GoProcess) {
    println!("Microseconds for 1 KiB with HKDF-SHA256 and AES-256-GCM, and parsed keys.\n");
    println!("| KEM | Step | latkex | Go | `hpke` crate | Fastest other ÷ latkex |");
    println!("| --- | --- | ---: | ---: | ---: | ---: |");
    race_with(go, &Crate::<XWing, HkdfSha256, AesGcm256>::new(false));
    race_with(go, &Crate::<MlKem768, HkdfSha256, AesGcm256>::new(false));
}

/// They take turns, so that drift in the machine's speed hits all alike.
fn race_with(go: &GoProcess, rust: &dyn Party) {
    let suite = rust.suite();
    let (parties, key): ([&dyn Party; 3], _) = ([&Ours(suite), &Go(go, suite), rust], suite.key());
    let seed = key.seed().unwrap().as_bytes();
    let turns = Vec::from_iter((0..TURNS).map(|_| parties.map(|party| party.time(seed))));
    for (step, name) in ["seal", "open"].iter().enumerate() {
        let [ours, go, rust] = [0, 1, 2].map(|party| {
            let mut times = Vec::from_iter(turns.iter().map(|turn| turn[party][step]));
            times.sort();
            times[TURNS / 2].as_secs_f64() * 1e6
        });
        let (kem, ratio) = (key.entry().name(), go.min(rust) / ours);
        println!("| `{kem}` | {name} | {ours:.1} | {go:.1} | {rust:.1} | {ratio:.1} |");
    }
}

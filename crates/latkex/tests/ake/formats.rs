//! A second implementation of one side of each protocol, as `docs/protocols.md` describes it.

use hmac::{Hmac, KeyInit, Mac};
use latkex::ake::agree::{Host, Link};
use latkex::{Kem, MlKem768, MlKem1024, PublicKey};
use ml_dsa::{Keypair, MlDsa87, SigningKey};
use sha2::Sha256;
use shake::{ExtendableOutput, Shake256, Update, XofReader};

use crate::{identities, protocol, rng};

#[test]
fn a_dialler_written_from_the_docs_agrees_over_fsxy() {
    const NAME: &[u8] = b"fsxy-ml-kem-768";
    let ([alice, bob], rng) = (identities(protocol("fsxy-ml-kem-768")), &mut rng(1));
    let own = MlKem768::from_seed(&h::<64>(
        "static",
        &[&h::<32>("identity", &[NAME, &[1; 32]])],
    ))
    .unwrap();
    let (own_key, peer_key) = (own.public_key().as_bytes(), bob.public().as_bytes());
    let frame = |kind, parts: &[&[u8]]| {
        let body = parts.concat();
        let length = (body.len() as u32).to_be_bytes();
        [
            b"LKX",
            &[1, kind][..],
            &length[1..],
            NAME,
            &[0; 32 - NAME.len()],
            &body,
        ]
        .concat()
    };
    let (mut host, mut link) = (Host::new(bob.clone()), Link::listening());
    host.add_peer(alice.public().clone()).unwrap();

    let ephemeral = MlKem768::generate_with_rng(rng).unwrap();
    let recipient = PublicKey::<MlKem768>::from_bytes(peer_key).unwrap();
    let (ct, k1) = recipient.encapsulate_with_rng(rng).unwrap();
    let first = [ephemeral.public_key().as_bytes(), &ct].concat();
    let (fingerprint, pad) = (
        h::<32>("id", &[NAME, own_key]),
        h::<32>("caller", &[k1.as_bytes()]),
    );
    let masked: [u8; 32] = std::array::from_fn(|i| fingerprint[i] ^ pad[i]);
    let reply = host
        .receive(&mut link, &frame(1, &[&first, &masked]), rng)
        .unwrap()
        .frame;

    let (nonce, second) = reply[40..reply.len() - 32].split_at(32);
    let k2 = own.decapsulate(&second[..1088]).unwrap();
    let k3 = ephemeral.decapsulate(&second[1088..]).unwrap();
    let setting = [NAME, b"latkex agree 1", b"", b"", own_key, peer_key];
    let run = [k1.as_bytes(), k2.as_bytes(), k3.as_bytes(), &first, second];
    let key = h::<32>("session", &[&setting[..], &run].concat());
    let mac_key = h::<32>("agree-mac", &[&key, nonce]);
    let tag =
        |label, kind: u8, count: u64| h::<32>(label, &[&mac_key, &[kind], &count.to_be_bytes()]);
    assert_eq!(
        reply,
        frame(2, &[nonce, second, &tag("agree-listener", 2, 0)])
    );

    let last = host
        .receive(&mut link, &frame(3, &[&tag("agree-dialler", 3, 0)]), rng)
        .unwrap();
    assert_eq!(last.frame, frame(4, &[&tag("agree-listener", 4, 1)]));
    assert_eq!(
        last.key.unwrap().as_bytes(),
        h::<32>("agree-key", &[&key, nonce])
    );
    let echo = host
        .receive(&mut link, &frame(5, &[&tag("agree-dialler", 5, 1)]), rng)
        .unwrap();
    assert_eq!(echo.frame, frame(5, &[&tag("agree-listener", 5, 2)]));
}

#[test]
fn an_initiator_written_from_the_docs_agrees_over_peikert() {
    const NAME: &[u8] = b"peikert-ml-dsa-87";
    const SIGNING: &[u8] = b"latkex/1/peikert";
    let ([alice, bob], rng) = (identities(protocol("peikert-ml-dsa-87")), &mut rng(2));
    let (alice, bob) = (alice.named(b"alice"), bob.named(b"bob"));
    let signing =
        |seed| SigningKey::<MlDsa87>::from_seed(&h::<32>("identity", &[NAME, &[seed; 32]]).into());
    let (own, peer) = (signing(1), signing(2).verifying_key());
    let (own_key, peer_key) = (own.verifying_key().encode(), peer.encode());

    let ephemeral = MlKem1024::generate_with_rng(rng).unwrap();
    let pk = ephemeral.public_key().as_bytes();
    let his = bob.accept(alice.public(), b"use", pk, rng).unwrap();
    let reply = his.message().to_vec();

    let (ct, proof) = reply.split_at(1568);
    let k = ephemeral.decapsulate(ct).unwrap();
    let (k0, k1) = (hmac(k.as_bytes(), &[0]), hmac(k.as_bytes(), &[1]));
    let sid = h::<32>("sid", &[NAME, b"use", pk]);
    let signed = |role| [&[role][..], &sid, pk, ct].concat();
    let tag = |role, key, name| {
        hmac(
            &k1,
            &[&[role][..], &sid, &h::<32>("id", &[NAME, key]), name].concat(),
        )
    };
    assert!(peer.verify_with_context(&signed(1), SIGNING, &proof[..4627].try_into().unwrap()));
    assert_eq!(proof[4627..], tag(1, &peer_key, b"bob"));

    let signature = own
        .expanded_key()
        .sign_deterministic(&signed(0), SIGNING)
        .unwrap();
    let third = [&signature.encode()[..], &tag(0, &own_key, b"alice")].concat();
    let inputs = [
        NAME, b"use", b"alice", b"bob", &own_key, &peer_key, &k0, pk, &reply, &third,
    ];
    let key = his.step_with_rng(&third, rng).unwrap().finish().unwrap();
    assert_eq!(key.as_bytes(), h::<32>("session", &inputs));
}

fn h<const N: usize>(label: &str, inputs: &[&[u8]]) -> [u8; N] {
    let mut shake = Shake256::default().chain(format!("latkex/1/{label}"));
    for input in inputs {
        shake = shake.chain((input.len() as u64).to_be_bytes()).chain(input);
    }
    let mut output = [0; N];
    shake.finalize_xof().read(&mut output);
    output
}

fn hmac(key: &[u8], message: &[u8]) -> [u8; 32] {
    let mac = Hmac::<Sha256>::new_from_slice(key).unwrap();
    mac.chain_update(message).finalize().into_bytes().into()
}

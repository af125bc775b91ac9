//! The hybrids and the curves, as a user of other libraries would put them together: the curve from
//! `aws-lc-rs`, and the lattice half from each library that has it.

use std::cell::RefCell;

use aws_lc_rs::agreement::{self, ECDH_P256, ECDH_P384, X25519};
use aws_lc_rs::{digest, kem};
use getrandom::SysRng;
use latkex::catalog::{self, Entry};

use crate::Library;
use crate::timing::{Runner, timed};

/// Both parties of an exchange, from bytes to bytes.
pub trait Parties {
    /// The first message, and what turns the reply into the secret.
    fn initiate(&self) -> (Vec<u8>, Finish<'_>);
    /// The reply, then the secret.
    fn respond(&self, first: &[u8]) -> (Vec<u8>, Vec<u8>);
}

pub type Finish<'a> = Box<dyn FnOnce(&[u8]) -> Vec<u8> + 'a>;
type Peer = (&'static str, Box<dyn Parties>);

/// Our version of one exchange, and everyone else's.
pub struct Contest {
    pub ours: Ours,
    pub peers: Vec<Peer>,
}

pub fn contests() -> Vec<Contest> {
    let after = |curve| move |lattice| join(lattice, Box::new(Curve(curve)));
    let before = |curve| move |lattice| join(Box::new(Curve(curve)), lattice);
    let alone = |curve| vec![("aws-lc-rs", Box::new(Curve(curve)) as _)];
    let x_wing = |lattice| Box::new(XWing(lattice)) as _;
    [
        ("X25519MLKEM768", with("ml-kem-768", after(&X25519))),
        ("x-wing", with("ml-kem-768", x_wing)),
        ("SecP256r1MLKEM768", with("ml-kem-768", before(&ECDH_P256))),
        (
            "SecP384r1MLKEM1024",
            with("ml-kem-1024", before(&ECDH_P384)),
        ),
        (
            "p384_efrodo976aes",
            with("efrodokem-976-aes", before(&ECDH_P384)),
        ),
        ("x25519", alone(&X25519)),
        ("p256", alone(&ECDH_P256)),
    ]
    .into_iter()
    .map(|(name, peers)| Contest {
        ours: Ours(catalog::find(catalog::standard(), name).expect("it is in the catalog")),
        peers,
    })
    .collect()
}

pub fn runner(parties: &dyn Parties) -> Runner<'_> {
    Box::new(|| {
        let ((first, finish), initiate) = timed(|| parties.initiate());
        let ((reply, sent), respond) = timed(|| parties.respond(&first));
        let (received, finish) = timed(|| finish(&reply));
        assert_eq!(sent, received);
        [initiate, respond, finish]
    })
}

/// A KEM's secret key waits as bytes, and a one-time secret waits parsed, as in TLS.
pub struct Ours(pub &'static Entry);

impl Parties for Ours {
    fn initiate(&self) -> (Vec<u8>, Finish<'_>) {
        if let Some(kem) = self.0.kem() {
            let key = kem.generate(&mut SysRng).expect(HONEST);
            let secret = key.to_bytes();
            let finish = move |reply: &[u8]| {
                let shared = kem.decapsulate(secret.as_bytes(), reply).expect(HONEST);
                shared.as_bytes().to_vec()
            };
            return (key.public_key().as_bytes().to_vec(), Box::new(finish));
        }
        let exchange = self.0.exchange().expect("it is an exchange");
        let (first, initiator) = exchange.initiate(&mut SysRng).expect(HONEST);
        let finish = |reply: &[u8]| initiator.finish(reply).expect(HONEST).as_bytes().to_vec();
        (first, Box::new(finish))
    }

    fn respond(&self, first: &[u8]) -> (Vec<u8>, Vec<u8>) {
        let exchange = self.0.exchange().expect("it is an exchange");
        let (reply, shared) = exchange.respond(first, &mut SysRng).expect(HONEST);
        (reply, shared.as_bytes().to_vec())
    }
}

const HONEST: &str = "both parties are honest";

/// One peer for each library that has this lattice scheme.
fn with(lattice: &str, hybrid: impl Fn(Box<dyn Parties>) -> Box<dyn Parties>) -> Vec<Peer> {
    let field = (crate::kems::fields().into_iter()).find(|field| field.scheme == lattice);
    let mut peers = Vec::new();
    for library in field.expect("it is in the race").peers {
        let name = library.name();
        let half: Box<dyn Parties> = match (name, lattice) {
            ("aws-lc-rs", "ml-kem-768") => Box::new(ParsedKem(&kem::ML_KEM_768)),
            ("aws-lc-rs", "ml-kem-1024") => Box::new(ParsedKem(&kem::ML_KEM_1024)),
            ("libcrux-ml-kem" | "oqs", _) => Box::new(StoredKem(library.into())),
            _ => continue,
        };
        peers.push((name, hybrid(half)));
    }
    peers
}

pub struct Curve(pub &'static agreement::Algorithm);

impl Parties for Curve {
    fn initiate(&self) -> (Vec<u8>, Finish<'_>) {
        let key = agreement::PrivateKey::generate(self.0).expect(HONEST);
        let point = key.compute_public_key().expect(HONEST).as_ref().to_vec();
        let finish = move |peer: &[u8]| {
            let peer = agreement::UnparsedPublicKey::new(self.0, peer);
            agreement::agree(&key, peer, (), |shared| Ok(shared.to_vec())).expect(HONEST)
        };
        (point, Box::new(finish))
    }

    fn respond(&self, first: &[u8]) -> (Vec<u8>, Vec<u8>) {
        let (point, finish) = self.initiate();
        (point, finish(first))
    }
}

/// `aws-lc-rs`, whose secret key stays parsed, as ours does.
struct ParsedKem(&'static kem::Algorithm);

impl Parties for ParsedKem {
    fn initiate(&self) -> (Vec<u8>, Finish<'_>) {
        let key = kem::DecapsulationKey::generate(self.0).expect(HONEST);
        let public = key.encapsulation_key().and_then(|key| key.key_bytes());
        let finish = move |reply: &[u8]| {
            let shared = key.decapsulate(reply.into()).expect(HONEST);
            shared.as_ref().to_vec()
        };
        (public.expect(HONEST).as_ref().to_vec(), Box::new(finish))
    }

    fn respond(&self, first: &[u8]) -> (Vec<u8>, Vec<u8>) {
        let key = kem::EncapsulationKey::new(self.0, first).expect(HONEST);
        let (reply, shared) = key.encapsulate().expect(HONEST);
        (reply.as_ref().to_vec(), shared.as_ref().to_vec())
    }
}

/// A library whose keys are their bytes.
struct StoredKem(RefCell<Box<dyn Library>>);

impl Parties for StoredKem {
    fn initiate(&self) -> (Vec<u8>, Finish<'_>) {
        let (public, secret) = self.0.borrow_mut().keygen();
        let finish = move |reply: &[u8]| {
            let shared = self.0.borrow_mut().decapsulate(&secret, reply);
            shared.expect(HONEST)
        };
        (public, Box::new(finish))
    }

    fn respond(&self, first: &[u8]) -> (Vec<u8>, Vec<u8>) {
        self.0.borrow_mut().encapsulate(first).expect(HONEST)
    }
}

struct Joined {
    halves: [Box<dyn Parties>; 2],
    /// The sizes of the first half's two messages.
    splits: [usize; 2],
}

fn join(a: Box<dyn Parties>, b: Box<dyn Parties>) -> Box<dyn Parties> {
    let first = a.initiate().0;
    Box::new(Joined {
        splits: [first.len(), a.respond(&first).0.len()],
        halves: [a, b],
    })
}

impl Parties for Joined {
    fn initiate(&self) -> (Vec<u8>, Finish<'_>) {
        let [a, b] = self.halves.each_ref().map(|half| half.initiate());
        let finish = move |reply: &[u8]| {
            let (to_a, to_b) = reply.split_at(self.splits[1]);
            [a.1(to_a), b.1(to_b)].concat()
        };
        ([a.0, b.0].concat(), Box::new(finish))
    }

    fn respond(&self, first: &[u8]) -> (Vec<u8>, Vec<u8>) {
        let (to_a, to_b) = first.split_at(self.splits[0]);
        let (a, b) = (self.halves[0].respond(to_a), self.halves[1].respond(to_b));
        ([a.0, b.0].concat(), [a.1, b.1].concat())
    }
}

/// X-Wing stores a seed, so decapsulating starts by making both keys again. Not every library takes
/// a seed; each makes and drops a fresh pair there, which is the same work.
struct XWing(Box<dyn Parties>);

impl Parties for XWing {
    fn initiate(&self) -> (Vec<u8>, Finish<'_>) {
        let (lattice, curve) = (self.0.initiate(), Curve(&X25519).initiate());
        let first = [&lattice.0[..], &curve.0].concat();
        let finish = move |reply: &[u8]| {
            std::hint::black_box((self.0.initiate().0, Curve(&X25519).initiate().0));
            let (ciphertext, point) = reply.split_at(reply.len() - 32);
            combine([&lattice.1(ciphertext), &curve.1(point), point, &curve.0])
        };
        (first, Box::new(finish))
    }

    fn respond(&self, first: &[u8]) -> (Vec<u8>, Vec<u8>) {
        let (key, point) = first.split_at(first.len() - 32);
        let (lattice, curve) = (self.0.respond(key), Curve(&X25519).respond(point));
        let shared = combine([&lattice.1, &curve.1, &curve.0, point]);
        ([lattice.0, curve.0].concat(), shared)
    }
}

fn combine(parts: [&[u8]; 4]) -> Vec<u8> {
    let input = [&parts.concat()[..], br"\.//^\"].concat();
    digest::digest(&digest::SHA3_256, &input).as_ref().to_vec()
}

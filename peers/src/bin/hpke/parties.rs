//! The three implementations, behind one trait.

use std::cell::RefCell;
use std::hint::black_box;
use std::io::{BufRead, BufReader, Write};
use std::marker::PhantomData;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use hpke::{Deserializable, OpModeR, OpModeS, PskBundle, Serializable};
use latkex::AnySecretKey;
use latkex::catalog::{self, AnyKem};
use latkex::hpke::{Aead, Kdf, Setup, kem_id};

// These match `interop/hpke/main.go`.
pub const PLAINTEXT: &[u8] = &[0; 1024];
const INFO: &[u8] = b"info";
const AAD: &[u8] = b"aad";
const CONTEXT: &[u8] = b"context";
const EXPORTED_BYTES: usize = 40;
const ROUNDS: u32 = 20;

const PSK: &[u8] = &[7; 33];
const PSK_ID: &[u8] = b"id";

pub trait Party {
    fn suite(&self) -> Suite;
    /// `enc`, an exported secret, and the ciphertexts.
    fn send(&self, public: &[u8]) -> Vec<Vec<u8>>;
    /// An exported secret, and the plaintexts.
    fn receive(&self, seed: &[u8], enc: &[u8], ciphertexts: &[Vec<u8>]) -> Vec<Vec<u8>>;
    /// The mean time to seal one message, and to open it.
    fn time(&self, seed: &[u8]) -> [Duration; 2];
}

#[derive(Clone, Copy, Debug)]
pub struct Suite {
    ids: [u16; 3],
    psk: bool,
}

impl Suite {
    pub fn new(ids: [u16; 3], psk: bool) -> Self {
        Self { ids, psk }
    }

    pub fn key(self) -> AnySecretKey {
        self.kem().generate(&mut getrandom::SysRng).unwrap()
    }

    pub fn messages(self) -> usize {
        if self.ids[2] == Aead::ExportOnly.id() {
            0
        } else {
            2
        }
    }

    fn kem(self) -> AnyKem {
        let entry = catalog::standard().find(|entry| kem_id(entry) == Some(self.ids[0]));
        entry.unwrap().kem().unwrap()
    }

    fn setup(self) -> Setup<'static> {
        let kdf = Kdf::ALL.iter().find(|kdf| kdf.id() == self.ids[1]);
        let aead = Aead::ALL.iter().find(|aead| aead.id() == self.ids[2]);
        let setup = Setup::new()
            .kdf(*kdf.unwrap())
            .aead(*aead.unwrap())
            .info(INFO);
        if self.psk {
            setup.psk(PSK, PSK_ID)
        } else {
            setup
        }
    }
}

pub struct Ours(pub Suite);

impl Party for Ours {
    fn suite(&self) -> Suite {
        self.0
    }

    fn send(&self, public: &[u8]) -> Vec<Vec<u8>> {
        let public = self.0.kem().public_key_from_bytes(public).unwrap();
        let (enc, mut sender) = self.0.setup().sender(&public).unwrap();
        let exported = sender.export(CONTEXT, EXPORTED_BYTES).unwrap();
        let sealed = (0..self.0.messages()).map(|_| sender.seal(PLAINTEXT, AAD).unwrap());
        [enc, exported.as_bytes().into()]
            .into_iter()
            .chain(sealed)
            .collect()
    }

    fn receive(&self, seed: &[u8], enc: &[u8], ciphertexts: &[Vec<u8>]) -> Vec<Vec<u8>> {
        let key = self.0.kem().secret_key_from_seed(seed).unwrap();
        let mut receiver = self.0.setup().receiver(&key, enc).unwrap();
        let exported = receiver.export(CONTEXT, EXPORTED_BYTES).unwrap();
        let opened = ciphertexts
            .iter()
            .map(|next| receiver.open(next, AAD).unwrap());
        [exported.as_bytes().into()]
            .into_iter()
            .chain(opened)
            .collect()
    }

    fn time(&self, seed: &[u8]) -> [Duration; 2] {
        let (key, setup) = (
            self.0.kem().secret_key_from_seed(seed).unwrap(),
            self.0.setup(),
        );
        let (message, sealing) = mean(|| setup.seal(key.public_key(), PLAINTEXT, b"").unwrap());
        [sealing, mean(|| setup.open(&key, &message, b"").unwrap()).1]
    }
}

pub struct Crate<K, D, A>(PskBundle<'static>, Suite, PhantomData<(K, D, A)>);

impl<K: hpke::Kem, D: hpke::kdf::Kdf, A: hpke::aead::Aead> Crate<K, D, A> {
    pub fn new(psk: bool) -> Self {
        let suite = Suite::new([K::KEM_ID, D::KDF_ID, A::AEAD_ID], psk);
        Self(PskBundle::new(PSK, PSK_ID).unwrap(), suite, PhantomData)
    }
}

impl<K: hpke::Kem, D: hpke::kdf::Kdf, A: hpke::aead::Aead> Party for Crate<K, D, A> {
    fn suite(&self) -> Suite {
        self.1
    }

    fn send(&self, public: &[u8]) -> Vec<Vec<u8>> {
        let mode = if self.1.psk {
            OpModeS::Psk(self.0)
        } else {
            OpModeS::Base
        };
        let public = K::PublicKey::from_bytes(public).unwrap();
        let (enc, mut sender) = hpke::setup_sender::<A, D, K>(&mode, &public, INFO).unwrap();
        let mut exported = vec![0; EXPORTED_BYTES];
        sender.export(CONTEXT, &mut exported).unwrap();
        let sealed = (0..self.1.messages()).map(|_| sender.seal(PLAINTEXT, AAD).unwrap());
        [enc.to_bytes().to_vec(), exported]
            .into_iter()
            .chain(sealed)
            .collect()
    }

    fn receive(&self, seed: &[u8], enc: &[u8], ciphertexts: &[Vec<u8>]) -> Vec<Vec<u8>> {
        let mode = if self.1.psk {
            OpModeR::Psk(self.0)
        } else {
            OpModeR::Base
        };
        let key = K::PrivateKey::from_bytes(seed).unwrap();
        let enc = K::EncappedKey::from_bytes(enc).unwrap();
        let mut receiver = hpke::setup_receiver::<A, D, K>(&mode, &key, &enc, INFO).unwrap();
        let mut exported = vec![0; EXPORTED_BYTES];
        receiver.export(CONTEXT, &mut exported).unwrap();
        let opened = ciphertexts
            .iter()
            .map(|next| receiver.open(next, AAD).unwrap());
        [exported].into_iter().chain(opened).collect()
    }

    fn time(&self, seed: &[u8]) -> [Duration; 2] {
        let key = K::PrivateKey::from_bytes(seed).unwrap();
        let public = K::sk_to_pk(&key);
        let ((enc, text), sealing) = mean(|| {
            hpke::single_shot_seal::<A, D, K>(&OpModeS::Base, &public, INFO, PLAINTEXT, b"")
                .unwrap()
        });
        let (_, opening) = mean(|| {
            hpke::single_shot_open::<A, D, K>(&OpModeR::Base, &key, &enc, INFO, &text, b"").unwrap()
        });
        [sealing, opening]
    }
}

pub struct GoProcess(RefCell<Child>);

impl GoProcess {
    pub fn start() -> Self {
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../interop/hpke");
        let mut go = Command::new("go");
        go.args(["-C", folder, "run", "."])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        Self(RefCell::new(go.spawn().expect("this needs Go 1.26")))
    }
}

impl Drop for GoProcess {
    /// Waiting closes its input, which ends it.
    fn drop(&mut self) {
        let _ = self.0.get_mut().wait();
    }
}

pub struct Go<'a>(pub &'a GoProcess, pub Suite);

impl Go<'_> {
    fn ask(&self, verb: &str, fields: &[&[u8]]) -> Vec<Vec<u8>> {
        let mut process = self.0.0.borrow_mut();
        let suite = hex::encode(self.1.ids.map(u16::to_be_bytes).as_flattened());
        let fields = Vec::from_iter(fields.iter().map(hex::encode)).join(" ");
        writeln!(process.stdin.as_mut().unwrap(), "{verb} {suite} {fields}").unwrap();
        let answer = BufReader::new(process.stdout.as_mut().unwrap())
            .lines()
            .next();
        let answer = answer.expect("Go gave up").unwrap();
        (answer
            .split_whitespace()
            .map(|field| hex::decode(field).unwrap()))
        .collect()
    }
}

impl Party for Go<'_> {
    fn suite(&self) -> Suite {
        self.1
    }

    fn send(&self, public: &[u8]) -> Vec<Vec<u8>> {
        self.ask("send", &[public])
    }

    fn receive(&self, seed: &[u8], enc: &[u8], ciphertexts: &[Vec<u8>]) -> Vec<Vec<u8>> {
        let fields = [seed, enc]
            .into_iter()
            .chain(ciphertexts.iter().map(Vec::as_slice));
        self.ask("receive", &Vec::from_iter(fields))
    }

    fn time(&self, seed: &[u8]) -> [Duration; 2] {
        let times = self.ask("time", &[seed]);
        [0, 1].map(|i| Duration::from_nanos(u64::from_be_bytes(times[i][..].try_into().unwrap())))
    }
}

/// The first run warms the caches, and is not counted.
fn mean<T>(work: impl Fn() -> T) -> (T, Duration) {
    let (result, start) = (work(), Instant::now());
    (0..ROUNDS).for_each(|_| drop(black_box(work())));
    (result, start.elapsed() / ROUNDS)
}

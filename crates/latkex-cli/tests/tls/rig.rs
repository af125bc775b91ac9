//! `tls serve`, and mock servers and paths on loopback.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, Stdio};
use std::sync::Arc;
use std::thread;

use rcgen::{CertifiedKey, KeyPair};
use rustls::{ClientConfig, ClientConnection, RootCertStore, StreamOwned};

use crate::common::latkex;

pub(crate) const HYBRID: &str = "X25519MLKEM768";

/// Runs `handle` on each connection, with its number, until the tests end. Gives the address.
pub(crate) fn mock(
    handle: impl Fn(usize, TcpStream) -> io::Result<()> + Send + Sync + 'static,
) -> String {
    let (listener, handle) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::new(handle));
    let address = listener.local_addr().unwrap().to_string();
    thread::spawn(move || {
        for (number, socket) in listener.incoming().flatten().enumerate() {
            let handle = handle.clone();
            thread::spawn(move || handle(number, socket));
        }
    });
    address
}

/// A server that says this to everyone.
pub(crate) fn saying(words: &'static [u8]) -> String {
    mock(move |_, mut socket| socket.write_all(words).and_then(|()| drain(socket)))
}

pub(crate) fn drain(mut socket: TcpStream) -> io::Result<()> {
    io::copy(&mut socket, &mut io::sink()).map(drop)
}

pub(crate) fn read_record(socket: &mut TcpStream) -> io::Result<Vec<u8>> {
    let mut record = vec![0; 5];
    socket.read_exact(&mut record)?;
    record.resize(
        5 + usize::from(u16::from_be_bytes([record[3], record[4]])),
        0,
    );
    socket.read_exact(&mut record[5..])?;
    Ok(record)
}

/// Passes TLS records both ways, until `passes` says no to one. Its flag marks the client's.
pub(crate) fn relay(
    near: TcpStream,
    to: &str,
    passes: impl Fn(&[u8], bool) -> bool + Sync,
) -> io::Result<()> {
    let far = TcpStream::connect(to)?;
    let forward = |mut from: TcpStream, mut to: TcpStream, from_client| {
        while let Ok(record) = read_record(&mut from) {
            if !passes(&record, from_client) || to.write_all(&record).is_err() {
                break;
            }
        }
        to.shutdown(Shutdown::Write).ok();
    };
    let (near_too, far_too) = (near.try_clone()?, far.try_clone()?);
    thread::scope(|scope| {
        scope.spawn(|| forward(near, far, true));
        forward(far_too, near_too, false);
    });
    Ok(())
}

pub(crate) fn identity() -> CertifiedKey<KeyPair> {
    rcgen::generate_simple_self_signed(["localhost".into()]).unwrap()
}

pub(crate) fn save(folder: &Path, name: &str, contents: impl AsRef<[u8]>) -> String {
    std::fs::write(folder.join(name), contents).unwrap();
    folder.join(name).to_str().unwrap().into()
}

pub(crate) struct Server {
    process: Child,
    pub(crate) address: String,
}

impl Server {
    pub(crate) fn start(args: &[&str]) -> Self {
        let mut command = latkex(["tls", "serve", "127.0.0.1:0"]);
        command
            .args(args)
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut server = Self {
            process: command.spawn().unwrap(),
            address: String::new(),
        };
        let mut lines = BufReader::new(server.process.stdout.take().unwrap()).lines();
        let line = lines.next().expect("the server did not start").unwrap();
        server.address = line.strip_prefix("listening on https://").unwrap().into();
        server
    }

    /// The status and the body.
    pub(crate) fn ask(&self, identity: &CertifiedKey<KeyPair>, request: &str) -> (u16, String) {
        #[allow(
            deprecated,
            reason = "ring has no post-quantum groups, and we add them"
        )]
        let base = rustls::crypto::ring::default_provider();
        let provider = latkex_rustls::provider(base, &["x25519_frodo640aes"]).unwrap();
        let mut roots = RootCertStore::empty();
        roots.add(identity.cert.der().clone()).unwrap();
        let config = ClientConfig::builder_with_provider(provider.into())
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_root_certificates(roots)
            .with_no_client_auth();
        let client = ClientConnection::new(config.into(), "localhost".try_into().unwrap()).unwrap();
        let mut stream = StreamOwned::new(client, TcpStream::connect(&self.address).unwrap());

        let mut response = String::new();
        stream.write_all(request.as_bytes()).unwrap();
        stream.read_to_string(&mut response).unwrap();
        let (head, body) = response.split_once("\r\n\r\n").unwrap();
        (head[9..12].parse().unwrap(), body.into())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).ok();
    }
}

//! Measures one `latkex agree` listener on loopback: its rate, its CPU time and its memory, and then
//! a reload and a status call with every peer connected. Linux only.
//!
//! ```sh
//! cargo build --release
//! ulimit -n 16384
//! cargo run --release -p latkex-cli --example agree_load target/release/latkex
//! ```

use std::fmt::Write as _;
use std::fs::{self, File};
use std::io::{Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use getrandom::SysRng;
use latkex::ake::agree::{HEADER_BYTES, Host};
use latkex::ake::{Ake, AnyIdentity, Fingerprint, FsxyXWing};
use latkex::keyfile::KeyFile;

const AGREEMENTS: usize = 4000;
const IN_FLIGHT: usize = 4;

fn main() -> Result<()> {
    let program = std::env::args_os()
        .nth(1)
        .context("give the path of latkex")?;
    let (program, folder) = (fs::canonicalize(program)?, tempfile::tempdir()?);
    let own = AnyIdentity::from(FsxyXWing::generate()?);
    fs::write(folder.path().join("own.key"), own.to_pem())?;
    let mut hosts = Vec::new();
    for i in 0..10_000 {
        let key = AnyIdentity::from(FsxyXWing::generate()?);
        fs::write(
            folder.path().join(format!("{i}.pub")),
            key.public().to_pem(),
        )?;
        hosts.push(Host::new(key));
        hosts[i].add_peer(own.public().clone())?;
    }

    println!("command  peers  stalled  agreements/s  CPU µs each  peak MiB");
    for (command, peers, stalls) in [
        ("listen", 1000, 0),
        ("listen", 10_000, 0),
        ("listen", 1000, 1000),
        ("run", 1000, 0),
        ("run", 10_000, 0),
    ] {
        let server = Server::start(&program, folder.path(), command, peers, "")?;
        let stalled = (0..stalls).map(|_| TcpStream::connect(&server.address));
        let _stalled = stalled.collect::<Result<Vec<_>, _>>()?;
        let (cpu, start) = (server.cpu_micros()?, Instant::now());
        load(
            &mut hosts[..peers],
            &server.address,
            &own.public().fingerprint(),
        )?;
        let rate = AGREEMENTS as f64 / start.elapsed().as_secs_f64();
        let each = (server.cpu_micros()? - cpu) / AGREEMENTS;
        let peak = server.peak_kib()? / 1024;
        println!("{command:7}  {peers:5}  {stalls:7}  {rate:12.0}  {each:11}  {peak:8}");
    }
    operate(
        &program,
        folder.path(),
        &mut hosts,
        &own.public().fingerprint(),
    )
}

/// Connects every peer, and times what an operator does.
fn operate(program: &Path, folder: &Path, hosts: &mut [Host], own: &Fingerprint) -> Result<()> {
    let peers = hosts.len();
    // These peers never ping, and their keys must stay.
    let server = Server::start(
        program,
        folder,
        "run",
        peers,
        "ping = 3600\ninterval = 3600",
    )?;
    let links = hosts
        .iter_mut()
        .map(|host| agree(host, &server.address, own));
    let _links = links
        .collect::<Result<Vec<_>>>()
        .context("is `ulimit -n` over 10,000?")?;
    let keys = || {
        (0..peers)
            .map(|i| fs::read(folder.join(format!("{i}.psk"))))
            .collect::<Result<Vec<_>, _>>()
    };
    let (before, mut config) = (
        keys()?,
        File::options().append(true).open(folder.join("run.toml"))?,
    );
    println!("\nwith {peers} peers connected: ms to reload, for status, for status --json");
    for round in 0..3 {
        fs::write(
            folder.join(format!("new{round}.pub")),
            FsxyXWing::generate()?.public().to_pem(),
        )?;
        writeln!(
            config,
            "[[peer]]\npublic_key = 'new{round}.pub'\nsink.file = 'new{round}.psk'"
        )?;
        let (sink, start) = (folder.join(format!("new{round}.psk")), Instant::now());
        Command::new("sh")
            .args(["-c", &format!("kill -HUP {}", server.child.id())])
            .status()?;
        while !sink.exists() {
            ensure!(start.elapsed().as_secs() < 60, "the new peer got no key");
            thread::sleep(Duration::from_millis(2));
        }
        print!("{:6}", start.elapsed().as_millis());
        for format in [None, Some("--json")] {
            let (mut status, start) = (Command::new(program), Instant::now());
            let output = status
                .current_dir(folder)
                .args(["agree", "status", "run.toml"])
                .args(format)
                .output()?;
            print!("{:6}", start.elapsed().as_millis());
            ensure!(
                String::from_utf8(output.stdout)?.matches("agreed").count() == peers,
                "a peer is missing"
            );
        }
        println!();
    }
    let changed = keys()?
        .iter()
        .zip(before)
        .filter(|(now, before)| *now != before)
        .count();
    println!(
        "{changed} other keys changed; peak {} MiB",
        server.peak_kib()? / 1024
    );
    Ok(())
}

/// Calls as one peer after another, over the whole range of them.
fn load(hosts: &mut [Host], address: &str, server: &Fingerprint) -> Result<()> {
    thread::scope(|scope| {
        let caller = |hosts: &mut [Host]| {
            (0..AGREEMENTS / IN_FLIGHT)
                .try_for_each(|i| agree(&mut hosts[7 * i % hosts.len()], address, server).map(drop))
        };
        let shares = hosts.chunks_mut(hosts.len() / IN_FLIGHT);
        let callers: Vec<_> = shares
            .map(|share| scope.spawn(move || caller(share)))
            .collect();
        callers
            .into_iter()
            .try_for_each(|caller| caller.join().expect("callers do not panic"))
    })
}

fn agree(host: &mut Host, address: &str, server: &Fingerprint) -> Result<TcpStream> {
    let (mut link, mut frame) = host.dial(server, &mut SysRng)?;
    let mut stream = TcpStream::connect(address)?;
    stream.set_read_timeout(Some(Duration::from_secs(10)))?;
    while link.peer().is_none() {
        stream.write_all(&frame)?;
        let mut header = [0; HEADER_BYTES];
        stream.read_exact(&mut header)?;
        let mut received = header.to_vec();
        received.resize(host.frame_bytes(&header)?, 0);
        stream.read_exact(&mut received[HEADER_BYTES..])?;
        frame = host.receive(&mut link, &received, &mut SysRng)?.frame;
    }
    Ok(stream)
}

struct Server {
    child: Child,
    address: String,
}

impl Server {
    fn start(
        program: &Path,
        folder: &Path,
        command: &str,
        peers: usize,
        settings: &str,
    ) -> Result<Self> {
        let mut latkex = Command::new(program);
        latkex.current_dir(folder).args(["agree", command]);
        if command == "listen" {
            latkex.args(["127.0.0.1:0", "--key", "own.key", "--peer"]);
            latkex.args((0..peers).map(|i| format!("{i}.pub")));
        } else {
            let mut config = String::from("key = 'own.key'\nlisten = '127.0.0.1:0'\n");
            for i in 0..peers {
                writeln!(
                    config,
                    "[[peer]]\npublic_key = '{i}.pub'\nsink.file = '{i}.psk'\n{settings}"
                )?;
            }
            fs::write(folder.join("run.toml"), config)?;
            latkex.arg("run.toml");
        }
        let log = folder.join("log");
        let mut server = Self {
            child: latkex
                .stdout(Stdio::null())
                .stderr(File::create(&log)?)
                .spawn()?,
            address: String::new(),
        };
        // `run` also logs each peer's first, random key.
        let (keys, start) = (if command == "run" { peers } else { 0 }, Instant::now());
        loop {
            thread::sleep(Duration::from_millis(50));
            let log = fs::read_to_string(&log)?;
            ensure!(
                server.child.try_wait()?.is_none() && start.elapsed().as_secs() < 60,
                "{log}"
            );
            if log.contains('\n') && log.matches("installed").count() >= keys {
                server.address = log.split_whitespace().nth(2).context("no address")?.into();
                return Ok(server);
            }
        }
    }

    /// User and system time, which `/proc` counts in hundredths of a second.
    fn cpu_micros(&self) -> Result<usize> {
        let stat = fs::read_to_string(format!("/proc/{}/stat", self.child.id()))?;
        let times = stat
            .rsplit(')')
            .next()
            .unwrap_or_default()
            .split_whitespace()
            .skip(11)
            .take(2);
        Ok(10_000 * times.map(str::parse::<usize>).sum::<Result<usize, _>>()?)
    }

    fn peak_kib(&self) -> Result<usize> {
        let status = fs::read_to_string(format!("/proc/{}/status", self.child.id()))?;
        let peak = status
            .split_whitespace()
            .skip_while(|&word| word != "VmHWM:")
            .nth(1);
        Ok(peak.context("no VmHWM")?.parse()?)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

//! A folder of keys, and the programs that run in it.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::sleep;
use std::time::{Duration, Instant};

use latkex::ake::{AnyIdentity, Fingerprint};
use latkex::catalog;
use latkex::keyfile::KeyFile;
use tempfile::{NamedTempFile, TempDir, TempPath};

use crate::common::{Run, latkex};

pub(crate) const PATIENCE: Duration = Duration::from_secs(90);

/// Held by a test that opens hundreds of sockets, so that the usual limit of 1024 is enough.
pub(crate) fn many_sockets() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    TURN.lock().unwrap_or_else(PoisonError::into_inner)
}

#[track_caller]
pub(crate) fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < PATIENCE, "never happened: {what}");
        sleep(Duration::from_millis(25));
    }
}

/// Holds `alice`, `bob` and `carol`, each as `.key` and `.pub`.
pub(crate) struct Site(TempDir);

impl Site {
    pub(crate) fn of(protocol: &str) -> Self {
        let site = Self(TempDir::new().unwrap());
        let entry = catalog::find(catalog::standard().chain(catalog::study()), protocol).unwrap();
        for (seed, name) in (1..).zip(["alice", "bob", "carol"]) {
            let key = AnyIdentity::from_bytes(entry, &[seed; 32]).unwrap();
            site.write(&format!("{name}.key"), key.to_pem());
            site.write(&format!("{name}.pub"), key.public().to_pem());
        }
        site
    }

    pub(crate) fn fingerprint(&self, name: &str) -> Fingerprint {
        let key = AnyIdentity::decode(self.read(&format!("{name}.key")).as_bytes());
        key.unwrap().public().fingerprint()
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Empty if the file is missing.
    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub(crate) fn latkex(&self, arguments: &str) -> Command {
        let mut command = latkex(arguments.split(' '));
        command.current_dir(&self.0).env_remove("STATE_DIRECTORY");
        command
    }

    pub(crate) fn connect(&self, address: &str, own: &str, peer: &str) -> Command {
        self.latkex(&format!(
            "agree connect {address} --key {own}.key --peer {peer}.pub"
        ))
    }

    pub(crate) fn start(&self, arguments: &str) -> Running {
        self.spawn(self.latkex(&format!("agree {arguments}")))
    }

    pub(crate) fn spawn(&self, command: Command) -> Running {
        self.spawn_logging_to(command, None)
    }

    pub(crate) fn spawn_logging_to(&self, mut command: Command, log: Option<Stdio>) -> Running {
        let [out, err] = [(); 2].map(|()| NamedTempFile::new_in(&self.0).unwrap().into_temp_path());
        let append = |file| File::options().append(true).open(file).unwrap();
        let child = command
            .stdout(append(&out))
            .stderr(log.unwrap_or_else(|| append(&err).into()))
            .spawn()
            .unwrap();
        Running { child, out, err }
    }

    /// `agree run` on a free port, with one peer that has these further `settings`.
    pub(crate) fn daemon(&self, own: &str, peer: &str, settings: &str) -> Running {
        self.config(own, peer, settings);
        self.start(&format!("run {own}.toml"))
    }

    pub(crate) fn config(&self, own: &str, peer: &str, settings: &str) {
        let head = format!("key = '{own}.key'\nlisten = '127.0.0.1:0'");
        let config = format!("{head}\n[[peer]]\npublic_key = '{peer}.pub'\n{settings}");
        self.write(&format!("{own}.toml"), config);
    }

    /// Alice's daemon, which dials Bob's.
    pub(crate) fn dial(&self, bob: &Running) -> Running {
        let settings = format!("endpoint = '{}'\nsink.file = 'bob.psk'", bob.address());
        self.daemon("alice", "bob", &settings)
    }

    pub(crate) fn status(&self, host: &str) -> serde_json::Value {
        self.latkex(&format!("agree status {host}.toml --json"))
            .run()
            .json()
    }

    #[track_caller]
    pub(crate) fn edit(&self, name: &str, old: &str, new: &str) {
        let text = self.read(name);
        assert!(text.contains(old), "no {old:?} in {text}");
        self.write(name, text.replace(old, new));
    }

    /// Waits for `alice.psk` and `bob.psk` to hold one key, and gives it.
    #[track_caller]
    pub(crate) fn converge(&self) -> String {
        self.converge_past("")
    }

    #[track_caller]
    pub(crate) fn converge_past(&self, old: &str) -> String {
        let mut key = String::new();
        eventually("both hold a new key", || {
            key = self.read("alice.psk");
            key.len() == 45 && key != old && key == self.read("bob.psk")
        });
        key
    }
}

/// Killed outright on drop.
pub(crate) struct Running {
    child: Child,
    out: TempPath,
    err: TempPath,
}

impl Running {
    #[track_caller]
    pub(crate) fn address(&self) -> String {
        let mut address = None;
        eventually("it listens", || {
            let log = self.stderr();
            let line = log
                .split_once("listening on ")
                .and_then(|(_, rest)| rest.split_once('\n'));
            address = line.map(|(address, _)| address.to_owned());
            address.is_some()
        });
        address.unwrap()
    }

    pub(crate) fn stdout(&self) -> String {
        fs::read_to_string(&self.out).unwrap_or_default()
    }

    pub(crate) fn stderr(&self) -> String {
        fs::read_to_string(&self.err).unwrap_or_default()
    }

    #[track_caller]
    pub(crate) fn logs(&self, text: &str) {
        eventually(text, || self.stderr().contains(text));
    }

    #[track_caller]
    pub(crate) fn wait(&mut self) -> ExitStatus {
        eventually("it ends", || self.child.try_wait().unwrap().is_some());
        self.child.wait().unwrap()
    }

    #[cfg(unix)]
    pub(crate) fn terminate(&mut self) -> ExitStatus {
        self.signal("TERM");
        self.wait()
    }

    /// Sends SIGHUP, and says whether the config was taken.
    #[cfg(unix)]
    #[track_caller]
    pub(crate) fn reload(&self) -> bool {
        let counts =
            || ["reloaded the", "refused the"].map(|line| self.stderr().matches(line).count());
        let before = counts();
        self.signal("HUP");
        eventually("the reload ends", || counts() != before);
        counts()[0] > before[0]
    }

    #[cfg(unix)]
    fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.id());
        Command::new("sh").args(["-c", &kill]).run().ok();
    }

    pub(crate) fn id(&self) -> u32 {
        self.child.id()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
        if std::thread::panicking() {
            eprintln!("its log:\n{}", self.stderr());
        }
    }
}

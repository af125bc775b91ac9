//! What is probably wrong with a config that can be run all the same.

use std::collections::{BTreeMap, BTreeSet};
use std::env;
use std::path::Path;

use super::sink::{self, Interface, Sink};
use super::system;
use crate::files;
use crate::net::Address;

pub(super) fn of_key(path: &Path) -> Option<String> {
    let exposed = system::others_can_read(&path.metadata().ok()?);
    let name = files::name(path);
    exposed.then(|| format!("other users can read the private key {name}: run chmod 600 on it"))
}

pub(super) fn of_listening(setting: &str, address: &Address) -> Option<String> {
    (address.port() == 0).then(|| {
        format!("{setting} has port 0, so it takes a new port at each start, which nobody knows")
    })
}

pub(super) fn of_endpoint(peer: &str, address: &Address) -> Option<String> {
    (address.port() == 0)
        .then(|| format!("{peer}: its endpoint has port 0, which cannot be dialled"))
}

/// Takes each peer's name and sink.
pub(super) async fn of_sinks<'a>(
    sinks: impl Iterator<Item = (&'a str, &'a Sink)>,
    folder: &Path,
) -> Vec<String> {
    let (mut programs, mut interfaces) = (BTreeSet::new(), BTreeMap::<_, Vec<_>>::new());
    let mut warnings = Vec::new();
    for (name, sink) in sinks {
        match sink {
            Sink::File(path) if sink::is_key_file(path) => {
                warnings.push(format!(
                    "{name}: its sink is a key file, and will not be written"
                ));
            }
            Sink::File(_) => {}
            Sink::Program(words) => programs.extend(words.first()),
            Sink::WireGuard { interface, peer } => {
                interfaces.entry(interface).or_default().push((name, peer));
            }
        }
    }
    for program in programs.into_iter().filter(|name| !can_run(name, folder)) {
        warnings.push(format!(
            "the sink program {program:?} is missing, or is not executable"
        ));
    }
    for (interface, peers) in interfaces {
        let listing = Interface::new(interface).list().await;
        for (name, peer) in peers {
            match listing.has(peer) {
                Ok(true) => {}
                Ok(false) => warnings.push(format!("{name}: {interface} has no peer {peer}")),
                Err(cause) => {
                    warnings.push(format!("cannot read the interface {interface}: {cause}"));
                    break;
                }
            }
        }
    }
    warnings
}

fn can_run(program: &str, folder: &Path) -> bool {
    let (program, path) = (sink::locate(program, folder), env::var_os("PATH"));
    // Without `PATH`, the C library looks in these.
    env::split_paths(&path.unwrap_or("/bin:/usr/bin".into())).any(|place| {
        let file = folder.join(place).join(&program).metadata();
        file.is_ok_and(|file| system::is_program(&file))
    })
}

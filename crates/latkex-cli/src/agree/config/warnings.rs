//! What is probably wrong with a config that can be run all the same.

use std::collections::{BTreeMap, BTreeSet};
use std::env;
use std::path::Path;

use super::plan::Plan;
use crate::agree::sink::{self, Interface, Sink};
use crate::agree::system;
use crate::files;
use crate::net::Address;

pub(in crate::agree) fn warnings(plan: &Plan) -> Vec<String> {
    let mut warnings = Vec::new();
    for key in &plan.key_files {
        if key
            .metadata()
            .is_ok_and(|key| system::others_can_read(&key))
        {
            let key = files::name(key);
            warnings.push(format!(
                "other users can read the private key {key}: run chmod 600 on it"
            ));
        }
    }
    let lacks_port = |address: &Option<Address>| address.as_ref().is_some_and(|a| a.port() == 0);
    for (setting, address) in [("listen", &plan.listen), ("metrics", &plan.metrics)] {
        if lacks_port(address) {
            warnings.push(format!(
                "{setting} has port 0, so it takes another port at each start"
            ));
        }
    }
    for peer in plan.peers.iter().filter(|peer| lacks_port(&peer.endpoint)) {
        warnings.push(format!(
            "{}: its endpoint has port 0, which cannot be dialled",
            peer.name
        ));
    }
    if plan.peers.is_empty() {
        warnings.push("there is no [[peer]] section".into());
    }
    warnings
}

/// What a running daemon would find out by trying.
pub(in crate::agree) async fn sink_warnings(plan: &Plan) -> Vec<String> {
    let mut warnings = Vec::new();
    let (mut programs, mut interfaces) = (BTreeSet::new(), BTreeMap::<_, Vec<_>>::new());
    for settings in &plan.peers {
        let name = &settings.name;
        match &settings.target.sink {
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
    for program in programs
        .into_iter()
        .filter(|name| !can_run(name, &plan.folder))
    {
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

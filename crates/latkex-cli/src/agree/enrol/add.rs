//! `agree peer add`

use std::fmt::Write as _;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use latkex::ake::{AnyPublicIdentity, Fingerprint};
use latkex::keyfile::KeyFile;

use super::card::Card;
use super::edit::{self, quoted};
use super::listed::{apply, fingerprints, key_file_name, peers, tidy};
use crate::agree::config::{self, PlainName, Plan, Source, Sources, Text, WireGuard};
use crate::agree::keyring::Keyring;
use crate::agree::once::print_secret;
use crate::agree::sink::{self, Interface, Key, Sink};
use crate::files::{self, Access, Staged};
use crate::output;

/// Enrol a peer from its card. Prints its [Peer] block, if WireGuard does not know it yet.
#[derive(clap::Args)]
#[command(after_help = "Example:
  latkex agree peer add /etc/latkex/wg0.toml alice.card |
      tee -a /etc/wireguard/wg0.conf | wg addconf wg0 /dev/stdin")]
pub(in crate::agree) struct Args {
    /// This host's config; a daemon that runs it is reloaded
    #[arg(value_name = "CONFIG.toml")]
    config: PathBuf,
    /// The file that the peer's `agree init` or `agree card` printed; - is standard input
    card: PathBuf,
    /// What to call the peer [default: the name on its card]
    #[arg(long)]
    name: Option<PlainName>,
    /// The WireGuard interface [default: the config's `interface`, or that of its other peers]
    #[arg(long, value_name = "NAME")]
    interface: Option<String>,
    /// Replace the identity keys of the peer of that name with those on the card
    #[arg(long, conflicts_with = "interface")]
    update: bool,
}

pub(in crate::agree) async fn add(args: Args, allow_study: bool) -> Result<()> {
    let stem = edit::stem(&args.config)?;
    let card = Card::read(&args.card)?;
    let name = &args.name.as_ref().unwrap_or(&card.host.name).0;
    let _lock = edit::lock(&args.config)?;
    let sources = Sources::read(&args.config)?;
    let keys: Vec<Fingerprint> = card
        .keys
        .iter()
        .map(AnyPublicIdentity::fingerprint)
        .collect();
    let key_files: Vec<_> = keys
        .iter()
        .map(|key| key_file_name(stem, name, key))
        .collect();
    let setting = match &key_files[..] {
        [one] => quoted(one),
        several => format!(
            "[{}]",
            output::joined(several.iter().map(|file| quoted(file)), ", ")
        ),
    };

    let save = |file: &Source, text| {
        let edited = (&*file.path, &Text { text, ..file.text });
        commit(&args.config, edited, &card, &key_files, allow_study)
    };
    let known = peers(&sources).find(|(.., peer)| peer.name() == *name);
    let (sink, done) = match known {
        Some((.., peer)) if fingerprints(&sources, peer) == keys => {
            (peer.sink.clone(), "had already enrolled")
        }
        Some((file, _, peer)) if args.update => {
            let mut text = file.text.text.clone();
            text.replace_range(peer.public_key.span(), &setting);
            save(file, text)?;
            tidy(&args.config, &sources, peer);
            (peer.sink.clone(), "updated")
        }
        Some(_) => bail!(
            "there is a peer named {name} with other keys: pass --update to replace them, or --name"
        ),
        None if args.update => bail!("there is no peer named {name} to update"),
        None => {
            let sink = choose_sink(&args, &sources, &card, name)?;
            let file = &sources.files[0];
            let mut text = file.text.text.clone();
            let gap = if text.ends_with('\n') { "\n" } else { "\n\n" };
            writeln!(
                text,
                "{gap}[[peer]]\nname = \"{name}\"\npublic_key = {setting}"
            )?;
            if let Some(endpoint) = &card.host.endpoint {
                writeln!(text, "endpoint = \"{endpoint}\"")?;
            }
            match &sink {
                Sink::WireGuard { interface, peer } => {
                    writeln!(
                        text,
                        "sink.wireguard = {{ interface = \"{interface}\", peer = \"{peer}\" }}"
                    )?;
                }
                _ => writeln!(text, "sink.file = {}", quoted(&psk_file_name(stem, name)))?,
            }
            save(file, text)?;
            (sink, "enrolled")
        }
    };
    output::note(format_args!("{done} {name}, with its key going to {sink}"));
    for key in &card.keys {
        output::note(format_args!(
            "{} fingerprint: {}",
            key.entry().name(),
            key.fingerprint()
        ));
    }
    if let (Sink::WireGuard { interface, peer }, Some(wireguard)) = (&sink, &card.host.wireguard)
        && *peer == wireguard.public_key.0
    {
        print_block(interface, name, wireguard, sources.config.listen.is_none()).await?;
    }
    if !apply(&args.config).await? {
        output::note("no daemon is running this config: it takes effect when one starts");
    }
    Ok(())
}

fn choose_sink(args: &Args, sources: &Sources, card: &Card, name: &str) -> Result<Sink> {
    let stem = edit::stem(&args.config)?;
    let of_peers = peers(sources).find_map(|(.., peer)| match &peer.sink {
        Sink::WireGuard { interface, .. } => Some(interface),
        _ => None,
    });
    let interface = (args
        .interface
        .as_ref()
        .or(sources.config.interface.as_ref()))
    .or(of_peers);
    match (interface, &card.host.wireguard) {
        (Some(interface), Some(wireguard)) => Ok(Sink::WireGuard {
            interface: sink::interface_name(interface)?,
            peer: wireguard.public_key.0.clone(),
        }),
        (Some(interface), None) if args.interface.is_some() => {
            bail!("the card has no WireGuard key for {interface}")
        }
        (None, Some(_)) if sources.config.host.is_none() => {
            bail!("the config names no WireGuard interface: pass --interface")
        }
        _ => Ok(Sink::File(psk_file_name(stem, name).into())),
    }
}

fn psk_file_name(stem: &str, name: &str) -> String {
    format!("{stem}-{name}.psk")
}

/// Writes the card's keys and the edited file, if the config would then run. Otherwise, nothing.
fn commit(
    config: &Path,
    (path, edited): (&Path, &Text),
    card: &Card,
    key_files: &[String],
    allow_study: bool,
) -> Result<()> {
    let (folder, mut made) = (config::folder_of(config)?, Vec::new());
    let mut attempt = || {
        for (key, file) in card.keys.iter().zip(key_files) {
            let file = folder.join(file);
            if file.exists() {
                let found = files::read_key::<AnyPublicIdentity>(&file)?.fingerprint();
                ensure!(
                    found == key.fingerprint(),
                    "{} holds another key",
                    files::name(&file)
                );
            } else {
                Staged::new(&file, key.to_pem().as_bytes(), Access::Anyone)?.commit(false)?;
                made.push(file);
            }
        }
        let read = |file: &Path| match file == path {
            true => Ok(Text {
                text: edited.text.clone(),
                ..*edited
            }),
            false => config::read_text(file),
        };
        Sources::read_with(config, read)
            .and_then(|sources| Plan::new(sources, allow_study, &Keyring::default()))
            .context("nothing was changed, since the config would not run")
    };
    if let Err(cause) = attempt() {
        made.iter().for_each(|file| _ = fs::remove_file(file));
        return Err(cause);
    }
    edit::save(path, edited)
}

/// Its random key keeps the tunnel shut until the hosts have agreed on one.
async fn print_block(
    interface: &str,
    name: &str,
    peer: &WireGuard,
    only_dials: bool,
) -> Result<()> {
    let known = match Interface::new(interface)
        .show("allowed-ips", str::to_owned)
        .await
    {
        Ok(known) => known,
        Err(cause) => {
            output::note(format_args!(
                "warning: cannot ask {interface} whether it knows {name}: {cause:#}"
            ));
            Default::default()
        }
    };
    let key = &peer.public_key.0;
    if known.contains_key(key) {
        return Ok(());
    }
    for address in peer.address.iter().map(ToString::to_string) {
        if let Some((owner, _)) = known
            .iter()
            .find(|(_, all)| all.split(' ').any(|one| one == address))
        {
            output::note(format_args!(
                "warning: the block would take {address} from the peer {owner}"
            ));
        }
    }
    let mut rest = format!("\nAllowedIPs = {}", output::joined(&peer.address, ", "));
    if let Some(endpoint) = &peer.endpoint {
        write!(rest, "\nEndpoint = {endpoint}")?;
        if only_dials {
            rest.push_str("\nPersistentKeepalive = 25");
        }
    }
    output::note(format_args!(
        "{interface} does not know {name} yet, and needs this block:"
    ));
    let start = format!("\n[Peer]\n# {name}\nPublicKey = {key}\nPresharedKey = ");
    print_secret(&[&start, Key::random()?.text(), &rest])
}

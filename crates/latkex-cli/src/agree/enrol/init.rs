//! `agree init` and `agree card`.

use std::fmt::Write as _;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use latkex::ake::AnyIdentity;
use latkex::catalog::Kind;
use latkex::keyfile::KeyFile;

use super::card::Card;
use super::edit::{quoted, stem};
use crate::agree::config::{
    self, Host, PlainName, Sources, TunnelAddress, WireGuard, WireGuardKey,
};
use crate::agree::keyring::Keyring;
use crate::agree::sink::{self, Interface};
use crate::failure::usage;
use crate::files::{self, Access, Staged};
use crate::net::Address;
use crate::{output, schemes};

const PORT: u16 = 51821;
const WIREGUARD_PORT: u16 = 51820;

/// Make this host's identity key and config, and print its card.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  latkex agree init /etc/latkex/wg0.toml --name hub --address 10.9.0.1 --endpoint hub.example > hub.card
  latkex agree init /etc/latkex/wg0.toml --name alice --address 10.9.0.2 > alice.card")]
pub(in crate::agree) struct Args {
    /// The config to make; the key goes beside it
    #[arg(value_name = "CONFIG.toml")]
    config: PathBuf,
    /// What peers will call this host
    #[arg(long)]
    name: PlainName,
    /// This host's address inside the tunnel; there may be several
    #[arg(
        long,
        value_name = "IP",
        value_delimiter = ',',
        required_unless_present = "no_wireguard"
    )]
    address: Vec<TunnelAddress>,
    /// Where peers reach this host, outside the tunnel; the port is 51821 unless given [default: it only dials]
    #[arg(long, value_name = "HOST[:PORT]", value_parser = endpoint)]
    endpoint: Option<Address>,
    /// Where to listen, as HOST:PORT [default: every address, on the endpoint's port]
    #[arg(long, value_name = "ADDR")]
    listen: Option<Address>,
    /// The WireGuard interface [default: the config's name without .toml]
    #[arg(long, value_name = "NAME")]
    interface: Option<String>,
    /// This host's WireGuard public key [default: the interface's]
    #[arg(long, value_name = "BASE64")]
    wireguard_key: Option<WireGuardKey>,
    /// The UDP port at which peers reach WireGuard [default: the interface's, or 51820]
    #[arg(long, value_name = "PORT")]
    wireguard_port: Option<u16>,
    /// Put peers' keys in files instead
    #[arg(long, conflicts_with_all = ["address", "interface", "wireguard_key", "wireguard_port"])]
    no_wireguard: bool,
    /// The protocol of the identity key
    #[arg(long, value_name = "NAME", default_value = "fsxy-x-wing")]
    protocol: String,
}

pub(in crate::agree) async fn init(args: Args, allow_study: bool) -> Result<()> {
    let protocol = schemes::find(&args.protocol)?;
    if protocol.kind() != Kind::Ake {
        return Err(usage(format!(
            "{} is not an authenticated exchange, as fsxy-x-wing is",
            protocol.name()
        )));
    }
    schemes::check_tier(protocol, allow_study)?;
    let (folder, key_name) = (
        config::folder_of(&args.config)?,
        format!("{}.key", stem(&args.config)?),
    );
    let key_path = folder.join(&key_name);
    files::check_distinct(&[], &[&args.config, &key_path])?;
    if let Some(taken) = [&args.config, &key_path]
        .into_iter()
        .find(|path| path.exists())
    {
        bail!(
            "{} exists; `latkex agree card` prints a config's card again",
            files::name(taken)
        );
    }

    let mut text = format!(
        "# Paths start from this file's folder.\nkey = {}\n",
        quoted(&key_name)
    );
    if let Some(listen) = args
        .listen
        .as_ref()
        .map(Address::to_string)
        .or_else(|| args.endpoint.as_ref().map(every_address))
    {
        writeln!(text, "listen = \"{listen}\"")?;
    }
    let mut wireguard = None;
    if !args.no_wireguard {
        let interface = args
            .interface
            .as_deref()
            .map_or_else(|| stem(&args.config), Ok)?;
        let interface = sink::interface_name(interface)?;
        writeln!(
            text,
            "# For the peers that `latkex agree peer add` enrols.\ninterface = \"{interface}\""
        )?;
        wireguard = Some(describe_wireguard(&args, &interface).await?);
    }
    let host = Host {
        name: args.name,
        endpoint: args.endpoint,
        wireguard,
    };
    write!(text, "\n# What this host's card says.\n{host}")?;

    let key = AnyIdentity::generate(protocol, &mut getrandom::SysRng)?;
    let pem = key.to_pem();
    fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", files::name(&folder)))?;
    let public = Staged::over_anything(&args.config, text.as_bytes(), Access::Anyone)?;
    let secret = Staged::over_anything(&key_path, pem.as_bytes(), Access::Owner)?;
    Staged::commit_pair(public, secret, false)?;
    output::note(format_args!(
        "made {} and {}",
        files::name(&args.config),
        files::name(&key_path)
    ));
    print(&Card {
        host,
        keys: vec![key.public().clone()],
    })
}

/// The card of a config, with every key that it has now.
pub(in crate::agree) fn card(config: &Path, allow_study: bool) -> Result<()> {
    let Sources {
        folder,
        config: settings,
        ..
    } = Sources::read(config)?;
    let lacking = || {
        format!(
            "{} has no [host] section; it needs at least `name`",
            files::name(config)
        )
    };
    let host = settings.host.with_context(lacking)?;
    let mut keyring = Keyring::default();
    for key in &settings.key.get_ref().0 {
        keyring.add_own(&folder.join(key), allow_study, &Keyring::default())?;
    }
    let keys = keyring
        .own()
        .iter()
        .map(|key| key.public().clone())
        .collect();
    print(&Card { host, keys })
}

fn print(card: &Card) -> Result<()> {
    for key in &card.keys {
        output::note(format_args!(
            "{} fingerprint: {}",
            key.entry().name(),
            key.fingerprint()
        ));
    }
    output::bytes(card.to_string().as_bytes())
}

async fn describe_wireguard(args: &Args, interface: &str) -> Result<WireGuard> {
    let ask = async |what| {
        let words = Interface::new(interface)
            .show(what, |_| ())
            .await?
            .into_keys();
        anyhow::Ok(words.collect::<String>())
    };
    let public_key = match &args.wireguard_key {
        Some(key) => key.clone(),
        None => (ask("public-key")
            .await
            .and_then(|key| sink::wireguard_key(&key))
            .map(WireGuardKey))
        .with_context(|| {
            format!("{interface} gives no public key; bring it up, or pass --wireguard-key")
        })?,
    };
    let mut endpoint = None;
    if let Some(own) = &args.endpoint {
        let port = match args.wireguard_port {
            Some(port) => Some(port),
            None => ask("listen-port")
                .await
                .ok()
                .and_then(|port| port.parse().ok()),
        };
        let port = port.filter(|&port| port != 0).unwrap_or(WIREGUARD_PORT);
        endpoint = Some(Address::with_default_port(own.host(), port).map_err(usage)?);
    }
    Ok(WireGuard {
        public_key,
        address: args.address.clone(),
        endpoint,
    })
}

fn endpoint(text: &str) -> Result<Address, String> {
    let address = Address::with_default_port(text, PORT)?;
    (address.port() != 0)
        .then_some(address)
        .ok_or("port 0 cannot be dialled".into())
}

fn every_address(endpoint: &Address) -> String {
    match endpoint.numeric().is_some_and(|address| address.is_ipv6()) {
        true => format!("[::]:{}", endpoint.port()),
        false => format!("0.0.0.0:{}", endpoint.port()),
    }
}

//! A server to probe, as people write it: a name, `HOST:PORT` or a URL.

use anyhow::Result;
use rustls::pki_types::ServerName;

use super::starttls::StartTls;
use crate::failure::usage;
use crate::net::Address;
use crate::tls::client;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Target {
    /// `HOST:PORT`, after the scheme if that chose STARTTLS. It parses to the same target.
    pub(super) label: String,
    pub(super) address: Address,
    pub(super) name: ServerName<'static>,
    pub(super) starttls: Option<StartTls>,
}

/// What the command line says of every target.
#[derive(Default)]
pub(super) struct Defaults {
    pub(super) name: Option<ServerName<'static>>,
    pub(super) starttls: Option<StartTls>,
}

const HTTPS: u16 = 443;

impl Target {
    /// `port` is for a text without one, ahead of the scheme's own.
    pub(super) fn parse(text: &str, port: Option<u16>, defaults: &Defaults) -> Result<Self> {
        let text = text.trim().to_ascii_lowercase();
        let (scheme, rest) = text.split_once("://").unwrap_or(("", &text));
        let (starttls, usual_port) = match scheme {
            "" => (defaults.starttls, HTTPS),
            "https" | "http" | "wss" | "tls" => (None, HTTPS),
            "smtps" => (None, 465),
            "ldaps" => (None, 636),
            "imaps" => (None, 993),
            "pop3s" => (None, 995),
            "smtp" => (Some(StartTls::Smtp), HTTPS),
            "imap" => (Some(StartTls::Imap), HTTPS),
            "postgres" | "postgresql" => (Some(StartTls::Postgres), HTTPS),
            _ => return Err(usage(format!("the URL scheme {scheme:?} is not known"))),
        };
        let authority = rest.split(['/', '?', '#']).next().unwrap_or_default();
        // What comes before `@` may be a password, so not even an error shows it.
        let host = authority.rsplit('@').next().unwrap_or_default();
        let port = port.unwrap_or(starttls.map_or(usual_port, StartTls::port));
        let address = Address::with_default_port(host, port).map_err(usage)?;
        let own_name = || match address.numeric() {
            Some(numeric) => Ok(numeric.ip().into()),
            None => client::server_name(address.host()),
        };
        // Checked even under `--sni`, since a spreadsheet takes a leading `-` for a formula.
        let own_name = own_name()?;
        Ok(Self {
            label: match starttls == defaults.starttls {
                true => address.to_string(),
                false => format!("{scheme}://{address}"),
            },
            name: defaults.name.clone().unwrap_or(own_name),
            address,
            starttls,
        })
    }
}

#[test]
fn a_target_is_read_as_people_write_it() {
    let parse = |text: &str| Target::parse(text, None, &Defaults::default());
    for (text, label) in [
        (" Example.ORG ", "example.org:443"),
        ("example.org.:8443", "example.org.:8443"),
        ("example.org/page", "example.org:443"),
        ("HTTPS://me:p@ss@example.org:1/a@b?c#d", "example.org:1"),
        ("http://example.org?x", "example.org:443"),
        ("2001:db8::1", "[2001:db8::1]:443"),
        ("https://[::1]/", "[::1]:443"),
        ("imaps://example.org", "example.org:993"),
        ("smtp://example.org", "smtp://example.org:25"),
        ("postgres://me@db/sales", "postgres://db:5432"),
    ] {
        let target = parse(text).unwrap();
        assert_eq!(target.label, label);
        assert_eq!(parse(label).unwrap(), target);
    }
    for text in [
        "",
        "a b",
        "-1",
        "=A1",
        "*.a.org",
        "ftp://a",
        "https://me:secret@a:b",
    ] {
        assert!(!parse(text).unwrap_err().to_string().contains("secret"));
    }
}

//! A small ClientHello without a key share, and the server's first message (RFC 8446, section 4.1).
//!
//! A server must name the group that it wants, and do no more. That works for groups that we cannot
//! run, for TLS 1.2, and on paths that drop large hellos.

use rustls::NamedGroup;
use rustls::pki_types::ServerName;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use super::answer::Answer;
use crate::tls::{client, groups};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Versions {
    Tls13,
    /// TLS 1.2 and earlier.
    Old,
    Any,
}

pub(super) async fn exchange(
    mut socket: TcpStream,
    name: &ServerName<'_>,
    offered: &[NamedGroup],
    versions: Versions,
) -> Result<Answer, Answer> {
    let mut random = [0; 32];
    getrandom::fill(&mut random).map_err(|error| Answer::Unclear(error.to_string()))?;
    let hello = client_hello(&random, name, offered, versions);
    socket.write_all(&hello).await?;
    let mut received = Vec::with_capacity(1 << 10);
    while received.len() < MOST_BYTES {
        if socket.read_buf(&mut received).await? == 0 {
            return Err(std::io::Error::from(std::io::ErrorKind::UnexpectedEof).into());
        }
        match parse(&received) {
            None => {}
            Some(Answer::Chose(group)) if !offered.contains(&group) => {
                let reason = format!("it chose {}, which was not offered", groups::name(group));
                return Err(Answer::Unclear(reason));
            }
            Some(answer) => return Ok(answer),
        }
    }
    Err(malformed())
}

/// Without a key share, a ServerHello is far below one record.
const MOST_BYTES: usize = 32 << 10;

const ALERT: u8 = 21;
const HANDSHAKE: u8 = 22;
const WARNING: u8 = 1;
const CLIENT_HELLO: u8 = 1;
const SERVER_HELLO: u8 = 2;

const SERVER_NAME: u16 = 0;
const SUPPORTED_GROUPS: u16 = 10;
const POINT_FORMATS: u16 = 11;
const SIGNATURES: u16 = 13;
const EXTENDED_MASTER_SECRET: u16 = 23;
const SUPPORTED_VERSIONS: u16 = 43;
const PSK_MODES: u16 = 45;
const KEY_SHARE: u16 = 51;

const TLS13_SUITES: [u16; 5] = [0x1301, 0x1302, 0x1303, 0x1304, 0x1305];
#[rustfmt::skip]
const OLD_SUITES: [u16; 66] = [
    // ECDHE with ECDSA, then with RSA: GCM, ChaCha20, CCM, CBC, ARIA, Camellia, 3DES, RC4.
    0xC02B, 0xC02C, 0xCCA9, 0xC0AC, 0xC0AD, 0xC0AE, 0xC0AF, 0xC009, 0xC00A, 0xC023, 0xC024,
    0xC05C, 0xC05D, 0xC072, 0xC073, 0xC008, 0xC007,
    0xC02F, 0xC030, 0xCCA8, 0xC013, 0xC014, 0xC027, 0xC028, 0xC060, 0xC061, 0xC076, 0xC077,
    0xC012, 0xC011,
    // DHE with RSA, then with DSA.
    0x009E, 0x009F, 0xCCAA, 0xC09E, 0xC09F, 0x0033, 0x0039, 0x0067, 0x006B, 0xC052, 0xC053,
    0x0045, 0x0088, 0x0016,
    0x00A2, 0x00A3, 0x0032, 0x0038, 0x0040, 0x006A,
    // RSA key transport.
    0x009C, 0x009D, 0xC09C, 0xC09D, 0x002F, 0x0035, 0x003C, 0x003D, 0xC050, 0xC051, 0x0041,
    0x0084, 0x000A, 0x0005, 0x0004,
    // The sign of secure renegotiation (RFC 5746).
    0x00FF,
];
/// secp256k1 and Brainpool. In TLS 1.2, a certificate's curve must be among the offered groups.
const OLD_CURVES: [u16; 4] = [22, 26, 27, 28];
/// It may be anything. The blank line makes a plain HTTP server answer instead of waiting for more.
const SESSION: &[u8; 32] = b"latkex tls probe, no payload\r\n\r\n";

fn client_hello(
    random: &[u8; 32],
    name: &ServerName,
    offered: &[NamedGroup],
    versions: Versions,
) -> Vec<u8> {
    let (mut suites, mut extensions) = (Vec::new(), Vec::new());
    let mut offered: Vec<u16> = offered.iter().map(|&group| group.into()).collect();
    let mut extend = |kind: u16, body: &[u8]| {
        extensions.extend(kind.to_be_bytes());
        extensions.extend(vector(body));
    };
    if let ServerName::DnsName(name) = name {
        let name = vector(name.as_ref().trim_end_matches('.').as_bytes());
        extend(SERVER_NAME, &vector(&[&[0], &name[..]].concat()));
    }
    if versions != Versions::Old {
        suites.extend(TLS13_SUITES);
        let list: &[u8] = match versions {
            Versions::Tls13 => &[2, 3, 4],
            _ => &[8, 3, 4, 3, 3, 3, 2, 3, 1],
        };
        extend(SUPPORTED_VERSIONS, list);
        extend(PSK_MODES, &[1, 1]);
        extend(KEY_SHARE, &vector(&[]));
    }
    if versions != Versions::Tls13 {
        suites.extend(OLD_SUITES);
        offered.extend(OLD_CURVES);
        extend(EXTENDED_MASTER_SECRET, &[]);
        extend(POINT_FORMATS, &[1, 0]);
    }
    extend(SUPPORTED_GROUPS, &list(offered));
    extend(SIGNATURES, &list(client::every_signature()));

    let no_compression = [1, 0];
    let body: [&[u8]; 7] = [
        &[3, 3],
        random,
        &[32],
        SESSION,
        &list(suites),
        &no_compression,
        &vector(&extensions),
    ];
    let message = [&[CLIENT_HELLO, 0], &vector(&body.concat())[..]].concat();
    [&[HANDSHAKE, 3, 1], &vector(&message)[..]].concat()
}

fn vector(body: &[u8]) -> Vec<u8> {
    [&(body.len() as u16).to_be_bytes(), body].concat()
}

fn list(codes: impl IntoIterator<Item = u16>) -> Vec<u8> {
    vector(&Vec::from_iter(
        codes.into_iter().flat_map(u16::to_be_bytes),
    ))
}

/// `None` until the server has sent enough.
pub(super) fn parse(received: &[u8]) -> Option<Answer> {
    let (mut records, mut message) = (received, Vec::new());
    loop {
        if !matches!(
            records,
            [] | [ALERT | HANDSHAKE] | [ALERT | HANDSHAKE, 3, ..]
        ) {
            return Some(Answer::not_tls(received));
        }
        match (take(&mut records, 3)?[0], take_vector(&mut records, 2)?) {
            // Old servers warn of a name that they do not know, and carry on.
            (ALERT, &[WARNING, _]) => {}
            (ALERT, &[_, alert]) => return Some(Answer::Alert(alert.into())),
            (ALERT, _) => return Some(malformed()),
            (_, fragment) => message.extend(fragment),
        }
        match message.split_first() {
            Some((&SERVER_HELLO, mut rest)) => {
                if let Some(body) = take_vector(&mut rest, 3) {
                    return Some(server_hello(body).unwrap_or_else(malformed));
                }
            }
            Some(_) => return Some(Answer::not_tls(received)),
            None => {}
        }
    }
}

fn server_hello(mut body: &[u8]) -> Option<Answer> {
    let _version_and_random = take(&mut body, 2 + 32)?;
    let _session = take_vector(&mut body, 1)?;
    let _suite_and_compression = take(&mut body, 2 + 1)?;
    let mut extensions = match body {
        [] => body,
        _ => take_vector(&mut body, 2)?,
    };
    let (mut is_tls13, mut group) = (false, None);
    while !extensions.is_empty() {
        let kind = take_number(&mut extensions, 2)? as u16;
        let mut value = take_vector(&mut extensions, 2)?;
        match kind {
            SUPPORTED_VERSIONS => is_tls13 = value == [3, 4],
            KEY_SHARE => group = Some(take_number(&mut value, 2)? as u16),
            _ => {}
        }
    }
    Some(match is_tls13 {
        true => Answer::Chose(group?.into()),
        false => Answer::OldTls,
    })
}

fn take<'a>(input: &mut &'a [u8], bytes: usize) -> Option<&'a [u8]> {
    input.split_off(..bytes)
}

fn take_number(input: &mut &[u8], bytes: usize) -> Option<usize> {
    let digits = take(input, bytes)?.iter();
    Some(digits.fold(0, |number, &digit| number << 8 | usize::from(digit)))
}

fn take_vector<'a>(input: &mut &'a [u8], length_bytes: usize) -> Option<&'a [u8]> {
    let length = take_number(input, length_bytes)?;
    take(input, length)
}

fn malformed() -> Answer {
    Answer::Unclear("its ServerHello is malformed".into())
}

#[test]
fn a_server_hello_is_read_however_it_is_split() {
    let extensions = [0, 43, 0, 2, 3, 4, 0, 51, 0, 2, 0, 30];
    let body = [&[3; 34][..], &[0, 0x13, 1, 0], &vector(&extensions)].concat();
    let message = [&[SERVER_HELLO, 0], &vector(&body)[..]].concat();
    for size in 1..=message.len() {
        let mut received = vec![ALERT, 3, 3, 0, 2, WARNING, 112];
        for fragment in message.chunks(size) {
            received.extend([&[HANDSHAKE, 3, 3], &vector(fragment)[..]].concat());
        }
        assert!((0..received.len()).all(|end| parse(&received[..end]).is_none()));
        assert_eq!(parse(&received), Some(Answer::Chose(NamedGroup::X448)));
    }
}

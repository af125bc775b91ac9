//! What came of one connection.

use std::fmt::{self, Display};
use std::io;

use rustls::{AlertDescription, NamedGroup};

use crate::tls::groups;
use crate::tls::server::PATIENCE;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Answer {
    /// TLS 1.3, in this group.
    Chose(NamedGroup),
    /// TLS 1.2 or earlier.
    OldTls,
    Alert(AlertDescription),
    /// The server took the group, and got its key exchange wrong.
    Botched(String),
    /// The server closes the connection on this hello, and answers others before and after it.
    HangsUp,
    NotTls(String),
    /// The connection ended early, as it does when a server throttles.
    Dropped(String),
    Silent,
    NoConnection(String),
    /// Anything else that leaves the question open.
    Unclear(String),
}

impl Answer {
    /// The server heard the offer, and no handshake can come of it.
    pub(super) fn is_refusal(&self) -> bool {
        use AlertDescription::{HandshakeFailure, InsufficientSecurity, ProtocolVersion};
        matches!(
            self,
            Self::Alert(HandshakeFailure | InsufficientSecurity | ProtocolVersion)
                | Self::OldTls
                | Self::Botched(_)
                | Self::HangsUp
                | Self::NotTls(_)
        )
    }

    /// The hello may not have been read, perhaps for its size.
    pub(super) fn is_loss(&self) -> bool {
        matches!(self, Self::Dropped(_) | Self::Silent | Self::Alert(_)) && !self.is_refusal()
    }

    pub(super) fn is_tls(&self) -> bool {
        matches!(
            self,
            Self::Chose(_) | Self::OldTls | Self::Alert(_) | Self::Botched(_)
        )
    }

    pub(super) fn not_tls(received: &[u8]) -> Self {
        Self::NotTls(format!("it does not speak TLS: {}", quote(received)))
    }
}

impl From<io::Error> for Answer {
    fn from(error: io::Error) -> Self {
        Self::Dropped(match error.kind() {
            io::ErrorKind::UnexpectedEof => "the connection was closed".into(),
            _ => error.to_string(),
        })
    }
}

impl Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Chose(group) => write!(f, "it chose {}", groups::name(*group)),
            Self::OldTls => f.write_str("it has no TLS 1.3"),
            Self::Alert(alert) => rustls::Error::AlertReceived(*alert).fmt(f),
            Self::HangsUp => f.write_str("it hangs up on this offer, and answers others"),
            Self::Silent => write!(f, "no handshake within {} s", PATIENCE.as_secs()),
            Self::Botched(reason)
            | Self::NotTls(reason)
            | Self::Dropped(reason)
            | Self::NoConnection(reason)
            | Self::Unclear(reason) => f.write_str(reason),
        }
    }
}

/// The start of a server's first line. It keeps nothing that a terminal would act on, or that
/// could end a spreadsheet's cell and start a formula.
pub(super) fn quote(text: &[u8]) -> String {
    let line = text.iter().take_while(|byte| !b"\r\n".contains(byte));
    let shown = line.take(48).map(|&byte| {
        match byte.is_ascii_alphanumeric() || b" ./:_-*".contains(&byte) {
            true => char::from(byte),
            false => '?',
        }
    });
    format!("'{}'", String::from_iter(shown))
}

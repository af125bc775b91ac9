//! One connection, which asks one thing.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;

use rustls::{Error, InvalidMessage, NamedGroup, PeerIncompatible, PeerMisbehaved};
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_rustls::TlsConnector;

use super::answer::Answer;
use super::hello::{self, Versions};
use super::target::Target;
use crate::tls::client::{self, Trust};
use crate::tls::server::PATIENCE;

#[derive(Clone)]
pub(super) enum Question {
    /// A whole TLS 1.3 handshake, which opens with `shares`.
    Handshake {
        groups: Vec<NamedGroup>,
        shares: Vec<NamedGroup>,
    },
    /// Only a small hello, and the server's choice.
    Choice {
        groups: Vec<NamedGroup>,
        versions: Versions,
    },
}

impl Question {
    pub(super) async fn put(&self, target: &Target, address: SocketAddr) -> Answer {
        let socket = match timeout(PATIENCE, TcpStream::connect(address)).await {
            Ok(Ok(socket)) => socket,
            Ok(Err(error)) => return Answer::NoConnection(error.to_string()),
            Err(_) => return Answer::NoConnection(io::ErrorKind::TimedOut.to_string()),
        };
        self.talk(target, socket)
            .await
            .unwrap_or_else(|early| early)
    }

    async fn talk(&self, target: &Target, mut socket: TcpStream) -> Result<Answer, Answer> {
        socket.set_nodelay(true)?;
        if let Some(starttls) = target.starttls {
            patiently(starttls.upgrade(&mut socket)).await?;
        }
        match self {
            Self::Handshake { groups, shares } => {
                patiently(handshake(socket, target, groups, shares)).await
            }
            Self::Choice { groups, versions } => {
                patiently(hello::exchange(socket, &target.name, groups, *versions)).await
            }
        }
    }
}

async fn patiently<T>(step: impl Future<Output = Result<T, Answer>>) -> Result<T, Answer> {
    timeout(PATIENCE, step).await.unwrap_or(Err(Answer::Silent))
}

async fn handshake(
    socket: TcpStream,
    target: &Target,
    groups: &[NamedGroup],
    shares: &[NamedGroup],
) -> Result<Answer, Answer> {
    let config = client::config(groups, Trust::Anyone(Arc::default())).and_then(|mut config| {
        latkex_rustls::send_key_shares(&mut config, shares)?;
        Ok(Arc::new(config))
    });
    let connector = TlsConnector::from(config.map_err(|error| Answer::Unclear(error.to_string()))?);
    let mut stream = match connector.connect(target.name.clone(), socket).await {
        Ok(stream) => stream,
        Err(error) => return Err(judge(error.downcast()?)),
    };
    let group = stream.get_ref().1.negotiated_key_exchange_group();
    let group = group.ok_or(Answer::OldTls)?.name();
    drop(stream.shutdown().await);
    Ok(Answer::Chose(group))
}

fn judge(error: Error) -> Answer {
    use InvalidMessage::{InvalidContentType, UnknownProtocolVersion};
    use PeerIncompatible::{ServerDoesNotSupportTls12Or13, ServerTlsVersionIsDisabledByOurConfig};
    match error {
        Error::AlertReceived(alert) => Answer::Alert(alert),
        Error::PeerIncompatible(
            ServerDoesNotSupportTls12Or13 | ServerTlsVersionIsDisabledByOurConfig,
        ) => Answer::OldTls,
        Error::PeerMisbehaved(PeerMisbehaved::InvalidKeyShare) | Error::DecryptError => {
            Answer::Botched(error.to_string())
        }
        Error::InvalidMessage(InvalidContentType | UnknownProtocolVersion) => {
            Answer::NotTls(format!("it does not speak TLS: {error}"))
        }
        _ => Answer::Unclear(error.to_string()),
    }
}

//! The few words in plain text after which a mail or database server starts TLS.

use std::io::{self, ErrorKind};

use tokio::io::{
    AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader, Take,
};

use super::answer::{Answer, quote};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, clap::ValueEnum)]
pub(super) enum StartTls {
    Smtp,
    Imap,
    #[value(alias = "postgresql")]
    Postgres,
}

impl StartTls {
    pub(super) fn port(self) -> u16 {
        match self {
            Self::Smtp => 25,
            Self::Imap => 143,
            Self::Postgres => 5432,
        }
    }

    /// Afterwards, the server awaits a ClientHello.
    pub(super) async fn upgrade(self, socket: impl Socket) -> Result<(), Answer> {
        let mut talk = Talk(BufReader::new(socket).take(MOST_BYTES));
        match self {
            Self::Smtp => talk.smtp().await,
            Self::Imap => talk.imap().await,
            Self::Postgres => talk.postgres().await,
        }
    }
}

pub(super) trait Socket: AsyncRead + AsyncWrite + Unpin {}
impl<S: AsyncRead + AsyncWrite + Unpin> Socket for S {}

/// All that a server may say before TLS starts.
const MOST_BYTES: u64 = 64 << 10;

struct Talk<S>(Take<BufReader<S>>);

impl<S: Socket> Talk<S> {
    /// RFC 3207
    async fn smtp(&mut self) -> Result<(), Answer> {
        for (command, wanted) in [
            ("", "220"),
            ("EHLO probe.invalid\r\n", "250"),
            ("STARTTLS\r\n", "220"),
        ] {
            self.send(command.as_bytes()).await?;
            let mut line = self.line().await?;
            while line.get(3) == Some(&b'-') && line[0].is_ascii_digit() {
                line = self.line().await?;
            }
            match line[0] {
                _ if line.starts_with(wanted.as_bytes()) => {}
                b'4' => return Err(busy(&line)),
                // It is turning this caller away, which says nothing about TLS.
                b'5' if !command.starts_with("STARTTLS") => return Err(busy(&line)),
                _ => return Err(declined(&line)),
            }
        }
        Ok(())
    }

    /// RFC 9051, section 6.2.1
    async fn imap(&mut self) -> Result<(), Answer> {
        let mut line = self.line().await?;
        if line.starts_with(b"* OK") {
            self.send(b"a STARTTLS\r\n").await?;
            while line.starts_with(b"* ") && !line.starts_with(b"* BYE") {
                line = self.line().await?;
            }
        }
        match &line.to_ascii_uppercase()[..] {
            [b'A', b' ', b'O', b'K', ..] => Ok(()),
            [b'*', b' ', b'B', b'Y', b'E', ..] => Err(busy(&line)),
            _ => Err(declined(&line)),
        }
    }

    /// The SSLRequest of PostgreSQL's protocol: its length, and the code 1234, 5679.
    async fn postgres(&mut self) -> Result<(), Answer> {
        self.send(&[0, 0, 0, 8, 0x04, 0xD2, 0x16, 0x2F]).await?;
        match self.0.read_u8().await? {
            b'S' => Ok(()),
            b'E' => Err(busy(b"E")),
            other => Err(declined(&[other])),
        }
    }

    async fn send(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.0.get_mut().write_all(bytes).await
    }

    /// It is never empty.
    async fn line(&mut self) -> io::Result<Vec<u8>> {
        let mut line = Vec::new();
        match self.0.read_until(b'\n', &mut line).await? {
            0 => Err(ErrorKind::UnexpectedEof.into()),
            _ => Ok(line),
        }
    }
}

fn busy(line: &[u8]) -> Answer {
    Answer::Dropped(format!("it turned us away: {}", quote(line)))
}

fn declined(line: &[u8]) -> Answer {
    Answer::NotTls(format!("it does not start TLS: {}", quote(line)))
}

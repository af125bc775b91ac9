//! What `agree` asks of the operating system beyond the standard library.

#[cfg(not(unix))]
pub(super) use other::*;
#[cfg(unix)]
pub(super) use unix::*;

#[cfg(unix)]
mod unix {
    use std::ffi::OsStr;
    use std::fs::Metadata;
    use std::io;
    use std::os::unix::fs::{MetadataExt, chown};
    use std::os::unix::net::{SocketAddr, UnixDatagram};
    use std::path::Path;

    use rustix::process::{self, Pid, Resource, Signal};
    use tokio::signal::unix::{self, SignalKind};

    pub(in crate::agree) struct Hangups(unix::Signal);

    impl Hangups {
        pub(in crate::agree) fn catch() -> io::Result<Self> {
            unix::signal(SignalKind::hangup()).map(Self)
        }

        pub(in crate::agree) async fn next(&mut self) {
            self.0.recv().await;
        }
    }

    pub(in crate::agree) fn kill_group(leader: u32) {
        if let Some(group) = leader.try_into().ok().and_then(Pid::from_raw) {
            // It fails if nobody is left.
            let _ = process::kill_process_group(group, Signal::KILL);
        }
    }

    /// Each connected peer holds a descriptor, and the usual soft limit is 1,024.
    pub(in crate::agree) fn raise_descriptor_limit() {
        let mut limit = process::getrlimit(Resource::Nofile);
        limit.current = limit.maximum;
        // Where it fails, running out is logged.
        let _ = process::setrlimit(Resource::Nofile, limit);
    }

    /// Never blocks. A name that starts with `@` is in Linux's abstract namespace.
    pub(in crate::agree) fn send_datagram(name: &OsStr, message: &[u8]) -> io::Result<()> {
        let address = match name.as_encoded_bytes() {
            #[cfg(target_os = "linux")]
            [b'@', name @ ..] => {
                use std::os::linux::net::SocketAddrExt;
                SocketAddr::from_abstract_name(name)?
            }
            _ => SocketAddr::from_pathname(name)?,
        };
        let socket = UnixDatagram::unbound()?;
        socket.set_nonblocking(true)?;
        socket.send_to_addr(message, &address).map(drop)
    }

    pub(in crate::agree) fn others_can_read(file: &Metadata) -> bool {
        file.mode() & 0o044 != 0
    }

    /// Whether only this user and root can write it.
    pub(in crate::agree) fn is_ours_alone(file: &Metadata) -> bool {
        [0, process::geteuid().as_raw()].contains(&file.uid()) && file.mode() & 0o022 == 0
    }

    pub(in crate::agree) fn is_program(file: &Metadata) -> bool {
        file.is_file() && file.mode() & 0o111 != 0
    }

    pub(in crate::agree) fn copy_owner(from: &Metadata, to: &Path) -> io::Result<()> {
        chown(to, Some(from.uid()), Some(from.gid()))
    }
}

#[cfg(not(unix))]
mod other {
    use std::ffi::OsStr;
    use std::fs::Metadata;
    use std::io;
    use std::path::Path;

    pub(in crate::agree) struct Hangups;

    impl Hangups {
        pub(in crate::agree) fn catch() -> io::Result<Self> {
            Ok(Self)
        }

        pub(in crate::agree) async fn next(&mut self) {
            std::future::pending().await
        }
    }

    pub(in crate::agree) fn kill_group(_: u32) {}

    pub(in crate::agree) fn raise_descriptor_limit() {}

    pub(in crate::agree) fn send_datagram(_: &OsStr, _: &[u8]) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub(in crate::agree) fn others_can_read(_: &Metadata) -> bool {
        false
    }

    pub(in crate::agree) fn is_ours_alone(_: &Metadata) -> bool {
        true
    }

    pub(in crate::agree) fn is_program(file: &Metadata) -> bool {
        file.is_file()
    }

    pub(in crate::agree) fn copy_owner(_: &Metadata, _: &Path) -> io::Result<()> {
        Ok(())
    }
}

//! Where a config's daemon keeps its two files: the record of its sinks, and its socket.

use std::env;
use std::ffi::OsString;
use std::fs;
use std::path::{self, Path, PathBuf};

use sha2::{Digest, Sha256};

use crate::files;

/// `$STATE_DIRECTORY` under the packaged unit, which an operator's shell does not have.
const UNIT_STATE: &str = "/var/lib/latkex";

pub(super) struct StateFiles {
    /// With the links to its folder followed. It may be a link itself, and lead elsewhere later.
    pub(super) config: PathBuf,
}

impl StateFiles {
    /// A config from a pipe has none: it cannot be named again.
    pub(super) fn of(config: &Path) -> Option<Self> {
        let whole = path::absolute(config)
            .ok()
            .filter(|_| !files::is_stream(config))?;
        let config = fs::canonicalize(whole.parent()?)
            .ok()?
            .join(whole.file_name()?);
        Some(Self { config })
    }

    /// The places for the record, best first.
    pub(super) fn records(&self) -> Vec<PathBuf> {
        let state = state_directory().map(|folder| self.within(&folder, "sinks"));
        state.into_iter().chain([self.beside("sinks")]).collect()
    }

    /// The places for the socket, best first. Beside the config, it is found without a variable.
    pub(super) fn sockets(&self) -> (PathBuf, Option<PathBuf>) {
        let state = state_directory().map(|folder| self.within(&folder, "sock"));
        (self.beside("sock"), state)
    }

    /// Wherever a daemon that was started in another way may have put its socket.
    pub(super) fn sockets_to_try(&self) -> Vec<PathBuf> {
        let behind_link = fs::canonicalize(&self.config).map(|config| Self { config });
        let each = |files: &Self| {
            let (beside, in_state) = files.sockets();
            let of_unit = files.within(UNIT_STATE.as_ref(), "sock");
            [beside].into_iter().chain(in_state).chain([of_unit])
        };
        [self]
            .into_iter()
            .chain(&behind_link)
            .flat_map(each)
            .collect()
    }

    fn beside(&self, extension: &str) -> PathBuf {
        let mut name = OsString::from(&self.config);
        name.push(format!(".{extension}"));
        name.into()
    }

    /// Configs of one name in different folders may share a state directory.
    fn within(&self, folder: &Path, extension: &str) -> PathBuf {
        let hash = Sha256::digest(self.config.as_os_str().as_encoded_bytes());
        let mut name = self.config.file_name().unwrap_or_default().to_owned();
        name.push(format!("-{}.{extension}", hex::encode(&hash[..4])));
        folder.join(name)
    }
}

/// systemd lists several with colons.
fn state_directory() -> Option<PathBuf> {
    let first = env::split_paths(&env::var_os("STATE_DIRECTORY")?).next();
    first.filter(|folder| !folder.as_os_str().is_empty())
}

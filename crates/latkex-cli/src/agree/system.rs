//! What `agree` asks of the operating system beyond the standard library.

pub(super) use imp::*;

#[cfg(unix)]
mod imp {
    use std::fs::Metadata;
    use std::os::unix::fs::MetadataExt;

    use rustix::process::{self, Pid, Signal};

    pub(in crate::agree) fn kill_group(leader: u32) {
        if let Some(group) = leader.try_into().ok().and_then(Pid::from_raw) {
            // It fails if nobody is left.
            let _ = process::kill_process_group(group, Signal::KILL);
        }
    }

    pub(in crate::agree) fn others_can_read(file: &Metadata) -> bool {
        file.mode() & 0o044 != 0
    }

    pub(in crate::agree) fn is_program(file: &Metadata) -> bool {
        file.is_file() && file.mode() & 0o111 != 0
    }
}

#[cfg(not(unix))]
mod imp {
    use std::fs::Metadata;

    pub(in crate::agree) fn kill_group(_: u32) {}

    pub(in crate::agree) fn others_can_read(_: &Metadata) -> bool {
        false
    }

    pub(in crate::agree) fn is_program(file: &Metadata) -> bool {
        file.is_file()
    }
}

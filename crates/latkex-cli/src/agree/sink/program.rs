//! Running a sink's program, and leaving nothing of it behind if it fails.

use std::path::{Path, PathBuf};
use std::process::{Output, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, ChildStderr, Command};
use tokio::task::spawn_local;
use tokio::time::timeout;
use zeroize::Zeroizing;

use super::key::Key;
use crate::agree::{log, system};
use crate::files;

/// Half of a handshake's time, since the acknowledgement waits for the sink.
const LIMIT: Duration = Duration::from_secs(5);
const LONGEST_LINE: u64 = 4096;

/// A name with a separator starts from `folder`, and any other is looked for in `PATH`.
pub(in crate::agree) fn locate(name: &str, folder: &Path) -> PathBuf {
    match name.contains(std::path::is_separator) {
        true => folder.join(name),
        false => name.into(),
    }
}

/// Gives the key to a program of the user's. Its standard error joins the log, under `peer`.
pub(super) async fn feed(command: &mut Command, key: &Key, peer: &str) -> Result<()> {
    // Its output is dropped because a program such as `tee` repeats the key there.
    run(command.stdout(Stdio::null()), &key.line(), |child| {
        let errors = child.stderr.take();
        errors.map(|errors| spawn_local(relay(errors, key.clone(), peer.into())));
    })
    .await
    .map(drop)
}

/// Gives `input` to a program of ours, and returns what it prints.
pub(super) async fn ask(command: &mut Command, input: &str) -> Result<Zeroizing<Vec<u8>>> {
    run(command.stdout(Stdio::piped()), input, |_| ()).await
}

async fn run(
    command: &mut Command,
    input: &str,
    started: impl FnOnce(&mut Child),
) -> Result<Zeroizing<Vec<u8>>> {
    let name = files::name(command.as_std().get_program().as_ref());
    #[cfg(unix)]
    command.process_group(0);
    command.stdin(Stdio::piped()).stderr(Stdio::piped());
    let work = async {
        let mut child = command.kill_on_drop(true).spawn()?;
        let mut group = Group(child.id());
        started(&mut child);
        if let Some(mut stdin) = child.stdin.take() {
            // If it ended without reading, its status says more than a broken pipe.
            let _ = stdin.write_all(input.as_bytes()).await;
        }
        let Output {
            status,
            stdout,
            stderr,
        } = child.wait_with_output().await?;
        let (stdout, said) = (Zeroizing::new(stdout), printable(&stderr));
        let colon = if said.is_empty() { "" } else { ": " };
        ensure!(status.success(), "it failed with {status}{colon}{said}");
        group.0 = None;
        Ok(stdout)
    };
    let late = |_| Err(anyhow!("timed out at the limit of {} s", LIMIT.as_secs()));
    let outcome = timeout(LIMIT, work).await.unwrap_or_else(late);
    outcome.with_context(|| format!("running {name}"))
}

/// Ends a program's children with it. One that lived on could put an old key over a newer one.
struct Group(Option<u32>);

impl Drop for Group {
    fn drop(&mut self) {
        if let Some(leader) = self.0 {
            system::kill_group(leader);
        }
    }
}

/// Through our own pipe, since a program that wrote to a stalled log would hang.
async fn relay(errors: ChildStderr, key: Key, peer: String) {
    let (mut errors, mut line) = (BufReader::new(errors), Zeroizing::new(Vec::new()));
    loop {
        line.clear();
        let mut next = (&mut errors).take(LONGEST_LINE);
        if !matches!(next.read_until(b'\n', &mut line).await, Ok(1..)) {
            return;
        }
        let said = Zeroizing::new(printable(&line)).replace(key.text(), "[the key]");
        log::line(format_args!("{peer}: its sink says: {said}"));
    }
}

fn printable(said: &[u8]) -> String {
    String::from_utf8_lossy(said.trim_ascii()).replace(char::is_control, " ")
}

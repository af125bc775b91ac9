//! Writing a file on a thread of its own, so that the cipher and the disk work at the same time.

use std::fs::File;
use std::io::{self, Write};
use std::mem;
use std::sync::mpsc::{self, Receiver, Sender, SyncSender};
use std::thread::{self, JoinHandle};

use zeroize::Zeroizing;

/// At most three more than `QUEUED` of these exist.
type Block = Zeroizing<Vec<u8>>;

const BLOCK_BYTES: usize = 256 << 10;
const QUEUED: usize = 4;
/// The disk gets this much at a time while we work, so that the last flush has little to wait for.
const STRIDE: u64 = 4 << 20;

pub(super) struct Spool {
    block: Block,
    full: SyncSender<Block>,
    emptied: Receiver<Block>,
    /// `None` once its error has been reported.
    writer: Option<JoinHandle<io::Result<()>>>,
}

impl Spool {
    pub(super) fn new(file: File) -> io::Result<Self> {
        let ((full, queue), (returns, emptied)) = (mpsc::sync_channel(QUEUED), mpsc::channel());
        let writer = thread::Builder::new().spawn(|| write_blocks(file, queue, returns))?;
        Ok(Self {
            block: new_block(),
            full,
            emptied,
            writer: Some(writer),
        })
    }

    /// Takes as much as fits the current block. An error may be that of earlier bytes.
    pub(super) fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.block.len() == BLOCK_BYTES {
            let next = self.emptied.try_recv().unwrap_or_else(|_| new_block());
            if self.full.send(mem::replace(&mut self.block, next)).is_err() {
                // Only an error ends the thread early.
                join(self.writer.take())?;
            }
        }
        let len = bytes.len().min(BLOCK_BYTES - self.block.len());
        self.block.extend_from_slice(&bytes[..len]);
        Ok(len)
    }

    /// Succeeds once every byte is on the disk.
    pub(super) fn finish(self) -> io::Result<()> {
        // If this fails, the thread has the cause.
        let _ = self.full.send(self.block);
        drop(self.full);
        join(self.writer)
    }
}

fn new_block() -> Block {
    Zeroizing::new(Vec::with_capacity(BLOCK_BYTES))
}

fn join(writer: Option<JoinHandle<io::Result<()>>>) -> io::Result<()> {
    let outcome = writer.and_then(|writer| writer.join().ok());
    outcome.unwrap_or_else(|| Err(io::Error::other("an earlier write failed")))
}

fn write_blocks(mut file: File, queue: Receiver<Block>, returns: Sender<Block>) -> io::Result<()> {
    let (mut written, mut flushed) = (0, 0);
    for mut block in queue {
        file.write_all(&block)?;
        written += block.len() as u64;
        block.clear();
        let _ = returns.send(block);
        if written - flushed >= STRIDE {
            start_flushing(&file, flushed);
            flushed += STRIDE;
        }
    }
    file.sync_all()
}

/// Linux starts to write the pages that it is told it need not keep.
#[cfg(target_os = "linux")]
fn start_flushing(file: &File, offset: u64) {
    use rustix::fs::{Advice, fadvise};
    let _ = fadvise(file, offset, STRIDE.try_into().ok(), Advice::DontNeed);
}

#[cfg(not(target_os = "linux"))]
fn start_flushing(_: &File, _: u64) {}

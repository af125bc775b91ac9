//! Reading and writing on threads of their own, so that the cipher never waits for the system.

use std::io::{self, BufRead, Read, Write};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::{self, JoinHandle};

use zeroize::Zeroizing;

/// The blocks go round between two threads, so these bound the memory.
const BLOCKS: usize = 4;
const BLOCK_BYTES: usize = 256 << 10;

type Block = Zeroizing<Vec<u8>>;

pub(super) struct ReadAhead {
    filled: Receiver<io::Result<(Block, usize)>>,
    spent: Sender<Block>,
    block: Block,
    unread: std::ops::Range<usize>,
    has_ended: bool,
}

impl ReadAhead {
    /// The thread is never joined, as it may wait on a pipe for good.
    pub(super) fn new(mut input: impl Read + Send + 'static) -> io::Result<Self> {
        let ((spent, empty), (full, filled)) = (channel(), channel());
        let new = || Block::new(vec![0; BLOCK_BYTES]);
        thread::Builder::new().spawn(move || {
            for mut block in (1..BLOCKS).map(|_| new()).chain(empty) {
                let outcome = loop {
                    match input.read(&mut block) {
                        Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                        outcome => break outcome,
                    }
                };
                let is_last = !matches!(outcome, Ok(1..));
                if full.send(outcome.map(|len| (block, len))).is_err() || is_last {
                    break;
                }
            }
        })?;
        Ok(Self {
            filled,
            spent,
            block: new(),
            unread: 0..0,
            has_ended: false,
        })
    }
}

impl BufRead for ReadAhead {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.unread.is_empty() && !self.has_ended {
            // Only an empty block ends the input: a thread that has gone must not pass for that.
            let (block, len) = self.filled.recv().map_err(|_| stopped())??;
            let _ = self.spent.send(std::mem::replace(&mut self.block, block));
            (self.unread, self.has_ended) = (0..len, len == 0);
        }
        Ok(&self.block[self.unread.clone()])
    }

    fn consume(&mut self, len: usize) {
        self.unread.start += len;
    }
}

impl Read for ReadAhead {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.fill_buf()?.read(buffer)?;
        self.consume(len);
        Ok(len)
    }
}

pub(super) struct WriteBehind<W> {
    filled: Option<Sender<Block>>,
    spent: Receiver<Block>,
    block: Block,
    thread: Option<JoinHandle<io::Result<W>>>,
}

impl<W: Write + Send + 'static> WriteBehind<W> {
    pub(super) fn new(mut output: W) -> io::Result<Self> {
        let ((filled, full), (empty, spent)) = (channel::<Block>(), channel());
        let new = || Block::new(Vec::with_capacity(BLOCK_BYTES));
        (1..BLOCKS).for_each(|_| _ = empty.send(new()));
        let thread = thread::Builder::new().spawn(move || {
            for mut block in full {
                output.write_all(&block)?;
                block.clear();
                let _ = empty.send(block);
            }
            Ok(output)
        })?;
        Ok(Self {
            filled: Some(filled),
            spent,
            block: new(),
            thread: Some(thread),
        })
    }

    /// Gives the output back once everything is written.
    pub(super) fn finish(mut self) -> io::Result<W> {
        self.flush()?;
        self.join()
    }
}

impl<W> WriteBehind<W> {
    fn join(&mut self) -> io::Result<W> {
        self.filled = None;
        let thread = self.thread.take().ok_or_else(stopped)?;
        thread.join().map_err(|_| stopped())?
    }
}

impl<W> Write for WriteBehind<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.block.len() == BLOCK_BYTES {
            self.flush()?;
        }
        let len = bytes.len().min(BLOCK_BYTES - self.block.len());
        self.block.extend_from_slice(&bytes[..len]);
        Ok(len)
    }

    /// Hands the block over. Only `finish` waits until it is written.
    fn flush(&mut self) -> io::Result<()> {
        let sent = self.spent.recv().ok().and_then(|next| {
            let block = std::mem::replace(&mut self.block, next);
            self.filled.as_ref()?.send(block).ok()
        });
        sent.ok_or_else(|| self.join().err().unwrap_or_else(stopped))
    }
}

impl<W> Drop for WriteBehind<W> {
    /// The thread holds the output, which must be dropped to remove an unfinished file.
    fn drop(&mut self) {
        let _ = self.join();
    }
}

fn stopped() -> io::Error {
    io::Error::other("the transfer has stopped")
}

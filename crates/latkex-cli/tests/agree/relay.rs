//! A loopback relay that spoils one frame of one exchange.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard, Weak};
use std::thread;

use latkex::ake::agree::HEADER_BYTES;

use crate::rig::eventually;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Fault {
    /// Lost without a sign, as is the end of the connection.
    Drop,
    /// Delivered only on `release`.
    Delay,
    Truncate,
    Alter,
    /// Replaced by that of the last whole exchange.
    Replay,
}

#[derive(Clone)]
pub(crate) struct Relay {
    pub(crate) address: String,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
pub(crate) struct State {
    /// Connections wait until there is one.
    pub(crate) target: Option<String>,
    /// The fault for the next exchange, and which of its four frames it hits.
    pub(crate) armed: Option<(Fault, usize)>,
    pub(crate) accepted: usize,
    pub(crate) struck: bool,
    /// The frames of the last whole exchange.
    pub(crate) recorded: Vec<Vec<u8>>,
    held: Option<(TcpStream, Vec<u8>)>,
    open: Vec<Weak<[TcpStream; 2]>>,
    hanging: Vec<Arc<[TcpStream; 2]>>,
}

impl Relay {
    pub(crate) fn new() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let relay = Self {
            address: listener.local_addr().unwrap().to_string(),
            state: Arc::default(),
        };
        let shared = relay.clone();
        thread::spawn(move || {
            for dialler in listener.incoming().flatten() {
                let relay = shared.clone();
                thread::spawn(move || relay.carry(dialler));
            }
        });
        relay
    }

    pub(crate) fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    /// Closes every connection that it carries.
    pub(crate) fn cut(&self) {
        self.state()
            .open
            .iter()
            .filter_map(Weak::upgrade)
            .for_each(|ends| {
                ends.iter()
                    .for_each(|end| drop(end.shutdown(Shutdown::Both)))
            });
    }

    /// Delivers the delayed frame, and waits for its reader to answer or hang up.
    pub(crate) fn release(&self) {
        let held = self.state().held.take();
        if let Some((mut stream, frame)) = held {
            let _ = stream
                .write_all(&frame)
                .and_then(|()| stream.read(&mut [0]));
        }
    }

    fn carry(&self, dialler: TcpStream) -> io::Result<()> {
        self.state().accepted += 1;
        eventually("the relay has a target", || self.state().target.is_some());
        let target = self.state().target.clone().unwrap();
        let ends = Arc::new([dialler, TcpStream::connect(target)?]);
        self.state().open.push(Arc::downgrade(&ends));
        self.pump(&ends)?;
        self.state().hanging.push(ends);
        Ok(())
    }

    /// Frames alternate in direction. Success means that the connection is to be left hanging.
    fn pump(&self, ends: &[TcpStream; 2]) -> io::Result<()> {
        let mut frames = Vec::new();
        for turn in 0.. {
            let (from, mut to) = (&ends[turn % 2], &ends[1 - turn % 2]);
            let mut frame = read_frame(from)?;
            let mut state = self.state();
            frames.push(frame.clone());
            let fault = state.armed.take_if(|&mut (_, at)| at == turn);
            state.struck |= fault.is_some();
            match fault.map(|(fault, _)| fault) {
                Some(Fault::Drop) => break,
                Some(Fault::Delay) => {
                    state.held = Some((to.try_clone()?, frame));
                    break;
                }
                Some(Fault::Truncate) => {
                    to.write_all(&frame[..frame.len() - 1])?;
                    return Err(io::ErrorKind::ConnectionAborted.into());
                }
                Some(Fault::Alter) => frame[HEADER_BYTES] ^= 1,
                Some(Fault::Replay) => frame.clone_from(&state.recorded[turn]),
                None if turn == 3 => state.recorded.clone_from(&frames),
                None => {}
            }
            drop(state);
            to.write_all(&frame)?;
        }
        Ok(())
    }
}

fn read_frame(mut stream: &TcpStream) -> io::Result<Vec<u8>> {
    let mut frame = vec![0; HEADER_BYTES];
    stream.read_exact(&mut frame)?;
    let body = u32::from_be_bytes([0, frame[5], frame[6], frame[7]]);
    frame.resize(HEADER_BYTES + body as usize, 0);
    stream.read_exact(&mut frame[HEADER_BYTES..])?;
    Ok(frame)
}

//! A listening socket that a reload can move.

use std::convert::Infallible;
use std::net::SocketAddr;
use std::pin::Pin;

use anyhow::Result;
use tokio::net::TcpListener;
use tokio::task::{JoinHandle, spawn_local};

use crate::agree::log;
use crate::net::{self, Address};

type Service = Pin<Box<dyn Future<Output = Infallible>>>;

pub(super) struct Port {
    /// What the log says before the address.
    doing: &'static str,
    serve: Box<dyn Fn(TcpListener) -> Service>,
    open: Option<Open>,
}

struct Open {
    address: Address,
    bound: SocketAddr,
    task: JoinHandle<Infallible>,
}

impl Port {
    pub(super) fn new<F: Future<Output = Infallible> + 'static>(
        doing: &'static str,
        serve: impl Fn(TcpListener) -> F + 'static,
    ) -> Self {
        let serve = Box::new(move |socket| Box::pin(serve(socket)) as Service);
        Self {
            doing,
            serve,
            open: None,
        }
    }

    pub(super) fn address(&self) -> Option<Address> {
        self.open.as_ref().map(|open| open.address.clone())
    }

    /// Connections that it has accepted stay open. If it fails, the old socket serves on.
    pub(super) async fn move_to(&mut self, wanted: Option<&Address>) -> Result<()> {
        if wanted == self.address().as_ref() {
            return Ok(());
        }
        let Some(address) = wanted else {
            self.close().await;
            return Ok(());
        };
        let mut socket = address.listen().await;
        // The old socket itself may be in the way, as when 0.0.0.0 becomes one address.
        if socket.is_err()
            && (self.open.as_ref()).is_some_and(|open| open.bound.port() == address.port())
            && let Some((old, bound)) = self.close().await
        {
            socket = address.listen().await;
            if socket.is_err() {
                self.start(old, net::listen_on(bound)?)?;
            }
        }
        let socket = socket?;
        self.close().await;
        self.start(address.clone(), socket)
    }

    fn start(&mut self, address: Address, socket: TcpListener) -> Result<()> {
        let bound = socket.local_addr()?;
        log::line(format_args!("{} {bound}", self.doing));
        let task = spawn_local((self.serve)(socket));
        self.open = Some(Open {
            address,
            bound,
            task,
        });
        Ok(())
    }

    async fn close(&mut self) -> Option<(Address, SocketAddr)> {
        let Open {
            address,
            bound,
            task,
        } = self.open.take()?;
        task.abort();
        let _ = task.await;
        Some((address, bound))
    }
}

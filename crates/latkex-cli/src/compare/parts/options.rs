//! The public elements, and the papers' two ways to work ahead.

use anyhow::{Result, ensure};
use getrandom::SysRng;
use latkex::ake::AnyIdentity;
use latkex::catalog::{self, Decoding, Entry};
use latkex::study::{CachingInitiator, Presampled};
use latkex_arith::matrix;
use latkex_arith::workloads::{element_by_network, element_by_rejection};

use super::report::{CACHED, FRESH, GENERATE, OFFLINE, ONLINE, PUBLIC, WHOLE};
use super::set::Parts;
use crate::list;

/// As many exchanges as a busy server might let one element serve.
const CACHED_EXCHANGES: u64 = 1000;
/// More tries than one party takes, but for about one exchange in a million.
const STOCK: usize = 30;

impl Parts {
    pub(super) fn add_options(&mut self) -> Result<()> {
        for entry in catalog::study() {
            self.add_caching(entry);
            self.add_offline(entry)?;
        }
        Ok(())
    }

    /// Frodo and NewHope: making the element, and the initiator's first step with and without that.
    fn add_caching(&mut self, entry: &'static Entry) {
        let (Ok(mut server), Some(exchange), Some(parameters)) = (
            CachingInitiator::new(entry, CACHED_EXCHANGES),
            entry.exchange(),
            entry.parameters(),
        ) else {
            return;
        };
        let (name, n) = (entry.name(), parameters.dimension);
        match parameters.decoding {
            Decoding::MatrixHint { .. } => {
                let generate = move || matrix::generate_and_discard(&[0; 16], n);
                self.add_repeated(PUBLIC, name, GENERATE, 1, generate);
            }
            _ if name == "newhope-tor" => self.add(PUBLIC, name, GENERATE, element_by_network()),
            _ => self.add(PUBLIC, name, GENERATE, element_by_rejection(n)),
        }
        self.add_steps(PUBLIC, name, &[FRESH], move |watch| {
            let _sent = exchange.initiate(&mut SysRng)?;
            watch.lap();
            Ok(())
        });
        self.add_steps(PUBLIC, name, &[CACHED], move |watch| {
            let _sent = server.initiate(&mut SysRng)?;
            watch.lap();
            Ok(())
        });
    }

    /// ZZDSD: a whole exchange as usual, and then in its offline and online halves.
    fn add_offline(&mut self, entry: &'static Entry) -> Result<()> {
        let Some(Decoding::WideSignal { passes, .. }) = entry.parameters().map(|p| p.decoding)
        else {
            return Ok(());
        };
        let label = list::label(entry.name(), entry.is_broken());
        let mut trial = entry.trial(&mut SysRng)?;
        self.add_steps(OFFLINE, &label, &[WHOLE], move |watch| {
            let agreed = trial.run(&mut SysRng, || ())?.agreed;
            watch.lap();
            ensure!(agreed, "the parties disagreed");
            Ok(())
        });

        let new = || AnyIdentity::generate(entry, &mut SysRng);
        let (alice, bob) = (new()?, new()?);
        let (mut hers, mut his) = (Presampled::new(&alice)?, Presampled::new(&bob)?);
        self.add_steps(OFFLINE, &label, &["offline", ONLINE], move |watch| {
            hers.fill(STOCK, &mut SysRng)?;
            // The receiver of one pass has no ephemeral key.
            his.fill(if passes > 1 { STOCK } else { 0 }, &mut SysRng)?;
            watch.lap();
            let mut calling = hers.start(bob.public(), b"trial", &mut SysRng)?;
            let called = his.accept(alice.public(), b"trial", calling.message(), &mut SysRng)?;
            if !calling.is_done() {
                calling = calling.step(called.message())?;
            }
            let agreed = calling.finish()? == called.finish()?;
            watch.lap();
            ensure!(agreed, "the parties disagreed");
            Ok(())
        });
        Ok(())
    }
}

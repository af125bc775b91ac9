//! Sharing threads and processes among peers, so that those whose jobs hang delay no others.

use std::pin::pin;
use std::time::Duration;

use tokio::sync::Semaphore;
use tokio::time::timeout;

const AT_ONCE: usize = 32;

/// Two queues: one for jobs that worked the last time, and one for the rest.
pub(super) struct Turns {
    queues: [Semaphore; 2],
    /// A job that takes longer runs on, and gives up its turn.
    patience: Duration,
}

impl Turns {
    pub(super) fn new(patience: Duration) -> Self {
        Self {
            queues: [AT_ONCE; 2].map(Semaphore::new),
            patience,
        }
    }

    pub(super) async fn run<T>(&self, proven: bool, job: impl Future<Output = T>) -> T {
        let turn = self.queues[usize::from(proven)].acquire().await;
        let mut job = pin!(job);
        let early = timeout(self.patience, &mut job).await;
        drop(turn);
        match early {
            Ok(outcome) => outcome,
            Err(_) => job.await,
        }
    }
}

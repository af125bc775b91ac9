//! Calling one server gently, and again when a connection is lost.

use std::collections::HashMap;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use tokio::sync::Semaphore;
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};

use super::answer::Answer;
use super::question::Question;
use super::target::Target;

/// Connections at once to one address and port, however many names lead there.
const CONNECTIONS: usize = 2;
/// How long an address has to itself, before a name's next one is tried beside it.
const HEAD_START: Duration = Duration::from_secs(1);
/// The waits before each new try at a server that drops connections.
const PAUSES_MS: [u64; 4] = [300, 800, 1500, 3000];
/// After this many questions in a row, more waiting is taken to be useless.
const STRIKES: u32 = 2;

/// The limit on connections, which all callers share.
#[derive(Clone, Default)]
pub(super) struct Lines(Arc<Mutex<HashMap<SocketAddr, Arc<Semaphore>>>>);

impl Lines {
    async fn put(&self, question: &Question, target: &Target, address: SocketAddr) -> Answer {
        let line = (self.0.lock().unwrap_or_else(PoisonError::into_inner))
            .entry(address)
            .or_insert_with(|| Semaphore::new(CONNECTIONS).into())
            .clone();
        let _turn = line.acquire().await;
        question.put(target, address).await
    }
}

pub(super) struct Caller {
    target: Target,
    lines: Lines,
    /// Once one address has spoken TLS, every question goes to it.
    pub(super) address: Option<SocketAddr>,
    /// A question that the server is known to answer.
    control: Option<Question>,
    hangs_up: bool,
    /// Questions in a row that were dropped on every try.
    drops: u32,
    /// Small hellos in a row that got no answer, or no connection.
    silences: u32,
}

impl Caller {
    pub(super) fn new(target: Target, lines: Lines) -> Self {
        Self {
            target,
            lines,
            address: None,
            control: None,
            hangs_up: false,
            drops: 0,
            silences: 0,
        }
    }

    pub(super) async fn ask(&mut self, question: &Question) -> Answer {
        if self.silences >= STRIKES {
            return Answer::Unclear("not tried, as the server has stopped answering".into());
        }
        let mut answer = self.once(question).await;
        let patient = !self.hangs_up && self.drops < STRIKES;
        for pause in PAUSES_MS {
            if !(patient && self.may_be_throttled(&answer)) {
                break;
            }
            sleep(Duration::from_millis(pause)).await;
            answer = self.once(question).await;
        }
        // A large hello may be dropped on the way, so only a small one can show a refusal.
        let is_small = matches!(question, Question::Choice { .. });
        match answer {
            Answer::Dropped(_) if is_small && self.hangs_up_on(question).await => {
                self.hangs_up = true;
                return Answer::HangsUp;
            }
            Answer::Dropped(_) => self.drops += 1,
            Answer::Silent => self.silences += u32::from(is_small),
            Answer::NoConnection(_) => self.silences += 1,
            _ => (self.drops, self.silences) = (0, 0),
        }
        answer
    }

    fn may_be_throttled(&self, answer: &Answer) -> bool {
        match answer {
            Answer::Dropped(_) => true,
            Answer::NoConnection(_) => self.address.is_some(),
            _ => false,
        }
    }

    /// Some servers refuse by closing. A limit on the rate would not drop this hello twice, with
    /// another one admitted just before and after each time.
    async fn hangs_up_on(&mut self, question: &Question) -> bool {
        let Some(control) = self.control.clone() else {
            return false;
        };
        self.once(&control).await.is_tls()
            && matches!(self.once(question).await, Answer::Dropped(_))
            && self.once(&control).await.is_tls()
            && self.once(&control).await.is_tls()
            && matches!(self.once(question).await, Answer::Dropped(_))
            && self.once(&control).await.is_tls()
    }

    async fn once(&mut self, question: &Question) -> Answer {
        let answer = match self.address {
            None => self.first_contact(question).await,
            Some(address) => match self.lines.put(question, &self.target, address).await {
                // It has spoken TLS before, so this is something that turns callers away.
                Answer::NotTls(reason) => Answer::Dropped(reason),
                answer => answer,
            },
        };
        if matches!(answer, Answer::Chose(_) | Answer::OldTls) {
            self.control.get_or_insert_with(|| question.clone());
        }
        answer
    }

    /// Asks each of the name's addresses, until one speaks TLS.
    async fn first_contact(&mut self, question: &Question) -> Answer {
        let mut addresses = match self.target.address.resolve().await {
            Ok(addresses) => addresses.into_iter(),
            Err(error) => return Answer::NoConnection(format!("{error:#}")),
        };
        let mut best = Answer::NoConnection("the name has no address".into());
        let mut calls = JoinSet::new();
        loop {
            if let Some(address) = addresses.next() {
                let (lines, target) = (self.lines.clone(), self.target.clone());
                let question = question.clone();
                calls.spawn(async move { (address, lines.put(&question, &target, address).await) });
            }
            match timeout(HEAD_START, calls.join_next()).await {
                Ok(Some(Ok((address, answer)))) if answer.is_tls() => {
                    self.address = Some(address);
                    return answer;
                }
                Ok(Some(Ok((_, answer)))) if matches!(best, Answer::NoConnection(_)) => {
                    best = answer
                }
                Ok(None) => return best,
                _ => {}
            }
        }
    }
}

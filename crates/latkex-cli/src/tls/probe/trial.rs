//! Finding whether a server makes a handshake in some groups, on a path that may drop large hellos.

use rustls::{AlertDescription, NamedGroup};
use serde::Serialize;

use super::answer::Answer;
use super::caller::Caller;
use super::hello::Versions;
use super::question::Question;
use crate::tls::groups;

/// With a share of this size, a hello may no longer fit one packet.
const LARGE: usize = 1000;

pub(super) struct Trials {
    pub(super) caller: Caller,
    /// The smallest share that was lost in a first hello.
    lost_at_once: usize,
    /// The smallest share that was lost after the server had asked for it.
    lost_on_request: usize,
    /// What became of the first large hello that was lost.
    pub(super) large_hello: Option<String>,
}

/// The outcome for each of some groups.
#[derive(Default, Serialize)]
pub(super) struct Findings {
    pub(super) accepted: Vec<String>,
    pub(super) refused: Vec<Reason>,
    pub(super) unknown: Vec<Reason>,
}

#[derive(Serialize)]
pub(super) struct Reason {
    pub(super) group: String,
    pub(super) reason: String,
}

impl Trials {
    pub(super) fn new(caller: Caller) -> Self {
        Self {
            caller,
            lost_at_once: usize::MAX,
            lost_on_request: usize::MAX,
            large_hello: None,
        }
    }

    pub(super) async fn choice(&mut self, groups: &[NamedGroup], versions: Versions) -> Answer {
        let groups = groups.to_vec();
        self.caller
            .ask(&Question::Choice { groups, versions })
            .await
    }

    pub(super) async fn handshake(
        &mut self,
        groups: &[NamedGroup],
        shares: &[NamedGroup],
    ) -> Answer {
        let (groups, shares) = (groups.to_vec(), shares.to_vec());
        self.caller
            .ask(&Question::Handshake { groups, shares })
            .await
    }

    /// A handshake in any of `groups`. If that is lost, a small hello still tells whether the server
    /// refuses them. Each size of loss is waited for only once.
    pub(super) async fn negotiate(
        &mut self,
        groups: &[NamedGroup],
        share: Option<NamedGroup>,
    ) -> Answer {
        let least = groups.iter().copied().map(share_bytes).min().unwrap_or(0);
        let mut loss = None;
        if least < share.map_or(self.lost_on_request, |_| self.lost_at_once) {
            let answer = self.handshake(groups, share.as_slice()).await;
            if !answer.is_loss() || least < LARGE && self.caller.address.is_none() {
                return answer;
            }
            loss = Some(answer);
        }
        let choice = self.choice(groups, Versions::Tls13).await;
        if let (Some(loss), Some(share)) = (&loss, share)
            && least >= LARGE
            && !choice.is_loss()
            && self.caller.address.is_some()
        {
            self.lost_at_once = least;
            self.note_loss(share, loss);
        }
        let Answer::Chose(group) = choice else {
            return choice;
        };
        let bytes = share_bytes(group);
        if bytes < self.lost_on_request {
            let answer = match loss {
                Some(loss) if share.is_none() && bytes >= LARGE => loss,
                _ => self.handshake(&[group], &[]).await,
            };
            if !answer.is_loss() || bytes < LARGE {
                return answer;
            }
            self.lost_on_request = bytes;
            self.note_loss(group, &answer);
        }
        Answer::Unclear(format!(
            "it asks for {}, but a hello of that size does not get through",
            groups::name(group)
        ))
    }

    pub(super) fn note_loss(&mut self, share: NamedGroup, loss: &Answer) {
        self.large_hello.get_or_insert(format!(
            "the path or the server may drop large hellos: small ones are answered, \
             but not one with a share of {} bytes ({loss})",
            share_bytes(share)
        ));
    }

    /// Offers each group alone. It gives up if the first one finds nobody there.
    pub(super) async fn each(
        &mut self,
        groups: &[NamedGroup],
        hello_retry: bool,
        on_start: impl Fn(NamedGroup),
    ) -> Result<Findings, Answer> {
        // From small to large, so that the first loss stands for the later groups.
        let mut order = Vec::from_iter(groups.iter().copied().enumerate());
        order.sort_by_key(|&(_, group)| share_bytes(group));
        let mut answers = Vec::new();
        for (place, group) in order {
            on_start(group);
            let answer = match groups::can_run(group) {
                true => {
                    self.negotiate(&[group], (!hello_retry).then_some(group))
                        .await
                }
                false => self.choice(&[group], Versions::Tls13).await,
            };
            let nobody = matches!(answer, Answer::Silent | Answer::NoConnection(_));
            if nobody && answers.is_empty() && self.caller.address.is_none() {
                return Err(answer);
            }
            answers.push((place, group, answer));
        }
        answers.sort_by_key(|&(place, ..)| place);
        let mut answers = Vec::from_iter(
            answers
                .into_iter()
                .map(|(_, group, answer)| (group, answer)),
        );
        self.doubt_blanket_refusal(&mut answers).await;
        Ok(answers.into_iter().collect())
    }

    /// `handshake_failure` also stands for a certificate or cipher that we cannot take. So if no
    /// group worked, it counts only once the server has agreed to some other group.
    async fn doubt_blanket_refusal(&mut self, answers: &mut [(NamedGroup, Answer)]) {
        const VAGUE: Answer = Answer::Alert(AlertDescription::HandshakeFailure);
        let any = |test: fn(&Answer) -> bool| answers.iter().any(|(_, answer)| test(answer));
        if any(|answer| matches!(answer, Answer::Chose(_))) || !any(|answer| *answer == VAGUE) {
            return;
        }
        match self.choice(&groups::all(), Versions::Any).await {
            Answer::OldTls => return,
            Answer::Chose(group) if !answers.contains(&(group, VAGUE)) => return,
            _ => {}
        }
        for (_, answer) in answers.iter_mut().filter(|(_, answer)| *answer == VAGUE) {
            *answer = Answer::Unclear(format!("{VAGUE}, which may not be about the group"));
        }
    }
}

impl FromIterator<(NamedGroup, Answer)> for Findings {
    fn from_iter<I: IntoIterator<Item = (NamedGroup, Answer)>>(answers: I) -> Self {
        let mut findings = Self::default();
        for (group, answer) in answers {
            let (group, reason) = (groups::name(group), answer.to_string());
            match answer {
                Answer::Chose(_) => findings.accepted.push(group),
                _ if answer.is_refusal() => findings.refused.push(Reason { group, reason }),
                _ => findings.unknown.push(Reason { group, reason }),
            }
        }
        findings
    }
}

/// Classical shares are small enough to count as nothing.
fn share_bytes(group: NamedGroup) -> usize {
    groups::ours(group).map_or(0, |ours| ours.entry().message_bytes()[0])
}

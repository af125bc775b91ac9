//! `latkex tls probe`: the groups of one server, or an audit of many.

mod answer;
mod audit;
mod caller;
mod hello;
mod hosts;
mod question;
mod report;
mod starttls;
mod target;
mod trial;

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use rustls::NamedGroup;
use tokio::task::JoinSet;

use super::{client, groups};
use crate::{files, output};
use answer::Answer;
use audit::{Row, Verdict};
use caller::{Caller, Lines};
use hosts::List;
use starttls::StartTls;
use target::{Defaults, Target};
use trial::{Findings, Reason, Trials};

/// Find which groups a TLS server accepts, or audit which of many servers are post-quantum.
///
/// With one target, it offers each group alone, and fails if none is accepted. With more, or with
/// --hosts, --csv, --require or --all-groups, it gives each host a verdict from a few handshakes.
/// It sends no data and checks no certificate.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  latkex tls probe localhost:8443
  latkex tls probe https://www.example.org/ smtp://mail.example.org
  latkex tls probe --hosts fleet.csv --require pq --csv")]
pub(super) struct Args {
    /// A name, HOST:PORT or a URL; the port is 443 by default
    #[arg(value_name = "TARGET", required_unless_present = "hosts")]
    targets: Vec<String>,
    /// A file with a target on each line, or a CSV file with a column "host"
    #[arg(long, value_name = "FILE")]
    hosts: Vec<PathBuf>,
    /// Fail unless every host has this verdict, or a better one
    #[arg(long, value_name = "VERDICT", ignore_case = true)]
    require: Option<Requirement>,
    /// The server name to send [default: the target's]
    #[arg(long, value_name = "NAME")]
    sni: Option<String>,
    /// Start in plain text and ask for TLS, by default on the protocol's own port
    #[arg(long, value_name = "PROTOCOL", ignore_case = true)]
    starttls: Option<StartTls>,
    /// The groups to offer one by one [default for one target: all of ours, and the classical curves]
    #[arg(long, value_name = "G,…", value_delimiter = ',')]
    groups: Vec<String>,
    /// In an audit, also offer every group alone
    #[arg(long, conflicts_with = "groups")]
    all_groups: bool,
    /// Offer single groups without a key share, so that the server must ask with a HelloRetryRequest
    #[arg(long)]
    hello_retry: bool,
    /// Hosts to probe at once
    #[arg(long, default_value_t = 64, value_parser = clap::value_parser!(u16).range(1..=512))]
    jobs: u16,
    /// Print JSON, with the reason for each refusal
    #[arg(long)]
    json: bool,
    /// Print CSV, with a row for each host
    #[arg(long, conflicts_with = "json")]
    csv: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Requirement {
    /// It makes a post-quantum handshake
    Pq,
    /// It also refuses classical groups and TLS 1.2
    PqOnly,
}

pub(super) async fn run(args: Args) -> Result<()> {
    let is_one = args.targets.len() == 1 && args.hosts.is_empty();
    let is_audit = !is_one || args.csv || args.require.is_some() || args.all_groups;
    let mut singles = groups::find_all(&args.groups)?;
    // The JSON for one target always says what became of each group.
    if singles.is_empty() && (!is_audit || args.all_groups || is_one && args.json) {
        singles.extend(groups::classical().take(5));
        singles.extend(groups::lattice().map(groups::number));
    }
    let targets = targets(&args)?;
    if !is_audit {
        return list_groups(&targets[0], &singles, &args).await;
    }

    let rows = audit_all(targets, singles.into(), &args).await?;
    let printed = if args.csv {
        output::bytes(&report::csv(&rows)?).map(|()| output::note(report::summary(&rows)))
    } else if args.json && is_one {
        output::json(&report::record(&rows[0]))
    } else if args.json {
        output::json(&report::json(&rows))
    } else {
        output::line(report::table(&rows))
    };
    // The gate comes first, since a reader that has left is no failure.
    args.require
        .map_or(Ok(()), |wanted| gate(&rows, wanted))
        .and(printed)
}

fn targets(args: &Args) -> Result<Vec<Target>> {
    let defaults = Defaults {
        name: args.sni.as_deref().map(client::server_name).transpose()?,
        starttls: args.starttls,
    };
    let mut list = List::default();
    for text in &args.targets {
        list.add(Target::parse(text, None, &defaults)?)?;
    }
    for path in &args.hosts {
        let name = files::name(path);
        (list.add_file(&read_hosts(path)?, &defaults)).with_context(|| name.clone())?;
        for line in list.skipped.drain(..) {
            output::note(format_args!("warning: {name}: line {line} has no host"));
        }
    }
    Ok(list.targets)
}

fn read_hosts(path: &Path) -> Result<String> {
    const MOST_BYTES: usize = 32 << 20;
    let (name, mut bytes) = (files::name(path), Vec::new());
    let mut file = files::open_text(path)?.take(MOST_BYTES as u64 + 1);
    file.read_to_end(&mut bytes)
        .with_context(|| format!("cannot read {name}"))?;
    ensure!(
        bytes.len() <= MOST_BYTES,
        "{name}: too large; the limit for a list of hosts is 32 MiB"
    );
    // Hosts are ASCII, so a spreadsheet's other columns may be in any code page.
    Ok(String::from_utf8_lossy(&bytes).into())
}

async fn list_groups(target: &Target, singles: &[NamedGroup], args: &Args) -> Result<()> {
    let mut trials = Trials::new(Caller::new(target.clone(), Lines::default()));
    let (host, progress) = (&target.label, output::progress(singles.len() as u64));
    let on_start = |group| {
        progress.set_message(groups::name(group));
        progress.inc(1);
    };
    let findings = trials.each(singles, args.hello_retry, on_start).await;
    drop(progress);
    let findings = findings.map_err(|answer| match answer {
        Answer::NoConnection(reason) => anyhow!("cannot connect to {host}: {reason}"),
        _ => anyhow!("{host}: {answer}"),
    })?;

    let printed = match args.json {
        true => output::json(&findings),
        false => findings.accepted.iter().try_for_each(output::line),
    };
    for warning in trials.large_hello.into_iter().chain(doubt(&findings)) {
        output::note(format_args!("warning: {warning}"));
    }
    match (
        &findings.accepted[..],
        &findings.refused[..],
        &findings.unknown[..],
    ) {
        ([], [Reason { group, reason }, ..], []) => {
            bail!("{host} accepts none of the groups in TLS 1.3; for {group}: {reason}")
        }
        ([], ..) => bail!("{host} made no handshake in any of the groups"),
        _ => printed,
    }
}

fn doubt(findings: &Findings) -> Option<String> {
    let Reason { group, reason } = findings.unknown.first()?;
    Some(match findings.unknown.len() - 1 {
        0 => format!("{group} is undecided: {reason}"),
        more => format!("{group} and {more} more are undecided: {reason}"),
    })
}

/// The rows come in the order of the targets.
async fn audit_all(
    targets: Vec<Target>,
    singles: Arc<[NamedGroup]>,
    args: &Args,
) -> Result<Vec<Row>> {
    let progress = output::progress(targets.len() as u64);
    let (lines, mut running, mut rows) = (Lines::default(), JoinSet::new(), Vec::new());
    let mut waiting = targets.into_iter().enumerate();
    loop {
        for (place, target) in waiting
            .by_ref()
            .take(usize::from(args.jobs) - running.len())
        {
            let row = audit_one(target, lines.clone(), singles.clone(), args.hello_retry);
            running.spawn(async move { (place, row.await) });
        }
        let Some(done) = running.join_next().await else {
            break;
        };
        rows.push(done?);
        progress.inc(1);
    }
    rows.sort_by_key(|&(place, _)| place);
    Ok(rows.into_iter().map(|(_, row)| row).collect())
}

async fn audit_one(
    target: Target,
    lines: Lines,
    singles: Arc<[NamedGroup]>,
    hello_retry: bool,
) -> Row {
    let host = target.label.clone();
    let mut trials = Trials::new(Caller::new(target, lines));
    let mut row = audit::audit(host, &mut trials).await;
    if !singles.is_empty() {
        let findings = match row.address {
            Some(_) => trials.each(&singles, hello_retry, drop).await,
            None => Err(Answer::Unclear(
                "not tried, as no TLS server answered".into(),
            )),
        };
        let alike = |answer: Answer| {
            singles
                .iter()
                .map(|&group| (group, answer.clone()))
                .collect()
        };
        let findings = findings.unwrap_or_else(alike);
        row.notes.extend(doubt(&findings));
        row.findings = Some(findings);
    }
    row.notes.extend(trials.large_hello);
    row
}

fn gate(rows: &[Row], wanted: Requirement) -> Result<()> {
    let wanted = match wanted {
        Requirement::Pq => Verdict::Pq,
        Requirement::PqOnly => Verdict::PqOnly,
    };
    let mut short = rows.iter().filter(|row| row.verdict > wanted);
    match short.next() {
        None => Ok(()),
        Some(first) => bail!(
            "{} of {} fell short of {}; the first is {}, which is {}",
            1 + short.count(),
            rows.len(),
            wanted.name(),
            first.host,
            first.verdict.name()
        ),
    }
}

/// Reads the bytes as a file of hosts, as a ServerHello, and as each STARTTLS dialogue. It connects
/// to nothing, and gives what would be printed.
#[cfg(feature = "fuzzing")]
pub fn fuzz(bytes: &[u8]) -> Vec<String> {
    use std::task::{Context, Poll, Waker};

    let mut list = List::default();
    let read = list.add_file(&String::from_utf8_lossy(bytes), &Defaults::default());
    let mut printed = Vec::from_iter(read.err().map(|error| format!("{error:#}")));
    printed.extend(list.targets.into_iter().map(|target| target.label));
    printed.extend(hello::parse(bytes).map(|answer| answer.to_string()));
    for protocol in [StartTls::Smtp, StartTls::Imap, StartTls::Postgres] {
        let talk = std::pin::pin!(protocol.upgrade(tokio::io::join(bytes, tokio::io::sink())));
        if let Poll::Ready(Err(answer)) = talk.poll(&mut Context::from_waker(Waker::noop())) {
            printed.push(answer.to_string());
        }
    }
    printed
}

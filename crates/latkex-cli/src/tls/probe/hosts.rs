//! A file of targets: a plain list, or a spreadsheet's export.

use std::collections::HashSet;

use anyhow::{Context, Result, bail, ensure};

use super::target::{Defaults, Target};

const MOST_HOSTS: usize = 100_000;
const MOST_TITLE_LINES: usize = 10;

/// Headings of the column of targets, best first, without case, spaces or punctuation.
const HOST_HEADINGS: &str = "host hostname hosts hostnames hostport fqdn url urls target targets \
    endpoint domain domains domainname dnsname address ipaddress ip server servers servername website site";

/// Targets in their first order, each once.
#[derive(Default)]
pub(super) struct List {
    pub(super) targets: Vec<Target>,
    seen: HashSet<Target>,
    /// The lines of a table whose cell for the host is empty.
    pub(super) skipped: Vec<usize>,
}

impl List {
    pub(super) fn add(&mut self, target: Target) -> Result<()> {
        if self.seen.insert(target.clone()) {
            self.targets.push(target);
        }
        ensure!(
            self.targets.len() <= MOST_HOSTS,
            "too many hosts; the limit for one probe is 100,000"
        );
        Ok(())
    }

    pub(super) fn add_file(&mut self, text: &str, defaults: &Defaults) -> Result<()> {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        // Files that were joined keep their byte-order marks. Excel may name its delimiter first.
        let lines = text
            .split('\n')
            .map(|line| match line.trim_matches([' ', '\u{feff}']) {
                line if line.starts_with('#') || line.starts_with("sep=") => "",
                line => line,
            });
        let mut lines: Vec<&str> = lines.collect();
        let entries = match Columns::find(&lines) {
            Some((at, columns)) => {
                lines[..at].fill("");
                columns.entries(&lines.join("\n"))?
            }
            None => unheaded_entries(&lines)?,
        };
        ensure!(
            entries.iter().any(|entry| !entry.host.is_empty()),
            "the file names no host"
        );
        for Entry { line, host, port } in entries {
            if host.is_empty() {
                self.skipped.push(line);
                continue;
            }
            // Some exports write every number with a point.
            let port = port.strip_suffix(".0").unwrap_or(&port);
            let port = (!port.is_empty()).then(|| port.parse()).transpose();
            let port =
                port.with_context(|| format!("line {line}: the port is not from 0 to 65535"))?;
            // As a mistake in a file, this is no longer a usage error.
            match Target::parse(&host, port, defaults) {
                Ok(target) => self.add(target)?,
                Err(error) => bail!("line {line}: {error}"),
            }
        }
        Ok(())
    }
}

struct Entry {
    line: usize,
    host: String,
    port: String,
}

struct Columns {
    host: usize,
    port: Option<usize>,
    delimiter: u8,
}

impl Columns {
    /// The line of headings and its place. A title may stand above a table of several columns.
    fn find(lines: &[&str]) -> Option<(usize, Self)> {
        let filled = (0..lines.len()).filter(|&at| !lines[at].trim().is_empty());
        let mut alone = None;
        for (above, at) in filled.take(MOST_TITLE_LINES + 1).enumerate() {
            let line = without_comment(lines[at]);
            let delimiter = delimiter_of(line);
            let cells = cells(line, delimiter);
            if cells.iter().any(|cell| looks_like_host(cell)) {
                break;
            }
            let found = Self::of(&cells, delimiter).map(|columns| (at, columns));
            match cells.iter().filter(|cell| !cell.is_empty()).count() {
                2.. if found.is_some() => return found,
                // A word such as "Servers" may be the only heading, or a title.
                _ if above == 0 => alone = found,
                _ => {}
            }
        }
        alone
    }

    fn of(headings: &[String], delimiter: u8) -> Option<Self> {
        let plain = |cell: &String| {
            cell.replace(|c: char| !c.is_alphanumeric(), "")
                .to_lowercase()
        };
        let column = |name| headings.iter().position(|cell| plain(cell) == name);
        Some(Self {
            host: HOST_HEADINGS.split(' ').find_map(column)?,
            port: column("port").or(column("portnumber")),
            delimiter,
        })
    }

    fn entries(&self, text: &str) -> Result<Vec<Entry>> {
        // A quote that is never closed would swallow this line, with every host before it.
        const END: &str = "end of the table";
        let text = format!("{text}\n{END}");
        let mut records = Vec::new();
        for record in reader(&text, self.delimiter).into_records() {
            records.push(record?);
        }
        let last = records.pop();
        ensure!(
            last.is_some_and(|last| last == vec![END]),
            "a quote is never closed"
        );

        let rows = records
            .iter()
            .filter(|row| row.iter().any(|cell| !cell.is_empty()));
        let entries = rows.skip(1).map(|row| {
            let cell = |column| without_comment(row.get(column).unwrap_or_default()).into();
            // A record's position is ahead of the blank lines that come before it.
            let (line, byte) = row.position().map_or((0, 0), |at| (at.line(), at.byte()));
            let blank = text
                .bytes()
                .skip(byte as usize)
                .take_while(|&byte| byte == b'\n');
            Entry {
                line: line as usize + blank.count(),
                host: cell(self.host),
                port: self.port.map(cell).unwrap_or_default(),
            }
        });
        Ok(entries.collect())
    }
}

/// Each line's host is its one cell that looks like one, or else its first. A number after it is
/// its port.
fn unheaded_entries(lines: &[&str]) -> Result<Vec<Entry>> {
    let (mut entries, mut is_first) = (Vec::new(), true);
    for (line, text) in (1..).zip(lines) {
        let text = without_comment(text);
        let mut cells = cells(text, delimiter_of(text));
        cells.retain(|cell| !cell.is_empty());
        if cells.is_empty() {
            continue;
        }
        let port_after = |at: usize| cells.get(at + 1).filter(|cell| cell.parse::<u16>().is_ok());
        let mut likely = (0..cells.len()).filter(|&at| looks_like_host(&cells[at]));
        let may_be_headings = std::mem::take(&mut is_first) && cells.len() > 1;
        let at = match (likely.next(), likely.next()) {
            (Some(at), None) => at,
            (None, _) if cells.len() == 1 || port_after(0).is_some() => 0,
            (None, _) if may_be_headings => continue,
            _ => bail!(
                "line {line}: cannot tell which cell is the host; \
                 give one host a line, or head its column with \"host\""
            ),
        };
        entries.push(Entry {
            line,
            host: cells[at].clone(),
            port: port_after(at).cloned().unwrap_or_default(),
        });
    }
    Ok(entries)
}

/// A word alone may be a description, and a text with `@` a mail address.
fn looks_like_host(cell: &str) -> bool {
    let marked = cell.contains("://") || cell.contains(['.', ':']) && !cell.contains('@');
    (marked || cell == "localhost") && Target::parse(cell, None, &Defaults::default()).is_ok()
}

/// A `#` starts a comment only after a space, since it may be part of a URL.
fn without_comment(text: &str) -> &str {
    let start = [" #", "\t#"].iter().filter_map(|mark| text.find(mark));
    // A tab at the start is an empty first cell.
    text[..start.min().unwrap_or(text.len())].trim_end()
}

/// The one that gives the most cells.
fn delimiter_of(line: &str) -> u8 {
    let delimiters = [b'\t', b';', b','].into_iter();
    let best = delimiters.max_by_key(|&byte| cells(line, byte).len());
    best.unwrap_or(b',')
}

fn cells(line: &str, delimiter: u8) -> Vec<String> {
    // Making a reader costs far more than reading a line.
    if !line.contains('"') {
        return line
            .split(char::from(delimiter))
            .map(|cell| cell.trim().into())
            .collect();
    }
    let record = reader(line, delimiter).into_records().flatten().next();
    record.iter().flatten().map(String::from).collect()
}

fn reader(text: &str, delimiter: u8) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .trim(csv::Trim::All)
        .delimiter(delimiter)
        .from_reader(text.as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(text: &str) -> Result<String> {
        let mut list = List::default();
        list.add_file(text, &Defaults::default())?;
        let labels = list.targets.into_iter().map(|target| target.label);
        Ok(labels.collect::<Vec<_>>().join(" "))
    }

    #[test]
    fn every_layout_gives_the_same_hosts() {
        for text in [
            "a.org\nb:8443",
            "# web, \"old\r\n\r\n  a.org  # c.org, d.org\r\nhttps://b:8443/x,y#z\r\nA.ORG:443\r\n",
            "a.org\r\u{feff}b:8443\r",
            "Host\na.org\nb:8443 # old\n",
            "Owner,Host name,Port\n\"Ann, \"\"A\"\"\nRack #3\",a.org,\n,,\nBo #1,b,8443\nCy,,\n",
            "sep=;\nName;IP;URL\nc.org;192.0.2.1;https://a.org/\nx,y,z;192.0.2.2;b:8443\n",
            "\"port\"\t\"server\"\n443\ta.org\n8443\tb\n",
            "Servers;;\nAs of May\n;;\n;Host;Port\n1;a.org;\n2;b;8443.0\n",
            "\thost\n1\ta.org\n2\tb:8443\n",
            "Zweck;Rechner;Kontakt\nLaden;a.org;me@c.org\nPost;b:8443;\n",
            "a.org,443,shop\nb,8443,mail\n",
        ] {
            assert_eq!(labels(text).unwrap(), "a.org:443 b:8443", "{text:?}");
        }
    }

    #[test]
    fn no_host_is_dropped_without_a_word() {
        let many = String::from_iter((0..=MOST_HOSTS).map(|host| format!("h{host}\n")));
        for (text, cause) in [
            ("# nothing\n", "names no host"),
            ("host,port\n", "names no host"),
            ("a.org\nb.org, c.org\n", "line 2: cannot tell"),
            ("a.org b.org\n", "line 1"),
            ("host,port\n\n# c\na.org,https\n", "line 4: the port"),
            ("host,note\na.org,\"x\nb.org,y\n", "never closed"),
            (&many, "100,000"),
        ] {
            let error = format!("{:#}", labels(text).unwrap_err());
            assert!(error.contains(cause), "{error}");
        }
    }
}

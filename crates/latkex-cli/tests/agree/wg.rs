//! WireGuard, for tests that run without it.

use std::fs;
use std::process::Command;

use crate::common::Run;
use crate::rig::Site;

pub(crate) const PEER: &str = "AQIDBAUGBwgJCgsMDQ4PEBESExQVFhcYGRobHB0eHyA=";

/// Stands in for `wg`. The interface is a folder, with each peer's key in a file of its name.
const WG: &str = r#"#!/bin/sh
cd "$(dirname "$0")/../$2" 2>/dev/null || { echo "No such device" >&2; exit 1; }
case $1 in
show) for peer in *=; do [ ! -e "$peer" ] || printf '%s\t%s\n' "$peer" "$(cat "$peer")"; done ;;
set) cat >.new && mv .new "$4" ;;
esac
"#;

pub(crate) fn wireguard_sink() -> String {
    format!("sink.wireguard = {{ interface = 'wg0', peer = '{PEER}' }}")
}

pub(crate) fn with_wg(site: &Site, arguments: &str) -> Command {
    if fs::create_dir(site.path("bin")).is_ok() {
        // Written by a shell: a file that any thread here has had open may be too busy to run.
        let mut write = Command::new("sh");
        write.args(["-c", r#"cat >"$0" && chmod +x "$0""#]);
        write.arg(site.path("bin/wg")).feed(WG).ok();
    }
    let mut command = site.latkex(arguments);
    let path = std::env::var("PATH").unwrap();
    command.env("PATH", format!("{}:{path}", site.path("bin").display()));
    command
}

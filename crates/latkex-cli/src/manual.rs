//! `latkex completions` and `latkex man`, both made from the commands' own definitions.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::CommandFactory;

use crate::files::{self, Access, Staged};
use crate::{Cli, output};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Print a shell's completion script
    #[command(after_help = "\
Examples:
  latkex completions bash > ~/.local/share/bash-completion/completions/latkex
  latkex completions fish > ~/.config/fish/completions/latkex.fish")]
    Completions {
        /// The shell
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
    /// Print the man page, or write one for every command
    #[command(after_help = "\
Examples:
  latkex man | man -l -
  latkex man --out ~/.local/share/man/man1")]
    Man {
        /// Write latkex.1, latkex-compare.1 and the rest into this folder
        #[arg(long, value_name = "DIR")]
        out: Option<PathBuf>,
    },
}

pub(crate) fn run(command: Command) -> Result<()> {
    // The generators would panic on a closed pipe, so they write to memory.
    let mut text = Vec::new();
    let mut cli = Cli::command();
    match command {
        Command::Completions { shell } => {
            clap_complete::generate(shell, &mut cli, "latkex", &mut text)
        }
        Command::Man { out: None } => {
            clap_mangen::Man::new(cli.disable_help_subcommand(true)).render(&mut text)?;
        }
        Command::Man { out: Some(folder) } => {
            fs::create_dir_all(&folder)
                .with_context(|| format!("cannot write to {}", files::name(&folder)))?;
            cli = cli.disable_help_subcommand(true);
            cli.build();
            write_pages(&cli, &folder)?;
        }
    }
    output::bytes(&text)
}

fn write_pages(command: &clap::Command, folder: &Path) -> Result<()> {
    let (page, mut text) = (clap_mangen::Man::new(command.clone()), Vec::new());
    page.render(&mut text)?;
    Staged::new(&folder.join(page.get_filename()), &text, Access::Anyone)?.replace()?;
    let mut children = command
        .get_subcommands()
        .filter(|child| !child.is_hide_set());
    children.try_for_each(|child| write_pages(child, folder))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The words of each call of `latkex` in a help text, up to any shell syntax.
    fn examples(help: &str) -> Vec<Vec<String>> {
        let (_, examples) = help.split_once("Example").unwrap_or_default();
        let examples = examples.replace("\\\n", " ");
        let lines = examples.lines().filter(|line| line.starts_with("  "));
        let calls = lines.flat_map(|line| line.split('|'));
        let words = |call: &str| {
            let words = call.split_whitespace().skip_while(|&word| word != "latkex");
            (words.take_while(|word| !word.starts_with(['<', '>', '#', '&'])))
                .map(|word| word.trim_matches(['\'', '"']).into())
                .collect()
        };
        calls
            .map(words)
            .filter(|call: &Vec<_>| !call.is_empty())
            .collect()
    }

    fn check(command: &mut clap::Command, path: &[String]) {
        let path = [path, &[command.get_name().into()]].concat();
        assert!(command.get_about().is_some(), "{path:?} has no summary");
        let examples = examples(&command.render_long_help().to_string());
        let shows_itself = examples.iter().any(|call| call.starts_with(&path));
        assert!(shows_itself, "{path:?} has no example");
        for call in examples {
            if let Err(error) = Cli::command().try_get_matches_from(&call) {
                panic!("{call:?}: {error}");
            }
        }
        for child in command
            .get_subcommands_mut()
            .filter(|child| child.get_name() != "help")
        {
            check(child, &path);
        }
    }

    #[test]
    fn every_command_has_an_example_that_parses() {
        Cli::command().debug_assert();
        check(&mut Cli::command().term_width(0), &[]);
    }
}

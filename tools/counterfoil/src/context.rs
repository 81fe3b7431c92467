//! What every command is given.

use std::{
    io::{self, IsTerminal, Write},
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context as _, Result};
use counterfoil_audit::{Console, Problem, Reader};
use counterfoil_intake::Parser;
use counterfoil_readers::{read_file, text};
use counterfoil_runtime::{KeyRing, Models, World, cache_for_reading, hosted_models};

/// The hidden command with which this program is its own parser, in a process apart.
pub const PARSER_COMMAND: &str = "parse-one-document";
const PARSER_TIME_LIMIT: Duration = Duration::from_secs(120);

/// What the program takes from the machine that it runs on.
pub struct Host {
    /// Relative paths start here.
    pub directory: PathBuf,
    pub keys: Option<PathBuf>,
    pub parser: Parser,
    pub models: Models,
    pub random: Box<dyn FnMut() -> io::Result<[u8; 32]>>,
}

impl Host {
    pub fn of_this_machine() -> Self {
        let named = std::env::var_os("COUNTERFOIL_KEYS").filter(|folder| !folder.is_empty()).map(PathBuf::from);
        let random = || {
            let mut seed = [0; 32];
            getrandom::fill(&mut seed).map(|()| seed).map_err(io::Error::other)
        };
        let keys = named.or_else(|| Some(dirs::config_dir()?.join("counterfoil/keys")));
        let program = std::env::current_exe().unwrap_or_else(|_| "counterfoil".into());
        let parser = Parser { program, arguments: vec![PARSER_COMMAND.into()], time_limit: PARSER_TIME_LIMIT };
        let models = hosted_models();
        Self { directory: PathBuf::new(), keys, parser, models, random: Box::new(random) }
    }
}

pub struct Context<'a> {
    pub folder: PathBuf,
    pub actor: Option<String>,
    pub yes: bool,
    pub host: &'a mut Host,
    pub console: Console<'a>,
}

/// A file that the user named.
pub struct UserFile {
    /// Without its folders, which are the user's own business.
    pub name: String,
    pub bytes: Vec<u8>,
}

impl Context<'_> {
    pub fn reader(&self) -> Reader {
        Reader {
            folder: self.folder.clone(),
            registry: counterfoil_projections::registry(),
            open_cache: cache_for_reading,
        }
    }

    pub fn world(&self) -> Result<World> {
        let keys =
            self.host.keys.clone().ok_or(Problem::new("there is no folder for keys").hint("set COUNTERFOIL_KEYS"))?;
        Ok(World { models: self.host.models.clone(), ..World::real(KeyRing(keys)) })
    }

    pub fn file(&self, path: &Path, limit_megabytes: u64) -> Result<UserFile> {
        let bytes = read_file(&self.host.directory.join(path), limit_megabytes);
        let name = text::tidy(&path.file_name().unwrap_or_default().to_string_lossy());
        Ok(UserFile { name, bytes: bytes.with_context(|| format!("cannot read {}", path.display()))? })
    }

    /// Shows `preview`, and returns only if the user goes ahead.
    pub fn confirm(&mut self, preview: &[String]) -> Result<()> {
        if self.yes {
            return Ok(());
        }
        preview.iter().try_for_each(|line| self.console.say(line))?;
        self.console.flush()?;
        let mut answer = String::new();
        if io::stdin().is_terminal() && !self.console.is_json {
            write!(io::stderr(), "Go ahead? [y/N] ")?;
            io::stdin().read_line(&mut answer)?;
        }
        if ["y", "yes"].contains(&answer.trim().to_lowercase().as_str()) {
            return Ok(());
        }
        let problem = Problem::new("nothing was changed, because the preview was not confirmed");
        Err(problem.hint("add --yes to go ahead, or --dry-run only to look").into())
    }
}

/// For clap: a name or a reason, on one line and not empty.
pub fn words(typed: &str) -> Result<String, &'static str> {
    Some(text::tidy(typed)).filter(|words| !words.is_empty()).ok_or("it cannot be empty")
}

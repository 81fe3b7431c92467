//! Parsers run in a child process, so that their crash or hang costs one document and they see no credentials.

use std::{
    env,
    ffi::OsString,
    io::{self, Read, Write},
    os::unix::process::CommandExt,
    path::PathBuf,
    process::{Child, Command, Stdio},
    sync::mpsc,
    thread,
    time::Duration,
};

use counterfoil_readers::{Error, Result};
use rustix::process::{Pid, Resource, Rlimit, Signal, getrlimit, kill_process_group, prlimit};

use crate::{
    Part,
    kind::{self, Kind},
};

const MAX_MEMORY_BYTES: u64 = 2 << 30;
const MAX_REPLY_BYTES: u64 = 400 << 20;

/// The parts, or an error's message and hint.
type Reply = Result<Vec<Part>, (String, Option<String>)>;

/// A command that calls [`serve_one`].
#[derive(Clone, Debug)]
pub struct Parser {
    pub program: PathBuf,
    pub arguments: Vec<OsString>,
    /// For one file with all its attachments.
    pub time_limit: Duration,
}

impl Parser {
    /// The file itself, and then any attachments.
    pub fn open(&self, name: &str, bytes: &[u8]) -> Result<Vec<Part>> {
        let mut parts = match Kind::of(bytes)? {
            Kind::Text => kind::read(bytes, 0)?,
            _ => self.ask_child(bytes)?,
        };
        let file = parts.first_mut().ok_or_else(crashed)?;
        (file.name, file.bytes) = (name.to_owned(), bytes.to_vec());
        Ok(parts)
    }

    fn ask_child(&self, bytes: &[u8]) -> Result<Vec<Part>> {
        let kept = ["PATH", "TESSDATA_PREFIX"].into_iter().filter_map(|name| Some((name, env::var_os(name)?)));
        let mut child = Command::new(&self.program)
            .args(&self.arguments)
            .env_clear()
            .envs(kept)
            .env("OMP_THREAD_LIMIT", "1")
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .map_err(|error| Error::new(format!("the parser {} did not start: {error}", self.program.display())))?;
        let reply = self.confine(&child).and_then(|()| self.exchange(&mut child, bytes));
        // The child has not been waited for yet, so the group's id cannot be someone else's.
        kill_process_group(Pid::from_child(&child), Signal::KILL).ok();
        child.wait()?;
        let reply: Reply = bincode::deserialize(&reply?).map_err(|_| crashed())?;
        reply.map_err(|(message, hint)| Error { message, hint })
    }

    /// The child has no input yet. The limit on processor time ends it even if this process dies first.
    fn confine(&self, child: &Child) -> Result<()> {
        let seconds = self.time_limit.as_secs().saturating_add(2);
        for (resource, most) in [(Resource::Data, MAX_MEMORY_BYTES), (Resource::Cpu, seconds), (Resource::Core, 0)] {
            let most = Some(getrlimit(resource).current.map_or(most, |inherited| inherited.min(most)));
            prlimit(Some(Pid::from_child(child)), resource, Rlimit { current: most, maximum: most })
                .map_err(|error| Error::new(format!("the parser could not be confined: {error}")))?;
        }
        Ok(())
    }

    fn exchange(&self, child: &mut Child, bytes: &[u8]) -> Result<Vec<u8>> {
        let (mut stdin, stdout) = child.stdin.take().zip(child.stdout.take()).ok_or_else(crashed)?;
        let (bytes, (sender, receiver)) = (bytes.to_vec(), mpsc::channel());
        thread::Builder::new().spawn(move || {
            let written = stdin.write_all(&bytes);
            drop(stdin);
            let mut reply = vec![];
            sender.send(written.and_then(|()| stdout.take(MAX_REPLY_BYTES).read_to_end(&mut reply)).map(|_| reply))
        })?;
        let too_slow = |_| {
            Error::new(format!("it was not read within {:?}", self.time_limit))
                .hint("send only the pages that matter, or print it to a new PDF")
        };
        receiver.recv_timeout(self.time_limit).map_err(too_slow)?.map_err(|_| crashed())
    }
}

fn crashed() -> Error {
    Error::new("the parser crashed on it, or ran out of memory").hint("print it to a new PDF, or ask for another copy")
}

/// Reads one file from `input`, and writes the reply that [`Parser::open`] waits for. Nothing else may write there.
pub fn serve_one(input: impl Read, mut output: impl Write) -> io::Result<()> {
    let mut bytes = vec![];
    input.take((crate::MAX_MEGABYTES << 20) + 1).read_to_end(&mut bytes)?;
    let reply: Reply = kind::read(&bytes, 0).map_err(|error| (error.message, error.hint));
    output.write_all(&bincode::serialize(&reply).map_err(io::Error::other)?)?;
    output.flush()
}

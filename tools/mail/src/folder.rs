//! A folder of `.eml` files as an inbox. A handle is a file's name.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::{self, ErrorKind, Read},
    path::{Path, PathBuf},
    thread,
    time::{Duration, SystemTime},
};

use counterfoil_connectors::{
    Failure,
    erp::{Check, Health},
};

use crate::{Inbox, check_size};

/// A file that has not changed for this long is taken to be whole.
const QUIET: Duration = Duration::from_secs(2);

/// A file as it was at one moment. They sort oldest first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Sighting {
    modified: SystemTime,
    path: PathBuf,
    size_bytes: u64,
}

impl Sighting {
    /// `None` if it is gone, empty, or no plain file. A link could lead out of the folder.
    fn of(path: PathBuf) -> io::Result<Option<Self>> {
        match fs::symlink_metadata(&path) {
            Ok(file) if file.is_file() && file.len() > 0 => {
                Ok(Some(Self { modified: file.modified()?, path, size_bytes: file.len() }))
            }
            Err(error) if error.kind() != ErrorKind::NotFound => Err(error),
            _ => Ok(None),
        }
    }

    fn still_holds(&self) -> io::Result<bool> {
        Ok(Self::of(self.path.clone())?.as_ref() == Some(self))
    }

    fn confirm(&self) -> Result<(), Failure> {
        self.still_holds()?.then_some(()).ok_or_else(|| Failure::unavailable("the file changed after it was listed"))
    }
}

pub struct Folder {
    path: PathBuf,
    /// What `waiting` last found. No other file is read or moved.
    listed: BTreeMap<String, Sighting>,
}

impl Folder {
    pub fn new(path: PathBuf) -> Self {
        Self { path, listed: BTreeMap::new() }
    }

    fn look(&self) -> Result<Vec<Sighting>, Failure> {
        let unreadable = |error| Failure::unavailable(format!("the folder cannot be read: {error}"));
        let mut found = vec![];
        for entry in fs::read_dir(&self.path).map_err(unreadable)? {
            let path = entry?.path();
            // Copying programs hide a file until it is whole.
            if path.extension().is_some_and(|end| end.eq_ignore_ascii_case("eml")) && !name(&path).starts_with('.') {
                found.extend(Sighting::of(path)?);
            }
        }
        found.sort();
        Ok(found)
    }

    fn listed(&self, handle: &str) -> Result<&Sighting, Failure> {
        self.listed.get(handle).ok_or_else(|| Failure::rejected("that is not a waiting message of this folder"))
    }

    /// Makes an empty file under a free name in `done/`, since a rename would replace whatever is there.
    fn reserve(&self, handle: &str) -> io::Result<PathBuf> {
        let done = self.path.join("done");
        fs::create_dir_all(&done)?;
        let (mut place, mut copy) = (done.join(handle), 1u64);
        loop {
            match File::create_new(&place) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => copy += 1,
                outcome => return outcome.map(|_| place),
            }
            // The name is cut so that the number fits within any file system's limit.
            let stem = handle.rsplit_once('.').map_or(handle, |(stem, _)| stem);
            place = done.join(format!("{}.{copy}.eml", &stem[..stem.floor_char_boundary(200)]));
        }
    }
}

fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

impl Inbox for Folder {
    /// Pauses for up to two seconds if a file is new, to see whether it is still growing.
    fn waiting(&mut self) -> Result<Vec<String>, Failure> {
        let found = self.look()?;
        if let Some(newest) = found.last() {
            thread::sleep(QUIET.saturating_sub(newest.modified.elapsed().unwrap_or_default()));
        }
        self.listed.clear();
        let mut handles = vec![];
        for file in found {
            let handle = name(&file.path);
            if file.still_holds()? && !self.listed.contains_key(&handle) {
                self.listed.insert(handle.clone(), file);
                handles.push(handle);
            }
        }
        Ok(handles)
    }

    fn fetch(&mut self, handle: &str) -> Result<Vec<u8>, Failure> {
        let (file, mut message) = (self.listed(handle)?, vec![]);
        check_size(file.size_bytes)?;
        File::open(&file.path)?.take(file.size_bytes).read_to_end(&mut message)?;
        file.confirm().map(|()| message)
    }

    fn mark_done(&mut self, handle: &str) -> Result<(), Failure> {
        let file = self.listed(handle)?;
        if !file.path.try_exists()? {
            return Ok(());
        }
        file.confirm()?;
        let place = self.reserve(handle)?;
        Ok(fs::rename(&file.path, &place).or_else(|error| fs::remove_file(&place).and(Err(error)))?)
    }

    fn check(&mut self) -> Vec<Check> {
        let (health, detail) = match self.look() {
            Ok(_) if fs::metadata(&self.path).is_ok_and(|folder| folder.permissions().readonly()) => {
                (Health::Failed, "the folder is read-only, so no message could be moved to done/".into())
            }
            Ok(found) => (Health::Ok, format!("{} waiting in {}", found.len(), self.path.display())),
            Err(failure) => (Health::Failed, failure.message),
        };
        vec![Check::new("inbox folder", health, detail)]
    }
}

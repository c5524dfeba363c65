//! Reading and writing the crate's files.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::Path;

use serde::Serialize;
use serde_json::{Map, Value};

use crate::{Error, Result};

/// How the name of a file starts while it is being written.
pub(crate) const PARTIAL_PREFIX: &str = ".partial-";

/// The largest JSON file that is read: a network of about ten million weights.
const MAX_JSON_BYTES: u64 = 256 << 20;

/// Replaces the file at `path`. Whatever goes wrong, it holds either all the old bytes or all the new.
pub(crate) fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    let folder = folder.unwrap_or(Path::new("."));
    let write = || {
        // `File::create_new` gives the usual permissions, where a temporary file would be private.
        let mut partial = tempfile::Builder::new()
            .prefix(PARTIAL_PREFIX)
            .make_in(folder, |path| File::create_new(path))?;
        partial.as_file_mut().write_all(bytes)?;
        partial.as_file().sync_all()?;
        partial.persist(path)?;
        Ok(())
    };
    write().map_err(Error::io("write", path))
}

/// Creates a folder and its parents, if they are missing.
pub(crate) fn create_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).map_err(Error::io("create the folder", path))
}

/// The kind of a JSON file, and the newest version of it that this release knows.
pub(crate) struct JsonFormat {
    pub name: &'static str,
    pub version: u64,
}

impl JsonFormat {
    /// Writes the fields of `content` after `format` and `version`.
    pub(crate) fn write(&self, path: &Path, content: &impl Serialize) -> Result<()> {
        #[derive(Serialize)]
        struct Marked<'a, T> {
            format: &'a str,
            version: u64,
            #[serde(flatten)]
            content: T,
        }
        let marked = Marked { format: self.name, version: self.version, content };
        let mut bytes =
            serde_json::to_vec(&marked).map_err(|error| Error::format(path.display(), error))?;
        bytes.push(b'\n');
        write_atomically(path, &bytes)
    }

    /// Reads the other fields. A file that leaves out the two marks, as one from a script may, is
    /// taken for version 1 of this format.
    pub(crate) fn read(&self, path: &Path) -> Result<Map<String, Value>> {
        let refuse = |problem: String| Error::format(path.display(), problem);
        let file = File::open(path).map_err(Error::io("read", path))?;
        let mut text = String::new();
        file.take(MAX_JSON_BYTES + 1).read_to_string(&mut text).map_err(Error::io("read", path))?;
        if text.len() as u64 > MAX_JSON_BYTES {
            return Err(refuse(format!(
                "it is larger than the limit of {} MB",
                MAX_JSON_BYTES >> 20
            )));
        }
        let mut fields: Map<String, Value> =
            serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|error| {
                refuse(format!("it is damaged, or no {} file: {error}", self.name))
            })?;
        if let Some(name) = fields.remove("format").filter(|name| name != self.name) {
            return Err(refuse(format!("expected the format \"{}\", got {name}", self.name)));
        }
        let version = fields.remove("version").unwrap_or(1.into());
        match version.as_u64() {
            Some(version) if version > self.version => {
                Err(refuse(newer_version(version, self.version)))
            }
            Some(1..) => Ok(fields),
            _ => Err(refuse(format!("`version` must be a whole number from 1, got {version}"))),
        }
    }
}

/// What is wrong with a file from a later release.
pub(crate) fn newer_version(found: u64, known: u64) -> String {
    format!("its format version is {found}, and this release reads up to {known}; upgrade ethogram")
}

/// A name with nothing in it that a file system could take for a path, or fold.
pub(crate) fn folder_name(name: &str) -> String {
    let safe = |letter: char| {
        if letter.is_alphanumeric() || "+-.=".contains(letter) { letter } else { '_' }
    };
    let name: String = name.to_lowercase().chars().map(safe).take(50).collect();
    if name.starts_with(char::is_alphanumeric) { name } else { format!("_{name}") }
}

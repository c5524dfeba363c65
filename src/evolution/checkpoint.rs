//! The checkpoint file: a mark, a version, a length and a CRC-32, and then the run in MessagePack.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::run::{Run, SavedRun};
use crate::files::{newer_version, write_atomically};
use crate::{Error, Result, Settings, State};

const MARK: &[u8] = b"ethogram checkpoint\n";
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub(super) struct Checkpoint {
    /// With the seed. A resume must have the same.
    settings: Settings,
    /// The wall time of the training so far.
    pub seconds: f64,
    run: SavedRun,
}

impl Checkpoint {
    pub(super) fn of(run: &Run, seconds: f64) -> Result<Self> {
        Ok(Self { settings: run.identity()?, seconds, run: run.save()? })
    }

    /// Makes `run` go on from here, unless it is another run than the one in `folder`.
    pub(super) fn restore(self, run: &mut Run, folder: &Path) -> Result<()> {
        if let Some([setting, saved, now]) = self.settings.first_difference(&run.identity()?) {
            let folder = folder.display();
            return Err(Error::usage(format!(
                "cannot resume {folder}: `{setting}` was {saved} and is now {now}"
            )));
        }
        run.restore(self.run)
    }

    pub(super) fn write(&self, path: &Path) -> Result<()> {
        let State(mut bytes) = State::encode(self)?;
        let (length, checksum) = (bytes.len() as u64, crc32fast::hash(&bytes));
        let header = [MARK, &VERSION.to_le_bytes(), &length.to_le_bytes(), &checksum.to_le_bytes()];
        bytes.splice(..0, header.concat());
        write_atomically(path, &bytes)
    }

    pub(super) fn read(path: &Path) -> Result<Self> {
        let refuse = |problem: &str| Error::format(path.display(), problem);
        let mut file = File::open(path).map_err(Error::io("read", path))?;
        let mut next = |count: u64| {
            let mut bytes = Vec::new();
            file.by_ref()
                .take(count)
                .read_to_end(&mut bytes)
                .map_err(Error::io("read", path))
                .map(|_| bytes)
        };
        if !MARK.starts_with(&next(MARK.len() as u64)?) {
            return Err(refuse("it is not an ethogram checkpoint"));
        }
        let cut_off = || refuse("the checkpoint is cut off");
        let version = u32::from_le_bytes(next(4)?.try_into().map_err(|_| cut_off())?);
        if version > VERSION {
            return Err(refuse(&newer_version(version.into(), VERSION.into())));
        }
        let length = u64::from_le_bytes(next(8)?.try_into().map_err(|_| cut_off())?);
        let checksum = u32::from_le_bytes(next(4)?.try_into().map_err(|_| cut_off())?);
        let content = next(length.saturating_add(1))?;
        if (content.len() as u64) < length {
            return Err(cut_off());
        }
        if version == 0 || content.len() as u64 > length || crc32fast::hash(&content) != checksum {
            return Err(refuse("the checkpoint is damaged: it does not match its checksum"));
        }
        State(content).decode().map_err(|error| refuse(&error.to_string()))
    }
}

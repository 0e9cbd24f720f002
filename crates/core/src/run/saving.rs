//! Writing the `.evotab` file. A search's state can be most of a run's memory, so it is streamed.

use super::checkpoint::header;
use super::learner::Learned;
use super::{Phase, Run};
use crate::method::persist::{Written, encode};
use rmp::encode::{write_bin_len, write_map_len};
use serde::Serialize;
use serde_bytes::Bytes;
use std::io::{self, BufWriter, Write};
use xxhash_rust::xxh64::Xxh64;

/// Passes bytes on, and keeps their checksum.
struct Summed<W>(W, Xxh64);

impl<W: Write> Write for Summed<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.1.update(bytes);
        self.0.write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

struct Counted(usize);

impl Write for Counted {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 += bytes.len();
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn field(out: &mut dyn Write, name: &str, value: &impl Serialize) -> Written {
    encode(&name, out)?;
    encode(value, out)
}

struct Saving<'a> {
    run: &'a Run,
    learned: Learned<'static>,
    method_bytes: usize,
}

impl<'a> Saving<'a> {
    fn of(run: &'a Run) -> Self {
        let learned = run.learner.learned();
        let mut counted = Counted(learned.method.len());
        if let Some(method) = run.learner.method() {
            method.write(&mut counted).expect("counting cannot fail");
        }
        Self { run, learned, method_bytes: counted.0 }
    }

    fn write_learned(&self, out: &mut impl Write) -> Written {
        write_map_len(out, 4)?;
        encode(&"method", out)?;
        match self.run.learner.method() {
            Some(method) => {
                write_bin_len(out, self.method_bytes as u32)?;
                method.write(out)?;
            }
            None => encode(&Bytes::new(&self.learned.method), out)?,
        }
        field(out, "filters", &self.learned.filters)?;
        field(out, "probes", &self.learned.probes)?;
        field(out, "replay", &Bytes::new(&self.learned.replay))
    }

    fn write_contents(&self, out: &mut impl Write) -> Written {
        let run = self.run;
        let unvalidated = if let Phase::Validating(it) = &run.phase { Some(&it.0) } else { None };
        write_map_len(out, 12)?;
        field(out, "link", &run.spec.saved_link())?;
        field(out, "iteration", &run.iteration)?;
        field(out, "steps", &run.steps)?;
        field(out, "episodes", &run.episodes)?;
        field(out, "fingerprint", &run.fingerprint.0)?;
        field(out, "seconds", &run.seconds())?;
        encode(&"learned", out)?;
        self.write_learned(out)?;
        field(out, "keeper", &run.tracker)?;
        field(out, "unvalidated", &unvalidated)?;
        field(out, "history", &run.history)?;
        field(out, "timeline", &run.timeline)?;
        field(out, "glimpse", &run.last_frame())
    }

    fn write(&self, file: &mut dyn Write) -> io::Result<()> {
        let mut out = BufWriter::new(Summed(&mut *file, Xxh64::new(0)));
        out.write_all(&header())?;
        self.write_contents(&mut out).map_err(|error| match error {
            rmp_serde::encode::Error::InvalidValueWrite(cause) => cause.into(),
            other => io::Error::other(other),
        })?;
        let checksum = out.into_inner().map_err(io::IntoInnerError::into_error)?.1.digest();
        file.write_all(&checksum.to_le_bytes())
    }
}

impl Run {
    /// The whole run as an `.evotab` file, which the page and the command line also read.
    /// An iteration that is under way is played again after loading, to the same bits.
    pub fn save(&self) -> Vec<u8> {
        let saving = Saving::of(self);
        let (state, mut file) = (saving.method_bytes + saving.learned.replay.len(), Vec::new());
        if state > 1 << 20 {
            // Doubling a file this large as it grows would not fit in a tab.
            file.reserve_exact(state + self.spec.past_memory() as usize);
        }
        saving.write(&mut file).expect("writing to memory cannot fail");
        file
    }

    pub fn save_to(&self, file: &mut dyn Write) -> io::Result<()> {
        Saving::of(self).write(file)
    }
}

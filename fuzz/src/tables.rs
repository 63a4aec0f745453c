//! Tables whose bytes are wrong and whose checksums are right.

use std::fs;
use std::path::{Path, PathBuf};

use hindsolve::Solve;
use hindsolve_engine::Settings;
use hindsolve_storage::{Access, Entry, Folder, Locking, SegmentId, SegmentWriter, Store};
use tempfile::TempDir;

use crate::asking::{ask, count};
use crate::edits::{edited, rewrapped};

pub(crate) const GOLDEN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../crates/engine/tests/golden");
/// A larger table is too slow to count.
const MOST_BYTES_COUNTED: usize = 32 << 10;

/// Sound tables, each in a folder that may be spoilt and mended.
pub struct Tables {
    samples: Vec<Sample>,
    _scratch: TempDir,
}

struct Sample {
    folder: Folder,
    segments: Vec<(SegmentId, Vec<u8>)>,
    entries: Vec<Entry>,
}

impl Tables {
    /// These solves, in today's encodings, and the released tables whose names start with one of `golden`. A solve
    /// that makes a book is also packed, which lists its plies.
    pub fn new(solves: &[Solve], golden: &[&str]) -> Self {
        let scratch = tempfile::tempdir().expect("a scratch folder");
        let mut sources: Vec<PathBuf> =
            fs::read_dir(GOLDEN).expect(GOLDEN).map(|it| it.expect(GOLDEN).path()).collect();
        sources.retain(|path| {
            golden.iter().any(|name| path.strip_prefix(GOLDEN).is_ok_and(|it| it.to_string_lossy().starts_with(name)))
        });
        sources.sort();
        for (number, solve) in solves.iter().enumerate() {
            let [folder, packed] = ["solved", "packed"].map(|name| scratch.path().join(format!("{name}-{number}")));
            let table = solve.run(&folder).expect("a solve");
            sources.push(folder);
            if let Some(store) = table.store().filter(|_| table.last_kept_ply().is_some()) {
                let problem = hindsolve::Registry::builtin().problem_of(store).expect("a game");
                let kept = hindsolve_engine::Request { distance: true, ..Default::default() };
                problem.pack(store, &packed, &kept, &Settings::default()).expect("a pack");
                sources.push(packed);
            }
        }
        let copy = |(number, source): (usize, &PathBuf)| Sample::copy(source, &scratch.path().join(number.to_string()));
        Self { samples: sources.iter().enumerate().map(copy).collect(), _scratch: scratch }
    }

    /// The first two bytes choose a segment, and the rest are [`edited`] into its payload. An eighth of the choices
    /// also have the table counted.
    pub fn spoil_segment(&self, input: &[u8]) {
        let [table, segment, edits @ ..] = input else { return };
        let sample = &self.samples[usize::from(*table) % self.samples.len()];
        let (id, payload) = &sample.segments[usize::from(*segment) % sample.segments.len()];
        let spoilt = sample.write(*id, &edited(payload, edits));
        ask(sample.folder.store().path());
        if segment >> 5 == 7 && sample.segments.iter().map(|(_, it)| it.len()).sum::<usize>() <= MOST_BYTES_COUNTED {
            let _ = sample.count(&spoilt);
        }
        sample.write(*id, payload);
    }

    /// The first byte chooses a table, and the rest are [`edited`] into its plan. The segments follow the new plan.
    pub fn spoil_plan(&self, input: &[u8]) {
        let [table, edits @ ..] = input else { return };
        let sample = &self.samples[usize::from(*table) % self.samples.len()];
        let sound = fs::read(sample.folder.store().path().join("plan")).expect("a plan");
        let (spoilt, whole) = (tempfile::tempdir().expect("a folder"), tempfile::tempdir().expect("a folder"));
        fs::write(spoilt.path().join("plan"), rewrapped(&sound, edits)).expect("a plan is written");
        let Ok(store) = Store::open(spoilt.path(), Access::Mapped) else { return };
        let Ok(folder) = Folder::claim(whole.path(), store.plan(), Locking::NoLock) else { return };
        Sample::new(folder, sample.segments.clone());
        ask(whole.path());
    }
}

impl Sample {
    fn new(folder: Folder, segments: Vec<(SegmentId, Vec<u8>)>) -> Self {
        let sample = Self { folder, segments, entries: Vec::new() };
        Self { entries: sample.segments.iter().map(|(id, payload)| sample.write(*id, payload)).collect(), ..sample }
    }

    /// With no manifest, a segment need only agree with its own checksums.
    fn copy(source: &Path, path: &Path) -> Self {
        let store = Store::open(source, Access::Mapped).expect("a table");
        let read = |name: String| {
            let parts: Vec<&str> = name.leak().trim_end_matches(".seg").split('-').collect();
            let id = SegmentId::kept(parts[0], parts[1].parse().expect("a layer"), parts[2].parse().expect("an index"));
            (id, store.segment(id).and_then(|segment| Ok(segment.all()?.to_vec())).expect("a segment"))
        };
        let segments = store.segment_names().expect("segments").into_iter().map(read).collect();
        let sample = Self::new(Folder::claim(path, store.plan(), Locking::NoLock).expect("a folder"), segments);
        assert!(ask(path) > 0, "the copy of {} answers nothing", source.display());
        sample
    }

    /// Counts the table, which has a manifest for that long.
    fn count(&self, spoilt: &Entry) -> hindsolve::Result<()> {
        let entries = self.entries.iter().map(|entry| if entry.name == spoilt.name { spoilt } else { entry });
        self.folder.finish(entries.cloned().collect()).expect("a manifest is written");
        let counted = count(self.folder.store().path());
        fs::remove_file(self.folder.store().path().join("manifest")).expect("the manifest is removed");
        counted
    }

    fn write(&self, id: SegmentId, payload: &[u8]) -> Entry {
        let mut writer = SegmentWriter::create(self.folder.store(), id, 0).expect("a segment is begun");
        writer.append(payload).expect("a segment is written");
        self.folder.commit(&writer.finish().expect("a segment is finished")).expect("a segment is named")
    }
}

//! Tables whose bytes are wrong and whose checksums are right. They may give wrong values, but only errors otherwise.

use std::fs;
use std::path::{Path, PathBuf};

use hindsolve::Solve;
use hindsolve_query::{OpenOptions, Table};
use hindsolve_storage::{Access, Folder, Locking, SegmentId, SegmentWriter, Store};
use tempfile::TempDir;
use xxhash_rust::xxh3::xxh3_64;

const GOLDEN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../crates/engine/tests/golden");
const WALKS: usize = 8;
const LONGEST_WALK: usize = 20;

/// Sound tables, each in a folder that may be spoilt and mended.
pub struct Tables {
    samples: Vec<Sample>,
    _scratch: TempDir,
}

struct Sample {
    folder: Folder,
    segments: Vec<(SegmentId, Vec<u8>)>,
}

impl Tables {
    /// These solves, in today's encodings, and the released tables whose names start with one of `golden`.
    pub fn new(solves: &[Solve], golden: &[&str]) -> Self {
        let scratch = tempfile::tempdir().expect("a scratch folder");
        let mut sources: Vec<PathBuf> =
            fs::read_dir(GOLDEN).expect(GOLDEN).map(|it| it.expect(GOLDEN).path()).collect();
        sources.retain(|path| {
            golden.iter().any(|name| path.strip_prefix(GOLDEN).is_ok_and(|it| it.to_string_lossy().starts_with(name)))
        });
        sources.sort();
        for (number, solve) in solves.iter().enumerate() {
            sources.push(scratch.path().join(format!("solved-{number}")));
            solve.clone().run(&sources[sources.len() - 1]).expect("a solve");
        }
        let copy = |(number, source): (usize, &PathBuf)| Sample::copy(source, &scratch.path().join(number.to_string()));
        Self { samples: sources.iter().enumerate().map(copy).collect(), _scratch: scratch }
    }

    /// The first two bytes choose a segment, and the rest are [`edited`] into its payload.
    pub fn spoil_segment(&self, input: &[u8]) {
        let [table, segment, edits @ ..] = input else { return };
        let sample = &self.samples[usize::from(*table) % self.samples.len()];
        let (id, payload) = &sample.segments[usize::from(*segment) % sample.segments.len()];
        sample.write(*id, &edited(payload, edits));
        ask(sample.folder.store().path());
        sample.write(*id, payload);
    }

    /// The first byte chooses a table, and the rest are [`edited`] into its plan. The segments follow the new plan.
    pub fn spoil_plan(&self, input: &[u8]) {
        const HEAD: usize = 12;
        let [table, edits @ ..] = input else { return };
        let sample = &self.samples[usize::from(*table) % self.samples.len()];
        let sound = fs::read(sample.folder.store().path().join("plan")).expect("a plan");
        let mut plan = [&sound[..HEAD], &edited(&sound[HEAD..sound.len() - 8], edits)].concat();
        plan.extend(xxh3_64(&plan).to_le_bytes());
        let (spoilt, whole) = (tempfile::tempdir().expect("a folder"), tempfile::tempdir().expect("a folder"));
        fs::write(spoilt.path().join("plan"), plan).expect("a plan is written");
        let Ok(store) = Store::open(spoilt.path(), Access::Mapped) else { return };
        let Ok(folder) = Folder::claim(whole.path(), store.plan(), Locking::NoLock) else { return };
        let copy = Sample { folder, segments: Vec::new() };
        sample.segments.iter().for_each(|(id, payload)| copy.write(*id, payload));
        ask(whole.path());
    }
}

impl Sample {
    /// With no manifest, a segment need only agree with its own checksums.
    fn copy(source: &Path, path: &Path) -> Self {
        let store = Store::open(source, Access::Mapped).expect("a table");
        let read = |name: String| {
            let parts: Vec<&str> = name.leak().trim_end_matches(".seg").split('-').collect();
            let id = SegmentId::kept(parts[0], parts[1].parse().expect("a layer"), parts[2].parse().expect("an index"));
            (id, store.segment(id).and_then(|segment| Ok(segment.all()?.to_vec())).expect("a segment"))
        };
        let segments = store.segment_names().expect("segments").into_iter().map(read).collect();
        let sample = Self { folder: Folder::claim(path, store.plan(), Locking::NoLock).expect("a folder"), segments };
        sample.segments.iter().for_each(|(id, payload)| sample.write(*id, payload));
        assert!(ask(path) > 0, "the copy of {} answers nothing", source.display());
        sample
    }

    fn write(&self, id: SegmentId, payload: &[u8]) {
        let mut writer = SegmentWriter::create(self.folder.store(), id, 0).expect("a segment is begun");
        writer.append(payload).expect("a segment is written");
        self.folder.commit(&writer.finish().expect("a segment is finished")).expect("a segment is named");
    }
}

/// Each four bytes are an edit: what to do, a place, and a byte. Headers lie at one end or the other.
fn edited(sound: &[u8], edits: &[u8]) -> Vec<u8> {
    let mut bytes = sound.to_vec();
    for &[action, low, high, byte] in edits.as_chunks().0 {
        let distance = if action & 8 == 0 { usize::from(low) } else { u16::from_le_bytes([low, high]).into() };
        let Some(distance) = distance.checked_rem(bytes.len()) else { break };
        let at = if action & 16 == 0 { distance } else { bytes.len() - 1 - distance };
        match action % 8 {
            0 => bytes.truncate(at),
            1 => bytes.insert(at, byte),
            2 => bytes[at..].iter_mut().take(8).for_each(|old| *old = byte),
            3 | 4 => bytes[at] ^= 1 << (byte % 8),
            _ => bytes[at] = byte,
        }
    }
    bytes
}

/// Asks about the positions of a few random games, and counts the answers.
fn ask(folder: &Path) -> usize {
    OpenOptions::new().open(folder).map_or(0, |table| (0..WALKS as u64).map(|seed| walk(&table, seed)).sum())
}

fn walk(table: &Table, seed: u64) -> usize {
    let mut random = fastrand::Rng::with_seed(seed);
    let first = table.start().or_else(|| table.random_position(&mut random).ok()?);
    let positions = std::iter::successors(first, |position| table.successor(position, random.u64(..)).ok()?);
    positions.take(LONGEST_WALK).filter(|position| table.probe(position).is_ok()).count()
}

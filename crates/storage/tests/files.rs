//! Every way that a file can go wrong is an error that names it.

use std::fs;
use std::path::Path;

use hindsolve_storage::{Access, ErrorKind, Folder, Locking, Plan, Result, SegmentId, SegmentWriter, Store};

const BOTH: [Access; 2] = [Access::Mapped, Access::Positioned { cache_bytes: 1 << 20 }];

fn plan(game: &str) -> Plan {
    Plan { game: game.into(), method: "test".into(), rules_version: 1, ..Plan::default() }.with_choice("cuts", [1, 2])
}

fn id(index: u64) -> SegmentId {
    SegmentId::kept("values", 0, index)
}

fn payload(length: usize) -> Vec<u8> {
    (0..length).map(|at| (at * 31 + at / 251) as u8).collect()
}

fn write_table(path: &Path, game: &str, lengths: &[usize]) {
    let folder = Folder::claim(path, &plan(game), Locking::Lock).unwrap();
    let write = |(index, &length)| {
        let mut writer = SegmentWriter::create(folder.store(), id(index), 0).unwrap();
        payload(length).chunks(1000).for_each(|chunk| writer.append(chunk).unwrap());
        folder.commit(&writer.finish().unwrap()).unwrap()
    };
    folder.finish((0..).zip(lengths).map(write).collect()).unwrap();
}

fn check_everything(path: &Path) -> Result<()> {
    let store = Store::open(path, Access::Mapped)?;
    store.segment_names()?.iter().try_for_each(|name| store.verify(name).map(drop))
}

#[test]
fn ranges_read_back_across_blocks_by_map_and_by_positioned_reads() {
    let folder = tempfile::tempdir().unwrap();
    let lengths = [0, 1, 4095, 4096, 4097, 300_000];
    write_table(folder.path(), "a", &lengths);
    for access in BOTH {
        let store = Store::open(folder.path(), access).unwrap();
        for (index, length) in (0..).zip(lengths) {
            let (segment, expected) = (store.segment(id(index)).unwrap(), payload(length));
            for (start, end) in [(length / 2, length / 2), (length / 3, length / 2), (length, length), (0, length)] {
                assert_eq!(*segment.bytes(start as u64..end as u64).unwrap(), expected[start..end]);
            }
            assert!(segment.bytes(0..length as u64 + 1).is_err() && segment.u64_at(u64::MAX - 3).is_err());
        }
    }
}

#[test]
fn any_flipped_bit_or_cut_in_any_file_is_damage_that_names_the_file() {
    let folder = tempfile::tempdir().unwrap();
    write_table(folder.path(), "a", &[100]);
    for name in ["plan", "manifest", &id(0).file_name()] {
        let path = folder.path().join(name);
        let sound = fs::read(&path).unwrap();
        for at in 0..sound.len() {
            let mut flipped = sound.clone();
            flipped[at] ^= 1 << (at % 8);
            for bytes in [&flipped, &sound[..at]] {
                fs::write(&path, bytes).unwrap();
                let error = check_everything(folder.path()).unwrap_err();
                assert_eq!((error.kind(), error.file()), (ErrorKind::Damaged, Some(&*path)), "byte {at}: {error}");
            }
        }
        fs::write(&path, sound).unwrap();
    }
    check_everything(folder.path()).unwrap();
}

#[test]
fn a_bad_block_is_refused_every_time_and_its_neighbours_still_read() {
    let folder = tempfile::tempdir().unwrap();
    write_table(folder.path(), "a", &[400_000]);
    let path = folder.path().join(id(0).file_name());
    let mut bytes = fs::read(&path).unwrap();
    bytes[64 * 4096] ^= 1;
    fs::write(&path, bytes).unwrap();
    for access in BOTH {
        let segment = Store::open(folder.path(), access).unwrap().segment(id(0)).unwrap();
        for _ in 0..2 {
            assert!(segment.bytes(0..64 * 4096).is_ok() && segment.bytes(65 * 4096..400_000).is_ok());
            assert!(segment.bytes(1..64 * 4096 + 1).is_err() && segment.all().is_err());
        }
    }
}

#[test]
fn a_file_under_another_name_or_from_another_table_is_refused() {
    let (ours, theirs) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    write_table(ours.path(), "a", &[100, 100]);
    write_table(theirs.path(), "b", &[100, 100]);
    let target = ours.path().join(id(0).file_name());
    for impostor in [ours.path().join(id(1).file_name()), theirs.path().join(id(0).file_name())] {
        fs::copy(impostor, &target).unwrap();
        let unfinished = Store::open_unfinished(ours.path()).unwrap();
        assert_eq!(unfinished.segment(id(0)).err().unwrap().file(), Some(&*target));
    }
}

#[test]
fn a_file_cut_after_opening_is_an_error_with_positioned_reads() {
    let folder = tempfile::tempdir().unwrap();
    write_table(folder.path(), "a", &[100_000]);
    let segment = Store::open(folder.path(), BOTH[1]).unwrap().segment(id(0)).unwrap();
    fs::write(folder.path().join(id(0).file_name()), "cut").unwrap();
    assert_eq!(segment.u64_at(50_000).unwrap_err().kind(), ErrorKind::Damaged);
}

#[test]
fn a_folder_takes_one_writer_and_one_table() {
    let folder = tempfile::tempdir().unwrap();
    let claim = |game| Folder::claim(folder.path(), &plan(game), Locking::Lock);
    let first = claim("a").unwrap();
    assert_eq!(claim("a").err().unwrap().kind(), ErrorKind::Locked);
    drop(first);
    assert!(claim("b").err().unwrap().to_string().contains("holds another table: a"));
    claim("a").unwrap();
}

#[test]
fn a_lost_plan_is_written_again_only_for_the_table_that_the_segments_prove() {
    let folder = tempfile::tempdir().unwrap();
    write_table(folder.path(), "a", &[100]);
    fs::remove_file(folder.path().join("plan")).unwrap();
    assert_eq!(Folder::claim(folder.path(), &plan("b"), Locking::Lock).err().unwrap().kind(), ErrorKind::BadRequest);
    Folder::claim(folder.path(), &plan("a"), Locking::Lock).unwrap();
    check_everything(folder.path()).unwrap();
}

fn packed(folder: &Path, game: &str, lengths: &[usize]) -> (Store, std::path::PathBuf) {
    write_table(&folder.join(game), game, lengths);
    let (store, file) = (Store::open(&folder.join(game), Access::Mapped).unwrap(), folder.join(format!("{game}.pack")));
    store.pack(&file, &folder.join("partial"), &|_| Ok(())).unwrap();
    (store, file)
}

#[test]
fn a_pack_reads_as_its_folder_from_a_file_and_from_memory() {
    let (folder, lengths) = (tempfile::tempdir().unwrap(), [5000, 0, 1, 300_000]);
    let (source, file) = packed(folder.path(), "a", &lengths);
    let in_memory = Store::from_memory("built in", fs::read(&file).unwrap().leak()).unwrap();
    let owned = Store::from_bytes("read", fs::read(&file).unwrap().into()).unwrap();
    for store in BOTH.map(|access| Store::open(&file, access).unwrap()).into_iter().chain([in_memory, owned]) {
        assert_eq!((store.plan(), store.manifest()), (source.plan(), source.manifest()));
        assert_eq!(store.table_bytes().unwrap(), fs::metadata(&file).unwrap().len());
        for (index, length) in (0..).zip(lengths) {
            assert_eq!(*store.segment(id(index)).unwrap().all().unwrap(), payload(length));
        }
        assert_eq!(store.segment(id(9)).err().unwrap().kind(), ErrorKind::Damaged);
    }
}

#[test]
fn any_flipped_bit_cut_or_addition_in_a_pack_is_an_error_that_names_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let (_, file) = packed(folder.path(), "a", &[100, 30]);
    let sound = fs::read(&file).unwrap();
    for at in 0..sound.len() {
        let mut flipped = sound.clone();
        flipped[at] ^= 1 << (at % 8);
        for bytes in [&flipped, &sound[..at], &[&sound, &sound[at..]].concat()] {
            fs::write(&file, bytes).unwrap();
            let error = check_everything(&file).unwrap_err();
            let is_pack = bytes.starts_with(b"HINDPACK");
            assert_eq!((error.kind() == ErrorKind::Damaged, error.file()), (is_pack, Some(&*file)), "{at}: {error}");
        }
    }
}

#[test]
fn packing_replaces_only_its_own_table_and_never_copies_damage() {
    let folder = tempfile::tempdir().unwrap();
    let [(ours, file), (_, other)] = ["a", "b"].map(|game| packed(folder.path(), game, &[100]));
    let notes = folder.path().join("notes");
    fs::write(&notes, "mine").unwrap();
    fs::write(&other, &fs::read(&other).unwrap()[..200]).unwrap();
    let work = tempfile::tempdir().unwrap();
    let partial = work.path().join("partial");
    for taken in [&other, &notes, folder.path()] {
        assert_eq!(ours.pack(taken, &partial, &|_| Ok(())).unwrap_err().kind(), ErrorKind::BadRequest);
    }
    ours.pack(&file, &partial, &|_| Ok(())).unwrap();
    let segment = ours.path().join(id(0).file_name());
    fs::write(&segment, [&[1], &fs::read(&segment).unwrap()[1..]].concat()).unwrap();
    assert_eq!(ours.pack(&file, &partial, &|_| Ok(())).unwrap_err().file(), Some(&*segment));
    check_everything(&file).unwrap();
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 5);
}

#[test]
fn a_cache_keeps_an_item_that_is_a_sixth_of_its_size() {
    #[derive(Clone)]
    struct Itself;
    impl quick_cache::Weighter<u8, u64> for Itself {
        fn weight(&self, _: &u8, bytes: &u64) -> u64 {
            *bytes
        }
    }
    for bytes in [1 << 20, 128 << 20, 4 << 30] {
        let cache = hindsolve_storage::cache_of(bytes, 1 << 16, Itself);
        cache.insert(0, bytes / 6);
        assert_eq!(cache.get(&0), Some(bytes / 6));
    }
}

//! Tables whose checksums are right and whose bytes are wrong, as fuzzing has found them.

use std::iter;

use hindsolve_games::{Key, Layer};
use hindsolve_storage::{Access, Folder, Locking, Result, SegmentId, SegmentWriter, Store};
use hindsolve_tablebase::enumerate::Code;
use hindsolve_tablebase::enumerate::by_key::{Address, CONTENTS, Contents, write_segment};

use crate::support::Desk;

/// A table `t` of Dots and Boxes that holds one key, and says that it holds `count`.
fn with_one_key(key: u128, count: u64) -> Desk {
    let desk = Desk::new();
    desk.ok("solve dots:1x1 -o sound");
    let sound = Store::open(&desk.path("sound"), Access::Mapped).unwrap();
    let folder = Folder::claim(&desk.path("t"), sound.plan(), Locking::NoLock).unwrap();
    let write = |id: SegmentId, fill: &dyn Fn(&mut SegmentWriter) -> Result<()>| {
        let mut writer = SegmentWriter::create(folder.store(), id, 0).unwrap();
        fill(&mut writer).unwrap();
        folder.commit(&writer.finish().unwrap()).unwrap()
    };
    let (address, mut contents) = (Address { layer: Layer(0), key: Key(key) }, Contents::default());
    contents.push(address, count);
    let values =
        write(contents.extents()[0].id, &|out| write_segment(iter::once((address, Code::DRAW)), sound.plan(), out));
    folder.finish(vec![write(CONTENTS, &|out| contents.write(out)), values]).unwrap();
    desk
}

#[test]
fn a_stored_key_that_the_game_cannot_unpack_is_an_error() {
    let desk = with_one_key(1 << 13, 1);
    for request in ["stats t", "export t", "verify t --deep"] {
        let run = desk.run(request);
        assert!(run.status == Some(1) && run.err.contains("too wide for dots:1x1"), "{request}: {run:?}");
    }
}

#[test]
fn no_room_is_taken_for_positions_that_a_segment_cannot_hold() {
    with_one_key(0, 1 << 24).fails("stats t", 1, "too short for the positions");
}

//! The hot loops of the `diagram` method: a whole small solve on one thread, and the encoding.

use std::hint::black_box;
use std::path::Path;

use criterion::{Criterion, Throughput};
use hindsolve_engine::diagram::ByDiagram;
use hindsolve_engine::{Request, Resources, Settings};
use hindsolve_games::connect::Connect;
use hindsolve_storage::Store;
use hindsolve_tablebase::diagram::{Instructions, Layout, decode, encode, encoded};

fn solve(game: &Connect, folder: &Path) -> Store {
    let settings = Settings { resources: Resources { threads: 1, ..Resources::default() }, ..Settings::default() };
    hindsolve_engine::solve(&ByDiagram, game, &Request::default(), folder, &settings)
        .expect("the board is solved")
        .store
}

fn hot_loops(criterion: &mut Criterion) {
    const PLY: usize = 19;
    let game = Connect::new(6, 4, 4).expect("a legal board");
    let new_folder = || tempfile::tempdir().expect("a temporary folder");
    let mut group = criterion.benchmark_group("connect:6x4");
    group.sample_size(10).bench_function("solve", |bencher| bencher.iter(|| solve(&game, new_folder().path())));

    let folder = new_folder();
    let store = solve(&game, folder.path());
    let layout = Layout::read(&game, store.plan()).expect("the plan is sound");
    let segment = store.segment(layout.value_files(PLY).next().expect("a ply has a file")).expect("the segment opens");
    let stored = layout.ranks(PLY, 0).filter_map(|slot| encoded(&segment, slot).ok());
    let bytes = stored.max_by_key(|bytes| bytes.len()).expect("the ply has diagrams");

    let instructions = Instructions::best();
    let diagram = decode(&bytes, PLY, instructions).expect("the diagram decodes");
    group.throughput(Throughput::Elements(diagram.nodes.len() as u64));
    group.bench_function("encode", |bencher| bencher.iter(|| encode(black_box(&diagram), instructions)));
    group.bench_function("decode", |bencher| bencher.iter(|| decode(black_box(&bytes), PLY, instructions)));
    group.finish();
}

fn main() {
    hot_loops(&mut Criterion::default().configure_from_args());
}

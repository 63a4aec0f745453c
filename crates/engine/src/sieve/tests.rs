//! Forces on small bars the cuts and instructions that only large bars or other processors would get.

use std::path::Path;

use hindsolve_games::{Game, Key};
use hindsolve_tablebase::instructions::Portable;
use hindsolve_tablebase::sieve::{List, Losing, elias_fano, segment_id};

use super::*;
use crate::{Settings, solve};

struct Forced(Cut, Instructions);

impl Method<Chomp> for Forced {
    fn about(&self) -> &'static About {
        Sieve.about()
    }

    fn plan(&self, game: &Chomp, request: &Request) -> Result<Plan> {
        self.0.record(request.plan(game, NAME, ENCODING_VERSION), game.ranks())
    }

    fn estimate(&self, _: &Chomp, _: &Request, _: Resources, _: Duration) -> Result<Estimate> {
        Ok(Estimate::default())
    }

    fn solve(&self, game: &Chomp, scheduler: &Scheduler) -> Result<()> {
        solver::solve(game, scheduler, self.1)
    }

    fn count(&self, game: &Chomp, table: &Store, options: &StatsOptions, scheduler: &Scheduler) -> Result<Stats> {
        Sieve.count(game, table, options, scheduler)
    }
}

fn solved(method: &Forced, game: &Chomp, threads: usize, folder: &Path) -> Store {
    // With three threads there is no room to follow chains.
    let memory = if threads == 3 { Resources::OVERHEAD } else { 1 << 30 };
    let settings = Settings { resources: Resources { threads, memory }, force: true, ..Settings::default() };
    solve(method, game, &Request::default(), folder, &settings).unwrap().store
}

/// Whether each rank is losing, by trying every bite. A bite always lowers the rank.
fn by_every_bite(game: &Chomp) -> Vec<bool> {
    let (mut losing, mut bites) = (vec![false], Vec::new());
    for rank in 1..game.ranks().total() {
        let position = game.position(Key(rank.into()));
        bites.clear();
        game.moves(&position, &mut bites);
        losing.push(!bites.iter().any(|&bite| losing[game.key(&game.play(&position, bite)).0 as usize]));
    }
    losing
}

fn assert_holds(game: &Chomp, table: &Store, expected: &[bool], cut: Cut) {
    let stored = Losing::open(game, table).unwrap();
    let wrong = (0..).zip(expected).find(|&(rank, &losing)| stored.contains(rank).unwrap() != losing);
    assert_eq!(wrong, None, "{} cut as {cut:?}", game.spec());
}

#[test]
fn every_cut_and_instruction_set_finds_the_same_losing_positions() {
    let mut random = fastrand::Rng::with_seed(3);
    for (rows, columns) in [(1, 1), (2, 2), (2, 150), (3, 60), (4, 25), (5, 18), (6, 13), (9, 9)] {
        let game = Chomp::new(rows, columns).unwrap();
        let (expected, total) = (by_every_bite(&game), game.ranks().total());
        for (thin, parts) in [(false, 1), (false, 9), (false, 300), (true, 1), (true, 5)] {
            let (unit, step) = (total / parts, total / random.u64(1..4));
            let cut = Cut { thin: thin && rows > 1, unit, step, segment: unit };
            let plan = Forced(cut, Instructions::Portable).plan(&game, &Request::default()).unwrap();
            assert_eq!(plan.choice("units").unwrap().len() as f64, cut.units(game.ranks()));
            let mut digests = Instructions::available().map(|instructions| {
                let folder = tempfile::tempdir().unwrap();
                let table = solved(&Forced(cut, instructions), &game, random.usize(1..5), folder.path());
                assert_holds(&game, &table, &expected, cut);
                table.manifest().unwrap().digest()
            });
            let first = digests.next().unwrap();
            assert!(digests.all(|digest| digest == first), "{} cut as {cut:?}", game.spec());
        }
    }
}

#[test]
fn lost_segments_are_rebuilt_to_the_same_bytes() {
    let (game, mut random) = (Chomp::new(6, 12).unwrap(), fastrand::Rng::with_seed(4));
    let expected = by_every_bite(&game);
    for thin in [false, true] {
        let cut = Cut { thin, unit: 700, step: 900, segment: 0 };
        let (method, folder) = (Forced(cut, Instructions::best()), tempfile::tempdir().unwrap());
        let table = solved(&method, &game, 2, folder.path());
        let layout = Losing::open(&game, &table).unwrap();
        let steps = cut::Schedule::read(table.plan(), layout.layout()).unwrap().steps;
        assert!(steps.len() > 5 && (thin || steps.iter().any(|segments| segments.len() > 1)));
        for threads in 1..4 {
            for segment in (0..layout.layout().segments()).filter(|_| random.bool()) {
                std::fs::remove_file(folder.path().join(segment_id(segment).file_name())).unwrap();
            }
            let repaired = solved(&method, &game, threads, folder.path());
            assert_eq!(repaired.manifest().unwrap().digest(), table.manifest().unwrap().digest());
            assert_holds(&game, &repaired, &expected, cut);
        }
    }
}

#[test]
fn an_unfinished_table_counts_only_what_it_has_whole() {
    let (game, folder) = (Chomp::new(6, 12).unwrap(), tempfile::tempdir().unwrap());
    let (path, work) = (folder.path().join("table"), folder.path().join("work"));
    let method = Forced(Cut { thin: false, unit: 700, step: 5000, segment: 0 }, Instructions::best());
    let options = StatsOptions { bars: true, ..StatsOptions::default() };
    let count = |table: &Store| crate::count(&method, &game, table, &options, &work, &Settings::default()).unwrap();
    let whole = count(&solved(&method, &game, 2, &path));

    std::fs::remove_file(path.join(segment_id(2).file_name())).unwrap();
    let part = count(&Store::open_unfinished(&path).unwrap());
    assert!(whole.complete && !part.complete);
    assert!((1..whole.layers.len()).contains(&part.layers.len()) && whole.layers.starts_with(&part.layers));
    let (all_bars, bars) = (whole.bars.unwrap(), part.bars.unwrap());
    assert!((1..all_bars.len()).contains(&bars.len()) && bars.iter().all(|bar| all_bars.contains(bar)));
}

#[test]
fn every_instruction_set_marks_lists_of_any_density() {
    fn check<L: lanes::Lanes>(lanes: L) {
        let mut random = fastrand::Rng::with_seed(5);
        for width in (0..=22).chain(0..=12) {
            let span = (random.u64(1..3000) << width).min(1 << 26);
            let mut numbers: Vec<u64> = (0..span >> width).map(|_| random.u64(..span)).collect();
            numbers.sort_unstable();
            numbers.dedup();
            let (shape, bytes) = elias_fano::encode(span, &numbers);
            let range = random.u64(..span.div_ceil(2))..span - random.u64(..span.div_ceil(4));
            let mut expected = vec![0; bits::room(span as usize)];
            let mut marked = expected.clone();
            for number in numbers.iter().filter(|number| range.contains(number)) {
                bits::insert(&mut expected, (number - range.start) as usize);
            }
            let (mut run, mut scratch) = (List::fresh(0, shape, &bytes).run(range), lanes::Scratch::default());
            for until in [span / 3, span] {
                inherit::mark(lanes, &mut run, until, &mut scratch, &mut marked);
            }
            assert!(marked == expected, "{shape:?}");
        }
    }
    for instructions in Instructions::available() {
        match instructions {
            Instructions::Portable => check(lanes::Words(Portable)),
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx2(proof) => check(proof),
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx512(_, proof) => check(proof),
        }
    }
}

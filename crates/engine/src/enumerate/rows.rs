//! The rows of `stats`. Each segment is counted into a small file of them, and the files are added up.

use hindsolve_games::{Tally, Value, Verdict};
use hindsolve_storage::{Result, Segment, SegmentId, SegmentWriter, Store};

use crate::{Counts, LayerCounts, Scheduler};

/// Rows sorted by layer. A layer's sides stay in the order in which they were met.
#[derive(Default)]
pub(super) struct Rows(pub Vec<LayerCounts>);

impl Rows {
    /// Where the rows of this segment go.
    pub fn file(segment: SegmentId) -> SegmentId {
        SegmentId::scratch("counts", segment.layer, segment.index)
    }

    /// Refuses to read more of these segments' rows than `--memory` allows.
    pub fn require_room(scheduler: &Scheduler, segments: impl IntoIterator<Item = SegmentId>) -> Result<()> {
        let length = |segment| Ok(scheduler.store().segment(Self::file(segment))?.len());
        let rows = segments.into_iter().map(length).sum::<Result<u64>>()? / (8 * 10);
        scheduler.room_for_report(rows, rows * size_of::<LayerCounts>() as u64).map(drop)
    }

    /// The sum of these segments' files.
    pub fn read(work: &Store, segments: impl IntoIterator<Item = SegmentId>) -> Result<Self> {
        let mut rows = Self::default();
        segments.into_iter().try_for_each(|segment| rows.add_file(&work.segment(Self::file(segment))?))?;
        Ok(rows)
    }

    /// Counts positions that have this verdict, and in which the game may be `over`.
    #[inline]
    pub fn record(&mut self, tally: Tally, verdict: Verdict, over: bool) {
        let of = |value| if verdict.value() == value { tally.positions } else { 0 };
        let counts = Counts { wins: of(Value::Win), draws: of(Value::Draw), losses: of(Value::Loss) };
        let row = self.row(tally.layer, tally.to_move);
        row.counts += counts;
        if over {
            *row.finished.get_or_insert_default() += counts;
        }
        if verdict.value() == Value::Win {
            row.longest_win = row.longest_win.max(verdict.plies_to_end());
        }
        if let Some(margin) = verdict.margin() {
            *row.margins.entry(margin).or_default() += tally.positions;
        }
    }

    pub fn merge(mut self, more: Self) -> Self {
        more.0.into_iter().for_each(|row| self.add(row));
        self
    }

    /// A row is ten numbers, its side's name, and a pair of numbers for each margin. `u64::MAX` stands for no longest win.
    pub fn write(&self, out: &mut SegmentWriter) -> Result<()> {
        for row in &self.0 {
            let side = row.to_move.as_deref().unwrap_or_default();
            out.append_u64s(&[row.layer, row.longest_win.map_or(u64::MAX, u64::from), side.len() as u64])?;
            for Counts { wins, draws, losses } in [row.counts, row.finished.unwrap_or_default()] {
                out.append_u64s(&[wins, draws, losses])?;
            }
            out.append_u64s(&[row.margins.len() as u64])?;
            out.append(side.as_bytes())?;
            row.margins.iter().try_for_each(|(&margin, &positions)| out.append_u64s(&[margin as u64, positions]))?;
        }
        Ok(())
    }

    fn add_file(&mut self, file: &Segment) -> Result<()> {
        let bytes = file.all()?;
        let mut rest = &*bytes;
        while let Some((numbers, after)) = rest.split_first_chunk::<{ 8 * 10 }>() {
            let number = |field: usize| u64::from_le_bytes(numbers.as_chunks().0[field]);
            let counts = |first| Counts { wins: number(first), draws: number(first + 1), losses: number(first + 2) };
            let ((side, after), margins) = (after.split_at(number(2) as usize), 16 * number(9) as usize);
            let words = |pair: &[[u8; 8]]| (u64::from_le_bytes(pair[0]) as i32, u64::from_le_bytes(pair[1]));
            rest = &after[margins..];
            self.add(LayerCounts {
                layer: number(0),
                to_move: (!side.is_empty()).then(|| String::from_utf8_lossy(side).into_owned()),
                counts: counts(3),
                finished: Some(counts(6)),
                longest_win: number(1).try_into().ok(),
                margins: after[..margins].as_chunks().0.chunks(2).map(words).collect(),
            });
        }
        Ok(())
    }

    fn add(&mut self, other: LayerCounts) {
        let row = self.row(other.layer, other.to_move.as_deref());
        row.counts += other.counts;
        *row.finished.get_or_insert_default() += other.finished.unwrap_or_default();
        row.longest_win = row.longest_win.max(other.longest_win);
        other.margins.into_iter().for_each(|(margin, positions)| *row.margins.entry(margin).or_default() += positions);
    }

    #[inline]
    fn row(&mut self, layer: u64, to_move: Option<&str>) -> &mut LayerCounts {
        let rows = &mut self.0;
        let mut at = rows.partition_point(|row| row.layer < layer);
        while rows.get(at).is_some_and(|row| row.layer == layer && row.to_move.as_deref() != to_move) {
            at += 1;
        }
        if rows.get(at).is_none_or(|row| row.layer != layer) {
            rows.insert(at, LayerCounts { layer, to_move: to_move.map(str::to_owned), ..LayerCounts::default() });
        }
        &mut rows[at]
    }
}

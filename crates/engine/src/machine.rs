//! What this machine has: cores, memory, disk and speed.

mod cgroup;

use std::fs;
use std::hint::black_box;
use std::io;
use std::path::Path;
use std::time::Instant;

use memmap2::MmapMut;
use once_cell::race::OnceBox;
use sysinfo::{CpuRefreshKind, MemoryRefreshKind, System};

/// The cores that this process may use.
pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// The cores of the whole host, whichever of them this process may use.
pub(crate) fn host_cores() -> usize {
    let mut system = System::new();
    system.refresh_cpu_list(CpuRefreshKind::nothing());
    system.cpus().len().max(cores())
}

/// The memory that this process could take, container limits included. Where the system does not tell, 8 GiB.
pub fn available_memory() -> u64 {
    let mut system = System::new();
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let host = if system.total_memory() == 0 { 8 << 30 } else { system.available_memory() };
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    cgroup::room(&groups, Path::new("/sys/fs/cgroup")).map_or(host, |room| room.min(host))
}

/// The anonymous memory that this process has resident now. Only Linux tells it apart from mapped files.
pub fn anonymous_memory() -> Option<u64> {
    cgroup::figure(&fs::read_to_string("/proc/self/status").ok()?, "RssAnon:")?.checked_mul(1024)
}

const PAGE: usize = 4 << 10;
const HUGE_PAGE: usize = 2 << 20;
const LEAST_FOR_HUGE_PAGES: u64 = 256 << 20;

/// Zeroed memory straight from the system. It starts on a page, has huge pages where it can, is taken only as it is
/// written, and goes straight back.
pub(crate) fn pages(bytes: usize) -> io::Result<MmapMut> {
    let map = MmapMut::map_anon(bytes)?;
    // Without huge pages it is only slower.
    #[cfg(target_os = "linux")]
    let _ = map.advise(memmap2::Advice::HugePage);
    Ok(map)
}

/// How many bytes to take as [`pages`] for so many out of a budget. A few huge pages fault far faster than the small
/// ones that they replace, but a small budget cannot spare the rounding up.
pub(crate) fn whole_pages(bytes: usize, budget: u64) -> usize {
    let is_huge = bytes > HUGE_PAGE / 4 && budget >= LEAST_FOR_HUGE_PAGES;
    bytes.next_multiple_of(if is_huge { HUGE_PAGE } else { PAGE })
}

/// Whether this process ignores SIGHUP, as it does under `nohup`.
#[cfg(unix)]
#[allow(unsafe_code)]
pub fn ignores_hang_up() -> bool {
    // SAFETY: all zeros are a valid `sigaction`, and with no new action the call only writes the old one there.
    unsafe {
        let mut old: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGHUP, std::ptr::null(), &mut old) == 0 && old.sa_sigaction == libc::SIG_IGN
    }
}

/// The free space of the file system that holds, or would hold, this path.
pub fn free_disk(path: &Path) -> Option<u64> {
    let path = std::path::absolute(path).ok()?;
    fs4::available_space(path.ancestors().find(|folder| folder.exists())?).ok()
}

/// How many times longer this machine's cores take than those that the estimates were fitted on (AMD EPYC, Zen 4).
/// Measured once, in about a millisecond, as the best of many short runs, so that a busy moment does not count.
pub fn slowness() -> f64 {
    const REFERENCE_SECONDS: f64 = 1.115e-5;
    static MEASURED: OnceBox<f64> = OnceBox::new();
    *MEASURED.get_or_init(|| {
        let mut table = vec![1; 1 << 9];
        Box::new((0..100).map(|_| time_hashing(&mut table)).fold(f64::INFINITY, f64::min) / REFERENCE_SECONDS)
    })
}

/// Times a chain of multiplications and dependent loads, which is what the solvers' inner loops are made of.
fn time_hashing(table: &mut [u32]) -> f64 {
    let start = Instant::now();
    let (mut state, mut left, shift) = (1u64, 1u32 << 12, 64 - table.len().ilog2());
    while left > 0 {
        let slot = &mut table[(state >> shift) as usize];
        state = (state ^ u64::from(*slot)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        *slot = left;
        left -= 1;
    }
    black_box(state);
    start.elapsed().as_secs_f64()
}

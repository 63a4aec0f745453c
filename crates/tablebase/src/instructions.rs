//! Choosing vector and bit-counting instructions at run time. The results are the same whichever are chosen.
#![allow(unsafe_code)]

use std::env;

use hindsolve_storage::{Error, ErrorKind, Result};
use once_cell::race::OnceBox;

/// The environment variable that caps the instructions, and its values, slowest first.
const CAP: &str = "HINDSOLVE_INSTRUCTIONS";
const NAMES: [&str; 3] = ["portable", "avx2", "avx512"];

#[inline]
fn chosen() -> &'static Result<Instructions> {
    static CHOSEN: OnceBox<Result<Instructions>> = OnceBox::new();
    CHOSEN.get_or_init(|| Box::new(Instructions::up_to(&env::var_os(CAP).unwrap_or_default().to_string_lossy())))
}

/// A set of instructions. Holding a value proves that the processor has them.
pub trait Compile: Copy {
    /// Runs `work` as a function of its own, compiled for these instructions. Only what is inlined into it gains, so
    /// mark it and its hot callees `#[inline(always)]`.
    fn run<T>(self, work: impl FnOnce() -> T) -> T;
}

/// What every processor of the target has.
#[derive(Clone, Copy, Debug)]
pub struct Portable;

impl Compile for Portable {
    #[inline(never)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }
}

#[cfg(target_arch = "x86_64")]
macro_rules! proof {
    ($name:ident: $($feature:tt),+) => {
        /// Proves that the processor has these instructions.
        #[derive(Clone, Copy, Debug)]
        pub struct $name(());

        impl $name {
            fn detect() -> Option<Self> {
                ($(is_x86_feature_detected!($feature))&&+).then_some(Self(()))
            }
        }

        impl Compile for $name {
            #[inline(always)]
            fn run<T>(self, work: impl FnOnce() -> T) -> T {
                $(#[target_feature(enable = $feature)])+
                fn compiled<T>(work: impl FnOnce() -> T) -> T {
                    work()
                }
                // SAFETY: only `detect` makes a `self`, and it found each of these features.
                unsafe { compiled(work) }
            }
        }
    };
}

#[cfg(target_arch = "x86_64")]
proof!(Avx2: "avx2", "bmi1", "bmi2", "lzcnt", "popcnt");
#[cfg(target_arch = "x86_64")]
proof!(Avx512: "avx512f", "avx512bw", "avx512dq", "avx512vl", "avx512vbmi", "avx512vbmi2", "bmi1", "bmi2", "popcnt");

/// The instructions that hot loops may use.
#[derive(Clone, Copy, Debug)]
pub enum Instructions {
    /// See [`Portable`].
    Portable,
    /// Vectors of 256 bits.
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    /// Vectors of 512 bits too, for code that names them.
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx2, Avx512),
}

impl Instructions {
    /// Those that this processor has, slowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        let found = [
            Some(Self::Portable),
            #[cfg(target_arch = "x86_64")]
            Avx2::detect().map(Self::Avx2),
            #[cfg(target_arch = "x86_64")]
            Avx2::detect().zip(Avx512::detect()).map(|(narrow, wide)| Self::Avx512(narrow, wide)),
        ];
        found.into_iter().flatten()
    }

    /// The fastest that this processor has and `HINDSOLVE_INSTRUCTIONS` allows. A bad value there allows only portable
    /// ones; [`Instructions::check_cap`] reports it.
    pub fn best() -> Self {
        *chosen().as_ref().unwrap_or(&Self::Portable)
    }

    /// An error if `HINDSOLVE_INSTRUCTIONS` names no set of instructions.
    pub fn check_cap() -> Result<()> {
        chosen().clone().map(drop)
    }

    /// As `HINDSOLVE_INSTRUCTIONS` spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Portable => NAMES[0],
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => NAMES[1],
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(..) => NAMES[2],
        }
    }

    fn up_to(cap: &str) -> Result<Self> {
        let named = NAMES.iter().position(|name| name.eq_ignore_ascii_case(cap.trim()));
        let last = named.or(cap.trim().is_empty().then_some(NAMES.len())).ok_or_else(|| {
            Error::new(ErrorKind::BadRequest, format!("{CAP} is {cap:?}; it must be portable, avx2 or avx512"))
        })?;
        Ok(Self::available().take(last + 1).last().unwrap_or(Self::Portable))
    }

    /// [`Compile::run`], for plain code.
    #[inline(always)]
    pub fn run<T>(self, work: impl FnOnce() -> T) -> T {
        match self {
            Self::Portable => Portable.run(work),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(proof) | Self::Avx512(proof, _) => proof.run(work),
        }
    }
}

/// Starts to fetch an item's first cache line, and does not wait for it.
#[inline(always)]
pub fn prefetch<T>(item: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has the instruction, and it changes nothing.
    unsafe {
        std::arch::x86_64::_mm_prefetch(std::ptr::from_ref(item).cast(), std::arch::x86_64::_MM_HINT_T0);
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: likewise for every 64-bit ARM processor. Its intrinsic is not stable.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) item, options(nostack, readonly, preserves_flags));
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let _ = item;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cap_gives_the_best_that_is_no_higher() {
        let had: Vec<_> = Instructions::available().map(Instructions::name).collect();
        for (cap, place) in [("portable", 0), (" AVX2 ", 1), ("avx512", 2), ("", 2)] {
            assert_eq!(Instructions::up_to(cap).unwrap().name(), had[place.min(had.len() - 1)]);
        }
        assert!(Instructions::up_to("sse2").unwrap_err().to_string().contains("portable, avx2 or avx512"));
    }
}

//! Choosing vector and bit-counting instructions at run time. The results are the same whichever are chosen.
#![allow(unsafe_code)]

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

    /// The fastest that this processor has.
    pub fn best() -> Self {
        Self::available().last().unwrap_or(Self::Portable)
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

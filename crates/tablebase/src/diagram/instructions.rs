//! Choosing vector and bit-counting instructions at run time.

/// The instructions that hot loops may use. The source is the same either way, and so are the results.
#[derive(Clone, Copy, Debug)]
pub struct Instructions {
    /// Set only where the processor has been seen to have all that [`with_avx2`] enables.
    #[cfg_attr(not(target_arch = "x86_64"), expect(dead_code))]
    avx2: bool,
}

impl Instructions {
    /// Only what every processor of this kind has.
    pub const PORTABLE: Self = Self { avx2: false };

    /// The best that this processor has.
    pub fn best() -> Self {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt")
        {
            return Self { avx2: true };
        }
        Self::PORTABLE
    }

    /// Runs `work`. Only what is inlined into it gains, so mark it and its hot callees `#[inline(always)]`.
    #[inline(always)]
    #[allow(unsafe_code)]
    pub fn run<R>(self, work: impl FnOnce() -> R) -> R {
        #[cfg(target_arch = "x86_64")]
        if self.avx2 {
            // SAFETY: `avx2` is set only by `best`, which has detected each of these features.
            return unsafe { with_avx2(work) };
        }
        portably(work)
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
#[inline(never)]
fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
    work()
}

#[inline(never)]
fn portably<R>(work: impl FnOnce() -> R) -> R {
    work()
}

//! Run-time choice of instruction set, and hints to the cache.
#![allow(unsafe_code)]

use std::sync::OnceLock;

const CACHE_LINE: usize = 64;

/// The instruction sets that the kernels are written for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
pub(crate) enum Level {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
    #[cfg(target_arch = "aarch64")]
    Neon,
}

/// A [`Level`] that this processor is known to have: only detection makes one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Kernel(Level);

impl Kernel {
    /// Every kernel that runs here, slowest first.
    pub fn available() -> Vec<Kernel> {
        #[allow(unused_mut)]
        let mut kernels = vec![Kernel(Level::Portable)];
        #[cfg(target_arch = "aarch64")]
        kernels.push(Kernel(Level::Neon));
        #[cfg(target_arch = "x86_64")]
        {
            use std::arch::is_x86_feature_detected as has;
            if has!("avx2") && has!("bmi1") && has!("bmi2") && has!("popcnt") && has!("lzcnt") {
                kernels.push(Kernel(Level::Avx2));
                let has_basics = has!("avx512f") && has!("avx512bw") && has!("avx512vl");
                if has_basics && has!("avx512vbmi") && has!("avx512vpopcntdq") {
                    kernels.push(Kernel(Level::Avx512));
                }
            }
        }
        kernels
    }

    /// The fastest kernel, unless `SLIDETILE_KERNEL` names a slower one.
    pub fn best() -> Kernel {
        static BEST: OnceLock<Kernel> = OnceLock::new();
        *BEST.get_or_init(|| {
            let wanted = std::env::var("SLIDETILE_KERNEL").unwrap_or_default();
            let is_wanted = |kernel: &Kernel| wanted.eq_ignore_ascii_case(kernel.0.into());
            let kernels = Kernel::available();
            let fastest = kernels[kernels.len() - 1];
            kernels.into_iter().find(is_wanted).unwrap_or(fastest)
        })
    }

    #[inline(always)]
    pub fn level(self) -> Level {
        self.0
    }

    /// Runs `work` compiled for this kernel's instructions. Only inlined code gains, so mark the
    /// closure and everything hot beneath it `#[inline(always)]`.
    #[inline(always)]
    pub fn run<T>(self, work: impl FnOnce() -> T) -> T {
        match self.0 {
            Level::Portable => work(),
            #[cfg(target_arch = "aarch64")]
            Level::Neon => work(),
            // SAFETY: a `Kernel` of this level exists only if `available` detected these features.
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => unsafe { with_avx2(work) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => unsafe { with_avx512(work) },
        }
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi1,bmi2,popcnt,lzcnt")]
fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
    work()
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi1,bmi2,popcnt,lzcnt,avx512f,avx512bw,avx512vl")]
fn with_avx512<T>(work: impl FnOnce() -> T) -> T {
    work()
}

/// Starts loading the cache line of `items[index]`. The index may be out of range.
#[inline(always)]
pub(crate) fn prefetch<T>(items: &[T], index: usize) {
    let address = items.as_ptr().wrapping_add(index);
    // SAFETY: a prefetch is a hint that never faults, whatever the address. SSE is part of x86-64.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        std::arch::x86_64::_mm_prefetch(address.cast(), std::arch::x86_64::_MM_HINT_T0);
    }
    // SAFETY: a prefetch is a hint that never faults, whatever the address.
    #[cfg(target_arch = "aarch64")]
    unsafe {
        std::arch::asm!(
            "prfm pldl1keep, [{0}]",
            in(reg) address,
            options(nostack, readonly, preserves_flags)
        );
    }
    let _ = address;
}

/// Starts loading the cache line of `item`.
#[inline(always)]
pub(crate) fn prefetch_one<T>(item: &T) {
    prefetch(std::slice::from_ref(item), 0);
}

/// Starts loading all of `items`.
#[inline(always)]
pub(crate) fn prefetch_all<T>(items: &[T]) {
    let firsts = (0..items.len()).step_by(CACHE_LINE / size_of::<T>());
    firsts.for_each(|index| prefetch(items, index));
}

/// Copies `from` to `into` without first reading `into` from memory, and without keeping it in the
/// cache.
#[inline(always)]
pub(crate) fn copy_past_cache(into: &mut [u8], from: &[u8]) {
    assert_eq!(into.len(), from.len());
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::{__m128i, _mm_loadu_si128, _mm_sfence, _mm_stream_si128};
        // Only whole cache lines are streamed.
        let head = into.as_ptr().align_offset(CACHE_LINE).min(into.len());
        let tail = head + (into.len() - head) / CACHE_LINE * CACHE_LINE;
        into[..head].copy_from_slice(&from[..head]);
        into[tail..].copy_from_slice(&from[tail..]);
        // SAFETY: both slices hold `head..tail`, where `into` is aligned. The fence orders the
        // streamed stores before anything else can touch the bytes. SSE2 is part of x86-64.
        unsafe {
            for at in (head..tail).step_by(size_of::<__m128i>()) {
                let vector = _mm_loadu_si128(from.as_ptr().add(at).cast());
                _mm_stream_si128(into.as_mut_ptr().add(at).cast(), vector);
            }
            _mm_sfence();
        }
    }
    #[cfg(not(target_arch = "x86_64"))]
    into.copy_from_slice(from);
}

//! Asks for memory ahead of its use, on the CPUs where safe Rust can.

#[derive(Clone, Copy)]
pub struct Prefetcher {
    #[cfg(target_arch = "x86_64")]
    simd: Option<pulp::x86::V1>,
}

impl Prefetcher {
    pub fn new() -> Self {
        Self {
            #[cfg(target_arch = "x86_64")]
            simd: pulp::x86::V1::try_new(),
        }
    }

    /// Only a hint, so `place` needs no check.
    #[inline(always)]
    pub fn fetch<T>(self, items: &[T], place: usize) {
        let _address = items.as_ptr().wrapping_add(place);
        #[cfg(target_arch = "x86_64")]
        if let Some(simd) = self.simd {
            simd.sse._mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T1 }>(_address.cast());
        }
    }
}

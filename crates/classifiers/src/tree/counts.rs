/// Rows are counted in blocks of so many.
pub(super) const BLOCK: usize = 32;

/// The class counts of at most one block, packed so that they stay in a register. Counters in
/// memory would make each row wait for the one before.
#[derive(Clone, Copy, Default)]
pub(super) struct PackedCounts(u64);

impl PackedCounts {
    const BITS: u32 = BLOCK.ilog2() + 1;
    pub const CLASSES: usize = (u64::BITS / Self::BITS) as usize;

    #[inline(always)]
    pub fn of(classes: impl Iterator<Item = usize>) -> Self {
        let mut counts = Self::default();
        for class in classes {
            counts.add(class);
        }
        counts
    }

    #[inline(always)]
    pub fn add(&mut self, class: usize) {
        self.0 += 1_u64.wrapping_shl(class as u32 * Self::BITS);
    }

    #[inline(always)]
    pub fn get(self, class: usize) -> u32 {
        self.0.wrapping_shr(class as u32 * Self::BITS) as u32 % (1 << Self::BITS)
    }
}

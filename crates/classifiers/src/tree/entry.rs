/// A tree's entries are followed by so many spare ones, so that whole vectors can be read.
pub(super) const PADDING: usize = 16;

/// A value of a sorted column with its row, in one word so that it moves in one piece.
///
/// From the top: the value's 32 bits, 28 for the row, and 4 for its class while a tree grows.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Entry(pub u64);

impl Entry {
    pub const CLASS_BITS: u32 = 4;
    pub const CLASSES: usize = 1 << Self::CLASS_BITS;
    pub const MOST_ROWS: usize = 1 << (32 - Self::CLASS_BITS);

    #[inline(always)]
    pub fn new(value: f32, row: u32) -> Self {
        Self(u64::from(value.to_bits()) << 32 | u64::from(row << Self::CLASS_BITS))
    }

    #[inline(always)]
    pub fn value(self) -> f32 {
        f32::from_bits((self.0 >> 32) as u32)
    }

    #[inline(always)]
    pub fn differs_from(self, other: Self) -> bool {
        (self.0 ^ other.0) >> 32 != 0
    }

    /// Orders by value and then by row.
    #[inline(always)]
    pub fn rank(self) -> i64 {
        let magnitude = 0x7fff_ffff << 32;
        let bits = self.0 as i64;
        bits ^ (bits >> 63 & magnitude)
    }

    #[inline(always)]
    pub fn row(self) -> u32 {
        self.0 as u32 >> Self::CLASS_BITS
    }

    #[inline(always)]
    pub fn with_class(self, class: usize) -> Self {
        Self(self.0 | (class % Self::CLASSES) as u64)
    }

    /// Meaningful only if there are no more than [`Entry::CLASSES`].
    #[inline(always)]
    pub fn class(self) -> usize {
        self.0 as usize % Self::CLASSES
    }
}

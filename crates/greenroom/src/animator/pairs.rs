//! Walks over a definition's items together with an instance's.

/// A `for` over two slices, zipped. Most animators have one layer and one track, and
/// a loop takes longer to set up than its one turn does, so that case has code of its own.
macro_rules! each_pair {
    (($def:pat, $own:pat) in ($defs:expr, $owns:expr) $visit:block) => {
        match ($defs, $owns) {
            ([def], [own]) => {
                let ($def, $own) = (def, own);
                $visit
            }
            (defs, owns) => {
                for ($def, $own) in std::iter::zip(defs, owns) $visit
            }
        }
    };
}
pub(super) use each_pair;

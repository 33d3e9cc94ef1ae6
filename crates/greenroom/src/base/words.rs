//! Enums whose variants are spelt as words in files and commands.

/// An enum with one word for each variant.
pub(crate) trait Words: Copy + 'static {
    const WORDS: &'static [&'static str];
    const VARIANTS: &'static [Self];

    fn from_word(word: &str) -> Option<Self> {
        Self::WORDS.iter().position(|known| *known == word).map(|index| Self::VARIANTS[index])
    }
}

/// Declares an enum together with its words, so that the loader, the schema and messages cannot disagree.
macro_rules! words {
    ($(#[$meta:meta])* $vis:vis enum $name:ident { $($(#[$doc:meta])* $variant:ident = $word:literal,)+ }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        $vis enum $name { $($(#[$doc])* $variant,)+ }

        impl $name {
            /// The word for this in files and scenarios.
            $vis fn as_str(self) -> &'static str {
                <Self as $crate::base::Words>::WORDS[self as usize]
            }
        }

        impl $crate::base::Words for $name {
            const WORDS: &'static [&'static str] = &[$($word),+];
            const VARIANTS: &'static [Self] = &[$(Self::$variant),+];
        }

        impl $crate::base::Wire for $name {
            fn put(&self, sink: &mut dyn $crate::base::Sink) {
                sink.bytes(&[*self as u8]);
            }

            fn take(source: &mut dyn $crate::base::Source) -> Result<Self, $crate::base::Malformed> {
                let variants = <Self as $crate::base::Words>::VARIANTS;
                variants.get(usize::from(source.bytes(1)?[0])).copied().ok_or($crate::base::Malformed)
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.as_str())
            }
        }
    };
}
pub(crate) use words;

//! Typed indices, so that a symbol cannot be passed as a state.

macro_rules! index_type {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(transparent)]
        pub struct $name(u32);

        impl $name {
            /// The id at `index`.
            ///
            /// # Panics
            ///
            /// If `index` is `u32::MAX` or more. Use [`Self::try_new`] for untrusted numbers.
            #[inline]
            pub const fn new(index: usize) -> Self {
                Self::try_new(index).expect("an index is below u32::MAX")
            }

            /// The id at `index`, or `None` if that is `u32::MAX` or more.
            #[inline]
            pub const fn try_new(index: usize) -> Option<Self> {
                if index < u32::MAX as usize { Some(Self(index as u32)) } else { None }
            }

            /// The position that this id stands for.
            #[inline]
            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                self.0.fmt(formatter)
            }
        }
    };
}

index_type! {
    /// A symbol's position in an [`Alphabet`](crate::Alphabet).
    SymbolId
}

index_type! {
    /// A state's position in a [`Pdfa`](crate::Pdfa).
    StateId
}

index_type! {
    /// A row's position in a [`Pdfa`](crate::Pdfa): the states' rows, then the shared ones.
    RowId
}

impl From<StateId> for RowId {
    #[inline]
    fn from(state: StateId) -> Self {
        Self(state.0)
    }
}

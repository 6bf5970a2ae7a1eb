//! A matrix times a vector. A matrix is a plain array of columns, as in WGSL.

use std::ops::Mul;

use super::{Float2, Float3, Float4};

macro_rules! product {
    ($vector:ident $size:literal: $first:ident $($column:ident $field:ident)*) => {
        /// A matrix times a vector. Each column is an array of numbers, or a vector of lanes.
        impl<Column: Into<$vector>> Mul<$vector> for [Column; $size] {
            type Output = $vector;
            #[inline(always)]
            fn mul(self, vector: $vector) -> $vector {
                let [$first, $($column),*] = self;
                $first.into() * vector.x $(+ $column.into() * vector.$field)*
            }
        }
    };
}
product!(Float2 2: first second y);
product!(Float3 3: first second y third z);
product!(Float4 4: first second y third z fourth w);

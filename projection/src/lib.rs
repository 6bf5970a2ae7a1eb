//! Projection matrices and cameras in every convention.

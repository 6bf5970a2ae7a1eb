//! Exact shape queries and a watertight BVH.

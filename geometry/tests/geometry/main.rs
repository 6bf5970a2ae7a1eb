//! Tests of the public API.

mod bounds_tree;
mod bvh;
mod bvh_cases;
mod convex;
mod convex_shapes;
mod frustum;
mod inside;
mod instances;
mod leaving;
mod mesh;
mod mesh_collisions;
mod moving;
mod neighbours;
mod normals;
mod overlap;
mod pairs;
mod parry;
mod shape_rays;
mod smoothing;
mod split_triangles;
mod support;
mod vertices;
mod watertight;

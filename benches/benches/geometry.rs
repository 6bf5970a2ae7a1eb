//! Shape queries, mesh processing and the BVH.

use std::hint::black_box;

use criterion::{Criterion, Throughput};
use graver_benches::collide::poses;
use graver_benches::rays::{Subject, Targets};
use graver_geometry::nalgebra::Matrix4;
use graver_geometry::{
    BoundsTree, Bvh, CreaseAngle, DepthRange, Frustum, Instance, Ray, Solid, Sphere,
};

/// Times `query` on each pair from two lists.
fn pairs<A, B, R>(
    criterion: &mut Criterion,
    name: &str,
    (a, b): (&[A], &[B]),
    query: impl Fn(&A, &B) -> R,
) {
    let (group, name) = name.split_once('/').unwrap();
    let count = Throughput::Elements(a.len().min(b.len()) as u64);
    criterion.benchmark_group(group).throughput(count).bench_function(name, |bencher| {
        bencher.iter(|| a.iter().zip(b).for_each(|(a, b)| drop(black_box(query(a, b)))));
    });
}

fn shapes(criterion: &mut Criterion) {
    let targets = Targets::default();
    let (plane, aabb, sphere, triangle) =
        (targets.planes(), targets.boxes(), targets.spheres(), targets.triangles());
    let projection = Matrix4::new_perspective(1.5, 1.0, 0.1, 9.0);
    let frustum =
        vec![Frustum::from_matrix(&projection, DepthRange::NegativeOneToOne).unwrap(); 1 << 12];
    let (ray, point) = (&targets.rays, targets.rays.iter().map(Ray::origin).collect::<Vec<_>>());
    macro_rules! each {
        ($query:ident: $($shape:ident $other:ident),*) => {$(
            let name = concat!(stringify!($query), "/", stringify!($shape), "-", stringify!($other));
            pairs(criterion, name, (&$shape, &$other[1..]), |shape, other| shape.$query(other));
        )*};
    }
    each!(intersect: plane ray, aabb ray, sphere ray, triangle ray, frustum ray);
    each!(interval: aabb ray, sphere ray, frustum ray);
    each!(overlaps: plane plane, plane aabb, plane sphere, plane triangle, aabb aabb);
    each!(overlaps: aabb sphere, aabb triangle, sphere sphere, sphere triangle, triangle triangle);
    each!(encloses: aabb sphere, sphere aabb);
    each!(classify: frustum aabb, frustum sphere);
    macro_rules! at_points {
        ($($shape:ident),*) => {$(
            pairs(criterion, concat!("contains/", stringify!($shape)), (&$shape, &point), |shape, &at| shape.contains(at));
            pairs(criterion, concat!("closest_point/", stringify!($shape)), (&$shape, &point), |shape, &at| shape.closest_point(at));
        )*};
    }
    at_points!(plane, aabb, sphere, triangle, frustum);
    let ball = |ray: &Ray| Sphere::new(ray.origin(), 0.2).unwrap();
    pairs(criterion, "sweep/sphere", (ray, &sphere), |ray, it| {
        ball(ray).sweep(ray.direction(), it)
    });
    pairs(criterion, "sweep/plane", (ray, &plane), |ray, it| ball(ray).sweep(ray.direction(), it));
    let matrix = Matrix4::new_rotation([0.3, 0.2, 0.1].into());
    pairs(criterion, "ray/new", (&point, ray), |&origin, ray| Ray::new(origin, ray.direction()));
    pairs(criterion, "ray/transformed", (ray, ray), |ray, _| ray.transformed(black_box(&matrix)));
}

fn meshes(criterion: &mut Criterion, name: &str) {
    let subject = Subject::named(name);
    let (mesh, bvh) = (&subject.mesh, Bvh::new(&subject.mesh));
    let (primary, scattered) = (subject.primary_rays(512), subject.incoherent_rays(1 << 14));
    let segments = subject.segments(1 << 14);
    let (mut refitted, mut hits) = (bvh.clone(), vec![None; primary.len()]);
    let boxes: Vec<_> = (0..).map_while(|index| Some(mesh.triangle(index)?.bounds())).collect();
    let radius = mesh.bounds().unwrap().size().min() / 50.0;

    let mut group = criterion.benchmark_group(name);
    group.sample_size(10);
    group.bench_function("normals", |it| it.iter(|| mesh.normals(CreaseAngle::default())));
    group.bench_function("flat normals", |it| it.iter(|| mesh.normals(CreaseAngle::FLAT)));
    group.bench_function("volume", |it| it.iter(|| mesh.volume()));
    group.bench_function("closedness", |it| it.iter(|| mesh.closedness()));
    group.bench_function("weld", |it| it.iter(|| mesh.welded(radius / 1000.0)));
    group.bench_function("build", |it| it.iter(|| Bvh::new(mesh)));
    group.bench_function("refit", |it| it.iter(|| refitted.refit(mesh)));
    group.bench_function("bounds tree", |it| it.iter(|| BoundsTree::new(boxes.clone())));
    group.throughput(Throughput::Elements(primary.len() as u64));
    group.bench_function("batch", |it| it.iter(|| bvh.closest_hits(&primary, &mut hits)));
    group.throughput(Throughput::Elements(scattered.len() as u64));
    let hits = &mut hits[..scattered.len()];
    group.bench_function("scattered batch", |it| it.iter(|| bvh.closest_hits(&scattered, hits)));
    group.finish();

    let mut each = |case: &str, rays: &[Ray], query: &dyn Fn(&Ray) -> bool| {
        pairs(criterion, &format!("{name}/{case}"), (rays, rays), |ray, _| query(ray));
    };
    each("primary", &primary, &|ray| bvh.closest_hit(ray).is_some());
    each("incoherent", &scattered, &|ray| bvh.closest_hit(ray).is_some());
    each("filtered", &scattered, &|ray| bvh.closest_hit_where(ray, |_| true).is_some());
    each("any", &segments, &|ray| bvh.any_hit(ray));
    each("crossings", &scattered, &|ray| bvh.crossings(ray).is_empty());
    each("closest point", &scattered[..1024], &|ray| bvh.closest_point(ray.origin()).is_some());
    each("contains", &scattered, &|ray| bvh.contains(ray.origin()));
    each("overlapping", &scattered[..1024], &|ray| {
        bvh.overlapping(&Sphere::new(ray.origin(), radius).unwrap()).is_empty()
    });
    let solid = Solid::new(mesh);
    each("winding number", &scattered[..1024], &|ray| solid.winding_number(ray.origin()) > 0.5);

    let poses = poses(&mesh.bounds().unwrap(), 16);
    pairs(criterion, &format!("{name}/gap to a copy"), (&poses, &poses), |&pose, _| {
        bvh.closest_points(&Instance::new(&bvh, pose).unwrap(), f32::INFINITY)
    });
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    shapes(&mut criterion);
    for name in ["bunny", "dense", "hall"] {
        meshes(&mut criterion, name);
    }
    criterion.final_summary();
}

//! Embree 4, loaded at run time so that building needs no C.

use std::ffi::{c_char, c_void};
use std::hint::black_box;
use std::path::PathBuf;
use std::ptr::{null, null_mut};

use anyhow::{Context, Result, ensure};
use libloading::{Library, library_filename};

use crate::{Ray, Tree, timed};

type Handle = *mut c_void;

const INDEX_BUFFER: u32 = 0;
const VERTEX_BUFFER: u32 = 1;
const FORMAT_UINT3: u32 = 0x5003;
const FORMAT_FLOAT3: u32 = 0x9003;
const FORMAT_FLOAT4X4_BY_COLUMN: u32 = 0x9244;
const GEOMETRY_TRIANGLE: u32 = 0;
const GEOMETRY_INSTANCE: u32 = 121;
const SCENE_ROBUST: u32 = 1 << 2;
const QUERY_COHERENT: u32 = 1 << 16;

/// `RTCRayHit`, `RTCRayHit8` or `RTCRayHit16`: each field is one number for each of `N` rays.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct RayHit<const N: usize> {
    origin_and_start: [[f32; N]; 4],
    direction_and_time: [[f32; N]; 4],
    end: [f32; N],
    mask_id_and_flags: [[u32; N]; 3],
    normal_and_uv: [[f32; N]; 5],
    primitive_geometry_and_instance: [[u32; N]; 4],
}

impl<const N: usize> RayHit<N> {
    #[inline(always)]
    fn new(rays: &[Ray; N]) -> Self {
        let field = |index: usize| std::array::from_fn(|ray| rays[ray][index]);
        Self {
            origin_and_start: [field(0), field(1), field(2), field(3)],
            direction_and_time: [field(4), field(5), field(6), [0.0; N]],
            end: field(7),
            mask_id_and_flags: [[u32::MAX; N], [0; N], [0; N]],
            normal_and_uv: [[0.0; N]; 5],
            primitive_geometry_and_instance: [[u32::MAX; N]; 4],
        }
    }

    fn t(&self, ray: usize) -> f32 {
        let missed = self.primitive_geometry_and_instance[1][ray] == u32::MAX;
        if missed { f32::INFINITY } else { self.end[ray] }
    }
}

/// `RTCIntersectArguments`, with room for the field that some builds add.
#[repr(C)]
struct Arguments {
    flags: u32,
    features: u32,
    unused: [usize; 4],
}

#[repr(C, align(64))]
struct Valid<const N: usize>([i32; N]);

type IntersectPacket<const N: usize> =
    unsafe extern "C" fn(*const Valid<N>, Handle, *mut RayHit<N>, *const Arguments);

macro_rules! functions {
    ($($field:ident = $name:ident($($argument:ty),*) $(-> $result:ty)?;)*) => {
        struct Functions {
            $($field: unsafe extern "C" fn($($argument),*) $(-> $result)?,)*
        }

        impl Functions {
            fn find(library: &Library) -> Result<Self> {
                // SAFETY: the signatures are those of Embree 4's headers.
                unsafe { Ok(Self { $($field: *library.get(stringify!($name).as_bytes())?,)* }) }
            }
        }
    };
}

functions! {
    new_device = rtcNewDevice(*const c_char) -> Handle;
    error = rtcGetDeviceError(Handle) -> u32;
    new_scene = rtcNewScene(Handle) -> Handle;
    set_scene_flags = rtcSetSceneFlags(Handle, u32);
    commit_scene = rtcCommitScene(Handle);
    release_scene = rtcReleaseScene(Handle);
    new_geometry = rtcNewGeometry(Handle, u32) -> Handle;
    new_buffer = rtcSetNewGeometryBuffer(Handle, u32, u32, u32, usize, usize) -> *mut c_void;
    set_instanced_scene = rtcSetGeometryInstancedScene(Handle, Handle);
    set_transform = rtcSetGeometryTransform(Handle, u32, u32, *const f32);
    commit_geometry = rtcCommitGeometry(Handle);
    attach_geometry = rtcAttachGeometry(Handle, Handle) -> u32;
    release_geometry = rtcReleaseGeometry(Handle);
    intersect = rtcIntersect1(Handle, *mut RayHit<1>, *const Arguments);
    occluded = rtcOccluded1(Handle, *mut RayHit<1>, *const Arguments);
    intersect_8 = rtcIntersect8(*const Valid<8>, Handle, *mut RayHit<8>, *const Arguments);
    intersect_16 = rtcIntersect16(*const Valid<16>, Handle, *mut RayHit<16>, *const Arguments);
}

pub struct Embree {
    call: Functions,
    device: Handle,
}

impl Embree {
    pub fn load() -> Result<Self> {
        let prefix = std::env::var_os("EMBREE_DIR").or_else(|| std::env::var_os("CONDA_PREFIX"));
        let folder = if cfg!(windows) { "Library/bin" } else { "lib" };
        let folder = prefix.map_or_else(PathBuf::new, |prefix| PathBuf::from(prefix).join(folder));
        // SAFETY: Embree's initialisers have no preconditions.
        let library = unsafe { Library::new(folder.join(library_filename("embree4"))) }.context(
            "Embree 4 was not found. Run `micromamba create -p DIR -c conda-forge 'embree=4'`, \
             then activate that environment or set EMBREE_DIR=DIR",
        )?;
        let call = Functions::find(Box::leak(Box::new(library)))?;
        // SAFETY: the argument is a C string, and the library is never unloaded.
        let device = unsafe { (call.new_device)(c"threads=1".as_ptr()) };
        ensure!(!device.is_null(), "Embree does not support this processor");
        Ok(Self { call, device })
    }

    pub fn mesh(&self, positions: &[[f32; 3]], triangles: &[[u32; 3]], robust: bool) -> Scene<'_> {
        let call = &self.call;
        // SAFETY: every handle is live, and each buffer is made as long as what is copied into it.
        unsafe {
            let geometry = (call.new_geometry)(self.device, GEOMETRY_TRIANGLE);
            for (kind, format, rows) in [
                (VERTEX_BUFFER, FORMAT_FLOAT3, bytemuck::cast_slice(positions)),
                (INDEX_BUFFER, FORMAT_UINT3, triangles),
            ] {
                let buffer = (call.new_buffer)(geometry, kind, 0, format, 12, rows.len());
                assert_ne!(buffer, null_mut(), "Embree is out of memory");
                rows.as_ptr().copy_to_nonoverlapping(buffer.cast(), rows.len());
            }
            self.scene([geometry], robust)
        }
    }

    pub fn instances(&self, mesh: &Scene<'_>, matrices: &[[f32; 16]], robust: bool) -> Scene<'_> {
        let call = &self.call;
        // SAFETY: every handle is live. An instance retains its scene, and copies its matrix.
        unsafe {
            let instances = matrices.iter().map(|matrix| {
                let geometry = (call.new_geometry)(self.device, GEOMETRY_INSTANCE);
                (call.set_instanced_scene)(geometry, mesh.scene);
                (call.set_transform)(geometry, 0, FORMAT_FLOAT4X4_BY_COLUMN, matrix.as_ptr());
                geometry
            });
            self.scene(instances, robust)
        }
    }

    /// # Safety
    /// Each geometry must be live. This takes it over.
    unsafe fn scene(
        &self,
        geometries: impl IntoIterator<Item = Handle>,
        robust: bool,
    ) -> Scene<'_> {
        let call = &self.call;
        // SAFETY: every handle is live.
        unsafe {
            let scene = (call.new_scene)(self.device);
            for geometry in geometries {
                (call.commit_geometry)(geometry);
                (call.attach_geometry)(scene, geometry);
                (call.release_geometry)(geometry);
            }
            (call.set_scene_flags)(scene, if robust { SCENE_ROBUST } else { 0 });
            (call.commit_scene)(scene);
            assert_eq!((call.error)(self.device), 0, "Embree could not build the scene");
            Scene { call, scene }
        }
    }
}

pub struct Scene<'a> {
    call: &'a Functions,
    scene: Handle,
}

impl Tree for Scene<'_> {
    fn closest(&self, ray: &Ray) -> f32 {
        let mut query = RayHit::new(&[*ray]);
        // SAFETY: the scene is committed, and the query has Embree's layout and alignment.
        unsafe { (self.call.intersect)(self.scene, &mut query, null()) };
        query.t(0)
    }

    fn any(&self, ray: &Ray) -> bool {
        let mut query = RayHit::new(&[*ray]);
        // SAFETY: as in `closest`; an `RTCRay` is the first part of an `RTCRayHit`.
        unsafe { (self.call.occluded)(self.scene, &mut query, null()) };
        query.end[0] < 0.0
    }

    fn packets(&self, size: usize, rays: &[Ray], results: &mut [f32]) -> Option<f64> {
        match size {
            8 => Some(self.cast_packets(self.call.intersect_8, rays, results)),
            16 => Some(self.cast_packets(self.call.intersect_16, rays, results)),
            _ => None,
        }
    }
}

impl Scene<'_> {
    fn cast_packets<const N: usize>(
        &self,
        intersect: IntersectPacket<N>,
        rays: &[Ray],
        results: &mut [f32],
    ) -> f64 {
        let arguments = Arguments { flags: QUERY_COHERENT, features: u32::MAX, unused: [0; 4] };
        // The rays are put in Embree's order off the clock, and take no more memory than ours.
        let transpose = |rays: &[Ray; N]| std::array::from_fn(|field| rays.map(|ray| ray[field]));
        let packets: Vec<[[f32; N]; 8]> =
            black_box(rays.as_chunks().0.iter().map(transpose).collect());
        let blank = RayHit::new(&[[0.0; 8]; N]);
        let ((), milliseconds) = timed(|| {
            for (&[x, y, z, start, along_x, along_y, along_z, end], results) in
                packets.iter().zip(results.as_chunks_mut::<N>().0)
            {
                let (origin_and_start, direction_and_time) =
                    ([x, y, z, start], [along_x, along_y, along_z, [0.0; N]]);
                let mut query = RayHit { origin_and_start, direction_and_time, end, ..blank };
                // SAFETY: as in `closest`.
                unsafe { intersect(&Valid([-1; N]), self.scene, &mut query, &arguments) };
                *results = std::array::from_fn(|ray| query.t(ray));
            }
        });
        milliseconds
    }
}

impl Drop for Scene<'_> {
    fn drop(&mut self) {
        // SAFETY: this is the only owner of the scene.
        unsafe { (self.call.release_scene)(self.scene) }
    }
}

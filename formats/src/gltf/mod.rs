//! glTF 2.0, as JSON or as GLB. A fault's cause starts with its path in the JSON.

mod accessor;
mod animation;
mod container;
mod data;
mod draco;
mod json;
mod layout;
mod materials;
mod meshopt;
mod pieces;
mod primitive;
mod stage;
mod support;
mod textures;
mod tree;
mod uri;

use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use crate::error::Locate;
use crate::limits::MOST_ELEMENTS;
use crate::rig::deform::{Deformer, Shape};
use crate::{Asset, Error, Mesh, Place, Resolver, Unit, Warning};
use container::Container;
use data::{Data, Sources};
use json::{Files, Root, Version, item};
use primitive::Wanted;
use textures::Looks;
use tree::Use;

pub(crate) fn read(
    stream: &mut dyn Read,
    name: &Path,
    resolver: &dyn Resolver,
    scene: Option<usize>,
    unpack_limit: u64,
) -> Result<Asset, Error> {
    let (mut stream, place) = (BufReader::with_capacity(1 << 16, stream), Place::in_file(name));
    let malformed = |cause| Error::malformed(place.clone(), cause);
    let container = Container::read(&mut stream, name)?;
    // Another version's JSON fails to parse, and its version is then the cause to give.
    let root: Root = container.parse().or_else(|error| {
        let about = container.parse::<Version>().ok().map(|it| it.asset);
        about.as_ref().map_or(Ok(()), support::check_version).map_err(malformed).and(Err(error))
    })?;
    support::check_version(&root.asset).map_err(malformed)?;
    let note = support::check_extensions(&root).map_err(malformed)?;

    let mut asset = Asset { unit: Some(Unit::Meter), ..Asset::default() };
    asset.notes.extend(note.map(|cause| Warning::new(place.clone(), cause)));
    asset.rig.place = place.clone();
    let chunk = container.binary_length.map(|length| (&mut stream as &mut dyn Read).take(length));
    drop(container);
    let sources = Sources { chunk, folder: folder_of(name), resolver, files: &mut asset.files };
    let mut data = Data::load(&root, sources, unpack_limit).map_err(malformed)?;
    build(&root, &mut data, scene, resolver, &mut asset).map_err(malformed)?;
    asset.pose(None, 0.0)?;
    Ok(asset)
}

pub(crate) fn named_files(
    stream: &mut dyn Read,
    name: &Path,
    resolver: &dyn Resolver,
) -> Vec<PathBuf> {
    let Files { images, buffers } =
        Container::read(stream, name).and_then(|it| it.parse()).unwrap_or_default();
    let uris = images.iter().map(|it| &it.uri).chain(buffers.iter().map(|it| &it.uri));
    let paths = uris.filter_map(|uri| uri::path(uri.as_ref()?));
    paths.flat_map(|path| resolver.find_all(folder_of(name), path.as_bytes())).collect()
}

fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(Path::new(""))
}

fn build(
    root: &Root,
    data: &mut Data,
    scene: Option<usize>,
    resolver: &dyn Resolver,
    asset: &mut Asset,
) -> Result<(), String> {
    asset.scenes =
        root.scenes.iter().map(|it| it.name.as_deref().unwrap_or_default().into()).collect();
    (asset.cameras, asset.lights) = (stage::cameras(root)?, stage::lights(root)?);
    let uses = tree::read(root, data, scene, asset)?;
    asset.animations = animation::animations(root, data)?;
    let skins = animation::skins(root, data)?;

    let primitives = || uses.iter().flat_map(|it| &root.meshes[it.mesh].primitives);
    let (place, materials, images) =
        (&asset.rig.place.clone(), Default::default(), Default::default());
    let mut looks = Looks { root, data, asset, place, resolver, materials, images };
    let looks = primitives().map(|it| looks.get(it.material)).collect::<Result<Vec<_>, _>>()?;

    // Only geometry is left to read, and each piece of it is freed after its last use.
    let spans: Vec<_> = primitives().map(|primitive| data.spans_of(root, primitive)).collect();
    data.pieces.keep_for(spans.iter().flatten().cloned());
    let mut plans = looks.into_iter().zip(spans);
    for &Use { mesh: index, owner, skin_node } in &uses {
        let skin = owner.and_then(|node| {
            Some(item(&skins, "skins", root.nodes[node].skin?).at(format_args!("nodes[{node}]")))
        });
        let bones = skin.transpose()?.cloned().unwrap_or_default();
        let (mut mesh, mut movements) = (Mesh::default(), Vec::new());
        let primitives = root.meshes[index].primitives.iter().enumerate();
        for ((number, primitive), ((material, uv_sets), spans)) in primitives.zip(&mut plans) {
            let wanted =
                Wanted { material, uv_sets, is_posed: owner.is_some(), bone_count: bones.len() };
            let read = primitive::read(root, data, primitive, wanted);
            spans.iter().for_each(|span| data.pieces.release(span));
            if let Some((part, mut movement)) =
                read.at(format_args!("meshes[{index}].primitives[{number}]"))?
            {
                movement.vertices =
                    mesh.positions.len()..mesh.positions.len() + part.positions.len();
                movements.push(movement);
                mesh.append(part);
            }
            if mesh.positions.len() > MOST_ELEMENTS {
                return Err(format!(
                    "meshes[{index}]: it has over {MOST_ELEMENTS} vertices, which is the limit"
                ));
            }
        }
        if let Some(joint) = owner {
            let Mesh { positions, normals, tangents, .. } = &mut mesh;
            let rest = Shape {
                positions: std::mem::take(positions),
                normals: std::mem::take(normals),
                tangents: std::mem::take(tangents),
            };
            asset.rig.deformers.push(Deformer {
                mesh: asset.meshes.len(),
                joint,
                skin_node,
                rest,
                movements,
                bones,
            });
        }
        asset.meshes.push(mesh);
    }
    Ok(())
}

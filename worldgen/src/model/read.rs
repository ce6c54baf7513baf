//! From a glTF document to a [`Model`].

use std::path::Path;

use glam::{Affine2, Affine3A, Mat4, Quat, Vec2, Vec3, Vec4};
use gltf::{
    Primitive,
    animation::{Interpolation, util::ReadOutputs},
    material::AlphaMode,
    mesh::Mode,
};

use super::{
    Model, Part, Picture, Source,
    files::Files,
    is_wheel, limits,
    pictures::Album,
    skin::{Bind, Channel, Clip, Joint, Skin},
};
use crate::{Mesh, Paint, Vertex, config::unknown};

/// Models are painted for a brighter world than ours, in which snow reflects this much.
const WHITE: f32 = 0.6;

pub(super) fn read(source: &Source) -> Result<Model, String> {
    let files = Files::open(Path::new(&source.file))?;
    let document = &files.document;
    let names: Vec<_> = document.nodes().filter_map(|node| node.name()).collect();
    if let Some(name) = source.hide.iter().find(|name| !names.contains(&name.as_str())) {
        return Err(unknown("node", name, &names));
    }

    let mut reader = Reader {
        album: Album { files: &files, known: Default::default() },
        skin: Skin::default(),
        joint_of: vec![None; document.nodes().len()],
    };
    let shown = reader.joints(document, &source.hide)?;
    limits::check(document, shown.iter().map(|(node, _)| node))?;
    let mut pieces = Vec::new();
    for (node, name) in shown {
        let bones = reader.bones(&node)?;
        for primitive in
            node.mesh().iter().flat_map(gltf::Mesh::primitives).filter(limits::has_triangles)
        {
            pieces.extend(reader.piece(&primitive, &name, bones)?);
        }
    }
    reader.skin.clips = document.animations().map(|clip| reader.clip(&clip)).collect();
    assemble(reader.skin, pieces)
}

/// A part whose mesh is yet to be posed, with the texture coordinates of its vertices.
type Piece = (Part, Vec<Vec2>);

/// The first bone of a node's mesh, and how many it has.
type Bones = (u16, usize);

struct Reader<'a> {
    album: Album<'a>,
    skin: Skin,
    /// Each node's place among the skin's joints, if it is in the scene.
    joint_of: Vec<Option<usize>>,
}

impl<'a> Reader<'a> {
    fn data(&self) -> impl Clone + Fn(gltf::Buffer<'_>) -> Option<&'a [u8]> + use<'a> {
        let buffers = &self.album.files.buffers;
        move |buffer| buffers.get(buffer.index()).map(|data| &data[..])
    }

    /// Lists the scene's nodes, parents first. Returns those that are drawn, each with its part's name.
    fn joints<'d>(
        &mut self,
        document: &'d gltf::Document,
        hide: &[String],
    ) -> Result<Vec<(gltf::Node<'d>, String)>, String> {
        let scene = document.default_scene().or(document.scenes().next());
        let roots = scene.iter().flat_map(gltf::Scene::nodes);
        let mut open: Vec<_> = roots.map(|node| (node, None, false, "")).collect();
        let mut shown = Vec::new();
        while let Some((node, parent, is_hidden, above)) = open.pop() {
            let joint = self.skin.joints.len();
            if self.joint_of[node.index()].replace(joint).is_some() {
                return Err(format!("its node {} has two parents", node.index()));
            }
            let (translation, rotation, scale) = node.transform().decomposed();
            let rest = [
                Vec3::from(translation).extend(0.0),
                rotation.into(),
                Vec3::from(scale).extend(0.0),
            ];
            self.skin.joints.push(Joint { parent, rest });
            let own = node.name().unwrap_or_default();
            let is_hidden = is_hidden || hide.iter().any(|name| name == own);
            let name = if is_wheel(above) { above } else { own };
            open.extend(node.children().map(|child| (child, Some(joint), is_hidden, name)));
            shown.extend((!is_hidden && node.mesh().is_some()).then(|| (node, name.to_owned())));
        }
        Ok(shown)
    }

    /// Adds the bones that move a node's mesh: those of its skin, or else the node itself.
    fn bones(&mut self, node: &gltf::Node<'_>) -> Result<Bones, String> {
        let (first, data) = (self.skin.bones.len(), self.data());
        let nodes: Vec<_> = node.skin().map_or(vec![node.clone()], |skin| skin.joints().collect());
        let binds = node.skin().and_then(|skin| {
            Some(
                skin.reader(data)
                    .read_inverse_bind_matrices()?
                    .take(nodes.len())
                    .collect::<Vec<_>>(),
            )
        });
        let mut binds = binds.into_iter().flatten().map(|bind| Mat4::from_cols_array_2d(&bind));
        for node in &nodes {
            let joint =
                self.joint_of[node.index()].ok_or("a joint of its skin is not in its scene")?;
            self.skin.bones.push((joint, Affine3A::from_mat4(binds.next().unwrap_or_default())));
        }
        u16::try_from(self.skin.bones.len())
            .map_err(|_| "has more than 65,535 bones and meshes")?;
        Ok((first as u16, nodes.len()))
    }

    /// None if it has too few corners for a triangle.
    fn piece(
        &mut self,
        primitive: &Primitive<'_>,
        name: &str,
        (first_bone, bones): Bones,
    ) -> Result<Option<Piece>, String> {
        let (reader, material) = (primitive.reader(self.data()), primitive.material());
        let positions: Vec<_> =
            reader.read_positions().into_iter().flatten().map(Vec3::from).collect();
        let listed = reader.read_indices().map(|indices| indices.into_u32().collect());
        let indices = triangles(
            primitive.mode(),
            listed.unwrap_or_else(|| (0..positions.len() as u32).collect()),
        );
        if indices.iter().any(|&index| index as usize >= positions.len()) {
            return Err(format!("its mesh {name:?} uses a vertex that it does not have"));
        } else if indices.is_empty() {
            return Ok(None);
        }

        let count = positions.len();
        let given =
            reader.read_normals().map(|normals| normals.take(count).map(Vec3::from).collect());
        let normals = filled(given.unwrap_or_else(|| face_normals(&positions, &indices)), Vec3::Y);
        let colours = reader.read_colors(0).into_iter().flat_map(|it| it.into_rgb_f32());
        let colours = filled(colours.take(count).map(Vec3::from).collect(), Vec3::ONE);
        let joints = reader.read_joints(0).into_iter().flat_map(|it| it.into_u16());
        let weights = reader.read_weights(0).into_iter().flat_map(|it| it.into_f32());
        let weighted =
            filled(joints.zip(weights).take(count).collect(), ([0; 4], [1.0, 0.0, 0.0, 0.0]));
        let bind =
            |((&position, normal), (joints, weights)): ((&Vec3, Vec3), ([u16; 4], _))| Bind {
                position,
                normal,
                bones: joints
                    .map(|joint| first_bone + if usize::from(joint) < bones { joint } else { 0 }),
                weights,
            };

        let (surface, has_holes) =
            (material.pbr_metallic_roughness(), material.alpha_mode() != AlphaMode::Opaque);
        let (mut picture, mut uvs) = (None, Vec::new());
        if let Some(info) = surface.base_color_texture() {
            let texels = self.album.texels(&info.texture().source(), has_holes)?;
            picture = Some(Picture { texels, uv_scale: 1.0 });
            let change = info.texture_transform();
            let set = change.as_ref().and_then(|it| it.tex_coord()).unwrap_or(info.tex_coord());
            let change = change.map_or(Affine2::IDENTITY, |it| {
                Affine2::from_scale_angle_translation(
                    it.scale().into(),
                    -it.rotation(),
                    it.offset().into(),
                )
            });
            let read = reader.read_tex_coords(set).into_iter().flat_map(|it| it.into_f32());
            uvs.extend(read.take(count).map(|uv| change.transform_point2(uv.into())));
        }
        let tint = WHITE * Vec3::from_slice(&surface.base_color_factor());
        let painted =
            |colour| Vertex::new(Vec3::ZERO, Vec3::Y, Vec2::ZERO, Paint::plain(tint * colour));
        let mesh = Mesh { vertices: colours.take(count).map(painted).collect(), indices };
        let binds = positions.iter().zip(normals).zip(weighted).map(bind).collect();
        Ok(Some((Part { name: name.into(), mesh, picture, binds }, uvs)))
    }

    fn clip(&self, clip: &gltf::Animation<'_>) -> Clip {
        let channel = |channel: gltf::animation::Channel<'_>| {
            let (reader, blend) = (channel.reader(self.data()), channel.sampler().interpolation());
            // A key of a spline has three values.
            let most = 3 * channel.sampler().input().count();
            let vector = |value: [f32; 3]| Vec3::from(value).extend(0.0);
            let (property, mut values): (_, Vec<Vec4>) = match channel.target().property() {
                gltf::animation::Property::MorphTargetWeights => return None,
                _ => match reader.read_outputs()? {
                    ReadOutputs::Translations(values) => {
                        (0, values.take(most).map(vector).collect())
                    }
                    ReadOutputs::Rotations(values) => (
                        1,
                        values
                            .into_f32()
                            .take(most)
                            .map(|it| Quat::from_array(it).into())
                            .collect(),
                    ),
                    ReadOutputs::Scales(values) => (2, values.take(most).map(vector).collect()),
                    ReadOutputs::MorphTargetWeights(_) => return None,
                },
            };
            if blend == Interpolation::CubicSpline {
                // Each key lies between its two tangents.
                values = values.into_iter().skip(1).step_by(3).collect();
            }
            Some(Channel {
                joint: self.joint_of[channel.target().node().index()]?,
                property,
                keys: reader.read_inputs()?.zip(values).collect(),
                is_stepped: blend == Interpolation::Step,
            })
        };
        Clip::new(clip.name().unwrap_or_default(), clip.channels().filter_map(channel).collect())
    }
}

/// The items, and then `rest` for ever.
fn filled<T: Clone>(items: Vec<T>, rest: T) -> impl Iterator<Item = T> {
    items.into_iter().chain(std::iter::repeat(rest))
}

fn triangles(mode: Mode, listed: Vec<u32>) -> Vec<u32> {
    let threes = || listed.windows(3).enumerate();
    match mode {
        Mode::Triangles => listed.as_chunks::<3>().0.concat(),
        Mode::TriangleStrip => {
            threes().flat_map(|(i, it)| [it[0], it[1 + i % 2], it[2 - i % 2]]).collect()
        }
        Mode::TriangleFan => threes().flat_map(|(_, it)| [listed[0], it[1], it[2]]).collect(),
        _ => Vec::new(),
    }
}

fn face_normals(positions: &[Vec3], indices: &[u32]) -> Vec<Vec3> {
    let mut normals = vec![Vec3::ZERO; positions.len()];
    for triangle in indices.as_chunks::<3>().0 {
        let [a, b, c] = triangle.map(|index| positions[index as usize]);
        triangle.iter().for_each(|&index| normals[index as usize] += (b - a).cross(c - a));
    }
    normals
}

/// Poses the pieces at rest, and spreads their texture coordinates over all that a vertex can hold.
fn assemble(skin: Skin, pieces: Vec<Piece>) -> Result<Model, String> {
    let widest = pieces
        .iter()
        .flat_map(|(_, uvs)| uvs)
        .fold(1.0, |most, uv| uv.abs().max_element().max(most));
    let (uv_scale, bones) = (widest / Vertex::MOST_UV, skin.pose(&[]));
    let mut model = Model { parts: Vec::new(), skin };
    for (mut part, uvs) in pieces {
        for (vertex, uv) in part.mesh.vertices.iter_mut().zip(uvs) {
            *vertex = vertex.moved(Vec3::ZERO, uv / uv_scale);
        }
        Skin::bend(&part.binds, &bones, &mut part.mesh.vertices);
        let mut places = part
            .mesh
            .vertices
            .iter()
            .map(|it| it.position)
            .chain(part.binds.iter().map(|it| it.position));
        if !places.all(|place| place.abs().cmplt(Vec3::splat(1e9)).all()) {
            return Err(format!("its mesh {:?} has a vertex at no finite place", part.name));
        }
        // A mirrored node turns its triangles inside out.
        if bones[usize::from(part.binds[0].bones[0])].matrix3.determinant() < 0.0 {
            part.mesh.indices.reverse();
        }
        part.picture.iter_mut().for_each(|picture| picture.uv_scale = uv_scale);
        if model.skin.clips.is_empty() {
            part.binds.clear();
        }
        model.add(part);
    }
    let has_size = !model.parts.is_empty() && model.bounds().size().max_element() > 0.0;
    has_size.then_some(model).ok_or("has no triangles in its scene".into())
}

//! Refuses the files on which the glTF crate's readers would panic.

use gltf::{
    Accessor, Document, Semantic,
    accessor::{DataType, Dimensions},
    animation::Property,
};

use super::limits::{MOST_TRIANGLES, at_most};

/// What the crate's own validation takes for granted, or does not look at.
pub(super) fn check_numbers(json: &gltf::json::Root) -> Result<(), String> {
    let primitives = json.meshes.iter().flat_map(|mesh| &mesh.primitives);
    if primitives.flat_map(|it| it.attributes.values()).any(|it| it.value() >= json.accessors.len())
    {
        return Err("one of its meshes uses an accessor that it does not have".into());
    }
    let has_source = |image: &gltf::json::Image| match image.buffer_view {
        Some(_) => image.mime_type.is_some(),
        None => image.uri.is_some(),
    };
    if !json.images.iter().all(has_source) {
        return Err("one of its images has no source".into());
    }
    if json.skins.iter().any(|skin| skin.joints.is_empty()) {
        return Err("one of its skins has no joints".into());
    }
    let channels = json.animations.iter().flat_map(|clip| &clip.channels);
    let is_sound = |it: &gltf::json::animation::Channel| {
        it.target.node.value() < json.nodes.len()
            && matches!(it.target.path, gltf::json::validation::Checked::Valid(_))
    };
    if !channels.into_iter().all(is_sound) {
        return Err("one of its clips moves something that it does not have".into());
    }
    Ok(())
}

/// The data of a document that is valid.
pub(super) fn check(document: &Document) -> Result<(), String> {
    use {DataType::*, Dimensions::*};
    for primitive in document.meshes().flat_map(|mesh| mesh.primitives()) {
        primitive.indices().iter().try_for_each(|it| fits(it, &[Scalar], &[U8, U16, U32]))?;
        for (semantic, it) in primitive.attributes() {
            match semantic {
                Semantic::Positions | Semantic::Normals => fits(&it, &[Vec3], &[F32]),
                Semantic::TexCoords(_) => fits(&it, &[Vec2], &[U8, U16, F32]),
                Semantic::Colors(_) => fits(&it, &[Vec3, Vec4], &[U8, U16, F32]),
                Semantic::Joints(_) => fits(&it, &[Vec4], &[U8, U16]),
                Semantic::Weights(_) => fits(&it, &[Vec4], &[U8, U16, F32]),
                _ => Ok(()),
            }?;
        }
    }
    let mut binds = document.skins().filter_map(|skin| skin.inverse_bind_matrices());
    binds.try_for_each(|it| fits(&it, &[Mat4], &[F32]))?;
    for channel in document.animations().flat_map(|clip| clip.channels()) {
        let (input, output) = (channel.sampler().input(), channel.sampler().output());
        fits(&input, &[Scalar], &[F32])?;
        match channel.target().property() {
            Property::Rotation => fits(&output, &[Vec4], &[I8, U8, I16, U16, F32]),
            Property::MorphTargetWeights => Ok(()),
            _ => fits(&output, &[Vec3], &[F32]),
        }?;
    }
    Ok(())
}

fn fits(accessor: &Accessor<'_>, shapes: &[Dimensions], types: &[DataType]) -> Result<(), String> {
    let number = accessor.index();
    at_most(accessor.count().div_ceil(3), MOST_TRIANGLES, "triangles")?;
    let is_inside = accessor.view().is_some_and(|view| {
        let stride = view.stride().unwrap_or(accessor.size());
        let span = stride * accessor.count().saturating_sub(1) + accessor.size();
        stride >= accessor.size()
            && accessor.offset().saturating_add(span) <= view.length()
            && view.offset().saturating_add(view.length()) <= view.buffer().length()
    });
    let flaw = match () {
        _ if accessor.sparse().is_some() => "is sparse, which Talweg does not read",
        _ if !shapes.contains(&accessor.dimensions()) || !types.contains(&accessor.data_type()) => {
            "holds the wrong kind of numbers"
        }
        _ if accessor.count() == 0 || !is_inside => "reaches outside its data",
        _ => return Ok(()),
    };
    Err(format!("its accessor {number} {flaw}"))
}

//! Checks the shaders, and the structs that they share with Rust, with no GPU.

use talweg_worldgen::texture::Pattern;

use crate::{
    daylight::Daylight,
    diorama::{Slab, Table},
    frame::Frame,
    lighting::LocalLight,
    materials::{Material, Palette},
    passes::{
        ground::{PatchInstance, grid_indices},
        plants::{Job, models::Model},
    },
};

/// A struct as Rust lays it out. Fields that begin with an underscore are padding.
pub(crate) struct Layout {
    pub name: &'static str,
    pub size: usize,
    pub fields: &'static [(&'static str, usize)],
}

fn parsed(shader: talweg_shaders::Shader) -> naga::Module {
    naga::front::wgsl::parse_str(shader.source)
        .unwrap_or_else(|error| panic!("{}", error.emit_to_string(shader.source)))
}

#[test]
fn every_shader_is_valid_with_no_optional_feature() {
    for &shader in talweg_shaders::ALL {
        let mut validator = naga::valid::Validator::new(
            naga::valid::ValidationFlags::all(),
            naga::valid::Capabilities::empty(),
        );
        if let Err(error) = validator.validate(&parsed(shader)) {
            panic!("{}: {}", shader.name, error.emit_to_string(shader.source));
        }
    }
}

#[test]
fn rust_structs_are_laid_out_as_the_shaders_say() {
    let modules: Vec<_> = talweg_shaders::ALL.iter().copied().map(parsed).collect();
    for layout in [
        Frame::LAYOUT,
        Table::LAYOUT,
        Slab::LAYOUT,
        Daylight::LAYOUT,
        LocalLight::LAYOUT,
        Material::LAYOUT,
        Palette::LAYOUT,
        PatchInstance::LAYOUT,
        Job::LAYOUT,
        Model::LAYOUT,
    ] {
        let mut types = modules.iter().flat_map(|module| module.types.iter());
        let (_, found) =
            types.find(|(_, found)| found.name.as_deref() == Some(layout.name)).unwrap();
        let naga::TypeInner::Struct { members, span } = &found.inner else {
            panic!("not a struct")
        };
        let theirs: Vec<_> = members
            .iter()
            .map(|member| (member.name.as_deref().unwrap(), member.offset as usize))
            .collect();
        let ours: Vec<_> =
            layout.fields.iter().copied().filter(|(name, _)| !name.starts_with('_')).collect();
        assert_eq!((theirs, *span as usize), (ours, layout.size), "{}", layout.name);
    }
}

#[test]
fn the_shaders_number_the_patterns_as_rust_does() {
    let source = talweg_shaders::GROUND.source.replace('_', "");
    for (layer, pattern) in Pattern::ALL.into_iter().enumerate() {
        let constant = format!("const {} = {layer};", format!("{pattern:?}").to_uppercase());
        assert!(pattern as usize == layer && source.contains(&constant), "{constant}");
    }
}

#[test]
fn the_shaders_have_the_same_sizes_as_rust() {
    use crate::passes::plants::{LIST_SHIFT, MESH_LIST, MOST_PLACED, impostors::FRAMES_A_SIDE};
    let [sky_columns, sky_rows] = crate::daylight::SKY_SIZE;
    for constant in [
        format!("CASCADES = {};", crate::cascades::CASCADES),
        format!("MAX_LIGHTS = {};", crate::MAX_LIGHTS),
        format!("PAGE_SIDE = {}u;", crate::atlas::PAGE_SIDE),
        format!("SKY_SIZE = vec2f({sky_columns}.0, {sky_rows}.0);"),
        format!("MESH_LIST = {MESH_LIST}u;"),
        format!("MOST_PLACED = {MOST_PLACED}u;"),
        format!("LIST_SHIFT = {LIST_SHIFT}u;"),
        format!("FRAMES_A_SIDE = {FRAMES_A_SIDE}.0;"),
    ] {
        assert!(talweg_shaders::ALL.iter().any(|it| it.source.contains(&constant)), "{constant}");
    }
}

#[test]
fn the_grid_splits_each_square_from_north_east_to_south_west() {
    let indices = grid_indices(16);
    assert_eq!(indices.len(), 6 * 16 * 16);
    assert_eq!(indices[..6], [0, 17, 1, 1, 17, 18]);
}

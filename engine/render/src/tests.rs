//! Checks the shaders, and the structs that they share with Rust, with no GPU.

use std::mem::offset_of;

use crate::{
    frame::Frame,
    passes::ground::{Palette, grid_indices},
    views::LocalLight,
};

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

macro_rules! assert_layout {
    ($module:expr, $name:ident { $($field:ident),* }) => {
        let (_, found) = $module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some(stringify!($name))).unwrap();
        let naga::TypeInner::Struct { members, span } = &found.inner else { panic!("not a struct") };
        let members: Vec<_> = members.iter().map(|member| (member.name.as_deref().unwrap(), member.offset as usize)).collect();
        assert_eq!(members, [$((stringify!($field), offset_of!($name, $field))),*]);
        assert_eq!(*span as usize, size_of::<$name>());
    };
}

#[test]
fn rust_structs_are_laid_out_as_the_shaders_say() {
    let module = parsed(talweg_shaders::GROUND);
    assert_layout!(
        module,
        Frame {
            clip_from_relative,
            steady_clip_from_relative,
            previous_clip_from_relative,
            ray_from_clip,
            shadow_from_relative,
            cascade_ends_m,
            cascade_texels_m,
            eye,
            view_distance_m,
            towards_sun,
            history_weight,
            viewer,
            previous_viewer,
            size,
            light_count,
            encode_srgb
        }
    );
    assert_layout!(
        module,
        Palette { meadow, grass_line_m, heath, snow_line_m, soil, rock, scree, snow }
    );
    assert_layout!(module, LocalLight { relative, reach_m, intensity });
}

#[test]
fn the_grid_splits_each_square_from_north_east_to_south_west() {
    let indices = grid_indices(16);
    assert_eq!(indices.len(), 6 * 16 * 16);
    assert_eq!(indices[..6], [0, 17, 1, 1, 17, 18]);
}

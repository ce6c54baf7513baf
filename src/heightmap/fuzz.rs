//! Reads damaged copies of a sound file of each format.

#[path = "../../worldgen/src/extremes/cases.rs"]
mod cases;
#[path = "../../worldgen/src/extremes/spoil.rs"]
mod spoil;

use std::{fs, io::Cursor};

use glam::DVec2;
use talweg_worldgen::{Elevation, Preset, Seed};
use tiff::{
    encoder::{Compression, DeflateLevel, Predictor, TiffEncoder, TiffKind, colortype::GrayI16},
    tags::Tag,
};

use super::{Hints, read, tests::png};

const SIDE: usize = 12;

/// The name and the bytes of a heightmap, and then of any files beside it.
type Files = Vec<(&'static str, Vec<u8>)>;

fn heights() -> impl Iterator<Item = i16> {
    (0..SIDE * SIDE).map(|cell| (900 + 7 * (cell % SIDE) + 3 * (cell / SIDE)) as i16)
}

fn in_strips<K: TiffKind>(compression: Compression, keys: &[[u16; 4]], cell: f64) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    let encoder = TiffEncoder::<_, K>::new_generic(&mut file).unwrap();
    let mut encoder = encoder.with_compression(compression).with_predictor(Predictor::Horizontal);
    let mut image = encoder.new_image::<GrayI16>(SIDE as u32, SIDE as u32).unwrap();
    image.rows_per_strip(5).unwrap();
    let tags = image.encoder();
    tags.write_tag(Tag::ModelPixelScaleTag, &[cell, cell, 0.0][..]).unwrap();
    tags.write_tag(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, 10.0, 50.0, 0.0][..]).unwrap();
    tags.write_tag(Tag::GeoKeyDirectoryTag, [&[[1, 1, 0, 3]], keys].concat().as_flattened())
        .unwrap();
    tags.write_tag(Tag::GeoDoubleParamsTag, &[0.3048][..]).unwrap();
    tags.write_tag(Tag::GdalNodata, "900").unwrap();
    tags.write_tag(
        Tag::Unknown(42_112),
        r#"<Item role="scale">0.5</Item><Item role="unittype">m<"#,
    )
    .unwrap();
    image.write_data(&Vec::from_iter(heights())).unwrap();
    file.into_inner()
}

/// One padded tile of deflated floats, big-endian and placed by a matrix. The crate writes none.
fn in_a_tile() -> Vec<u8> {
    let tile = [0x44, 0x61, 0, 0].repeat(16 * 16);
    let length = (tile.len() as u16).to_le_bytes();
    let (a, b) = tile.iter().fold((1, 0), |(a, b), &it| (a + u32::from(it), b + a + u32::from(it)));
    let checksum = (((b % 65_521) << 16) | (a % 65_521)).to_be_bytes();
    let zlib = [&[0x78, 1, 1][..], &length, &length.map(|it| !it), &tile, &checksum].concat();
    let matrix = [30.0, 0.0, 0.0, 5e5, 0.0, -30.0, 0.0, 4e6].map(f64::to_be_bytes).concat();
    let (side, end) = (SIDE as u32, 14 + 12 * 12);
    let numbers = [
        (256, side),
        (257, side),
        (258, 32),
        (259, 8),
        (262, 1),
        (317, 1),
        (322, 16),
        (323, 16),
        (324, end + 64),
        (325, zlib.len() as u32),
        (339, 3),
    ];
    let entries = numbers.map(|(tag, value): (u32, u32)| [tag << 16 | 4, 1, value]);
    let words = entries.into_iter().chain([[34_264 << 16 | 12, 8, end]]).flatten().chain([0]);
    [b"MM\0*\0\0\0\x08\0\x0c".into(), words.flat_map(u32::to_be_bytes).collect(), matrix, zlib]
        .concat()
}

fn exr() -> Vec<u8> {
    use exr::prelude::{Image, SpecificChannels, Vec2, WritableImage};

    let channel = SpecificChannels::build().with_channel::<f32>("Y");
    let pixels = channel.with_pixel_fn(|at: Vec2<usize>| (900.0 + at.0 as f32,));
    let mut file = Cursor::new(Vec::new());
    Image::from_channels((SIDE, SIDE), pixels)
        .write()
        .non_parallel()
        .to_buffered(&mut file)
        .unwrap();
    file.into_inner()
}

fn sound_files() -> Vec<Files> {
    use tiff::encoder::{TiffKindBig as Big, TiffKindStandard as Standard};

    let feet = [[1024, 0, 1, 1], [3076, 0, 1, 32_767], [3077, 34_736, 1, 0], [4099, 0, 1, 9002]];
    let tiffs = [
        in_strips::<Standard>(Compression::Deflate(DeflateLevel::Fast), &[[1024, 0, 1, 2]], 0.001),
        in_strips::<Standard>(Compression::Uncompressed, &feet, 100.0),
        in_strips::<Standard>(Compression::Packbits, &[[3072, 0, 1, 3857]], 30.0),
        in_strips::<Big>(Compression::Lzw, &[[3072, 0, 1, 32_611]], 30.0),
        in_a_tile(),
    ];
    let header = "ncols 12\nnrows 12\nxllcenter 8\nyllcorner 60\ncellsize 30\nNODATA_value 900\n";
    let grid = heights().fold(header.to_owned(), |text, height| format!("{text}{height} "));
    let prj = r#"PROJCS["a",GEOGCS["b",UNIT["Degree",0.01745]],UNIT["Foot",0.3048]],VERTCS["c",UNIT["m",1]]"#;
    let export = |name: &str| {
        let tiles = format!(r#"[{{"heights":"{name}","samples":[12,12]}}]"#);
        let scales = r#""resolution_m":30,"height_range_m":[-5,800],"first_row":"south""#;
        ("export.json", format!(r#"{{{scales},"tiles":{tiles}}}"#).into_bytes())
    };
    let big_endian = Vec::from_iter(heights().flat_map(i16::to_be_bytes));
    let floats = heights().flat_map(|height| f32::from(height).to_le_bytes());
    let others = [
        vec![("a.asc", grid.clone().into())],
        vec![("a.asc", grid.into()), ("a.prj", prj.into())],
        vec![("N44W072.hgt", 900i16.to_be_bytes().repeat(120 * 120))],
        vec![("a.raw", heights().flat_map(i16::to_le_bytes).collect()), export("a.raw")],
        vec![("a.r32", floats.collect())],
        vec![("a.png", png(12, 12, png::BitDepth::Sixteen, &big_endian)), export("a.png")],
        vec![("a.exr", exr()), export("a.exr")],
    ];
    tiffs.map(|tiff| vec![("a.tif", tiff)]).into_iter().chain(others).collect()
}

/// Whether they can be read. What can must become a level's relief, or be refused as one.
fn can_be_read(files: &Files) -> bool {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
    let cell_size = (files[0].0 == "a.r32").then_some(DVec2::splat(30.0));
    let hints = Hints { cell_size, ..Hints::default() };
    let Ok(map) = read(&folder.path().join(files[0].0), &hints) else { return false };
    assert!(map.cell_size_m.is_finite() && map.cell_size_m.min_element() > 0.0);
    assert!(map.heights_m.cells().iter().all(|it| it.is_nan() || it.abs() <= 30_000.0));
    if map.heights_m.cells().len() < 1000
        && let Ok(elevation) = Elevation::new(&map, None, &Preset::default())
    {
        assert!(elevation.datum_m().is_finite());
    }
    true
}

#[test]
fn no_damaged_heightmap_panics_or_gives_impossible_heights() {
    let sound = sound_files();
    sound.iter().enumerate().for_each(|(i, files)| assert!(can_be_read(files), "{i}"));
    let draw = |seed: Seed| {
        let mut files = sound[seed.0 as usize % sound.len()].clone();
        let which = (seed.unit() * files.len() as f32) as usize;
        let (name, bytes) = &mut files[which];
        // Headers come first, and are worth more tries than values.
        let end = if seed.stream("head").unit() < 0.3 { bytes.len().min(230) } else { bytes.len() };
        let story;
        (*bytes, story) = spoil::spoilt(bytes, 0..end, seed);
        let story = format!(" in {name}{story}");
        (files, story)
    };
    let share = cases::share_that_works(0..600, draw, can_be_read);
    assert!((0.1..0.7).contains(&share), "{share}");
}

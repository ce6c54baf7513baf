use std::{fs::File, path::PathBuf};

use tiff::{
    encoder::{Compression, DeflateLevel, Predictor, TiffEncoder, colortype::GrayI16},
    tags::Tag,
};

use super::{hints::ByteOrder, *};

struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn file(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.path().join(name);
        std::fs::write(&path, bytes).unwrap();
        path
    }

    /// A BigTIFF of 3 x 2 cells whose last has no data, with these GeoTIFF keys.
    fn tiff(
        &self,
        cell: [f64; 2],
        north: f64,
        keys: &[[u16; 2]],
        compression: Compression,
    ) -> PathBuf {
        let path = self.file("land.tif", "");
        let encoder = TiffEncoder::new_big(File::create(&path).unwrap()).unwrap();
        let mut encoder =
            encoder.with_compression(compression).with_predictor(Predictor::Horizontal);
        let mut image = encoder.new_image::<GrayI16>(3, 2).unwrap();
        let keys = keys.iter().flat_map(|&[key, value]| [key, 0, 1, value]);
        let keys: Vec<_> = [1, 1, 0, 0].into_iter().chain(keys).collect();
        let tags = image.encoder();
        tags.write_tag(Tag::ModelPixelScaleTag, &[cell[0], cell[1], 0.0][..]).unwrap();
        tags.write_tag(Tag::ModelTiepointTag, &[0.0, 1.0, 0.0, 10.0, north, 0.0][..]).unwrap();
        tags.write_tag(Tag::GeoKeyDirectoryTag, &keys[..]).unwrap();
        tags.write_tag(Tag::GdalNodata, "-5").unwrap();
        image.write_data(&[1000, 2000, -30, 400, 500, -5]).unwrap();
        path
    }
}

fn scaled() -> Hints {
    Hints { cell_size: Some(DVec2::ONE), height_range: Some([0.0, 30_000.0]), ..Hints::default() }
}

fn message(path: &Path, hints: &Hints) -> String {
    format!("{:#}", read(path, hints).unwrap_err())
}

pub(super) fn png(width: u32, height: u32, depth: png::BitDepth, bytes: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_depth(depth);
    let mut writer = encoder.write_header().unwrap();
    // A header alone is what a file that lies about its size looks like.
    let _ = writer.write_image_data(bytes);
    drop(writer);
    file
}

#[test]
fn a_geotiffs_units_become_metres_on_the_ground() {
    let (folder, deflate) = (Folder::new(), Compression::Deflate(DeflateLevel::Fast));
    let at_60_north = 8_399_737.89;
    let cases: [(_, _, &[_], [f64; 2], f32); 6] = [
        ([30.0, 20.0], 4e6, &[[1024, 1], [3072, 32_611]], [30.0, 20.0], 1000.0),
        ([0.001; 2], 60.0, &[[1024, 2], [2048, 4326]], [55.8, 111.412], 1000.0),
        (
            [100.0; 2],
            at_60_north,
            &[[1024, 1], [3072, 3857], [3076, 9001]],
            [50.126, 50.042],
            1000.0,
        ),
        ([10.0; 2], 2e6, &[[1024, 1], [3072, 2227]], [3.048; 2], 304.8006),
        ([10.0; 2], 2e6, &[[1024, 1], [3072, 2227], [4099, 9001]], [3.048; 2], 1000.0),
        ([2.0; 2], 4e6, &[[1024, 1], [3072, 26_913], [4096, 8228]], [2.0; 2], 304.8),
    ];
    for ((cell, north, keys, cell_m, first_m), compression) in
        cases.into_iter().zip([deflate, Compression::Lzw].into_iter().cycle())
    {
        let map = read(&folder.tiff(cell, north, keys, compression), &Hints::default()).unwrap();
        assert!(map.cell_size_m.abs_diff_eq(cell_m.into(), 1e-3), "{keys:?}: {}", map.cell_size_m);
        assert!((map.heights_m[(0, 0)] - first_m).abs() < 1e-3, "{keys:?}");
        assert!(map.heights_m[(2, 0)] < 0.0 && map.heights_m[(2, 1)].is_nan());
    }
    let upside_down = folder.tiff([5.0, -5.0], 4e6, &[[3076, 9001]], deflate);
    assert_eq!(
        read(&upside_down, &Hints::default()).unwrap().heights_m.row(1),
        [1000.0, 2000.0, -30.0]
    );
    let world = folder.tiff([5.0; 2], 4e6, &[[1024, 1], [3072, 3395]], deflate);
    assert!(
        message(&world, &Hints::default()).ends_with("on the ground; give --cell-size in metres")
    );
}

#[test]
fn an_ascii_grid_reads_the_same_however_it_was_saved() {
    let clean = "ncols 3\nnrows 2\nxllcorner 500000\nyllcorner 4000000\ncellsize 2.5\nNODATA_value -1\n1.5 2 3\n4 -1 6\n";
    let centred = clean.replace("corner", "center").to_uppercase();
    let wide: Vec<u8> =
        format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        clean.into(),
        format!("\u{feff}{}\r\n", centred.replace('\n', "\r\n")),
        clean.replace(' ', "\t").replace('.', ",").replace("3\n4", "3 4"),
    ];
    let folder = Folder::new();
    for bytes in texts.map(String::into_bytes).into_iter().chain([wide]) {
        let map = read(&folder.file("GRID.TXT", bytes), &Hints::default()).unwrap();
        assert_eq!(
            (map.cell_size_m, map.heights_m.row(0)),
            (DVec2::splat(2.5), &[1.5, 2.0, 3.0][..])
        );
        assert!(map.heights_m[(1, 1)].is_nan() && map.heights_m[(2, 1)] == 6.0);
    }
    folder
        .file("feet.prj", r#"PROJCS["a",GEOGCS["b",UNIT["Degree",0.01745]],UNIT["Foot",0.3048]]"#);
    assert_eq!(
        read(&folder.file("feet.asc", clean), &Hints::default()).unwrap().cell_size_m.x,
        0.762
    );

    let placed =
        |cell: &str| clean.replace("500000", "8").replace("4000000", "60").replace("2.5", cell);
    let degrees = read(&folder.file("a.asc", placed("0.001")), &Hints::default()).unwrap();
    assert!((degrees.cell_size_m.x - 55.8).abs() < 0.01);
    assert!(
        message(&folder.file("a.asc", placed("0.1")), &Hints::default())
            .contains("degrees or metres")
    );
}

#[test]
fn an_srtm_tile_takes_its_place_from_its_name() {
    let folder = Folder::new();
    let mut cells = vec![300i16; 1201 * 1201];
    (cells[1], cells[2]) = (-32_768, -12);
    let bytes: Vec<_> = cells.into_iter().flat_map(i16::to_be_bytes).collect();
    let map = read(&folder.file("s61w001.SRTMGL3.HGT", &bytes), &Hints::default()).unwrap();
    assert!(map.cell_size_m.abs_diff_eq(DVec2::new(45.797, 92.851), 0.01), "{}", map.cell_size_m);
    assert!(map.heights_m[(1, 0)].is_nan() && map.heights_m[(2, 0)] == -12.0);
    assert!(message(&folder.file("hills.hgt", &bytes), &Hints::default()).contains("--cell-size"));
    assert!(
        message(&folder.file("N00E000.hgt", &bytes[9..]), &Hints::default()).contains("cut off")
    );
}

#[test]
fn sixteen_bits_come_through_exactly_and_a_doubt_is_a_message() {
    let level = |cell: usize| (20_000 + 37 * (cell % 32) + 11 * (cell / 32)) as u16;
    let bytes =
        |order: fn(u16) -> [u8; 2]| Vec::from_iter((0..32 * 128).map(level).flat_map(order));
    let (folder, little, big) = (Folder::new(), bytes(u16::to_le_bytes), bytes(u16::to_be_bytes));
    let sized = Hints { raw_size: Some([32, 128]), ..scaled() };
    let picture = folder.file("a.png", png(32, 128, png::BitDepth::Sixteen, &big));
    for (path, hints) in [
        (picture.clone(), scaled()),
        (folder.file("a.r16", &little), sized.clone()),
        (folder.file("big.raw", &big), Hints { byte_order: Some(ByteOrder::Big), ..sized.clone() }),
    ] {
        let map = read(&path, &hints).unwrap();
        let levels = map.heights_m.map(|height| (height / 30_000.0 * 65_535.0).round() as u16);
        assert_eq!(levels, Grid::from_fn(32, 128, |column, row| level(32 * row + column)));
        assert_eq!(map.terrace_m, None);
    }
    let unsaid = message(&picture, &Hints::default());
    assert!(unsaid.contains("--cell-size") && unsaid.contains("--height-range"), "{unsaid}");
    assert!(message(&folder.file("big.raw", &big), &sized).contains("--byte-order big"));
    assert!(message(&folder.file("a.r16", &little), &scaled()).contains("more like 32 x 128"));
    assert!(message(&folder.file("a.r16", &little[2..]), &scaled()).contains("--raw-size"));

    let coarse = folder.file("b.png", png(2, 2, png::BitDepth::Eight, &[0, 51, 102, 255]));
    let map = read(&coarse, &Hints { height_range: Some([-10.0, 500.0]), ..scaled() }).unwrap();
    assert_eq!(
        (map.heights_m.cells(), map.terrace_m),
        (&[-10.0, 92.0, 194.0, 500.0][..], Some(2.0))
    );
}

#[test]
fn whole_metres_as_floats_are_not_taken_for_the_other_byte_order() {
    let heights = || (0..4096u16).map(|cell| f32::from(900 + 7 * (cell % 64) + 3 * (cell / 64)));
    let (folder, hints) = (Folder::new(), Hints { height_range: None, ..scaled() });
    let little = folder.file("a.r32", Vec::from_iter(heights().flat_map(f32::to_le_bytes)));
    assert_eq!(read(&little, &hints).unwrap().heights_m[(1, 1)], 910.0);
    let big = folder.file("b.r32", Vec::from_iter(heights().flat_map(f32::to_be_bytes)));
    assert!(message(&big, &hints).contains("--byte-order big"));
}

#[test]
fn a_broken_file_is_refused_with_the_cause() {
    let folder = Folder::new();
    let tiff = std::fs::read(folder.tiff([1.0; 2], 0.0, &[], Compression::Lzw)).unwrap();
    let picture =
        png(64, 64, png::BitDepth::Eight, &Vec::from_iter((0..4096u32).map(|i| (i * i / 7) as u8)));
    let cases: [(&str, &[u8], &str); 10] = [
        ("a.tif", &tiff[..tiff.len() / 2], "a.tif: the file is cut off"),
        ("a.png", &picture[..picture.len() / 2], "the file is cut off"),
        ("a.asc", b"ncols 2 nrows 2 cellsize 1\n1 2 3", "cut off: it has 3 of 2 x 2 values"),
        ("a.asc", b"ncols 2 nrows 2 cellsize 1\n1 2\n3 four", "line 3 has \"four\""),
        ("a.tif", &picture, "it is named .tif but is a PNG"),
        ("a.exr", b"hello", "does not begin as an EXR does"),
        ("a.hgt", b"PK\x03\x04", "a zip archive"),
        ("a.raw", b"", "the file is empty"),
        ("a.asc", b"ncols 16385 nrows 4000000000 1", "16385 x 4000000000 cells; each side"),
        ("a.png", &png(100_000, 9, png::BitDepth::Eight, &[]), "100000 x 9 cells; each side"),
    ];
    for (name, bytes, cause) in cases {
        let found = message(&folder.file(name, bytes), &scaled());
        assert!(found.contains(cause), "{found}");
    }
}

//! The tags that put a raster on a map.

use glam::DVec2;

use crate::raster::{FOOT_M, Footprint, US_FOOT_M, Units};

/// GeoTIFF keys, and the values of them that matter here.
const MODEL_TYPE: u16 = 1024;
const PROJECTED: u16 = 1;
const GEOGRAPHIC: u16 = 2;
const RASTER_TYPE: u16 = 1025;
const PIXEL_IS_AREA: u16 = 1;
const GEOGRAPHIC_SYSTEM: u16 = 2048;
const PROJECTION: u16 = 3072;
const METHOD: u16 = 3075;
const MERCATOR: u16 = 7;
const EQUIRECTANGULAR: u16 = 17;
const LINEAR_UNITS: u16 = 3076;
const LINEAR_UNIT_SIZE: u16 = 3077;
const VERTICAL_SYSTEM: u16 = 4096;
const VERTICAL_UNITS: u16 = 4099;
const METRE: u16 = 9001;
const USER_DEFINED: u16 = 32_767;

/// The tags that put a raster on a map. Each is empty if the file has none.
#[derive(Clone, Debug, Default)]
pub struct Placement {
    pub(super) pixel_scale: Vec<f64>,
    pub(super) tie_points: Vec<f64>,
    pub(super) transformation: Vec<f64>,
    pub(super) keys: Vec<u16>,
    pub(super) key_numbers: Vec<f64>,
    pub(super) key_text: String,
}

impl Placement {
    /// The first pixel's centre on a point of the plan, with easting = x and northing = -z.
    pub fn at(first: DVec2, spacing_m: f64) -> Self {
        let corner = first - spacing_m / 2.0;
        Self {
            pixel_scale: vec![spacing_m, spacing_m, 0.0],
            tie_points: vec![0.0, 0.0, 0.0, corner.x, -corner.y, 0.0],
            keys: [
                [1, 1, 0, 3],
                [MODEL_TYPE, 0, 1, PROJECTED],
                [RASTER_TYPE, 0, 1, PIXEL_IS_AREA],
                [LINEAR_UNITS, 0, 1, METRE],
            ]
            .concat(),
            ..Self::default()
        }
    }

    fn key(&self, id: u16) -> Option<u16> {
        self.keys.chunks_exact(4).skip(1).find(|entry| entry[0] == id).map(|entry| entry[3])
    }

    /// The map's coordinates of the first pixel's corner, and their steps along a row and a column.
    fn axes(&self) -> Option<[DVec2; 3]> {
        if let [a, b, _, x, c, d, _, y, ..] = self.transformation[..] {
            return Some([DVec2::new(x, y), DVec2::new(a, c), DVec2::new(b, d)]);
        }
        let [width, depth, ..] = self.pixel_scale[..] else { return None };
        let [column, row, _, x, y, _] = self.tie_points.first_chunk().copied().unwrap_or_default();
        let corner = DVec2::new(x - column * width, y + row * depth);
        Some([corner, DVec2::X * width, DVec2::NEG_Y * depth])
    }

    /// Whether its rows run from east to west, and whether its first row is the southern one.
    pub fn mirrored(&self) -> [bool; 2] {
        self.axes().map_or([false; 2], |[_, along, down]| [along.x < 0.0, down.y > 0.0])
    }

    /// Where a raster of this size lies, if the tags say.
    pub fn footprint(&self, width: usize, height: usize) -> Option<Footprint> {
        let [corner, along, down] = self.axes()?;
        let far = corner + along * width as f64 + down * height as f64;
        Some(Footprint {
            cell: DVec2::new(along.length(), down.length()),
            corners: [corner.min(far), corner.max(far)],
            units: self.units(),
        })
    }

    fn units(&self) -> Units {
        let model = self.key(MODEL_TYPE);
        let code = self.key(PROJECTION).filter(|&code| code != USER_DEFINED && code != 0);
        let is_bare = model.is_none() && code.is_none() && self.key(METHOD).is_none();
        if model == Some(GEOGRAPHIC) || is_bare && self.key(GEOGRAPHIC_SYSTEM).is_some() {
            return Units::Degrees;
        }
        let stated_m = match self.key(LINEAR_UNITS) {
            Some(USER_DEFINED) => self
                .key(LINEAR_UNIT_SIZE)
                .and_then(|at| self.key_numbers.get(usize::from(at)).copied()),
            unit => unit.and_then(unit_m),
        };
        match (code.and_then(Units::of_epsg), stated_m) {
            (Some(Units::Length(_)), Some(unit_m)) => Units::Length(unit_m),
            (Some(units), _) => units,
            _ if Units::names_web_mercator(&self.key_text) => Units::WebMercator,
            _ if matches!(self.key(METHOD), Some(MERCATOR | EQUIRECTANGULAR)) => Units::Stretched,
            (None, Some(unit_m)) => Units::Length(unit_m),
            (None, None) if code.is_some() || self.key(LINEAR_UNITS).is_some() => Units::Unknown,
            (None, None) => Units::Unstated,
        }
    }

    /// The metres in one unit of height, if the keys say.
    pub fn height_unit_m(&self) -> Option<f64> {
        // The EPSG codes of NGVD29, NAVD88 and mean sea level in feet. Nearly all others are metres.
        let of_system = |code| match code {
            5702 | 6360 | 8052 => Some(US_FOOT_M),
            8228 | 8050 => Some(FOOT_M),
            0 | USER_DEFINED => None,
            _ => Some(1.0),
        };
        self.key(VERTICAL_UNITS).and_then(unit_m).or(self.key(VERTICAL_SYSTEM).and_then(of_system))
    }
}

fn unit_m(code: u16) -> Option<f64> {
    let units = [(METRE, 1.0), (9002, FOOT_M), (9003, US_FOOT_M), (9036, 1000.0)];
    units.into_iter().find(|&(known, _)| known == code).map(|(_, metres)| metres)
}

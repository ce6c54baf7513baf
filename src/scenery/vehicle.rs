//! The car.

use glam::Affine3A;
use talweg_render::{MeshId, Object};
use talweg_world::car::Car;
use talweg_worldgen::{
    Skeleton,
    model::Model,
    places::{CarShape, built_car},
};

use super::Loader;

pub(super) struct Vehicle {
    shape: CarShape,
    /// Each with the number of the wheel that it belongs to.
    parts: Vec<(MeshId, Option<usize>)>,
    last: Option<Car>,
}

impl Vehicle {
    pub fn new(loader: &mut Loader<'_>, level: &Skeleton) -> Option<Self> {
        level.places.car.as_ref()?;
        let own =
            level.spec.preset.models.car().and_then(|source| loader.or_note(Model::read(&source)));
        let model = own.unwrap_or_else(built_car);
        let shape = CarShape::new(&model.measures());
        let wheel =
            |name: &str| shape.wheels.iter().position(|it| it.name.as_deref() == Some(name));
        let wheels = model.parts.iter().map(|part| part.wheel().and_then(wheel));
        Some(Self {
            parts: loader.upload(&model).into_iter().zip(wheels).collect(),
            shape,
            last: None,
        })
    }

    pub fn list(&mut self, car: Car, objects: &mut Vec<Object>) {
        let before = self.last.replace(car).unwrap_or(car);
        let placement = |car: &Car, wheel: Option<usize>| -> Affine3A {
            wheel.map_or_else(|| car.placement(), |it| car.wheel_placement(&self.shape, it))
                * self.shape.fit
        };
        objects.extend(self.parts.iter().map(|&(mesh, wheel)| Object {
            previous_placement: placement(&before, wheel),
            ..Object::still(mesh, placement(&car, wheel))
        }));
    }
}

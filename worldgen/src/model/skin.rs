//! Joints, the clips that move them, and the vertices that follow.

use glam::{Affine3A, Quat, Vec3, Vec4};

use crate::Vertex;

/// A translation, a rotation and a scale.
type Stance = [Vec4; 3];

#[derive(Clone, Debug)]
pub(super) struct Joint {
    pub parent: Option<usize>,
    pub rest: Stance,
}

/// A vertex before it is posed.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bind {
    pub position: Vec3,
    pub normal: Vec3,
    pub bones: [u16; 4],
    pub weights: [f32; 4],
}

/// How one part of one joint's [`Stance`] changes with time.
#[derive(Clone, Debug)]
pub(super) struct Channel {
    pub joint: usize,
    pub property: usize,
    pub keys: Vec<(f32, Vec4)>,
    pub is_stepped: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Clip {
    pub name: String,
    pub seconds: f32,
    channels: Vec<Channel>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Skin {
    /// Parents come first.
    pub joints: Vec<Joint>,
    /// Each with its joint, and the way from a mesh's space to that joint's.
    pub bones: Vec<(usize, Affine3A)>,
    pub clips: Vec<Clip>,
}

/// A rotation and its negative are the same, and only the nearer of them blends the short way.
fn blended(property: usize, from: Vec4, to: Vec4, share: f32) -> Vec4 {
    from.lerp(if property == 1 && from.dot(to) < 0.0 { -to } else { to }, share)
}

impl Channel {
    fn at(&self, seconds: f32) -> Option<Vec4> {
        let next = self.keys.partition_point(|&(time, _)| time <= seconds);
        let &(start, from) = self.keys.get(next.saturating_sub(1))?;
        Some(match self.keys.get(next) {
            Some(&(end, to)) if end > start && !self.is_stepped => {
                blended(self.property, from, to, (seconds - start) / (end - start))
            }
            _ => from,
        })
    }
}

impl Clip {
    pub fn new(name: &str, channels: Vec<Channel>) -> Self {
        let times = channels.iter().flat_map(|channel| &channel.keys).map(|&(time, _)| time);
        Self { name: name.into(), seconds: times.fold(1e-3, f32::max), channels }
    }
}

impl Skin {
    /// Where each bone is. Each layer is a clip, the share of it that has passed, and how much of the
    /// layers before it it covers.
    pub fn pose(&self, layers: &[(usize, f32, f32)]) -> Vec<Affine3A> {
        let rest = || self.joints.iter().map(|joint| joint.rest).collect::<Vec<_>>();
        let mut stances = rest();
        for &(clip, passed, cover) in layers.iter().filter(|layer| layer.2 > 0.0) {
            let (clip, mut own) = (&self.clips[clip], rest());
            for channel in &clip.channels {
                let value = &mut own[channel.joint][channel.property];
                *value = channel.at(passed * clip.seconds).unwrap_or(*value);
            }
            for (stance, own) in stances.iter_mut().zip(own) {
                *stance = std::array::from_fn(|i| blended(i, stance[i], own[i], cover));
            }
        }
        let mut placed: Vec<Affine3A> = Vec::with_capacity(stances.len());
        for (joint, [translation, rotation, scale]) in self.joints.iter().zip(stances) {
            let rotation = Quat::from_vec4(rotation.normalize_or(Vec4::W));
            let own = Affine3A::from_scale_rotation_translation(
                scale.truncate(),
                rotation,
                translation.truncate(),
            );
            placed.push(joint.parent.map_or(own, |parent| placed[parent] * own));
        }
        self.bones.iter().map(|&(joint, bind)| placed[joint] * bind).collect()
    }

    /// Moves vertices to where their bones put them.
    pub fn bend(binds: &[Bind], bones: &[Affine3A], vertices: &mut [Vertex]) {
        for (bind, vertex) in binds.iter().zip(vertices) {
            let (mut position, mut normal) = (Vec3::ZERO, Vec3::ZERO);
            for (&bone, weight) in bind.bones.iter().zip(bind.weights).filter(|(_, it)| *it > 0.0) {
                position += weight * bones[usize::from(bone)].transform_point3(bind.position);
                normal += weight * bones[usize::from(bone)].transform_vector3(bind.normal);
            }
            *vertex = vertex.turned(position, normal);
        }
    }
}

//! The corner, the edge or the face of a solid that is furthest in a direction, with what adjoins it.

use super::patch::FLAT_FACES;
use super::solid::{Shape, Solid, signed};
use crate::geometry::{IDENTITY, Vec3, add_scaled, dot, norm, rotate, scaled, sub, unrotate};
use crate::mesh::Hull;
use std::f64::consts::TAU;

/// An edge is level if it is within this angle of being so, which allows for rounding.
const LEVEL: f64 = 1e-5;
/// MuJoCo takes the end of a cylinder as a polygon with this many corners.
const RIM: u8 = 16;

pub(super) struct Face {
    pub normal: Vec3,
    pub corners: Vec<Vec3>,
}

#[derive(Default)]
pub(super) struct Feature {
    /// It is 0 for a corner, 1 for an edge and 2 for a face.
    pub dimension: usize,
    /// The faces and the edges that hold all of it.
    pub faces: Vec<Face>,
    pub edges: Vec<[Vec3; 2]>,
}

impl Feature {
    /// Takes the furthest corner, the far ends of its edges, and its faces.
    fn at_corner(corner: Vec3, mut ends: Vec<Vec3>, mut faces: Vec<Face>, way: Vec3) -> Self {
        let is_level = |end: &Vec3| dot(sub(corner, *end), way) <= LEVEL * norm(sub(corner, *end));
        let dimension = ends.iter().filter(|it| is_level(it)).count().min(2);
        if dimension > 0 {
            ends.retain(is_level);
            faces.retain(|face| ends.iter().all(|end| face.corners.contains(end)));
        }
        let edges = ends.into_iter().filter(|_| dimension < 2).map(|end| [corner, end]).collect();
        Self { dimension, faces, edges }
    }

    fn of_box(corner: Vec3, way: Vec3) -> Self {
        let across =
            |it: Vec3, axis: usize| add_scaled(it, -2.0 * it[axis % 3], IDENTITY[axis % 3]);
        let face = |axis: usize| {
            let [first, last] = [1, 2].map(|it| across(corner, axis + it));
            let normal = scaled(IDENTITY[axis], signed(1.0, corner[axis]));
            Face { normal, corners: vec![corner, first, across(first, axis + 2), last] }
        };
        let ends = (0..3).map(|axis| across(corner, axis)).collect();
        Self::at_corner(corner, ends, (0..3).map(face).collect(), way)
    }

    fn of_hull(hull: &Hull, way: Vec3) -> Self {
        let vertex = hull.support(way);
        let face = |&polygon: &usize| {
            let (normal, all) = &hull.polygons[polygon];
            let from_vertex = all.iter().cycle().skip_while(|&&it| it != vertex).take(all.len());
            Face { normal: *normal, corners: from_vertex.map(|&it| hull.vertices[it]).collect() }
        };
        let faces: Vec<Face> = hull.incident[vertex].iter().map(face).collect();
        let ends = faces.iter().map(|it| it.corners[1]).collect();
        Self::at_corner(hull.vertices[vertex], ends, faces, way)
    }

    fn of_cylinder(radius: f64, [x, y, z]: Vec3, way: Vec3) -> Self {
        let turns = (0..RIM).map(|at| libm::sincos(TAU * f64::from(at) / f64::from(RIM)));
        let corners = turns.map(|(sin, cos)| [radius * cos, radius * sin, z]).collect();
        let end = Face { normal: [0.0, 0.0, signed(1.0, z)], corners };
        let is_end = way[2].abs() > FLAT_FACES;
        Self {
            dimension: if is_end { 2 } else { 1 },
            faces: if is_end { vec![end] } else { vec![] },
            edges: if is_end { vec![] } else { vec![[[x, y, z], [x, y, -z]]] },
        }
    }

    pub fn of(solid: &Solid, direction: Vec3) -> Self {
        let way = unrotate(&solid.pose.rotation, direction);
        let corner @ [x, y, z] = solid.local_support(way);
        let mut own = match solid.shape {
            Shape::Capsule { half, .. } if half > 0.0 => {
                Self::at_corner(corner, vec![[x, y, -z]], Vec::new(), way)
            }
            Shape::Cylinder { radius, .. } => Self::of_cylinder(radius, corner, way),
            Shape::Box(_) => Self::of_box(corner, way),
            Shape::Mesh(hull) => Self::of_hull(hull, way),
            Shape::Prism(top, _) => {
                let face = super::terrain::normal_of(top)
                    .map(|normal| Face { normal, corners: top.into() });
                let ends = top.into_iter().filter(|it| *it != corner).collect();
                Self::at_corner(corner, ends, face.into_iter().collect(), way)
            }
            _ => Self::default(),
        };
        for face in &mut own.faces {
            face.normal = rotate(&solid.pose.rotation, face.normal);
        }
        let corners = own.faces.iter_mut().flat_map(|it| &mut it.corners);
        corners.chain(own.edges.as_flattened_mut()).for_each(|it| *it = solid.pose.transform(*it));
        own
    }
}

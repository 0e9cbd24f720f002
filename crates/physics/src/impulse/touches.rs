//! The pieces of ground that one body touches in one lane, remembered from step to step.

use super::ground::{Bounds, Ground};
use super::manifold::{Manifold, collide};
use super::plane::Frame;
use super::polygon::Polygon;
use evotab_math::Wide;
use evotab_math::lanes::Lanes;

pub const MAX_TOUCHES: usize = 5;

#[derive(Clone, Copy, Default)]
pub struct Touch {
    pub piece: usize,
    pub manifold: Manifold,
    names: [u16; 2],
    /// Each point's impulses along the normal and along the face, which start the next step.
    pub impulses: [[f32; 2]; 2],
}

#[derive(Clone, Copy, Default)]
pub struct Touches {
    count: usize,
    all: [Touch; MAX_TOUCHES],
    /// Whether a touch has begun in this step.
    pub has_begun: bool,
    /// Whether the step's latest change began a touch or ended one.
    pub latest: Option<bool>,
}

/// It stands for the name of a point that a manifold does not have.
const NO_POINT: u16 = u16::MAX;

impl Touches {
    #[inline(always)]
    pub fn all(&self) -> &[Touch] {
        &self.all[..self.count]
    }

    #[inline(always)]
    pub fn all_mut(&mut self) -> &mut [Touch] {
        &mut self.all[..self.count]
    }

    /// Finds the touches of a body in this frame. The piece `first` is taken before the others.
    #[inline]
    pub fn update(
        &mut self,
        ground: &Ground,
        shape: &Polygon,
        frame: Frame,
        bounds: Bounds,
        first: Option<usize>,
    ) {
        if self.count == 0 && !ground.is_near(bounds) {
            return;
        }
        let old = *self;
        self.count = 0;
        let mut try_piece = |piece: usize| {
            if self.count < MAX_TOUCHES
                && let Some((manifold, mut names)) = collide(&ground.piece(piece), shape, frame)
            {
                let impulses = names.map(|name| old.impulses(piece, name).unwrap_or_default());
                names[manifold.count as usize..].fill(NO_POINT);
                self.all[self.count] = Touch { piece, manifold, names, impulses };
                self.count += 1;
            }
        };
        first.into_iter().for_each(&mut try_piece);
        ground.near(bounds, |piece| {
            if Some(piece) != first {
                try_piece(piece);
            }
        });
        let begun = self.pieces_not_in(&old).map(|piece| (piece, true));
        let changes = begun.chain(old.pieces_not_in(self).map(|piece| (piece, false)));
        // Box2D reports its newest pairs first, and a piece that is being left was nearly always met earlier.
        let last = changes.min_by_key(|&(piece, has_begun)| (Some(piece) == first, has_begun));
        self.has_begun |= self.pieces_not_in(&old).count() > 0;
        self.latest = last.map(|(_, has_begun)| has_begun).or(self.latest);
    }

    fn pieces_not_in(&self, other: &Self) -> impl Iterator<Item = usize> {
        let pieces = self.all().iter().map(|touch| touch.piece);
        pieces.filter(|&piece| other.all().iter().all(|touch| touch.piece != piece))
    }

    fn impulses(&self, piece: usize, name: u16) -> Option<[f32; 2]> {
        let touch = self.all().iter().find(|touch| touch.piece == piece)?;
        Some(touch.impulses[touch.names.iter().position(|&it| it == name)?])
    }

    /// Visits, as lanes of numbers, all that the next step reads of one body's touches.
    pub fn visit_memory(lanes: &mut [Self; Wide::WIDTH], visit: &mut dyn FnMut(&mut Wide)) {
        let mut counts = Wide::gather(&|lane| lanes[lane].count as f32);
        visit(&mut counts);
        for slot in 0..MAX_TOUCHES {
            let mut numbers = [Wide::splat(0.0); 7];
            for (lane, touches) in lanes.iter().enumerate() {
                let Some(touch) = touches.all().get(slot) else { continue };
                let ([a, b], [[c, d], [e, f]]) = (touch.names.map(f32::from), touch.impulses);
                let own = [touch.piece as f32, a, b, c, d, e, f];
                numbers.iter_mut().zip(own).for_each(|(all, own)| all.set_lane(lane, own));
            }
            numbers.iter_mut().for_each(&mut *visit);
            for (lane, touches) in lanes.iter_mut().enumerate() {
                let [piece, a, b, c, d, e, f] = numbers.each_ref().map(|all| all.lane(lane));
                let touch = &mut touches.all[slot];
                (touch.piece, touch.names) = (piece as usize, [a as u16, b as u16]);
                touch.impulses = [[c, d], [e, f]];
            }
        }
        for (lane, touches) in lanes.iter_mut().enumerate() {
            touches.count = (counts.lane(lane) as usize).min(MAX_TOUCHES);
        }
    }
}

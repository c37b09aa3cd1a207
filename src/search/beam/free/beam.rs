//! The layers of a beam whose nodes are whole boards.
//!
//! Each step is done for the whole layer before the next, and without a branch that depends on a
//! board.

use super::{
    ancestry::{Ancestry, ParentMove},
    scoring::{FreeNode, Scoring, bit_of},
    table_estimates::TableEstimates,
};
use crate::{
    puzzle::{Move, Position, Slide},
    search::beam::selection::{RecentHashes, Selection},
};

/// The most hashes that are remembered. Boards that are equal mostly have a recent common ancestor,
/// and so are near each other in a layer. A table that stays in the cache finds those.
const MAX_SEEN: usize = 1 << 13;
/// No node but the root has more children.
const MAX_CHILDREN: usize = Move::ALL.len() - 1;

pub(super) struct FreeBeam<'a, const CELLS: usize> {
    scoring: &'a Scoring,
    estimates: Option<TableEstimates<'a>>,
    width: usize,
    /// No longer solution is of use.
    longest: usize,
    /// Room for a layer. The first of them, one for each of `kept`, are the last layer.
    nodes: Vec<FreeNode<CELLS>>,
    next: Vec<FreeNode<CELLS>>,
    /// The parent and move of each node.
    pub kept: Vec<ParentMove>,
    slides: Vec<Slide>,
    /// The children of the last layer that was expanded, and their scores.
    candidates: Vec<ParentMove>,
    scores: Vec<i32>,
    selection: Selection,
    seen: RecentHashes,
    pub ancestry: Ancestry,
    /// Whether a child has been dropped for lack of room.
    pub has_overflowed: bool,
}

impl<'a, const CELLS: usize> FreeBeam<'a, CELLS> {
    /// An upper bound on the bytes for each node of the width, without table estimates.
    pub fn node_bytes(longest: usize) -> usize {
        let layers = 2 * size_of::<FreeNode<CELLS>>();
        let origins = size_of::<ParentMove>() + size_of::<Slide>();
        let child = size_of::<ParentMove>() + size_of::<i32>() + size_of::<u32>();
        let ancestry = (longest * Move::ALL.len()).div_ceil(u8::BITS as usize);
        // A vector that grows may take twice what it needs.
        layers + origins + 2 * MAX_CHILDREN * child + ancestry
    }

    pub fn new(
        start: &Position,
        scoring: &'a Scoring,
        estimates: Option<TableEstimates<'a>>,
        width: usize,
        longest: usize,
    ) -> Self {
        let mut nodes = Vec::with_capacity(width);
        nodes.push(FreeNode::root(start, scoring.coding));
        let mut kept = Vec::with_capacity(width);
        kept.push(ParentMove::default());
        FreeBeam {
            scoring,
            estimates,
            width,
            longest,
            nodes,
            next: Vec::with_capacity(width),
            kept,
            slides: Vec::with_capacity(width),
            candidates: Vec::new(),
            scores: Vec::new(),
            selection: Selection::new(width),
            seen: RecentHashes::new(width, MAX_SEEN),
            ancestry: Ancestry::default(),
            has_overflowed: false,
        }
    }

    pub fn layer(&self) -> &[FreeNode<CELLS>] {
        &self.nodes[..self.kept.len()]
    }

    /// The children that the last step scored.
    pub fn generated(&self) -> usize {
        self.candidates.len()
    }

    /// Goes one move deeper, unless no node is left. Returns the number of a node that is solved.
    #[inline(always)]
    pub fn step(&mut self) -> Option<usize> {
        self.list_children();
        self.score_children();
        self.keep_the_best()
    }

    #[inline(always)]
    fn list_children(&mut self) {
        let layer = &self.nodes[..self.kept.len()];
        let room = MAX_CHILDREN * layer.len() + 1;
        self.candidates.resize(room, ParentMove::default());
        let candidates = self.candidates.as_mut_slice();
        let mut count = 0;
        for (parent, node) in layer.iter().enumerate() {
            for way in Move::ALL {
                candidates[count] = ParentMove::new(parent, way);
                count += usize::from(node.ways & bit_of(way) != 0);
            }
        }
        self.candidates.truncate(count);
    }

    #[inline(always)]
    fn score_children(&mut self) {
        self.scores.resize(self.candidates.len(), 0);
        let (scoring, nodes) = (self.scoring, self.nodes.as_slice());
        for (score, child) in self.scores.iter_mut().zip(&self.candidates) {
            *score = scoring.after(&nodes[child.parent()], child.way());
        }
    }

    #[inline(always)]
    fn keep_the_best(&mut self) -> Option<usize> {
        self.has_overflowed |= self.candidates.len() > self.width;
        let picked = self.selection.pick(&self.scores, None);
        let room = picked.len().max(self.next.len());
        self.next.resize(room, self.nodes[0]);
        self.kept.resize(picked.len(), ParentMove::default());
        self.slides.resize(picked.len(), Slide::default());

        let moves_left = self.longest.saturating_sub(self.ancestry.depth() + 1);
        let mut solved = None;
        let mut count = 0;
        for &index in picked {
            let parent_move = self.candidates[index as usize];
            let parent = &self.nodes[parent_move.parent()];
            let child = &mut self.next[count];
            self.slides[count] = self.scoring.make(child, parent, parent_move.way());
            self.kept[count] = parent_move;
            child.score = self.scores[index as usize];
            let seen = self.seen.slot(child.hash);
            let is_new = std::mem::replace(seen, child.hash) != child.hash;
            if child.manhattan == 0 && is_new {
                solved = Some(count);
            }
            count += usize::from(is_new & (usize::from(child.manhattan) <= moves_left));
        }
        self.kept.truncate(count);
        self.ancestry.push(&self.kept);
        if let Some(estimates) = &mut self.estimates {
            estimates.follow(
                &mut self.next,
                &self.nodes,
                &self.kept,
                &self.slides,
                moves_left,
            );
        }
        std::mem::swap(&mut self.nodes, &mut self.next);
        solved
    }
}

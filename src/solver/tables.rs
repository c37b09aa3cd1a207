//! The views that a solver has for each size and home of the blank.

use super::{
    cost_tables::{self, WeightedPatterns},
    nine_tiles::{Advice, NINE_TILES, NineTileGain},
    options::{Algorithm, Options},
    partial_tables::PartialTables,
    table_budget::{self, TableBudget},
};
use crate::{
    control::Control,
    error::{Detail, Error, Result, WantedTables},
    heuristic::{CostView, PlaneGroups, View},
    machine::{Resources, lock, read, write},
    pdb::{
        Building, LABELLINGS, Mirror, PartialView, Partition, Pattern, Placed, Table, TableCache,
        TableFolder, file_bytes,
    },
    puzzle::{Board, Cost, Goal, GoalSet, Labels, Metric, Position, Size, Symmetry},
    rank::{Axis, MAX_CELLS, MAX_TRACK_CELLS},
    search::ida::multi_tile::{AxisTree, MultiTileTree},
    store::Copying,
    units,
};
use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    sync::{
        Arc, Mutex, OnceLock, RwLock,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    },
};

/// The bytes of tables that are opened, and that are built, in the time that a search without them
/// takes for a node.
const BYTES_OPENED_PER_NODE: u64 = 200;
const BYTES_BUILT_PER_NODE: u64 = 1;

/// A run of fewer nodes would not win back the time of opening tables that it can do without.
const NODES_BEFORE_OPTIONAL_TABLES: u64 = 2_000_000;

/// Small pages slow so many nodes down by about the time that moving a piece to huge ones takes.
const NODES_PER_PIECE: u64 = 1 << 20;

/// The parts of a goal that tables depend on.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct GoalKind {
    pub size: Size,
    /// The blank's home.
    pub home: usize,
}

impl GoalKind {
    pub fn of(goal: &Board) -> GoalKind {
        GoalKind {
            size: goal.size(),
            home: goal.blank().index(),
        }
    }

    /// For each axis of a multi-tile solution's last move, the patterns and their turn of the
    /// board.
    fn last_moves(self) -> Result<[([Pattern; LABELLINGS], Symmetry); 2]> {
        if self.size.cells() > MAX_TRACK_CELLS {
            return Err(Error::from(Detail::TooLargeForMetric {
                subject: "tables and optimal solutions",
                size: self.size.to_string(),
                most_cells: MAX_TRACK_CELLS,
            }));
        }
        Ok(Axis::BOTH.map(|axis| Pattern::for_last_move(self.size, self.home, axis)))
    }
}

/// A partition fitted to one kind of goal.
pub(super) struct PlacedPartition {
    pub partition: Partition,
    kind: GoalKind,
    /// The patterns of each view.
    placed: Vec<Vec<Placed>>,
    views: OnceLock<Arc<Vec<View>>>,
    /// The patterns of each view in the partition's pool, once a long search has asked.
    pool: OnceLock<Vec<Vec<Placed>>>,
    /// The nodes that searches have spent without its tables.
    nodes_without: AtomicU64,
    /// The nodes of all searches after which its tables are worth getting, if they are optional.
    repaying_nodes: OnceLock<u64>,
}

impl PlacedPartition {
    pub fn is_open(&self) -> bool {
        self.views.get().is_some()
    }

    /// The size of its tables together.
    pub fn bytes(&self) -> u64 {
        let tables: BTreeSet<Pattern> = self.patterns().collect();
        tables.into_iter().map(file_bytes).sum()
    }

    /// Notes the `nodes` of a search that did without its tables.
    pub fn count_nodes_without(&self, nodes: u64) {
        self.nodes_without.fetch_add(nodes, Relaxed);
    }

    /// Whether it needs no table that `other` does not.
    pub fn is_served_by(&self, other: &PlacedPartition) -> bool {
        self.patterns()
            .all(|pattern| other.patterns().any(|known| known == pattern))
    }

    /// The views whose tables serve most others come first.
    fn pool(&self) -> &[Vec<Placed>] {
        self.pool.get_or_init(|| {
            let mut pool = self.partition.pool(self.kind.size, self.kind.home);
            table_budget::sort_by_table_use(&mut pool);
            pool
        })
    }

    fn patterns(&self) -> impl Iterator<Item = Pattern> {
        self.placed.iter().flatten().map(|placed| placed.pattern)
    }
}

pub(super) struct Tables {
    pub cache: TableCache,
    options: Options,
    memory: u64,
    placement: RwLock<BTreeMap<GoalKind, Arc<PlacedPartition>>>,
    partial: RwLock<BTreeMap<Labels, Arc<PartialTables>>>,
    /// With tile costs, the views of each goal.
    cost_views: RwLock<HashMap<Board, Arc<[CostView]>>>,
    /// The times that tables have been forgotten. It is locked while they are looked at.
    generation: RwLock<u64>,
    /// Only the last is kept, since there is no end to the kinds of goal on large boards.
    plane: Mutex<Option<(GoalKind, Arc<PlaneGroups>)>>,
    /// The nodes that searches have generated with tables.
    nodes_with: AtomicU64,
    nine_tile_gain: NineTileGain,
    /// The partition that has taken the place of the default for its size, if any.
    replacement: OnceLock<Partition>,
    /// Whether other processes use the same files.
    are_shared: AtomicBool,
}

impl Tables {
    pub fn new(options: &Options, resources: Resources) -> Tables {
        let folder = options.tables.as_ref().map(TableFolder::new);
        let shared = options.shared_tables.clone().unwrap_or_default();
        Tables {
            cache: TableCache::new(folder, resources).sharing(shared),
            options: options.clone(),
            memory: resources.memory(),
            placement: RwLock::default(),
            partial: RwLock::default(),
            cost_views: RwLock::default(),
            generation: RwLock::default(),
            plane: Mutex::default(),
            nodes_with: AtomicU64::new(0),
            nine_tile_gain: NineTileGain::default(),
            replacement: OnceLock::new(),
            are_shared: AtomicBool::new(!options.copy_tables),
        }
    }

    /// A number that changes when the file of an open table does. Views that are fitted after that
    /// have sound tables again.
    pub fn generation(&self, control: &Control) -> u64 {
        let known = read(&self.generation);
        if !self.cache.has_changed() {
            return *known;
        }
        drop(known);
        let mut generation = write(&self.generation);
        if self.cache.forget_changed(control) {
            write(&self.placement).clear();
            write(&self.partial).clear();
            write(&self.cost_views).clear();
            *generation += 1;
        }
        *generation
    }

    /// Keeps this process from making copies of its own.
    #[cfg(feature = "mpi")]
    pub fn share(&self) {
        self.are_shared.store(true, Relaxed);
    }

    /// Notes the `nodes` that a search has just generated. So the tables move to huge pages at the
    /// pace at which that pays, and a short run never waits for it.
    pub fn count_nodes_with(&self, nodes: u64) {
        let before = self.nodes_with.fetch_add(nodes, Relaxed);
        if before / NODES_PER_PIECE == (before + nodes) / NODES_PER_PIECE {
            return;
        }
        let copying = if self.are_shared.load(Relaxed) {
            Copying::Forbidden
        } else {
            Copying::Allowed
        };
        self.cache.enlarge_pages(copying);
    }

    /// Whether the pattern databases for a size are the [`plane`](Self::plane) ones.
    pub fn uses_plane(&self, size: Size) -> bool {
        size.cells() > MAX_CELLS && self.options.partition.is_none()
    }

    pub fn plane(&self, kind: GoalKind) -> Arc<PlaneGroups> {
        let mut last = lock(&self.plane);
        last.take_if(|(known, _)| *known != kind);
        let make = || (kind, Arc::new(PlaneGroups::new(kind.size, kind.home)));
        let (_, groups) = last.get_or_insert_with(make);
        groups.clone()
    }

    pub fn fit(&self, kind: GoalKind) -> Result<Arc<PlacedPartition>> {
        if let Some(placement) = read(&self.placement).get(&kind) {
            return Ok(placement.clone());
        }
        let replacement = self.replacement.get().filter(|own| own.size() == kind.size);
        let partition = match &self.options.partition {
            Some(partition) => partition.for_board(kind.size, kind.home)?,
            None if self.counts_as_papers_do() => Partition::fixed_for(kind.size, kind.home)?,
            None => match replacement {
                Some(replacement) => replacement.clone(),
                None => Partition::default_for(kind.size, kind.home)?,
            },
        };
        let placement = Arc::new(PlacedPartition {
            placed: partition.fit(kind.size, kind.home, self.mirror())?,
            partition,
            kind,
            views: OnceLock::new(),
            pool: OnceLock::new(),
            nodes_without: AtomicU64::new(0),
            repaying_nodes: OnceLock::new(),
        });
        let mut known = write(&self.placement);
        Ok(known.entry(kind).or_insert(placement).clone())
    }

    pub fn for_partial_goal(&self, labels: &Labels) -> Arc<PartialTables> {
        if let Some(tables) = read(&self.partial).get(labels) {
            return tables.clone();
        }
        let tables = Arc::new(PartialTables::new(labels, self.memory));
        // Large boards have no tables, and there is no end to their goals.
        if tables.abstractions.is_empty() {
            return tables;
        }
        let mut known = write(&self.partial);
        known.entry(labels.clone()).or_insert(tables).clone()
    }

    /// The views of a partial `goal`, once its `tables` are opened or built.
    pub fn partial_views(
        &self,
        tables: &PartialTables,
        goal: &GoalSet,
        control: &Control,
    ) -> Result<Arc<[PartialView]>> {
        if let Some(views) = tables.views.get() {
            return Ok(views.clone());
        }
        let open = self.get(&tables.patterns(), goal, control)?;
        let pairs = tables.abstractions.iter().zip(open);
        let views = pairs.map(|(abstraction, table)| PartialView::new(abstraction, table));
        Ok(tables.views.get_or_init(|| views.collect()).clone())
    }

    /// The patterns of each view for a `goal` whose tiles have costs.
    pub fn cost_patterns(&self, goal: &Board) -> Result<Vec<WeightedPatterns>> {
        cost_tables::views(&self.options, goal, self.mirror())
    }

    pub fn has_cost_views(&self, goal: &Board) -> bool {
        read(&self.cost_views).contains_key(goal)
    }

    /// Those views, once their tables are opened or built.
    pub fn cost_views(&self, goal: &Board, control: &Control) -> Result<Arc<[CostView]>> {
        if let Some(views) = read(&self.cost_views).get(goal) {
            return Ok(views.clone());
        }
        let patterns = self.cost_patterns(goal)?.into_iter();
        let (placed, scales): (Vec<Vec<Placed>>, Vec<Vec<u64>>) =
            patterns.map(|view| view.into_iter().unzip()).unzip();
        let views = self.open(&placed, goal, control)?.into_iter().zip(scales);
        let views = views.map(|(view, scales)| CostView { view, scales });
        let mut known = write(&self.cost_views);
        Ok(known.entry(goal.clone()).or_insert(views.collect()).clone())
    }

    fn counts_as_papers_do(&self) -> bool {
        !self.options.prune_duplicates || !self.options.mirror
    }

    /// Notes a board that took so many `nodes`. If the 4x4's boards are hard, later ones get the
    /// table of nine tiles, or the user is told of it.
    pub fn count_board(&self, kind: GoalKind, nodes: u64, control: &Control) -> Result<()> {
        let is_default = !self.options.names_an_estimate() && !self.counts_as_papers_do();
        let is_fifteen = (kind.size.rows(), kind.size.columns()) == (4, 4);
        if !is_default || !is_fifteen || self.replacement.get().is_some() {
            return Ok(());
        }
        let Some(advice) = self.nine_tile_gain.count(nodes) else {
            return Ok(());
        };
        let partition = Partition::named(NINE_TILES)?;
        let tables = partition.tables(kind.size);
        let bytes: u64 = tables.iter().copied().map(file_bytes).sum();
        let is_there = tables.iter().all(|&pattern| self.cache.has(pattern));
        // Other processes that help with a board would have to open its tables too.
        if bytes > self.memory || self.are_shared.load(Relaxed) {
            return Ok(());
        }
        let size = units::bytes(bytes);
        if is_there {
            control.notice(format!(
                "these boards are hard: changing to partition {NINE_TILES} ({size})"
            ));
            self.replacement.get_or_init(|| partition);
            write(&self.placement).retain(|known, _| known.size != kind.size);
        } else if advice == Advice::Build {
            control.notice(format!(
                "these boards are hard enough to repay building partition {NINE_TILES} ({size})"
            ));
        }
        Ok(())
    }

    /// Whether none of the tables would have to be built.
    pub fn are_available(&self, placement: &PlacedPartition) -> bool {
        placement.patterns().all(|pattern| self.cache.has(pattern))
    }

    /// Whether doing without the tables has by now taken as long as getting them would.
    pub fn have_paid_off(&self, placement: &PlacedPartition) -> bool {
        let nodes = placement.nodes_without.load(Relaxed);
        let bytes = placement.bytes();
        if self.are_available(placement) {
            nodes * BYTES_OPENED_PER_NODE > bytes
        } else {
            self.options.build_tables && nodes * BYTES_BUILT_PER_NODE > bytes
        }
    }

    /// Whether tables that only make searches quicker have become worth opening, or building.
    pub fn are_repaid(&self, placement: &PlacedPartition, may_build: bool) -> bool {
        let find_cost = || {
            let missing = placement
                .patterns()
                .filter(|&pattern| !self.cache.has(pattern));
            let bytes: u64 = BTreeSet::from_iter(missing)
                .into_iter()
                .map(file_bytes)
                .sum();
            if bytes > 0 && !(may_build && self.cache.can_keep(bytes)) {
                u64::MAX
            } else if self.options.names_an_estimate() {
                // The node counts of a named heuristic must not depend on earlier boards.
                0
            } else {
                NODES_BEFORE_OPTIONAL_TABLES.max(bytes / BYTES_BUILT_PER_NODE)
            }
        };
        placement.is_open()
            || self.nodes_with.load(Relaxed) >= *placement.repaying_nodes.get_or_init(find_cost)
    }

    /// The views, once their tables are opened or built. `goal` is the caller's, for errors.
    pub fn views(
        &self,
        placement: &PlacedPartition,
        goal: &Board,
        control: &Control,
    ) -> Result<Arc<Vec<View>>> {
        if let Some(views) = placement.views.get() {
            return Ok(views.clone());
        }
        let views = Arc::new(self.open(&placement.placed, goal, control)?);
        Ok(placement.views.get_or_init(|| views).clone())
    }

    /// The views of the pool that are worth having for an iteration of so many `nodes`, after all
    /// the searches so far. Unless it `may_build`, their tables all exist already.
    pub fn pooled_views(
        &self,
        placement: &PlacedPartition,
        nodes: u64,
        may_build: bool,
        goal: &Board,
        control: &Control,
    ) -> Result<Vec<View>> {
        let nodes = nodes.saturating_add(self.nodes_with.load(Relaxed));
        let mut budget = TableBudget::new(&self.cache, nodes, self.memory, may_build);
        let admitted = placement.pool().iter().filter(|view| budget.admit(view));
        self.open(&admitted.cloned().collect::<Vec<_>>(), goal, control)
    }

    /// Makes `views` however long that takes, unless they do not fit in the memory or the disk.
    pub fn open_if_affordable(
        &self,
        views: &[Vec<Placed>],
        may_build: bool,
        goal: &Board,
        control: &Control,
    ) -> Result<Option<Vec<View>>> {
        let mut budget = TableBudget::new(&self.cache, u64::MAX, self.memory, may_build);
        let is_affordable = budget.admit(&views.concat());
        is_affordable
            .then(|| self.open(views, goal, control))
            .transpose()
    }

    /// Makes `views` from their patterns. `goal` is the caller's, for errors.
    pub fn open(
        &self,
        views: &[Vec<Placed>],
        goal: &Board,
        control: &Control,
    ) -> Result<Vec<View>> {
        let parts = views.iter().flatten();
        let patterns: Vec<Pattern> = parts.map(|placed| placed.pattern).collect();
        let mut tables = self.get(&patterns, goal, control)?.into_iter();
        let view =
            |placed: &Vec<Placed>| View::new(goal.size(), placed.iter().copied().zip(&mut tables));
        Ok(views.iter().map(view).collect())
    }

    /// The multi-tile search tree of `start`, once its tables are opened or built.
    pub fn multi_tile_tree(
        &self,
        start: &Position,
        goal: &Board,
        control: &Control,
    ) -> Result<MultiTileTree> {
        let ends = GoalKind::of(goal).last_moves()?;
        let patterns = ends.map(|(patterns, _)| patterns);
        let tables = self.get(patterns.as_flattened(), goal, control)?;
        let axis_tree = |end: usize| {
            let (_, turn) = ends[end];
            let own = &tables[end * LABELLINGS..][..LABELLINGS];
            AxisTree::new(start, own, turn, self.mirror())
        };
        let trees = [axis_tree(0)?, axis_tree(1)?];
        Ok(MultiTileTree::new(start, trees, self.options.all))
    }

    /// Opens or builds some tables. `goal` is the caller's, for errors.
    fn get(
        &self,
        patterns: &[Pattern],
        goal: impl Into<GoalSet>,
        control: &Control,
    ) -> Result<Vec<Arc<Table>>> {
        let goal = goal.into();
        let partition = self.options.partition.as_ref();
        let Options { metric, cost, .. } = self.options;
        let wanted = WantedTables {
            size: goal.size().to_string(),
            goal: Goal::of(goal).to_string(),
            partition: partition.map(|partition| partition.name().into()),
            folder: self.options.tables.clone(),
            metric: (metric != Metric::default()).then_some(metric.name()),
            cost: (cost != Cost::default()).then_some(cost.name()),
        };
        let building = if self.options.build_tables {
            Building::Automatic(&wanted)
        } else {
            Building::Never(&wanted)
        };
        self.cache.get(patterns, building, control)
    }

    fn mirror(&self) -> Mirror {
        if self.options.mirror {
            Mirror::Used
        } else {
            Mirror::Unused
        }
    }

    /// The homes of each group of tiles that searches towards a goal may look up in a table.
    pub fn groups_served(&self, kind: GoalKind, pattern: Pattern) -> Result<BTreeSet<u32>> {
        if pattern.metric() == Metric::MultiTile {
            let tiles = (0..kind.size.cells()).filter(|&cell| cell != kind.home);
            return Ok(BTreeSet::from([tiles.map(|cell| 1 << cell).sum()]));
        }
        let placement = self.fit(kind)?;
        let is_named = self.options.partition.is_some();
        let pool = if is_named { placement.pool() } else { &[] };
        let parts = placement.placed.iter().chain(pool).flatten();
        let served = parts.filter(|placed| placed.pattern == pattern);
        Ok(served.map(|placed| placed.cells).collect())
    }

    /// Every table that searches for a `kind` of goal may use, each once, the smallest first. A
    /// pool's tables count only if its partition was asked for by name.
    pub fn patterns(&self, kind: GoalKind) -> Result<Vec<Pattern>> {
        let mut patterns = match self.options.metric {
            Metric::SingleTile => self.patterns_of_partition(kind)?,
            Metric::MultiTile => kind.last_moves()?.map(|(patterns, _)| patterns).concat(),
        };
        patterns.sort_by_key(|pattern| (pattern.tiles(), *pattern));
        patterns.dedup();
        Ok(patterns)
    }

    fn patterns_of_partition(&self, kind: GoalKind) -> Result<Vec<Pattern>> {
        let placement = self.fit(kind)?;
        let mut patterns: Vec<Pattern> = placement.patterns().collect();
        // Above 16 cells, even a search that counts as papers do may run from the goal.
        let is_forward =
            self.counts_as_papers_do() && kind.size.cells() <= Algorithm::AUTO_OPTIMAL_CELLS;
        if placement.partition.both_directions() && self.options.partition.is_some() && !is_forward
        {
            // The search back from the goal has its home wherever the start's blank is.
            for home in 0..kind.size.cells() {
                if let Ok(backward) = self.fit(GoalKind { home, ..kind }) {
                    patterns.extend(backward.patterns());
                    let pooled = backward.pool().iter().flatten();
                    patterns.extend(pooled.map(|placed| placed.pattern));
                }
            }
        }
        Ok(patterns)
    }
}

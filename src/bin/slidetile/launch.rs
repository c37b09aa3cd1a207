//! This process's place among others that `mpirun` or `srun` started with it.

use crate::{
    console::Console,
    exit::{Exit, Failure, Result},
};
#[cfg(feature = "mpi")]
use slidetile::cluster::Cluster;
use slidetile::{
    Board, Control, DistanceOptions, Distribution, GoalSet, Instance, Outcome, Solver,
    batch::{Batch, Output},
    results::Tally,
};
use std::path::Path;

/// The variables in which a launcher gives the number of ranks, and this process's.
struct Launcher {
    ranks: &'static str,
    rank: &'static str,
}

const LAUNCHERS: [Launcher; 3] = [
    Launcher {
        ranks: "OMPI_COMM_WORLD_SIZE",
        rank: "OMPI_COMM_WORLD_RANK",
    },
    Launcher {
        ranks: "PMI_SIZE",
        rank: "PMI_RANK",
    },
    // Slurm sets this count for a step only, and not for the script around it.
    Launcher {
        ranks: "SLURM_STEP_NUM_TASKS",
        rank: "SLURM_PROCID",
    },
];

/// One of several processes, as its launcher numbers them.
struct RankInfo {
    ranks: usize,
    rank: usize,
}

impl RankInfo {
    fn from_environment() -> Option<RankInfo> {
        let number = |name| std::env::var(name).ok()?.parse().ok();
        let rank_info = LAUNCHERS.iter().find_map(|launcher| {
            Some(RankInfo {
                ranks: number(launcher.ranks)?,
                rank: number(launcher.rank).unwrap_or(0),
            })
        })?;
        (rank_info.ranks > 1).then_some(rank_info)
    }
}

/// The behaviour of one of several processes if they cannot be joined.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unjoined {
    Stop,
    /// The process has been given a part of its own.
    GoOn,
    /// The first does the work, as it would [apart](Launch::apart).
    LeaveToFirst,
}

/// Does work alone, or with the other ranks if it has joined any.
pub struct Launch {
    leads: bool,
    #[cfg(feature = "mpi")]
    cluster: Option<Cluster>,
}

impl Launch {
    /// The launch for work that this process does, whatever its rank.
    pub fn alone() -> Launch {
        Launch {
            leads: true,
            #[cfg(feature = "mpi")]
            cluster: None,
        }
    }

    /// The launch for work that one process does. With MPI, that is rank 0.
    pub fn apart(console: &Console) -> Launch {
        let rank_info = RankInfo::from_environment();
        let knows_mpi = cfg!(feature = "mpi");
        if let Some(RankInfo { ranks, .. }) = rank_info
            && !knows_mpi
        {
            console.warn(&format!(
                "warning: started as one of {ranks} ranks, but built without MPI, so they share no \
                 work; build with --features mpi"
            ));
        }
        Launch {
            leads: !knows_mpi || rank_info.is_none_or(|rank_info| rank_info.rank == 0),
            #[cfg(feature = "mpi")]
            cluster: None,
        }
    }

    /// The launch for work that the ranks share.
    #[cfg(feature = "mpi")]
    pub fn together(console: &Console, unjoined: Unjoined) -> Result<Launch> {
        let Some(RankInfo { ranks, .. }) = RankInfo::from_environment() else {
            return Ok(Launch::apart(console));
        };
        let cluster = Cluster::join()?;
        if cluster.ranks() != ranks && unjoined == Unjoined::LeaveToFirst {
            return Ok(Launch::apart(console));
        }
        if cluster.ranks() != ranks && unjoined == Unjoined::Stop {
            return Err(Failure::usage(format!(
                "{ranks} tasks were started, but MPI did not join them, so each would do the whole \
                 job: use srun --mpi=pmix, or mpirun"
            )));
        }
        Ok(Launch {
            leads: cluster.rank() == 0,
            cluster: Some(cluster),
        })
    }

    /// The launch for work that the ranks would share, if they could be joined. It is left to the
    /// first.
    #[cfg(not(feature = "mpi"))]
    pub fn together(console: &Console, unjoined: Unjoined) -> Result<Launch> {
        match RankInfo::from_environment().filter(|_| unjoined == Unjoined::Stop) {
            Some(RankInfo { ranks, rank }) if rank > 0 => Err(Failure::usage(format!(
                "started as rank {rank} of {ranks}, but built without MPI, so it would do the whole \
                 job again: build with --features mpi, or give each its own part with --shard"
            ))),
            _ => Ok(Launch::apart(console)),
        }
    }

    /// Whether this process reads the input and prints the output.
    pub fn leads(&self) -> bool {
        self.leads
    }

    /// The processes that share the work.
    pub fn ranks(&self) -> usize {
        #[cfg(feature = "mpi")]
        if let Some(cluster) = &self.cluster {
            return cluster.ranks();
        }
        1
    }

    pub fn distances(
        &self,
        goal: &GoalSet,
        options: &DistanceOptions,
        control: &Control,
    ) -> Result<Distribution> {
        #[cfg(feature = "mpi")]
        if let Some(cluster) = &self.cluster {
            return Ok(cluster.distances(goal, options, control)?);
        }
        Ok(slidetile::distances(goal, options, control)?)
    }

    /// Lists states on the leader, while the other ranks call [`distances`](Self::distances).
    pub fn list_states(
        &self,
        goal: &GoalSet,
        depth: usize,
        options: &DistanceOptions,
        control: &Control,
        on_board: impl FnMut(usize, &Board) -> slidetile::Result<()> + Send,
    ) -> Result<Distribution> {
        let depths = depth..=depth;
        #[cfg(feature = "mpi")]
        if let Some(cluster) = &self.cluster {
            return Ok(cluster.list_states(goal, depths, options, control, on_board)?);
        }
        Ok(slidetile::list_states(
            goal, depths, options, control, on_board,
        )?)
    }

    /// Runs a batch on the process that leads.
    pub fn lead(
        &self,
        batch: &Batch,
        instances: impl Iterator<Item = slidetile::Result<Instance>> + Send,
        output: Output,
        control: &Control,
    ) -> Result<Tally> {
        #[cfg(feature = "mpi")]
        if let Some(cluster) = &self.cluster {
            return Ok(cluster.lead(batch, instances, output, control)?);
        }
        Ok(batch.run(instances, output, control)?)
    }

    /// Solves a board on the process that leads, with checkpoints if there is a `folder`.
    pub fn solve(
        &self,
        solver: &Solver,
        (board, goal): &(Board, GoalSet),
        folder: Option<&Path>,
        control: &Control,
    ) -> Result<Outcome> {
        #[cfg(feature = "mpi")]
        if let Some(cluster) = &self.cluster {
            return Ok(cluster.solve(solver, board, goal, folder, control)?);
        }
        Ok(match folder {
            Some(folder) => solver.solve_resumably(board, goal, folder, control)?,
            None => solver.solve(board, goal, control)?,
        })
    }

    /// Helps with the batch or the board of the process that leads.
    #[cfg_attr(not(feature = "mpi"), expect(unused_variables))]
    pub fn follow(&self, batch: &Batch, control: &Control) -> Result<()> {
        #[cfg(feature = "mpi")]
        if let Some(cluster) = &self.cluster {
            cluster.follow(batch, control)?;
        }
        Ok(())
    }

    /// Ends the other ranks after a failure, since they would wait for this one for ever.
    #[cfg_attr(not(feature = "mpi"), expect(unused_variables))]
    pub fn abort_job(&self, exit: Exit) {
        #[cfg(feature = "mpi")]
        if let Some(cluster) = &self.cluster {
            cluster.abort(exit.code());
        }
    }
}

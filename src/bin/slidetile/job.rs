//! This process's place among others that `mpirun` or `srun` started with it.

use crate::console::Console;
#[cfg(feature = "mpi")]
use slidetile::internal::Cluster;
use slidetile::{Board, Control, DistanceOptions, Distribution, Result};

/// The variables in which launchers give the number of ranks, and this one's. Slurm sets its own for a step only.
const LAUNCHERS: [[&str; 2]; 3] = [
    ["OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK"],
    ["PMI_SIZE", "PMI_RANK"],
    ["SLURM_STEP_NUM_TASKS", "SLURM_PROCID"],
];

pub struct Job {
    leads: bool,
    #[cfg(feature = "mpi")]
    pub cluster: Option<Cluster>,
}

fn launched() -> Option<(usize, usize)> {
    let number = |name: &str| std::env::var(name).ok()?.parse().ok();
    LAUNCHERS
        .into_iter()
        .find_map(|[ranks, rank]| Some((number(ranks)?, number(rank).unwrap_or(0))))
        .filter(|&(ranks, _)| ranks > 1)
}

impl Job {
    /// Joins the other ranks, if there are any and the command is one that they `share`.
    #[cfg(feature = "mpi")]
    pub fn join(share: bool, console: &Console) -> Result<Job> {
        let cluster = launched()
            .filter(|_| share)
            .map(|_| Cluster::join())
            .transpose()?;
        let rank = cluster
            .as_ref()
            .map_or(launched().map_or(0, |launch| launch.1), Cluster::rank);
        if let Some((ranks, _)) = launched().filter(|launch| {
            cluster
                .as_ref()
                .is_some_and(|cluster| cluster.ranks() != launch.0)
        }) {
            console
                .warn(&format!("warning: {ranks} tasks were started, but MPI did not join them: try srun --mpi=pmix"));
        }
        Ok(Job {
            leads: rank == 0,
            cluster,
        })
    }

    #[cfg(not(feature = "mpi"))]
    pub fn join(_share: bool, console: &Console) -> Result<Job> {
        if let Some((ranks, _)) = launched() {
            console.warn(&format!(
                "warning: started as one of {ranks} ranks, but built without MPI, so each does the whole job; build with --features mpi"
            ));
        }
        Ok(Job { leads: true })
    }

    /// Whether this process reads the input and prints the output.
    pub fn leads(&self) -> bool {
        self.leads
    }

    pub fn ranks(&self) -> usize {
        #[cfg(feature = "mpi")]
        if let Some(cluster) = &self.cluster {
            return cluster.ranks();
        }
        1
    }

    pub fn distances(
        &self,
        goal: &Board,
        options: &DistanceOptions,
        control: &Control,
    ) -> Result<Distribution> {
        #[cfg(feature = "mpi")]
        if let Some(cluster) = &self.cluster {
            return cluster.distances(goal, options, control);
        }
        slidetile::distances(goal, options, control)
    }

    /// Ends the other ranks after a failure, since they would wait for this one for ever.
    pub fn abandon(&self, code: u8) -> u8 {
        #[cfg(feature = "mpi")]
        if let Some(cluster) = &self.cluster {
            cluster.abort(code);
        }
        code
    }
}

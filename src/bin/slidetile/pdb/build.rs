//! `slidetile pdb build`

use super::folder::{self, shown};
use crate::{
    aligned::{AlignedTable, Column},
    console::Console,
    exit::Result,
    flags::{FolderFlag, MachineFlags},
    quantities::short,
    values,
};
use serde_json::{Value, json};
use slidetile::{
    Cost, Goal, Metric, Partition, Size, Solver, Tile,
    pdb::{TableFolder, TablePlan},
    results::{Format, Sheet},
    units,
};
use std::path::Path;

/// The rows and the columns of the 15-puzzle.
const USUAL_SIDE: usize = 4;

const COLUMNS: [&str; 9] = [
    "path",
    "pattern",
    "entries",
    "bytes",
    "memory",
    "peak_disk",
    "through_files",
    "present",
    "serves",
];

#[derive(clap::Args)]
pub struct BuildArgs {
    /// ROWSxCOLUMNS, of up to 25 cells
    ///
    /// The default is the size of the goal or of the partition, or else 4x4.
    #[arg(long)]
    size: Option<Size>,
    /// A name, such as last or top-row, or a board
    ///
    /// Of a whole goal, only the blank's home matters.
    #[arg(long, default_value = "last")]
    goal: String,
    /// A name, such as 6-6-3, or a partition file
    ///
    /// The names are auto, 7-8, 9-6, 6-6-3, 5-5-5, 6-6-6-6, 5x5-small, 5x5-large, 5x5-all, 8-8-8
    /// and 8-8-8-mspiegel. Without this flag, only the tables that a search starts with are built. auto
    /// builds every table that it may choose.
    #[arg(long, value_name = "NAME", value_parser = values::partition)]
    partition: Option<Partition>,
    /// The metric of the tables
    #[arg(long, default_value = "stm", ignore_case = true, value_parser = values::metric())]
    metric: Metric,
    /// The tile costs of the tables
    #[arg(long, default_value = "unit", ignore_case = true, value_parser = values::cost())]
    #[arg(hide_short_help = true)]
    cost: Cost,
    /// Estimate memory and disk, without building
    #[arg(long)]
    plan: bool,
    #[command(flatten)]
    folder: FolderFlag,
    #[command(flatten)]
    machine: MachineFlags,
}

impl BuildArgs {
    pub fn run(self, format: Format, console: &Console) -> Result<()> {
        let goal = Goal::parse(&self.goal, self.size)?;
        let folder = folder::required(&self.folder)?;
        let mut options = self.machine.options();
        options.partition = self.partition.clone();
        options.metric = self.metric;
        options.cost = self.cost;
        options.tables = Some(folder.path().into());
        let solver = Solver::new(options)?;
        let goal = goal.set(self.size_for(&goal)?)?;

        let plans = solver.plan_tables(&goal)?;
        if !self.plan {
            solver.build_tables(&goal, &console.control())?;
            console.clear();
        }
        self.print(&plans, &folder, format, console)?;

        let tables = units::counted(plans.len() as u64, "table");
        let bytes = units::bytes(plans.iter().map(|plan| plan.file_bytes).sum());
        console.notice(&if self.plan {
            format!("{tables}, {bytes} in all")
        } else {
            format!("{tables} ({bytes}) ready in {:.2} s", console.seconds())
        });
        Ok(())
    }

    fn size_for(&self, goal: &Goal) -> Result<Size> {
        let of_partition = self.partition.as_ref().map(Partition::size);
        match self.size.or(goal.size()).or(of_partition) {
            Some(size) => Ok(size),
            None => Ok(Size::new(USUAL_SIDE, USUAL_SIDE)?),
        }
    }

    fn print(
        &self,
        plans: &[TablePlan],
        folder: &TableFolder,
        format: Format,
        console: &Console,
    ) -> Result<()> {
        if console.screen_width(format).is_some() {
            return console.print(&self.on_screen(plans));
        }
        let sheet = Sheet::new(format, COLUMNS);
        if format != Format::Text {
            console.print(&sheet.header())?;
        }
        for plan in plans {
            let path = folder.path_of(plan.pattern);
            console.print(&match format {
                Format::Text => self.in_words(plan, &path),
                _ => sheet.line(&json!({
                    "path": path.to_string_lossy(),
                    "pattern": plan.pattern.to_string(),
                    "entries": plan.pattern.entries(),
                    "bytes": plan.file_bytes,
                    "memory": plan.memory,
                    "peak_disk": plan.peak_disk,
                    "through_files": plan.through_files,
                    "present": plan.present || !self.plan,
                    "serves": groups_for_scripts(plan, format),
                })),
            })?;
        }
        Ok(())
    }

    fn on_screen(&self, plans: &[TablePlan]) -> String {
        let basics = |plan: &TablePlan| {
            let entries = short(plan.pattern.entries() as f64);
            [
                plan.pattern.file_name(),
                entries,
                units::bytes(plan.file_bytes),
            ]
        };
        let [table, entries, size] = [
            Column::text("table"),
            Column::number("entries"),
            Column::number("size"),
        ];
        if !self.plan {
            let row = |plan: &TablePlan| {
                let [table, entries, size] = basics(plan);
                let first = plan.serves.first().map(|tiles| tile_group(tiles));
                let more = if plan.serves.len() > 1 {
                    " and more"
                } else {
                    ""
                };
                [table, entries, size, first.unwrap_or_default() + more]
            };
            let columns = [table, entries, size, Column::text("tiles")];
            return AlignedTable::of_rows(columns, &Vec::from_iter(plans.iter().map(row)));
        }
        let row = |plan: &TablePlan| {
            let [table, entries, size] = basics(plan);
            let note = match (plan.present, plan.through_files) {
                (true, _) => "built",
                (false, true) => "through files",
                (false, false) => "",
            };
            [
                table,
                entries,
                size,
                units::bytes(plan.memory),
                units::bytes(plan.peak_disk),
                note.into(),
            ]
        };
        let columns = [
            table,
            entries,
            size,
            Column::number("memory"),
            Column::number("disk"),
            Column::text(""),
        ];
        AlignedTable::of_rows(columns, &Vec::from_iter(plans.iter().map(row)))
    }

    fn in_words(&self, plan: &TablePlan, path: &Path) -> String {
        let entries = units::grouped(plan.pattern.entries());
        let bytes = units::bytes(plan.file_bytes);
        let table = format!("{}: {entries} entries, {bytes}", shown(path));
        let served = groups_in_words(plan);
        if !self.plan {
            return format!("{table}; {served}\n");
        }
        let memory = units::bytes(plan.memory);
        let disk = units::bytes(plan.peak_disk);
        let remark = if plan.present {
            ", but it is there already"
        } else if plan.through_files {
            ", working through files"
        } else {
            ""
        };
        format!(
            "{table}; building takes {memory} of memory and up to {disk} of disk{remark}; {served}\n"
        )
    }
}

/// `1,2,3`
pub fn tile_group(tiles: &[Tile]) -> String {
    let numbers: Vec<String> = tiles.iter().map(|tile| tile.number().to_string()).collect();
    numbers.join(",")
}

fn groups_in_words(plan: &TablePlan) -> String {
    let groups: Vec<String> = plan.serves.iter().map(|tiles| tile_group(tiles)).collect();
    if groups.is_empty() {
        return "it serves searches from the goal".into();
    }
    format!("it serves the tiles {}", groups.join(" and "))
}

fn groups_for_scripts(plan: &TablePlan, format: Format) -> Value {
    let group = |tiles: &Vec<Tile>| match format {
        Format::Json => tiles.iter().map(|tile| tile.number()).collect(),
        _ => Value::from(tile_group(tiles)),
    };
    plan.serves.iter().map(group).collect()
}

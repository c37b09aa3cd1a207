//! `slidetile distances --plan`

use crate::{advice::explain, console::Console, failure::Result};
use serde_json::json;
use slidetile::{
    DistanceMethod, DistancePlan,
    results::{Format, Sheet},
    units,
};

const COLUMNS: [&str; 10] = [
    "states",
    "method",
    "shards",
    "ranks",
    "memory",
    "peak_disk",
    "disk_per_rank",
    "bytes_written",
    "traffic_per_layer",
    "fits",
];

pub fn print(plan: &DistancePlan, ranks: usize, format: Format, console: &Console) -> Result<()> {
    console.print(&match format {
        Format::Text => in_words(plan, ranks),
        _ => for_scripts(plan, ranks, format),
    })?;
    if let Err(error) = plan.check() {
        console.notice(&format!("it would not fit here: {}", explain(&error)));
    }
    Ok(())
}

fn disk_per_rank(plan: &DistancePlan, ranks: usize) -> u64 {
    plan.peak_disk.div_ceil(ranks as u64)
}

fn in_words(plan: &DistancePlan, ranks: usize) -> String {
    let states = plan.states.map_or("more than 10^19".into(), units::grouped);
    let method = match plan.method {
        DistanceMethod::Memory => "a bit for each state, in memory",
        DistanceMethod::Disk => "a bit for each state, streamed through files",
        _ => "lists of states, a layer at a time; the memory below is a loose upper bound",
    };
    let memory = units::bytes(plan.memory);
    let allowed = units::bytes(plan.allowed);
    let disk = units::bytes(plan.peak_disk);
    let written = units::bytes(plan.written);
    let mut text = format!(
        "States:    {states}\n\
         Method:    {method}\n\
         Memory:    {memory}, of {allowed} allowed\n\
         Peak disk: {disk}, before compression\n\
         To write:  about {written}, before compression\n"
    );
    if ranks > 1 {
        let disk = units::bytes(disk_per_rank(plan, ranks));
        let traffic = units::bytes(plan.traffic);
        text += &format!(
            "Each rank: of {ranks}, {memory} of memory, {disk} of disk, and up to {traffic} \
             received in a layer\n"
        );
    }
    text
}

fn for_scripts(plan: &DistancePlan, ranks: usize, format: Format) -> String {
    let record = json!({
        "states": plan.states,
        "method": plan.method.name(),
        "shards": plan.shards,
        "ranks": ranks,
        "memory": plan.memory,
        "peak_disk": plan.peak_disk,
        "disk_per_rank": disk_per_rank(plan, ranks),
        "bytes_written": plan.written,
        "traffic_per_layer": plan.traffic,
        "fits": plan.check().is_ok(),
    });
    let sheet = Sheet::new(format, COLUMNS);
    sheet.header() + &sheet.line(&record)
}

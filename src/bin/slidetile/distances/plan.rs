//! `slidetile distances --plan`

use super::list::ExpectedList;
use crate::{
    advice::explain,
    console::Console,
    exit::Result,
    flags::MetricFlag,
    quantities::{roughly, short},
};
use serde_json::json;
use slidetile::{
    DistanceMethod, DistancePlan,
    results::{Format, Sheet},
    units,
};

const COLUMNS: [&str; 14] = [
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
    "expected_memory",
    "expected_disk",
    "expected_written",
    "expected_seconds",
];

pub fn print(
    plan: &DistancePlan,
    list: Option<ExpectedList>,
    ranks: usize,
    metric: MetricFlag,
    format: Format,
    console: &Console,
) -> Result<()> {
    console.print(&match format {
        Format::Text => in_words(plan, ranks) + &list.map(list_in_words).unwrap_or_default(),
        _ => for_scripts(plan, list, ranks, metric, format),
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
        DistanceMethod::Memory => "a bit for each state, compressed, in memory",
        DistanceMethod::Disk => "a bit for each state, compressed, in memory and in files",
        _ => "lists of states, a layer at a time",
    };
    let memory = units::bytes(plan.memory);
    let allowed = units::bytes(plan.allowed);
    let mut text = format!("States:    {states}\nMethod:    {method}\n");
    let Some(expected) = plan.expected else {
        return text + &format!("Memory:    at most {memory}, a loose bound; {allowed} allowed\n");
    };
    let both = |expected: u64, worst: u64| match worst {
        0 => "none".to_owned(),
        _ => format!(
            "about {}, at most {}",
            units::bytes(expected),
            units::bytes(worst)
        ),
    };
    text += &format!(
        "Memory:    {}; {allowed} allowed\n\
         Peak disk: {}\n\
         To write:  {}\n\
         Time:      about {}, on recent cores and an ordinary disk\n",
        both(expected.memory, plan.memory),
        both(expected.peak_disk, plan.peak_disk),
        both(expected.written, plan.written),
        roughly(expected.time.as_secs_f64().ceil()),
    );
    if ranks > 1 {
        let disk = units::bytes(disk_per_rank(plan, ranks));
        let traffic = units::bytes(plan.traffic);
        let network = roughly(expected.network_time.as_secs_f64().ceil());
        text += &format!(
            "Each rank: of {ranks}, up to {memory} of memory and {disk} of disk\n\
             Network:   about {network} of that time; a rank gets up to {traffic} a layer\n"
        );
    }
    text
}

fn list_in_words(list: ExpectedList) -> String {
    let boards = short(list.boards as f64);
    format!(
        "List:      roughly {} more disk, for {boards} boards\n",
        units::bytes(list.bytes)
    )
}

fn for_scripts(
    plan: &DistancePlan,
    list: Option<ExpectedList>,
    ranks: usize,
    metric: MetricFlag,
    format: Format,
) -> String {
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
        "expected_memory": plan.expected.map(|expected| expected.memory),
        "expected_disk": plan.expected.map(|expected| expected.peak_disk),
        "expected_written": plan.expected.map(|expected| expected.written),
        "expected_seconds": plan.expected.map(|expected| expected.time.as_secs_f64().ceil() as u64),
        "metric": metric.name(),
        "list_bytes": list.map(|list| list.bytes),
    });
    let mut sheet = metric.add_to(Sheet::new(format, COLUMNS));
    if list.is_some() {
        sheet = sheet.with("list_bytes");
    }
    sheet.header() + &sheet.line(&record)
}

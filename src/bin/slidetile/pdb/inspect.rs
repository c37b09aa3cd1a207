//! `slidetile pdb list`, `slidetile pdb info` and `slidetile pdb verify`

use super::folder::{TableUsers, file_name, shown};
use crate::{
    advice::explain,
    aligned::{AlignedTable, Column},
    console::Console,
    exit::Result,
};
use serde_json::{Value, json};
use slidetile::{
    Cell, Metric, Resources,
    pdb::{self, Header, ListedTable, Table, TableFolder},
    results::{Format, Sheet},
    units,
};
use std::path::Path;

/// The fields that a list and a single table's record both start with.
const COLUMNS: [&str; 8] = [
    "size", "tiles", "pattern", "entries", "deepest", "bytes", "version", "path",
];

pub fn list(folder: &TableFolder, format: Format, console: &Console) -> Result<()> {
    let tables = folder.list()?;
    let count = units::counted(tables.len() as u64, "table");
    let bytes = units::bytes(tables.iter().map(|table| bytes_of(&table.path)).sum());
    console.notice(&format!(
        "{count} in {}, {bytes} in all",
        folder.path().display()
    ));
    let mut users = TableUsers::default();
    if console.screen_width(format).is_some() {
        return console.print(&on_screen(&tables, &mut users));
    }
    let sheet = Sheet::new(format, COLUMNS.into_iter().chain(["error", "partitions"]));
    console.print(&sheet.header())?;
    for table in tables {
        let record = match &table.header {
            Ok(header) => {
                let mut record = record(&table.path, header);
                record["partitions"] = users.of(header.pattern()).into();
                record
            }
            Err(error) => json!({ "path": table.path.to_string_lossy(), "error": explain(error) }),
        };
        console.print(&sheet.line(&record))?;
    }
    Ok(())
}

fn on_screen(tables: &[ListedTable], users: &mut TableUsers) -> String {
    let row = |table: &ListedTable| {
        let partitions = match &table.header {
            Ok(header) if header.pattern().metric() == Metric::MultiTile => "--metric mtm".into(),
            Ok(header) if header.pattern().is_partial() => "a partial goal".into(),
            Ok(header) if header.pattern().weights().is_some() => "--cost".into(),
            Ok(header) => users.of(header.pattern()).join(" "),
            Err(_) => "damaged; `pdb info` says how".into(),
        };
        [
            file_name(&table.path),
            units::bytes(bytes_of(&table.path)),
            partitions,
        ]
    };
    let columns = [
        Column::text("table"),
        Column::number("size"),
        Column::text("used by"),
    ];
    AlignedTable::of_rows(columns, &Vec::from_iter(tables.iter().map(row)))
}

fn bytes_of(path: &Path) -> u64 {
    path.metadata().map_or(0, |found| found.len())
}

pub fn info(path: &Path, format: Format, console: &Console) -> Result<()> {
    let table = Table::open(path, Resources::default())?;
    console.print(&match format {
        Format::Text => in_words(path, table.header()),
        _ => for_scripts(path, table.header(), format),
    })
}

pub fn verify(path: &Path, resources: Resources, format: Format, console: &Console) -> Result<()> {
    let header = pdb::verify(path, resources, &console.control())?;
    let entries = units::grouped(header.pattern().entries());
    console.print(&match format {
        Format::Text => format!("{}: verified, all {entries} entries\n", shown(path)),
        _ => for_scripts(path, &header, format),
    })
}

fn record(path: &Path, header: &Header) -> Value {
    let pattern = header.pattern();
    json!({
        "path": path.to_string_lossy(),
        "size": pattern.size().to_string(),
        "tiles": pattern.tiles(),
        "pattern": pattern.to_string(),
        "entries": pattern.entries(),
        "deepest": header.deepest(),
        "bytes": bytes_of(path),
        "version": header.version(),
        "histogram": header.histogram(),
        "cells": Vec::from_iter(pattern.cells().into_iter().map(Cell::index)),
        "blank": pattern.blank().index(),
    })
}

fn for_scripts(path: &Path, header: &Header, format: Format) -> String {
    let sheet = Sheet::new(
        format,
        COLUMNS.into_iter().chain(["histogram", "cells", "blank"]),
    );
    sheet.header() + &sheet.line(&record(path, header))
}

fn in_words(path: &Path, header: &Header) -> String {
    let path = shown(path);
    let version = header.version();
    let pattern = header.pattern();
    let tiles = pattern.tiles();
    let size = pattern.size();
    let measure = match pattern.weights() {
        Some(weights) => format!("with the weights {weights:?}"),
        None => format!("in the metric {}", pattern.metric()),
    };
    let entries = units::grouped(pattern.entries());
    let bits = units::counted(pattern.entry_bits(), "bit");
    let reachable = units::grouped(header.reachable());
    let mean = header.mean();
    let deepest = header.deepest();
    let mut text = format!(
        "Table:    {path}, format version {version}, checksums sound\n\
         Pattern:  {tiles} tiles on a {size} board, {pattern}\n\
         Entries:  {entries} of {bits}, {reachable} reachable\n\
         Distance: mean {mean:.2}, deepest {deepest}, {measure}\n\
         \n\
         distance         entries\n"
    );
    for (distance, count) in (0..)
        .step_by(pattern.histogram_step())
        .zip(header.histogram())
    {
        text += &format!("{distance:8} {count:15}\n");
    }
    text
}

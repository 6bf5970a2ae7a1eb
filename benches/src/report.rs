//! The arguments and the output that every suite has in common.

use serde::Serialize;

#[derive(Debug, Serialize)]
struct Row {
    case: String,
    peer: String,
    ours_ms: f64,
    peer_ms: f64,
}

/// Collects a suite's measurements, and prints them as a table or as JSON.
#[derive(Debug)]
pub struct Report {
    json: bool,
    filters: Vec<String>,
    rows: Vec<Row>,
    notes: Vec<String>,
}

impl Report {
    /// Reads `[--json] [CASE...]` from the command line.
    pub fn from_arguments() -> Self {
        let (flags, filters): (Vec<_>, Vec<_>) =
            std::env::args().skip(1).partition(|argument| argument.starts_with('-'));
        if let Some(unknown) = flags.iter().find(|flag| *flag != "--json") {
            eprintln!("unknown flag {unknown}; the only one is --json");
            std::process::exit(2);
        }
        Self { json: !flags.is_empty(), filters, rows: Vec::new(), notes: Vec::new() }
    }

    /// Whether to run `case`: no case was asked for, or its name holds one that was.
    pub fn wants(&self, case: &str) -> bool {
        self.filters.is_empty() || self.filters.iter().any(|filter| case.contains(filter))
    }

    /// Records the median times of one case.
    pub fn add(&mut self, case: &str, peer: &str, ours_ms: f64, peer_ms: f64) {
        self.rows.push(Row { case: case.to_owned(), peer: peer.to_owned(), ours_ms, peer_ms });
    }

    /// Adds a line under the table, such as memory or agreement. JSON leaves these out.
    pub fn note(&mut self, line: impl Into<String>) {
        self.notes.push(line.into());
    }

    /// Returns how many times faster than `peer` we are in each case whose name ends in `suffix`.
    pub fn ratios(&self, peer: &str, suffix: &str) -> Vec<f64> {
        let rows = self.rows.iter().filter(|row| row.peer == peer && row.case.ends_with(suffix));
        rows.map(|row| row.peer_ms / row.ours_ms).collect()
    }

    /// Writes the report to standard output.
    pub fn print(&self) {
        if self.json {
            println!("{}", serde_json::json!(self.rows));
            return;
        }
        println!(
            "{:<24} {:<16} {:>10} {:>10} {:>8}",
            "case", "peer", "ours ms", "peer ms", "ratio"
        );
        for Row { case, peer, ours_ms, peer_ms } in &self.rows {
            let ratio = peer_ms / ours_ms;
            println!("{case:<24} {peer:<16} {ours_ms:>10.2} {peer_ms:>10.2} {ratio:>7.2}×");
        }
        if !self.notes.is_empty() {
            println!("\n{}", self.notes.join("\n"));
        }
    }
}

//! Medians of interleaved runs, so that a slow moment of the machine falls on every side alike.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

pub const RUNS: usize = 11;

/// The median time of each command, after one run to warm up. `prepare` runs, untimed, before each.
pub fn medians<const N: usize>(
    mut commands: [Command; N],
    mut prepare: impl FnMut(),
) -> [Duration; N] {
    let mut times = [const { Vec::new() }; N];
    for _ in 0..=RUNS {
        for (command, times) in commands.iter_mut().zip(&mut times) {
            prepare();
            times.push(time(command));
        }
    }
    times.map(median)
}

/// Of all but the first, which warmed up.
pub fn median(mut times: Vec<Duration>) -> Duration {
    times[1..].sort();
    times[1 + RUNS / 2]
}

pub fn time(command: &mut Command) -> Duration {
    // Through a pipe, since `rg` does less work when it sees that its output is discarded.
    let start = Instant::now();
    let output = command
        .stdin(Stdio::null())
        .output()
        .unwrap_or_else(|cause| panic!("{command:?}: {cause}"));
    let elapsed = start.elapsed();
    assert!(
        matches!(output.status.code(), Some(0 | 1)),
        "{command:?}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    elapsed
}

/// Peak resident memory in MB, by GNU time.
pub fn megabytes(command: &Command) -> f64 {
    let mut timed = Command::new("time");
    timed
        .args(["-f", "%M"])
        .arg(command.get_program())
        .args(command.get_args())
        .current_dir(command.get_current_dir().unwrap());
    let report = String::from_utf8(timed.output().expect("GNU time is installed").stderr).unwrap();
    report.lines().last().unwrap().parse::<f64>().unwrap() / 1024.0
}

/// One line of the report: a time beside its yardstick's, and the most that their ratio may be.
pub fn compare(what: &str, time: Duration, yardstick: &str, its_time: Duration, target: f64) {
    let ratio = time.as_secs_f64() / its_time.as_secs_f64();
    let verdict = if ratio <= target { "met" } else { "MISSED" };
    println!(
        "{what:<44} {time:>8.1?}   {yardstick:<22} {its_time:>8.1?}   {ratio:>5.2}x   target {target:.2}x {verdict}"
    );
}

//! Killed writers, full disks and input past the limits: nothing is lost, and each refusal says why.

use std::process::Stdio;

use crate::sandbox::{Output, Sandbox, assert_has, ids};

const MIB: usize = 1 << 20;
const DEPENDENTS: usize = 40;
/// Edits the premise, files a successor in a new folder and stamps every dependent.
const BURIAL: &str = "supersede premise --title Successor --source Test --why Replaced --by ci";

fn fan() -> Sandbox {
    let body = "Words. ".repeat(1000);
    let line = |at| format!("e{at} depends_on: premise; body: {body}\n");
    Sandbox::new(&("premise\n".to_owned() + &(0..DEPENDENTS).map(line).collect::<String>()))
}

#[test]
fn a_killed_writer_leaves_all_of_its_change_or_none() {
    let store = fan();
    store.commit("Start");
    let none = store.tree();
    store.ok(BURIAL);
    let all = store.tree();
    let (mut rng, mut interrupted) = (fastrand::Rng::with_seed(1), 0);
    let stamps = || {
        let is_stamped = |at: &usize| store.read(&format!("knowledge/e{at}.md")).contains("needs_");
        (0..DEPENDENTS).filter(is_stamped).count()
    };
    for round in 0..24 {
        store.git("checkout -q .");
        store.git("clean -qfd");
        let mut writer = store.strata(BURIAL).stdout(Stdio::null()).spawn().unwrap();
        // Moments are counted in the writer's progress, so that they fall within it on any machine.
        let (journal, wanted) = (store.path(".git/strata/journal"), rng.usize(1..=DEPENDENTS));
        let has_come = || if round % 2 == 0 { journal.exists() } else { stamps() >= wanted };
        while !has_come() && writer.try_wait().unwrap().is_none() {}
        std::thread::sleep(std::time::Duration::from_micros(rng.u64(..500)));
        writer.kill().unwrap();
        writer.wait().unwrap();
        interrupted += usize::from(journal.exists());
        store.ok("list");
        assert!([&none, &all].contains(&&store.tree()), "{}", store.git("status --short"));
    }
    assert!(interrupted > 0, "no writer was caught at work");
}

#[test]
#[ignore = "needs unshare, and leave to mount a tmpfs"]
fn a_full_disk_refuses_the_whole_change() {
    let store = fan();
    // Room for the store and ever more besides: the journal fails, then a new file, then nothing.
    let script = format!(
        "mkdir ../disk
        for room in $(seq 0 64 1024); do
            mount -t tmpfs -o size=2m tmpfs ../disk && cp -r . ../disk || exit 1
            head -c $(( ($(df -k --output=avail ../disk | tail -1) - room) * 1024 )) /dev/zero >../disk/filler
            strata -C ../disk {BURIAL} >/dev/null && exit
            diff -r knowledge ../disk/knowledge && umount ../disk || exit 1
        done
        exit 1"
    );
    let mut unshare = store.command("unshare");
    if !rustix::process::geteuid().is_root() {
        unshare.arg("--map-root-user");
    }
    let refusals = Output::of(unshare.args(["--mount", "sh", "-c", &script]), "").expect(0).stderr;
    for expected in ["journal", "cannot write knowledge/e", "No space left", "nothing was changed"]
    {
        assert_has(&refusals, expected);
    }
}

/// Runs `strata` with 512 MiB of data and ten seconds of processor time.
pub fn capped(store: &Sandbox, line: &str) -> Output {
    store.shell(&format!("ulimit -d 524288; ulimit -t 10; export RAYON_NUM_THREADS=2; {line}"))
}

/// A file of 8 GiB that takes no room.
pub fn make_huge(store: &Sandbox, path: &str) {
    let file = std::fs::File::options().create(true).append(true).open(store.path(path));
    file.unwrap().set_len(8 << 30).unwrap();
}

#[test]
fn an_entry_past_a_limit_is_named_and_left_alone_and_the_rest_goes_on() {
    let laughs = (1..30).map(|at| format!("; a{at}: &a{at} [*a{0}, *a{0}, *a{0}]", at - 1));
    for (keys, reason) in [
        (format!("body: {}", "a".repeat(4 * MIB)), "larger than 4 MiB"),
        (format!("note: {}", "a".repeat(MIB / 4)), "larger than 256 KiB"),
        (format!("note: {}{}", "[".repeat(33), "]".repeat(33)), "32 levels"),
        (format!("note:\t{}", "[".repeat(200_000)), "not valid YAML"),
        (format!("a0: &a0 x{}", laughs.collect::<String>()), "aliases expand"),
    ] {
        let store = Sandbox::new(&format!("a\nb depends_on: a\nbig depends_on: a; {keys}"));
        let before = store.read("knowledge/big.md");
        let report = capped(&store, "strata lint --format json").expect(1).stdout;
        assert_has(&report, "knowledge/big.md");
        assert_has(&report, reason);
        assert_has(&capped(&store, "strata disprove big --why Wrong").expect(2).stderr, reason);
        capped(&store, "strata disprove a --why Wrong").expect(0);
        assert_has(&store.read("knowledge/b.md"), "needs_review: true");
        assert!(store.read("knowledge/big.md") == before);
    }
}

#[test]
fn a_huge_file_is_never_read_whole() {
    let store = Sandbox::new("a\nhuge");
    make_huge(&store, "knowledge/huge.md");
    assert_has(&capped(&store, "strata lint --format json").expect(1).stdout, "larger than 4 MiB");
    capped(&store, "strata search a").expect(0);
    capped(&store, "strata disprove huge --why Wrong").expect(2);
    make_huge(&store, "strata.toml");
    assert_has(&capped(&store, "strata list").expect(2).stderr, "larger than 1 MiB");
}

#[test]
fn input_past_a_limit_is_refused_and_changes_nothing() {
    let store = Sandbox::new("a");
    let attempt = store.json("attempt start --task Pay")["attempt"].as_str().unwrap().to_owned();
    make_huge(&store, "../huge");
    let before = store.tree();
    for (line, reason) in [
        (format!("strata search {}", "a".repeat(65 << 10)), "64 KiB"),
        ("yes | strata add fact Big --source Test --body-file -".into(), "4 MiB"),
        ("strata add fact Big --source Test --body-file ../huge".into(), "4 MiB"),
        ("strata selftest --questions ../huge".into(), "4 MiB"),
        (format!("yes | strata attempt finish {attempt} --outcome 1 --trace -"), "1 MiB"),
    ] {
        assert_has(&capped(&store, &line).expect(2).stderr, reason);
        assert!(store.tree() == before, "{reason}");
    }
}

#[test]
fn an_entry_just_within_the_limits_is_read_in_full() {
    let premises: Vec<_> = (0..36_000).map(|at| format!("d{at}")).collect();
    for keys in
        [format!("depends_on: {}", premises.join(",")), format!("body: {}", "[[".repeat(MIB / 8))]
    {
        let store = Sandbox::new(&format!("big {keys}; tags: last"));
        assert!(matches!(capped(&store, "strata lint --format json").code, 0 | 1));
        assert_eq!(ids(&store.json("search last")["hits"]), ["big"]);
    }
}

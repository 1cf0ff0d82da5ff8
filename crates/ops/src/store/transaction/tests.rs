use std::collections::BTreeMap;

use super::*;

fn change(path: &str, before: Option<&str>, after: Option<&str>) -> Change {
    Change::new(&format!("knowledge/{path}"), before.map(Into::into), after.map(Into::into))
}

fn changes() -> [Change; 4] {
    [
        change("a.md", Some("a"), Some("A")),
        change("new/b.md", None, Some("B")),
        change("old/c.md", Some("c"), None),
        change("d.md", Some("d"), Some("D")),
    ]
}

fn project() -> (tempfile::TempDir, Project) {
    let dir = tempfile::tempdir().unwrap();
    for Change { path, before, .. } in changes() {
        if let Some(bytes) = before {
            fs::create_dir_all(dir.path().join(&path).parent().unwrap()).unwrap();
            fs::write(dir.path().join(path), bytes).unwrap();
        }
    }
    let project = Project::with_config(dir.path(), String::new()).unwrap();
    (dir, project)
}

/// Every file and folder of the store, hidden ones too.
fn tree(project: &Project) -> BTreeMap<String, Option<String>> {
    let walk = ignore::WalkBuilder::new(project.root.join("knowledge"))
        .standard_filters(false)
        .build()
        .flatten();
    walk.map(|found| {
        (found.file_name().to_string_lossy().into_owned(), fs::read_to_string(found.path()).ok())
    })
    .collect()
}

#[test]
fn a_crash_at_any_step_leaves_all_of_the_change_or_none() {
    for steps_allowed in 0.. {
        let (_dir, project) = project();
        let (before, lock) = (tree(&project), project.lock_for_writing().unwrap());
        let mut steps = 0..steps_allowed;
        let outcome = project
            .apply(&changes(), &mut || steps.next().map(drop).ok_or(io::Error::other("crash")));
        drop(lock);
        project.lock_for_reading().unwrap();
        if outcome.is_ok() {
            assert_eq!(
                steps_allowed, 9,
                "the journal, three staged files, four replacements and the commit"
            );
            assert_eq!(tree(&project).into_values().flatten().collect::<String>(), "ABD");
            assert!(!tree(&project).contains_key("old"));
            break;
        }
        assert_eq!(tree(&project), before, "after {steps_allowed} steps");
    }
}

#[test]
fn a_file_edited_meanwhile_stops_the_write_and_keeps_its_edit() {
    let (_dir, project) = project();
    fs::write(project.root.join("knowledge/d.md"), "typed just now").unwrap();
    let before = tree(&project);
    let error = project.commit(&changes(), &project.lock_for_writing().unwrap()).unwrap_err();
    assert!(error.message.contains("knowledge/d.md was changed"));
    assert_eq!(tree(&project), before);
}

#[test]
fn recovery_spares_an_edit_made_after_the_crash() {
    let (_dir, project) = project();
    project.create_state_dir().unwrap();
    let mut steps = 0..6;
    project
        .apply(&changes(), &mut || steps.next().map(drop).ok_or(io::Error::other("crash")))
        .unwrap_err();
    fs::write(project.root.join("knowledge/a.md"), "mine").unwrap();
    project.lock_for_reading().unwrap();
    assert_eq!(tree(&project).into_values().flatten().collect::<String>(), "minecd");
}

#[cfg(unix)]
#[test]
fn a_write_keeps_the_mode_and_never_follows_a_link_out() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let ((_dir, project), outside) = (project(), tempfile::tempdir().unwrap());
    let (file, lock) = (project.root.join("knowledge/a.md"), project.lock_for_writing().unwrap());
    fs::set_permissions(&file, fs::Permissions::from_mode(0o750)).unwrap();
    project.commit(&changes()[..1], &lock).unwrap();
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o750);
    symlink(outside.path(), project.root.join("knowledge/new")).unwrap();
    assert!(project.commit(&changes()[1..2], &lock).is_err());
    assert_eq!(fs::read_dir(outside.path()).unwrap().count(), 0);
}

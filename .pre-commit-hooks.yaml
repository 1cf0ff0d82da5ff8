# For https://pre-commit.com. The first compiles strata; the second uses the one on the PATH.
# A `language: python` hook here would compile it too, since pre-commit builds the repository that offers a hook.
# To have pre-commit install a wheel, use the `repo: local` hook in docs/install.md.
- id: strata
  name: strata lint
  description: Refuse errors that this commit brings into the knowledge store
  entry: strata lint --staged
  language: rust
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit]
  minimum_pre_commit_version: "3.2.0"
- id: strata-system
  name: strata lint
  description: Refuse errors that this commit brings into the knowledge store
  entry: strata lint --staged
  language: system
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit]
  minimum_pre_commit_version: "3.2.0"

name: Strata
description: Fail a pull request that outdates the docs, breaks the knowledge store, or leaves a flag unjudged
branding:
  icon: layers
  color: orange

inputs:
  checks:
    description: >-
      Which of `audit`, `lint` and `gate` to run. By default, all three where the folder has a strata.toml,
      and the audit alone where it has none.
    default: ""
  since:
    description: >-
      The branch or commit to compare with. By default, the base of the pull request or of the merge queue.
      With no base, the audit reports all that it finds and the gate is skipped.
    default: ""
  judge:
    description: >-
      Who reads the passages that the changes may have made false: `claude`, `codex` or a shell command.
      Install it in an earlier step, and give its key in `env`. By default nobody does, whatever strata.toml says.
    default: ""
  working-directory:
    description: The folder that holds strata.toml.
    default: .

# Inputs reach the scripts as environment variables. Written into `run`, they would be read as shell code.
runs:
  using: composite
  steps:
    - name: Install Strata
      shell: bash
      env:
        ACTION_REPOSITORY: ${{ github.action_repository }}
      run: sh "$GITHUB_ACTION_PATH/.github/action/install.sh"

    - name: Run the checks
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_CHECKS: ${{ inputs.checks }}
        INPUT_JUDGE: ${{ inputs.judge }}
        INPUT_SINCE: ${{ inputs.since || github.event.merge_group.base_sha }}
      run: sh "$GITHUB_ACTION_PATH/.github/action/check.sh"

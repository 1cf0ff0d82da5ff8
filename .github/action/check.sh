#!/bin/sh
# Runs the checks of action.yml. All of them run even if one fails, so that one push shows all there is to mend.
# The exit status is the worst of theirs: 1 for a finding, and 2 if a check could not be made.
set -eu
# The list of checks is split into words below, and a `*` in it must not become file names.
set -f

refuse() {
  printf '::error title=strata::%s\n' "$1"
  exit 2
}

since=${INPUT_SINCE:-}
if [ -z "$since" ] && [ -n "${GITHUB_BASE_REF:-}" ]; then
  since="origin/$GITHUB_BASE_REF"
fi

audit=false lint=false gate=false
for check in $(printf '%s' "${INPUT_CHECKS:-}" | tr ',\r' '  '); do
  case $check in
    audit) audit=true ;;
    lint) lint=true ;;
    gate) gate=true ;;
    *) refuse "There is no check called '$check'. In 'checks', name any of audit, lint and gate." ;;
  esac
done

if ! $audit && ! $lint && ! $gate; then
  audit=true
  if [ -f strata.toml ]; then
    lint=true gate=true
  else
    echo "This folder has no strata.toml, so only the audit runs. If the store is elsewhere, set 'working-directory'."
  fi
fi

if $gate && [ -z "$since" ]; then
  echo "The gate is skipped, because this is not a pull request and 'since' is not set."
  gate=false
fi

# The judge is always named. A bare `--judge` would look in the branch's strata.toml.
judge=${INPUT_JUDGE:-}
if $audit && [ -n "$judge" ] && [ -z "$since" ]; then
  echo "The judge is not asked, because this is not a pull request and 'since' is not set."
  judge=
fi

# actions/checkout fetches one commit by default, and an audit of one commit would pass whatever the docs say.
if $audit || $gate; then
  shallow=$(git rev-parse --is-shallow-repository) ||
    refuse "Git cannot read a repository here. Run actions/checkout first, with 'fetch-depth: 0'."
  if [ "$shallow" = true ]; then
    refuse "This clone lacks the history that the checks read. Give actions/checkout 'fetch-depth: 0'."
  fi
fi

worst=0
record_failure() {
  if [ "$1" -gt "$worst" ]; then
    worst=$1
  fi
}

# GitHub shows only a step's first ten errors, so the gate, which has one at most, goes first.
if $gate; then
  echo "Looking for flags that these changes raised."
  # The report quotes entries, so it stays out of the log, where the runner would obey any command in them.
  status=0
  strata impact "--since=$since" --check --format markdown >>"$GITHUB_STEP_SUMMARY" || status=$?
  if [ "$status" -eq 1 ]; then
    echo "::error title=strata (gate)::These changes put entries up for review. The job's summary lists them; judge each with 'strata review'."
  fi
  record_failure "$status"
fi

if $audit; then
  echo "Auditing the documents."
  strata audit --format github ${since:+"--since=$since"} ${judge:+"--judge=$judge"} || record_failure $?
fi

if $lint; then
  echo "Linting the store."
  strata lint --format github || record_failure $?
fi

exit "$worst"

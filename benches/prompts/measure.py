"""How often the prompt hook speaks on version bumps, and how often it is right on related prompts.

    python3 benches/prompts/measure.py PROJECT [LABELS.tsv...]

PROJECT is a clone with a store in it. The bumps are drawn from the subjects of its commits that match BUMP.
Each line of LABELS.tsv has a prompt, a tab, and the ids of the entries that bear on it.
Where there are none, the hook is right to say nothing.
"""

import json
import random
import re
import subprocess
import sys
from pathlib import Path

BUMP = re.compile(
    r"^\w+\(deps[\w-]*\)|\bbump|\b(update|upgrade|pin|sync)\b.* to v?\d|^(\w+: )?(release |version )?v?\d+\.\d",
    re.IGNORECASE,
)
MAX_BUMPS = 150


def output(project: str, *command: str, stdin: str = "") -> str:
    done = subprocess.run(
        command, cwd=project, input=stdin, capture_output=True, text=True, check=True
    )
    return done.stdout


def entries_for(project: str, prompt: str) -> list[str]:
    """An event with no session is never taken for a repeat."""
    event = json.dumps({"hook_event_name": "UserPromptSubmit", "prompt": prompt})
    reply = output(project, "strata", "hooks", "agent", "claude", stdin=event)
    note = json.loads(reply)["hookSpecificOutput"]["additionalContext"] if reply else ""
    return [json.loads(line)["ref"] for line in note.splitlines() if line.startswith('{"ref"')]


def measure_bumps(project: str) -> None:
    subjects = output(project, "git", "log", "--no-merges", "--format=%s").splitlines()
    bumps = sorted(set(filter(BUMP.search, subjects)))
    bumps = random.Random(0).sample(bumps, min(len(bumps), MAX_BUMPS))
    noisy = [(bump, given) for bump in bumps if (given := entries_for(project, bump))]
    for bump, given in noisy:
        print("spoke", bump, *given, sep="\t")
    print(f"Silent on {len(bumps) - len(noisy)} of {len(bumps)} version bumps")


def measure_related(project: str, labels: str) -> None:
    rows = [line.split("\t") for line in Path(labels).read_text().splitlines()]
    right = 0
    for prompt, ids in rows:
        given = entries_for(project, prompt)
        if set(given) & set(ids.split()) or not (given or ids):
            right += 1
        else:
            print("missed", prompt, ids, *given, sep="\t")
    print(f"Right on {right} of {len(rows)} prompts in {labels}")


if __name__ == "__main__":
    measure_bumps(sys.argv[1])
    for file in sys.argv[2:]:
        measure_related(sys.argv[1], file)

"""Runs a command that asks a real coding agent to judge, against the scripted model.

    unshare --map-root-user --net python3 run_judge.py CLIENT COMMAND... < script.json

A step {"rule": {...}} gives that answer to each question of the prompt. It prints, as JSON, the
command's output and each request that the model got. HOME must be a throwaway folder.
"""

import json
import os
import re
import socket
import subprocess
import sys
import threading
from pathlib import Path

from run_client import claude, codex
from scripted_model import Json, Model


class Judge(Model):
    def next_step(self, request: Json) -> Json:
        ids = dict.fromkeys(re.findall(r"# Question (\w+)", json.dumps(request)))
        self.requests.append(request)
        step: Json = self.script.pop(0) if self.script else {"say": "Done."}
        if "rule" not in step:
            return step
        return {"say": json.dumps({"answers": [step["rule"] | {"id": id} for id in ids]})}


def main(client: str, *command: str) -> None:
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("run this in a network namespace that has only loopback")
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    model = Judge(json.load(sys.stdin))
    threading.Thread(target=model.serve_forever, daemon=True).start()

    launch = {"claude": claude, "codex": codex}[client]
    _, environment = launch(f"http://127.0.0.1:{model.server_port}", "")
    # What the test wants among the user's own settings for Codex.
    extra, settings = Path.home() / "codex.toml", Path.home() / ".codex/config.toml"
    if client == "codex":
        settings.write_text(extra.read_text() + settings.read_text())
    done = subprocess.run(
        command,
        env=os.environ | environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        timeout=240,
        check=True,
    )
    json.dump({"report": json.loads(done.stdout), "requests": model.requests}, sys.stdout)


if __name__ == "__main__":
    main(*sys.argv[1:])

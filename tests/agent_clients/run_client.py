"""Runs a real coding agent, unattended, against the scripted model.

    unshare --map-root-user --net python3 run_client.py CLIENT PROMPT [ARGUMENT...] < script.json

It prints, as JSON, each request that the client made of the model. HOME must be a throwaway folder.
"""

import json
import os
import socket
import subprocess
import sys
import threading
from pathlib import Path

from scripted_model import Model

Launch = tuple[list[str], dict[str, str]]
KEY = "dummy"


def write_in_home(path: str, text: str) -> None:
    file = Path.home() / path
    file.parent.mkdir(exist_ok=True)
    file.write_text(text)


def claude(url: str, prompt: str) -> Launch:
    tools = "Read,Edit,Bash,Agent,mcp__strata,mcp__plugin_strata_strata"
    settings = {"enableAllProjectMcpServers": True}
    command = ["claude", "--print", prompt, "--allowedTools", tools, "--permission-mode", "default"]
    environment = {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": KEY}
    environment["CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC"] = "1"
    return [*command, "--settings", json.dumps(settings)], environment


def codex(url: str, prompt: str) -> Launch:
    settings = f"""
        model = "gpt-5.5"
        model_provider = "scripted"
        [model_providers.scripted]
        name = "scripted"
        base_url = "{url}/v1"
        env_key = "SCRIPTED_KEY"
        [projects.{json.dumps(str(Path.cwd()))}]
        trust_level = "trusted"
    """
    write_in_home(".codex/config.toml", settings)
    # A person accepts a project's hooks in /hooks. This flag is how a script does so.
    options = ["--sandbox", "workspace-write", "--dangerously-bypass-hook-trust"]
    return ["codex", "exec", *options, prompt], {"SCRIPTED_KEY": KEY}


def copilot(url: str, prompt: str) -> Launch:
    return ["copilot", "--prompt", prompt], {
        "COPILOT_ALLOW_ALL": "true",
        "COPILOT_OFFLINE": "true",
        "COPILOT_MODEL": "claude-sonnet-4.5",
        "COPILOT_PROVIDER_TYPE": "anthropic",
        "COPILOT_PROVIDER_BASE_URL": url,
        "COPILOT_PROVIDER_API_KEY": KEY,
    }


def gemini(url: str, prompt: str) -> Launch:
    settings = {
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "privacy": {"usageStatisticsEnabled": False},
    }
    write_in_home(".gemini/settings.json", json.dumps(settings))
    command = ["gemini", "--prompt", prompt, "--yolo", "--model", "gemini-2.5-pro"]
    return command, {
        "GOOGLE_GEMINI_BASE_URL": url,
        "GEMINI_API_KEY": KEY,
        "GEMINI_CLI_TRUST_WORKSPACE": "true",
    }


def main(client: str, prompt: str, *arguments: str) -> None:
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("run this in a network namespace that has only loopback")
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    model = Model(json.load(sys.stdin))
    threading.Thread(target=model.serve_forever, daemon=True).start()

    launch = {"claude": claude, "codex": codex, "copilot": copilot, "gemini": gemini}[client]
    command, environment = launch(f"http://127.0.0.1:{model.server_port}", prompt)
    subprocess.run(
        [*command, *arguments],
        env=os.environ | environment,
        stdin=subprocess.DEVNULL,
        stdout=sys.stderr,
        timeout=240,
        check=True,
    )
    json.dump(model.requests, sys.stdout)


if __name__ == "__main__":
    main(*sys.argv[1:])

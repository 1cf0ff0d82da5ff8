# shellcheck shell=bash
# The official Python MCP client, the reference validator of Agent Skills, and four coding agents.
agents_venv="$STRATA_CI_TOOLS/agents"
if [ ! -x "$agents_venv/bin/pip" ]; then
  apt_install python3 python3-venv
  python3 -m venv "$agents_venv"
fi
"$agents_venv/bin/pip" install -q --disable-pip-version-check -r tests/mcp_client/requirements.txt
"$agents_venv/bin/ruff" check -q --no-cache tests/mcp_client tests/agent_clients benches/prompts
"$agents_venv/bin/ruff" format -q --no-cache --check tests/mcp_client tests/agent_clients benches/prompts
"$agents_venv/bin/mypy" --strict --cache-dir "$agents_venv/mypy" tests/mcp_client tests/agent_clients benches/prompts
export STRATA_TEST_MCP_PYTHON="$agents_venv/bin/python"
export STRATA_TEST_SKILLS_REF="$agents_venv/bin/agentskills"

apt_install iproute2 util-linux
command -v npm >/dev/null || apt_install nodejs npm
agent_clients="$STRATA_CI_TOOLS/agent-clients"
if ! cmp --quiet tests/agent_clients/package.json "$agent_clients/installed.json"; then
  mkdir -p "$agent_clients"
  cp tests/agent_clients/package.json "$agent_clients/"
  npm install --prefix "$agent_clients" --silent --no-audit --no-fund
  cp tests/agent_clients/package.json "$agent_clients/installed.json"
fi
export STRATA_TEST_AGENT_CLIENTS="$agent_clients/node_modules/.bin"

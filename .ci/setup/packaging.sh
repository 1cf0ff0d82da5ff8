# shellcheck shell=bash
# A JSON Schema validator for the tests, the linter of GitHub's workflows, and the tools that build and install a wheel.
packaging="$STRATA_CI_TOOLS/packaging"
export STRATA_TEST_CHECK_JSONSCHEMA="$packaging/bin/check-jsonschema"
if [ ! -x "$STRATA_TEST_CHECK_JSONSCHEMA" ]; then
  micromamba create -y -q -p "$packaging" -c conda-forge actionlint check-jsonschema
fi
"$packaging/bin/actionlint" .github/workflows/*.yml
"$STRATA_TEST_CHECK_JSONSCHEMA" --builtin-schema vendor.github-actions action.yml

# The action downloads a release with curl.
apt_install curl

wheel_tools="$STRATA_CI_TOOLS/wheel"
if [ ! -x "$wheel_tools/bin/pip" ]; then
  apt_install python3 python3-venv
  python3 -m venv "$wheel_tools"
fi
"$wheel_tools/bin/pip" install -q --disable-pip-version-check --only-binary :all: \
  maturin==1.17.0 pipx==1.21.8 pre-commit==4.7.0 uv==0.13.15
"$wheel_tools/bin/pre-commit" validate-manifest .pre-commit-hooks.yaml

#!/usr/bin/env bash
# Lints the Python, Go and Rust in the SDKs, the example skills and the skill tests. Biome and tsc cover TypeScript.
# Usage: scripts/lint-sdks.sh [python] [go] [rust]   (all three by default)
set -euo pipefail
cd "$(dirname "$0")/.."

RUFF_VERSION=0.17.8
MYPY_VERSION=2.5.0
CACHE="${XDG_CACHE_HOME:-$HOME/.cache}/trueup"
VENV="$CACHE/ruff-$RUFF_VERSION-mypy-$MYPY_VERSION"
export CARGO_TARGET_DIR="${CARGO_TARGET_DIR:-${TMPDIR:-/tmp}/trueup-cargo-target}"

failed=0
check() {
  "$@" || { echo "failed: $*" >&2; failed=1; }
}

# Files that git tracks or would add. tests/data and tests/formats are samples, and stay as they are.
find_files() {
  git ls-files --cached --others --exclude-standard -- "sdk/$1" "examples/skills/$1" "tests/skills/$1" "tests/agent/$1" "bench/$1"
}

lint_python() {
  # The marker comes last, so that an interrupted install is made again.
  if [ ! -f "$VENV/installed" ]; then
    python3 -m venv --clear "$VENV"
    "$VENV/bin/pip" install --quiet --disable-pip-version-check "ruff==$RUFF_VERSION" "mypy==$MYPY_VERSION"
    touch "$VENV/installed"
  fi
  local config=sdk/python/pyproject.toml files=() file
  while IFS= read -r file; do files+=("$file"); done < <(find_files '*.py')
  check "$VENV/bin/ruff" check --quiet --no-cache --config "$config" "${files[@]}"
  check "$VENV/bin/ruff" format --quiet --no-cache --config "$config" --diff "${files[@]}"
  # One at a time, since every skill's module is named main.
  for file in sdk/python/trueup_skill sdk/python/trueup_agent sdk/python/preload $(find_files '*main.py'); do
    MYPYPATH=sdk/python check "$VENV/bin/mypy" --strict --no-error-summary --cache-dir "$CACHE/mypy" "$file"
  done
}

is_gofmt_clean() {
  local changes
  changes=$(gofmt -d "$1") && [ -z "$changes" ] || { echo "$changes"; return 1; }
}

lint_go() {
  for module in $(find_files '*go.mod'); do
    check is_gofmt_clean "$(dirname "$module")"
    check go -C "$(dirname "$module")" vet ./...
  done
}

has_only_crates_io_sources() {
  ! grep '^source = ' "$1" | grep -vFx 'source = "registry+https://github.com/rust-lang/crates.io-index"'
}

lint_rust() {
  for manifest in $(find_files '*Cargo.toml'); do
    check cargo fmt --manifest-path "$manifest" --check -- --config-path "$PWD/sdk/rust/rustfmt.toml"
    check cargo clippy --manifest-path "$manifest" --quiet --locked -- -D warnings
    check has_only_crates_io_sources "${manifest%.toml}.lock"
  done
}

[ $# -gt 0 ] || set -- python go rust
for language in "$@"; do
  case "$language" in
    python | go | rust) "lint_$language" ;;
    *) echo "Unknown language $language. Choose from python, go and rust." >&2; exit 2 ;;
  esac
done
exit "$failed"

#!/usr/bin/env bash
# Keeps the summary in one comment on the pull request. A token that cannot write, as on a fork, changes no verdict.
set -euo pipefail

[[ -f $REPORTS/report.md ]] || exit 0
issues=repos/$GITHUB_REPOSITORY/issues

comment() {
  local ours='.[] | select(.user.type == "Bot" and (.body | startswith("<!-- trueup-check -->"))) | .id' ids
  ids=$(gh api --paginate "$issues/$PULL_REQUEST/comments" --jq "$ours") || return
  if [[ -n $ids ]]; then
    gh api --silent --method PATCH "$issues/comments/${ids%%$'\n'*}" --field "body=@$REPORTS/report.md"
  else
    gh api --silent --method POST "$issues/$PULL_REQUEST/comments" --field "body=@$REPORTS/report.md"
  fi
}

comment || echo "::warning title=trueup::The comment could not be written. The token needs pull-requests: write."

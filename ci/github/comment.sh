#!/usr/bin/env bash
# Keeps the summary in one comment on the pull request. A token that cannot write, as on a fork, changes no verdict.
set -euo pipefail

[[ -f $REPORTS/report.md ]] || exit 0
issues=repos/$GITHUB_REPOSITORY/issues
# Without these, gh on an Enterprise Server would take the token to github.com.
export GH_HOST=${GITHUB_SERVER_URL#*://} GH_ENTERPRISE_TOKEN=$GH_TOKEN

# GitHub refuses a comment of over 65,536 characters. Each report fits, but the check's and the agents' together may not.
body=$REPORTS/report.md
if [[ -f $REPORTS/agent.md ]] && (($(wc -c <"$body") > 65000)); then
  body=$REPORTS/comment.md
  { head -n 2 "$REPORTS/report.md" && sed -n 2p "$REPORTS/agent.md" && printf "\nThe job's summary has the rest.\n"; } >"$body"
fi

comment() {
  local ours='.[] | select((.user.type == "Bot" or .user.login == env.AUTHOR) and (.body | startswith("<!-- trueup-check -->"))) | .id'
  local author ids
  # A personal token comments as its owner. The workflow's own has none, and may not ask.
  author=$(gh api user --jq .login 2>/dev/null) || author=
  ids=$(AUTHOR=$author gh api --paginate "$issues/$PULL_REQUEST/comments" --jq "$ours") || return
  if [[ -n $ids ]]; then
    gh api --silent --method PATCH "$issues/comments/${ids%%$'\n'*}" --field "body=@$body"
  else
    gh api --silent --method POST "$issues/$PULL_REQUEST/comments" --field "body=@$body"
  fi
}

comment || echo "::warning title=trueup::The comment could not be written. The token needs pull-requests: write."

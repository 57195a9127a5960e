name: trueup
description: Fails the build when a belief about the code, a claim or an agent's behaviour no longer holds.
branding:
  icon: check-square
  color: green

inputs:
  working-directory:
    description: The folder that holds .trueup.
    default: .
  since:
    description: Report only what changed since this commit, and list what a reviewer should see. It needs the history (fetch-depth 0).
    default: ${{ github.event.pull_request.base.sha }}
  only:
    description: Parts to check, separated by commas. By default, all.
    default: ""
  shard:
    description: I/N, to do one share of the work. Join the reports with a later job that sets `merge`.
    default: ""
  merge:
    description: A folder of shards' JSON reports, to join instead of checking.
    default: ""
  corpus-path:
    description: A folder of recorded scenarios to re-drive against the live model as well. It needs the provider's key in the environment.
    default: ""
  max-severity:
    description: The highest severity of a change in behaviour that passes, for corpus-path.
    default: MEDIUM
  model:
    description: The model to re-drive with, in place of the agent's own.
    default: ""
  prompt-file:
    description: The system prompt to re-drive with, in place of the agent's own.
    default: ""
  github-token:
    description: With a token that can write to pull requests, the summary is kept in one comment.
    default: ""
  trueup:
    description: The path of the trueup program. By default the project's own, or else this action's, which is then built.
    default: ""

outputs:
  exit-code:
    description: 0 it holds, 1 it does not, 2 it could not run.
    value: ${{ steps.gate.outputs.exit-code }}
  worst-severity:
    description: From NONE to CRITICAL, or ERROR if something could not run.
    value: ${{ steps.gate.outputs.worst-severity }}
  rule-ids:
    description: The rules that fired, separated by commas.
    value: ${{ steps.gate.outputs.rule-ids }}
  report-path:
    description: The JSON report.
    value: ${{ steps.gate.outputs.report-path }}
  reports-folder:
    description: The folder that also holds report.sarif, report.xml, report.md and report.html.
    value: ${{ steps.gate.outputs.reports-folder }}

runs:
  using: composite
  steps:
    - id: gate
      name: Run trueup
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: bash "$GITHUB_ACTION_PATH/ci/github/run.sh"
      env:
        INPUT_SINCE: ${{ inputs.since }}
        INPUT_ONLY: ${{ inputs.only }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_MERGE: ${{ inputs.merge }}
        INPUT_CORPUS_PATH: ${{ inputs.corpus-path }}
        INPUT_MAX_SEVERITY: ${{ inputs.max-severity }}
        INPUT_MODEL: ${{ inputs.model }}
        INPUT_PROMPT_FILE: ${{ inputs.prompt-file }}
        INPUT_TRUEUP: ${{ inputs.trueup }}
    # A step of its own, so that the commands which the repository declares never see the token.
    - name: Comment on the pull request
      if: ${{ !cancelled() && inputs.github-token != '' && inputs.shard == '' && github.event.pull_request.number }}
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/ci/github/comment.sh"
      env:
        GH_TOKEN: ${{ inputs.github-token }}
        PULL_REQUEST: ${{ github.event.pull_request.number }}
        REPORTS: ${{ steps.gate.outputs.reports-folder }}

export const CI_SERVICES = ["github", "gitlab"] as const;
export type CiService = (typeof CI_SERVICES)[number];

/** How a job gets trueup and the project's dependencies. */
export interface Setup {
  install: string[];
  /** The words that start trueup. */
  trueup: string;
  /** The workspace's folder from the top of the repository, or "". */
  folder: string;
  /** The GitLab pipeline that the job joins, if there is one. */
  pipeline?: { hasTestStage: boolean; runsOnMergeRequests: boolean };
}

/** YAML reads a JSON string as the same text. */
const quoted = JSON.stringify;

function github({ install, trueup, folder }: Setup): string {
  const defaults = folder === "" ? "" : `    defaults:\n      run:\n        working-directory: ${quoted(folder)}\n`;
  return `name: trueup
on:
  pull_request:
  push:
    branches: [main, master]
permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
${defaults}    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          # Otherwise it calls the project's pnpm or yarn before they are installed.
          package-manager-cache: false
      # Install here whatever else your agents and evidence commands need.
${install.map((line) => `      - run: ${line}\n`).join("")}      - name: trueup check
        env:
          BASE: \${{ github.event.pull_request.base.sha }}
        run: |
          report="$RUNNER_TEMP/trueup.json"
          status=0
          ${trueup} check \${BASE:+--since "$BASE"} --json >"$report" || status=$?
          ${trueup} merge "$report" --format markdown >>"$GITHUB_STEP_SUMMARY" || true
          ${trueup} merge "$report" --format github || true
          exit "$status"
`;
}

const GITLAB_RULES = `  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
`;

function gitlab({ install, trueup, folder, pipeline }: Setup): string {
  // A stage that the pipeline does not list makes all of it invalid, and `.post` always exists.
  const stage = pipeline?.hasTestStage === false ? ".post\n  needs: []" : "test";
  // Beside branch pipelines, these rules would start another with this job alone, and only that would decide the merge.
  const rules = pipeline?.runsOnMergeRequests === false ? "" : GITLAB_RULES;
  const enter = folder === "" ? [] : [quoted(`cd '${folder.replaceAll("'", "'\\''")}'`)];
  return `trueup:
  stage: ${stage}
  image: node:24
  variables:
    GIT_DEPTH: "0"
${rules}  # Install here whatever else your agents and evidence commands need.
  before_script:
${[...enter, ...install].map((line) => `    - ${line}\n`).join("")}  script:
    - |
      report=$(mktemp)
      status=0
      ${trueup} check \${CI_MERGE_REQUEST_DIFF_BASE_SHA:+--since "$CI_MERGE_REQUEST_DIFF_BASE_SHA"} --json >"$report" || status=$?
      ${trueup} merge "$report" --format junit >"$CI_PROJECT_DIR/trueup.xml" || true
      ${trueup} merge "$report" --format html >"$CI_PROJECT_DIR/trueup.html" || true
      ${trueup} merge "$report" || true
      exit "$status"
  artifacts:
    when: always
    expose_as: trueup report
    paths: [trueup.html]
    reports:
      junit: trueup.xml
`;
}

export const WORKFLOWS: Record<CiService, (setup: Setup) => string> = { github, gitlab };

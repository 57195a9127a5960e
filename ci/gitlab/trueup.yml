trueup:
  stage: test
  image: node:24
  variables:
    GIT_DEPTH: "0"
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  # Install here whatever else your agents and evidence commands need.
  before_script:
    - npm ci
  script:
    - |
      report=$(mktemp)
      status=0
      npx --no-install trueup check ${CI_MERGE_REQUEST_DIFF_BASE_SHA:+--since "$CI_MERGE_REQUEST_DIFF_BASE_SHA"} --json >"$report" || status=$?
      npx --no-install trueup merge "$report" --format junit >"$CI_PROJECT_DIR/trueup.xml" || true
      npx --no-install trueup merge "$report" --format html >"$CI_PROJECT_DIR/trueup.html" || true
      npx --no-install trueup merge "$report" || true
      exit "$status"
  artifacts:
    when: always
    expose_as: trueup report
    paths: [trueup.html]
    reports:
      junit: trueup.xml

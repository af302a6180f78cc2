# Runs a suite in four shards, and merges their results into one report.
# Copy it to .gitlab-ci.yml, and set the CI/CD variable HAG_IMAGE to an image that has hag and Chromium.
# Give secrets as masked variables, such as HAG_SECRET_PASSWORD.
stages: [test, report]

default:
  image:
    name: $HAG_IMAGE
    entrypoint: [""]

test:
  stage: test
  parallel: 4
  timeout: 30m
  script:
    # hag's own time limit comes first, so that a run that hangs still writes its reports.
    - hag run tests --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --jobs 2 --retries 2 --run-timeout 25m --json "shards/$CI_NODE_INDEX.json" --junit junit.xml
  artifacts:
    when: always
    paths: [shards/, hag-results/]
    reports:
      junit: junit.xml

report:
  stage: report
  when: always
  script:
    - hag report shards --html report.html
  artifacts:
    expose_as: Browser tests
    paths: [report.html]

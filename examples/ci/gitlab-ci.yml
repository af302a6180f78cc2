# Runs a suite in four shards, and merges their results into one report.
# Copy it to .gitlab-ci.yml, and set the CI/CD variable HAG_PACKAGE to the URL of hag's tarball.
# Give secrets as masked variables, such as HAG_SECRET_PASSWORD.
stages: [test, report]

default:
  image: debian:12-slim
  before_script:
    - apt-get update -qq
    - apt-get install -qq --no-install-recommends ca-certificates curl tzdata $BROWSER_PACKAGES
    - folder=$(mktemp -d)
    - curl --fail --silent --show-error --location --retry 3 --output "$folder/package" --url "$HAG_PACKAGE"
    - tar --extract --gzip --file "$folder/package" --directory "$folder" --strip-components 1
    - export PATH="$folder/bin:$PATH"

test:
  stage: test
  parallel: 4
  timeout: 30m
  variables:
    BROWSER_PACKAGES: chromium-headless-shell fonts-dejavu-core
    # An unprivileged container cannot set up Chromium's sandbox, so open only pages that you trust.
    HAG_NO_SANDBOX: "1"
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

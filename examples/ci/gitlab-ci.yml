# Add to .gitlab-ci.yml, and set the CI/CD variable SURETY_REPOSITORY to the URL of your copy of this repository.
surety:
  image: node:22
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: 0
  before_script:
    - git clone --depth 1 "$SURETY_REPOSITORY" /opt/surety
    - (cd /opt/surety && npm ci --ignore-scripts --include=dev && node scripts/build.js)
    - ln -s /opt/surety/dist/cli.cjs /usr/local/bin/surety
  script:
    # A merge request's pipeline need not have its target branch.
    - git fetch origin "+$CI_MERGE_REQUEST_TARGET_BRANCH_NAME:refs/remotes/origin/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME"
    - surety audit --output junit=surety.xml --output html=surety.html
  artifacts:
    when: always
    expose_as: Surety
    paths: [surety.html]
    reports:
      junit: surety.xml

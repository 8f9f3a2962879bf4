# The GitHub App's manifest. A permission added later needs every installation's approval, so these
# are all that Forge will ever ask for.
name: Forge
description: Turns labelled issues into verified pull requests.
public: false

default_permissions:
  actions: write # read job logs, re-run failed jobs
  checks: write # read check runs, publish its own
  contents: write # fetch, push, resolve review threads
  issues: write # comments, reactions, its label
  metadata: read # who has write access
  pull_requests: write
  statuses: read # CI that reports commit statuses
  # There is no `workflows` permission, so GitHub itself refuses any change to a workflow file.

default_events:
  - check_run
  - check_suite
  - issue_comment
  - issues
  - pull_request
  - pull_request_review
  - pull_request_review_comment
  - status
  - workflow_run

// Released, and so frozen: a change to the tables is a new migration.
export const initial = [
  `create table deliveries (
    id text primary key,
    event text not null,
    trigger text,
    received_at timestamptz not null default now(),
    handled_at timestamptz
  )`,

  `create table runs (
    id text primary key,
    ordinal bigint generated always as identity unique,
    repository_id text not null,
    repository text not null,
    installation_id text not null,
    branch text not null,
    kind text not null,
    subject integer not null,
    requester text not null,
    request text,
    state text not null default 'queued'
      check (state in ('queued', 'running', 'waiting', 'finished')),
    result text,
    attempt integer not null default 0,
    crashes integer not null default 0,
    postponements integer not null default 0,
    stop_reason text,
    status_comment_id text,
    created_at timestamptz not null default now(),
    updated_at timestamptz not null default now(),
    finished_at timestamptz
  )`,
  "create unique index runs_one_live on runs (repository_id, branch) where state <> 'finished'",
  "create index runs_by_branch on runs (repository_id, branch, ordinal)",
  "create index runs_by_subject on runs (repository_id, subject, ordinal)",

  `create table run_events (
    run_id text not null references runs on delete cascade,
    seq integer not null,
    event text not null,
    primary key (run_id, seq)
  )`,

  `create table attachment_parts (
    run_id text not null references runs on delete cascade,
    name text not null,
    part integer not null,
    bytes bytea not null,
    primary key (run_id, name, part)
  )`,

  `create table inbox_messages (
    id bigint generated always as identity primary key,
    run_id text not null references runs on delete cascade,
    kind text not null,
    author text not null,
    text text not null,
    feedback text,
    covered text,
    delivery_id text,
    deferred boolean not null default false
  )`,
  "create index inbox_messages_by_run on inbox_messages (run_id, id)",

  `create table pull_requests (
    repository_id text not null,
    number integer not null,
    branch text not null,
    issue integer not null,
    opened_as_draft boolean not null default false,
    report text,
    primary key (repository_id, number)
  )`,
  "create index pull_requests_by_issue on pull_requests (repository_id, issue, number)",

  `create table feedback (
    run_id text not null,
    item_id text not null,
    repository_id text not null,
    pull_number integer not null,
    source text not null,
    ref text,
    author text not null,
    text text not null,
    url text,
    path text,
    outcome text not null,
    reply text not null,
    commit_sha text,
    pull_outcome text,
    words text not null default '',
    code text,
    judged_at timestamptz,
    bad_answers integer not null default 0,
    news text,
    created_at timestamptz not null default now(),
    primary key (run_id, item_id)
  )`,
  "create index feedback_by_pull on feedback (repository_id, pull_number)",

  `create table ci_watches (
    repository_id text not null,
    pull_number integer not null,
    sha text not null,
    branch text not null,
    requester text not null,
    state text not null default 'watching' check (state in ('watching', 'parked', 'decided')),
    turn integer not null default 0,
    since timestamptz not null,
    quiet_since timestamptz,
    asked text,
    declined boolean not null default false,
    failures text,
    handled text,
    rerun text,
    primary key (repository_id, sha, pull_number)
  )`,
  "create index ci_watches_parked on ci_watches (repository_id, branch) where state = 'parked'",

  `create table ci_opt_ins (
    repository_id text not null,
    pull_number integer not null,
    label text not null,
    login text not null,
    primary key (repository_id, pull_number)
  )`,

  `create table ci_flakes (
    repository_id text not null,
    sha text not null,
    key text not null,
    fingerprint text not null,
    seen_at timestamptz not null default now(),
    primary key (repository_id, sha, key)
  )`,

  `create table run_totals (
    run_id text primary key references runs on delete cascade,
    steps integer not null,
    unpriced_steps integer not null,
    tokens double precision not null,
    usd double precision not null
  )`,

  `create table daily_results (
    repository_id text not null,
    day date not null,
    usd double precision not null,
    revisions integer not null,
    repairs integer not null,
    primary key (repository_id, day)
  )`,

  `create table pull_outcomes (
    repository_id text not null,
    number integer not null,
    merged boolean not null,
    closed_at timestamptz not null,
    primary key (repository_id, number)
  )`,

  `create table counters (
    name text not null,
    label text not null,
    value double precision not null,
    primary key (name, label)
  )`,

  `create table memories (
    repository_id text primary key,
    name text not null,
    installation_id text not null,
    last_number integer not null default 0,
    seen_at timestamptz not null default now(),
    uninstalled_at timestamptz
  )`,

  `create table lessons (
    repository_id text not null references memories on delete cascade,
    number integer not null,
    state text not null check (state in ('active', 'candidate', 'ended')),
    ending text,
    kind text not null,
    text text not null,
    paths text not null,
    forbid text,
    author text not null,
    url text,
    date text not null,
    pull_number integer,
    listed boolean not null default false,
    cause text,
    roots text[] not null,
    words tsvector not null,
    paths_seen boolean not null default false,
    created_at timestamptz not null default now(),
    primary key (repository_id, number)
  )`,

  `create table lesson_uses (
    repository_id text not null,
    number integer not null,
    kind text not null,
    cause text not null,
    at timestamptz not null default now(),
    primary key (repository_id, number, kind, cause),
    foreign key (repository_id, number) references lessons on delete cascade
  )`,

  `create table learning_calls (
    repository_id text not null,
    installation_id text not null,
    input_tokens integer not null,
    output_tokens integer not null,
    usd double precision,
    at timestamptz not null default now()
  )`,
  "create index learning_calls_by_repository on learning_calls (repository_id)",

  "create index learning_calls_by_day on learning_calls (installation_id, at)",

  `create table daily_spending (
    installation_id text not null,
    day date not null,
    usd double precision not null,
    primary key (installation_id, day)
  )`,

  "create table bookmarks (name text primary key, at timestamptz not null)",

  `create table refusals (
    repository_id text not null,
    login text not null,
    primary key (repository_id, login)
  )`,
];

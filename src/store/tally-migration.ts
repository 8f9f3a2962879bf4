/** Creates the tables of tally-tables.ts. */
export const tallyTables = [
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
];

/** Creates the tables of lessons-schema.ts. */
export const lessonTables = [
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
];

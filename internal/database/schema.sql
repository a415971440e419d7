-- Format 1. DBOS has made the schema lingflow_steps by now.
create schema if not exists lingflow;

-- JSON is kept as bytes: jsonb refuses \u0000, and would change what the journal's hashes cover.
create table lingflow.runs (
    id        text primary key,
    created   timestamptz not null default now(),
    project   text not null default '',
    document  bytea,                          -- null until the first save
    version   bigint not null default 0,      -- counts the saves
    phase     text not null default 'ended' check (phase in ('running', 'waiting', 'failed', 'ended')),
    stop      integer not null default 0,     -- the stop that a waiting run is at
    needs     jsonb not null default '{}',
    requested boolean not null default false, -- someone asked that a failed run be tried again
    failures  integer not null default 0,     -- turns in a row that ended in an error
    failure   text not null default '',
    retry_at  timestamptz not null default now(),
    holder    text unique,
    renewed   timestamptz,
    term      interval
);
create index on lingflow.runs (project, created) where phase <> 'ended';

create table lingflow.journal (
    run      text references lingflow.runs on delete cascade,
    sequence integer,
    entry    bytea not null,
    primary key (run, sequence)
);

create table lingflow.artifacts (
    run     text references lingflow.runs on delete cascade,
    id      text,
    content bytea not null,
    primary key (run, id)
);

-- Stop 0 holds a cancellation.
create table lingflow.decisions (
    run      text references lingflow.runs on delete cascade,
    stop     integer,
    decision bytea not null,
    primary key (run, stop)
);

create table lingflow.workers (
    id      text primary key,
    project text not null,
    offer   jsonb not null,
    renewed timestamptz not null,
    term    interval not null
);

-- Only the server's clock counts. Nobody could renew while it was down, so a restart gives all a new term.
create function lingflow.live(renewed timestamptz, term interval) returns boolean language sql stable
as $$ select coalesce(greatest(renewed, pg_postmaster_start_time()) + term > now(), false) $$;

-- The fence refuses what DBOS writes for a holder that has lost its lease. Its lock
-- makes a takeover wait for a write that has passed it, and does not delay a renewal.
create function lingflow.fence() returns trigger language plpgsql as $$
declare
    writer text := coalesce(current_setting('lingflow.holder', true), '');
begin
    if writer <> '' then
        perform from lingflow.runs where holder = writer for key share;
        if not found then
            raise exception 'the lease has passed to another process';
        end if;
    end if;
    return coalesce(new, old);
end $$;

create trigger fence before insert or update or delete on lingflow_steps.workflow_status for each row execute function lingflow.fence();
create trigger fence before insert or update or delete on lingflow_steps.operation_outputs for each row execute function lingflow.fence();
create trigger fence before insert or update or delete on lingflow_steps.queues for each row execute function lingflow.fence();

create table lingflow.format (version integer not null);
insert into lingflow.format values (1);

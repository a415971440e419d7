-- Rows as format 1 writes them: a run whose stop has been decided, and a worker that would take it.
insert into lingflow.runs (id, project, document, version, phase, stop, needs)
values ('sample', 'example.com/shop', '{"format":1,"id":"sample"}', 2, 'waiting', 1, '{"agent":"claude","sandbox":{"allow_network":true}}');
insert into lingflow.decisions (run, stop, decision) values ('sample', 1, '{"action":"approve","stop":1}');
insert into lingflow.workers (id, project, offer, renewed, term)
values ('sample', 'example.com/shop', '{"agents":["","claude"],"sandbox":{"allow_network":true}}', now(), '1 hour');

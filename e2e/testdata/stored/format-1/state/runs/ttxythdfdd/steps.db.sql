BEGIN TRANSACTION;
CREATE TABLE application_versions (
    version_id TEXT NOT NULL PRIMARY KEY,
    version_name TEXT NOT NULL UNIQUE,
    version_timestamp INTEGER NOT NULL DEFAULT (CAST((julianday('now') - 2440587.5) * 86400000 AS INTEGER)),
    created_at INTEGER NOT NULL DEFAULT (CAST((julianday('now') - 2440587.5) * 86400000 AS INTEGER))
, "application_name" TEXT DEFAULT NULL);
INSERT INTO "application_versions" VALUES('e4c71ea2-fe52-4c58-aa65-0079e5a1dd50','1',1798901343494,1798901343494,'lingflow');
CREATE TABLE dbos_migrations (version INTEGER NOT NULL PRIMARY KEY);
INSERT INTO "dbos_migrations" VALUES(129);
CREATE TABLE event_dispatch_kv (
    service_name TEXT NOT NULL,
    workflow_fn_name TEXT NOT NULL,
    key TEXT NOT NULL,
    value TEXT,
    update_seq NUMERIC,
    update_time NUMERIC,
    PRIMARY KEY (service_name, workflow_fn_name, key)
);
CREATE TABLE notifications (
    message_uuid TEXT NOT NULL PRIMARY KEY,
    destination_uuid TEXT NOT NULL,
    topic TEXT,
    message TEXT NOT NULL,
    created_at_epoch_ms INTEGER NOT NULL DEFAULT (CAST((julianday('now') - 2440587.5) * 86400000 AS INTEGER)), "serialization" TEXT DEFAULT NULL, "consumed" BOOLEAN NOT NULL DEFAULT FALSE, consumed_by_function_id INTEGER,
    FOREIGN KEY (destination_uuid) REFERENCES workflow_status(workflow_uuid)
        ON UPDATE CASCADE ON DELETE CASCADE
);
CREATE TABLE "operation_outputs" (
    workflow_uuid TEXT NOT NULL,
    function_id INTEGER NOT NULL,
    function_name TEXT NOT NULL DEFAULT '',
    output TEXT,
    error TEXT,
    child_workflow_id TEXT,
    started_at_epoch_ms INTEGER,
    completed_at_epoch_ms INTEGER,
    serialization TEXT,
    application_name TEXT DEFAULT NULL,
    retention_timestamp INTEGER NOT NULL DEFAULT (CAST((julianday('now') - 2440587.5) * 86400000 AS INTEGER)),
    PRIMARY KEY (workflow_uuid, function_id)
);
INSERT INTO "operation_outputs" VALUES('ttxythdfdd/1',0,'base','eyJzdW1tYXJ5IjoiMSBwYXNzZWQiLCJqdWRnZWQiOiJhNzQ3MjhiM2I3NGFjZjEzM2ZmMmEwYTc4ZWIyOTdlYjlmYWNhYzMzIiwiYXJ0aWZhY3RzIjp7ImJhc2UiOiIyMjQ5NDYwNGQ2YTlkNWNjNTllZTY2MDU3NzExYTljZSJ9LCJzdGFydGVkIjoiMjAyNy0wMS0wMlQxNDo0OTowMy41MzY1MjY0MTlaIiwiZmluaXNoZWQiOiIyMDI3LTAxLTAyVDE0OjQ5OjA1LjE4MzkxNzE0OFoifQ==',NULL,NULL,1798901343535,1798901345184,'DBOS_JSON','lingflow',1798901345183);
INSERT INTO "operation_outputs" VALUES('ttxythdfdd/1',1,'principles','eyJzdW1tYXJ5Ijoibm9uZSBiZWFycyBvbiB0aGUgdGFzayIsImp1ZGdlZCI6ImE3NDcyOGIzYjc0YWNmMTMzZmYyYTBhNzhlYjI5N2ViOWZhY2FjMzMiLCJzdGFydGVkIjoiMjAyNy0wMS0wMlQxNDo0OTowNS4yMjUwMDgwMzhaIiwiZmluaXNoZWQiOiIyMDI3LTAxLTAyVDE0OjQ5OjA1LjIyNTA3MzIxNVoifQ==',NULL,NULL,1798901345224,1798901345225,'DBOS_JSON','lingflow',1798901345224);
INSERT INTO "operation_outputs" VALUES('ttxythdfdd/1',2,'spec','eyJzdW1tYXJ5Ijoic3BlY3MvZG91YmxlLm1kOiBmZWF0dXJlLCAyIGNyaXRlcmlhIiwiZWRpdHMiOlt7IlBhdGgiOiJzcGVjcy9kb3VibGUubWQiLCJNb2RlIjoiMTAwNjQ0IiwiT2JqZWN0IjoiODlhYjExZTEyMzNjMjJkZTQzNmNkNDcwMGE3MTk4ZTU0YTAxM2YxMCJ9XSwic3BlYyI6eyJwYXRoIjoic3BlY3MvZG91YmxlLm1kIiwibmFtZSI6ImRvdWJsZSIsInRpdGxlIjoiRG91YmxlIiwia2luZCI6ImZlYXR1cmUiLCJjcml0ZXJpYSI6W3siaWQiOiJBQy0xIiwidGV4dCI6ImRvdWJsZSgyKSBpcyA0LiIsImxpbmUiOjZ9LHsiaWQiOiJBQy0yIiwidGFnIjoiYm91bmRhcnkiLCJ0ZXh0IjoiZG91YmxlKDApIGlzIDAuIiwibGluZSI6N31dLCJ0ZXh0IjoiLS0tXG5raW5kOiBmZWF0dXJlXG4tLS1cbiMgRG91YmxlXG5cbi0gQUMtMSBkb3VibGUoMikgaXMgNC5cbi0gQUMtMiBbYm91bmRhcnldIGRvdWJsZSgwKSBpcyAwLlxuIn0sImp1ZGdlZCI6ImE3NDcyOGIzYjc0YWNmMTMzZmYyYTBhNzhlYjI5N2ViOWZhY2FjMzMiLCJ1c2FnZSI6W3sicm9sZSI6ImFuYWx5c3QiLCJiYWNrZW5kIjoiY21kOi90bXAvc2FtcGxlL2FnZW50LnNoIiwiaW5wdXRfdG9rZW5zIjowLCJvdXRwdXRfdG9rZW5zIjowLCJjYWNoZV9yZWFkX3Rva2VucyI6MCwiY2FjaGVfd3JpdGVfdG9rZW5zIjowLCJ1c2QiOjB9XSwic3RhcnRlZCI6IjIwMjctMDEtMDJUMTQ6NDk6MDUuMjYxMTE0NDc2WiIsImZpbmlzaGVkIjoiMjAyNy0wMS0wMlQxNDo0OTowNS42NzU0MjE3ODFaIn0=',NULL,NULL,1798901345260,1798901345675,'DBOS_JSON','lingflow',1798901345675);
INSERT INTO "operation_outputs" VALUES('ttxythdfdd/1',3,'commit spec','eyJsYXllcnMiOlt7InN0ZXAiOiJzcGVjIiwiY29tbWl0IjoiY2E1NTMxOWI3NDk1ODEwNmJlZWY1MzZlNThlOTA1ZGY1MjlhODYxNyIsInRyZWUiOiI0ZDA5M2U4YzQ5MTdhY2I2MDE4MWNiZmE1YjhhMGFmNzM2NTQzNTQ5IiwicGF0aHMiOlsic3BlY3MvZG91YmxlLm1kIl0sIm1lc3NhZ2UiOiJTcGVjaWZ5OiBBZGQgZG91YmxlXG5cbkxpbmdmbG93LVJ1bjogdHR4eXRoZGZkZFxuTGluZ2Zsb3ctU3RlcDogc3BlY1xuTGluZ2Zsb3ctU3BlYzogc3BlY3MvZG91YmxlLm1kXG5MaW5nZmxvdy1Dcml0ZXJpYTogZG91YmxlL0FDLTEsIGRvdWJsZS9BQy0yXG4iLCJhdXRob3IiOnsibmFtZSI6IlRlc3QiLCJlbWFpbCI6InRlc3RAZXhhbXBsZS5jb20ifSwidGltZSI6IjIwMjctMDEtMDJUMTQ6NDk6MDUuNjc1NDIxNzgxWiJ9XSwidHJlZSI6IjRkMDkzZThjNDkxN2FjYjYwMTgxY2JmYTViOGEwYWY3MzY1NDM1NDkiLCJtYW5pZmVzdHMiOltdLCJjaGFuZ2VkIjoxfQ==',NULL,NULL,1798901345683,1798901345729,'DBOS_JSON','lingflow',1798901345730);
INSERT INTO "operation_outputs" VALUES('ttxythdfdd/1',4,'approval','eyJhc2siOiJzcGVjIiwicXVlc3Rpb24iOiJSZWFkIHRoZSBzcGVjLCBhbmQgZWRpdCBpdCBpZiB5b3UgbGlrZS4gTm8gdGVzdCBvciBjb2RlIGlzIHdyaXR0ZW4gdW50aWwgeW91IGFwcHJvdmUgaXQuIiwianVkZ2VkIjoiNGQwOTNlOGM0OTE3YWNiNjAxODFjYmZhNWI4YTBhZjczNjU0MzU0OSIsInN0YXJ0ZWQiOiIyMDI3LTAxLTAyVDE0OjQ5OjA1Ljc3OTk3NzgwN1oiLCJmaW5pc2hlZCI6IjIwMjctMDEtMDJUMTQ6NDk6MDUuNzc5OTg4MDYyWiJ9',NULL,NULL,1798901345776,1798901345780,'DBOS_JSON','lingflow',1798901345780);
INSERT INTO "operation_outputs" VALUES('ttxythdfdd/2',0,'tests','eyJzdW1tYXJ5Ijoid3JvdGUgdGVzdHMvdGVzdF9kb3VibGUucHkiLCJlZGl0cyI6W3siUGF0aCI6InRlc3RzL3Rlc3RfZG91YmxlLnB5IiwiTW9kZSI6IjEwMDY0NCIsIk9iamVjdCI6Ijg3NzJjYzQ4MWUwODVlZWJjNTVmOWE3NTQ5ZWUzMmE2NGQyMjAzMDEifV0sImp1ZGdlZCI6IjRkMDkzZThjNDkxN2FjYjYwMTgxY2JmYTViOGEwYWY3MzY1NDM1NDkiLCJ1c2FnZSI6W3sicm9sZSI6InRlc3RlciIsImJhY2tlbmQiOiJjbWQ6L3RtcC9zYW1wbGUvYWdlbnQuc2giLCJpbnB1dF90b2tlbnMiOjAsIm91dHB1dF90b2tlbnMiOjAsImNhY2hlX3JlYWRfdG9rZW5zIjowLCJjYWNoZV93cml0ZV90b2tlbnMiOjAsInVzZCI6MH1dLCJzdGFydGVkIjoiMjAyNy0wMS0wMlQxNDo0OTowNi4xNTQ4MDk3NDJaIiwiZmluaXNoZWQiOiIyMDI3LTAxLTAyVDE0OjQ5OjA2LjQ5NzAzMTA3WiJ9',NULL,NULL,1798901346154,1798901346497,'DBOS_JSON','lingflow',1798901346498);
INSERT INTO "operation_outputs" VALUES('ttxythdfdd/2',1,'commit tests','eyJsYXllcnMiOlt7InN0ZXAiOiJzcGVjIiwiY29tbWl0IjoiY2E1NTMxOWI3NDk1ODEwNmJlZWY1MzZlNThlOTA1ZGY1MjlhODYxNyIsInRyZWUiOiI0ZDA5M2U4YzQ5MTdhY2I2MDE4MWNiZmE1YjhhMGFmNzM2NTQzNTQ5IiwicGF0aHMiOlsic3BlY3MvZG91YmxlLm1kIl0sIm1lc3NhZ2UiOiJTcGVjaWZ5OiBBZGQgZG91YmxlXG5cbkxpbmdmbG93LVJ1bjogdHR4eXRoZGZkZFxuTGluZ2Zsb3ctU3RlcDogc3BlY1xuTGluZ2Zsb3ctU3BlYzogc3BlY3MvZG91YmxlLm1kXG5MaW5nZmxvdy1Dcml0ZXJpYTogZG91YmxlL0FDLTEsIGRvdWJsZS9BQy0yXG4iLCJhdXRob3IiOnsibmFtZSI6IlRlc3QiLCJlbWFpbCI6InRlc3RAZXhhbXBsZS5jb20ifSwidGltZSI6IjIwMjctMDEtMDJUMTQ6NDk6MDUuNjc1NDIxNzgxWiJ9LHsic3RlcCI6InRlc3RzIiwiY29tbWl0IjoiYjA5NjBhZjIwZjM3MWY0Zjk2ODU0ODNkZTU3ZjU5NGQxODBkMDI2OCIsInRyZWUiOiIzY2NlZmI4ZTc5MGE3MWViNTIyYWE2OGJhMzJkODQ0MDcyYTM4MDQzIiwicGF0aHMiOlsidGVzdHMvdGVzdF9kb3VibGUucHkiXSwibWVzc2FnZSI6IlRlc3Q6IEFkZCBkb3VibGVcblxuTGluZ2Zsb3ctUnVuOiB0dHh5dGhkZmRkXG5MaW5nZmxvdy1TdGVwOiB0ZXN0c1xuTGluZ2Zsb3ctU3BlYzogc3BlY3MvZG91YmxlLm1kXG5MaW5nZmxvdy1Dcml0ZXJpYTogZG91YmxlL0FDLTEsIGRvdWJsZS9BQy0yXG4iLCJhdXRob3IiOnsibmFtZSI6IlRlc3QiLCJlbWFpbCI6InRlc3RAZXhhbXBsZS5jb20ifSwidGltZSI6IjIwMjctMDEtMDJUMTQ6NDk6MDYuNDk3MDMxMDdaIn1dLCJ0cmVlIjoiM2NjZWZiOGU3OTBhNzFlYjUyMmFhNjhiYTMyZDg0NDA3MmEzODA0MyIsIm1hbmlmZXN0cyI6W10sImNoYW5nZWQiOjJ9',NULL,NULL,1798901346513,1798901346611,'DBOS_JSON','lingflow',1798901346611);
INSERT INTO "operation_outputs" VALUES('ttxythdfdd/2',2,'consistency','eyJzdW1tYXJ5IjoidGhlIHRlc3RzIGZvbGxvdyB0aGUgc3BlYyIsImp1ZGdlZCI6IjNjY2VmYjhlNzkwYTcxZWI1MjJhYTY4YmEzMmQ4NDQwNzJhMzgwNDMiLCJ1c2FnZSI6W3sicm9sZSI6InJldmlld2VyIiwiYmFja2VuZCI6ImNtZDovdG1wL3NhbXBsZS9hZ2VudC5zaCIsImlucHV0X3Rva2VucyI6MCwib3V0cHV0X3Rva2VucyI6MCwiY2FjaGVfcmVhZF90b2tlbnMiOjAsImNhY2hlX3dyaXRlX3Rva2VucyI6MCwidXNkIjowfV0sInN0YXJ0ZWQiOiIyMDI3LTAxLTAyVDE0OjQ5OjA2LjY5NDY1NDc1WiIsImZpbmlzaGVkIjoiMjAyNy0wMS0wMlQxNDo0OTowNi44MTg3MDcwNTRaIn0=',NULL,NULL,1798901346694,1798901346818,'DBOS_JSON','lingflow',1798901346818);
INSERT INTO "operation_outputs" VALUES('ttxythdfdd/2',3,'red','eyJzdW1tYXJ5IjoiMiB0ZXN0cyByZWQgd2l0aG91dCB0aGUgY29kZSIsImp1ZGdlZCI6IjNjY2VmYjhlNzkwYTcxZWI1MjJhYTY4YmEzMmQ4NDQwNzJhMzgwNDMiLCJhcnRpZmFjdHMiOnsicmVkIjoiNGJmYmZhNWUxNTFlMDdiZGI4MWNkOGVmOWNlYmI1MWEifSwic3RhcnRlZCI6IjIwMjctMDEtMDJUMTQ6NDk6MDYuODQ1NTgyNzJaIiwiZmluaXNoZWQiOiIyMDI3LTAxLTAyVDE0OjQ5OjA4LjI5NDIzMDE5OVoifQ==',NULL,NULL,1798901346840,1798901348294,'DBOS_JSON','lingflow',1798901348294);
CREATE TABLE queues (
    queue_id TEXT PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    concurrency INTEGER,
    worker_concurrency INTEGER,
    rate_limit_max INTEGER,
    rate_limit_period_sec REAL,
    priority_enabled BOOLEAN NOT NULL DEFAULT FALSE,
    partition_queue BOOLEAN NOT NULL DEFAULT FALSE,
    polling_interval_sec REAL NOT NULL DEFAULT 1.0,
    created_at INTEGER NOT NULL DEFAULT (CAST((julianday('now') - 2440587.5) * 86400000 AS INTEGER)),
    updated_at INTEGER NOT NULL DEFAULT (CAST((julianday('now') - 2440587.5) * 86400000 AS INTEGER))
, "application_name" TEXT DEFAULT NULL, "partition_concurrency" INTEGER DEFAULT NULL, "partition_worker_concurrency" INTEGER DEFAULT NULL, "partition_rate_limit_max" INTEGER DEFAULT NULL, "partition_rate_limit_period_sec" REAL DEFAULT NULL);
CREATE TABLE streams (
    workflow_uuid TEXT NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL,
    "offset" INTEGER NOT NULL, function_id INTEGER NOT NULL DEFAULT 0, "serialization" TEXT DEFAULT NULL,
    PRIMARY KEY (workflow_uuid, key, "offset"),
    FOREIGN KEY (workflow_uuid) REFERENCES workflow_status(workflow_uuid)
        ON UPDATE CASCADE ON DELETE CASCADE
);
CREATE TABLE workflow_events (
    workflow_uuid TEXT NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL, "serialization" TEXT DEFAULT NULL,
    PRIMARY KEY (workflow_uuid, key),
    FOREIGN KEY (workflow_uuid) REFERENCES workflow_status(workflow_uuid)
        ON UPDATE CASCADE ON DELETE CASCADE
);
CREATE TABLE workflow_events_history (
    workflow_uuid TEXT NOT NULL,
    function_id INTEGER NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL, "serialization" TEXT DEFAULT NULL,
    PRIMARY KEY (workflow_uuid, function_id, key),
    FOREIGN KEY (workflow_uuid) REFERENCES workflow_status(workflow_uuid)
        ON UPDATE CASCADE ON DELETE CASCADE
);
CREATE TABLE workflow_input (
    workflow_uuid TEXT NOT NULL PRIMARY KEY,
    inputs TEXT,
    retention_timestamp INTEGER NOT NULL DEFAULT (CAST((julianday('now') - 2440587.5) * 86400000 AS INTEGER))
);
INSERT INTO "workflow_input" VALUES('ttxythdfdd/1','eyJwcm9ncmVzcyI6eyJyZXZpc2lvbiI6MCwic3RhdGUiOiJydW5uaW5nIiwidXBkYXRlZCI6IjIwMjctMDEtMDJUMTQ6NDk6MDMuMDQzNjgzODk4WiIsInN0b3BzIjowLCJ0cmVlIjoiYTc0NzI4YjNiNzRhY2YxMzNmZjJhMGE3OGViMjk3ZWI5ZmFjYWMzMyIsIm5vZGVzIjp7ImFjY2VwdGFuY2UiOnt9LCJhcHByb3ZhbCI6e30sImJhc2UiOnt9LCJjbGVhbnVwIjp7fSwiY29kZSI6e30sImNvbnNpc3RlbmN5Ijp7fSwiZmluYWwiOnt9LCJnYXRlIjp7fSwicHJpbmNpcGxlcyI6e30sInJlZCI6e30sInJldmlldyI6e30sInNwZWMiOnt9LCJ0ZXN0cyI6e319LCJyZWNvcmRzIjpbXSwiZmFjdHMiOnsiY2hhbmdlZF9maWxlcyI6MCwia2luZCI6ImZlYXR1cmUifSwiYXJ0aWZhY3RzIjp7fX19',1798901343496);
INSERT INTO "workflow_input" VALUES('ttxythdfdd/2','eyJwcm9ncmVzcyI6eyJyZXZpc2lvbiI6NSwic3RhdGUiOiJydW5uaW5nIiwidXBkYXRlZCI6IjIwMjctMDEtMDJUMTQ6NDk6MDYuMDU2MTIyNjNaIiwic3RvcCI6eyJudW1iZXIiOjEsImZvciI6InNwZWMiLCJzdGVwIjoiYXBwcm92YWwiLCJ0cmVlIjoiNGQwOTNlOGM0OTE3YWNiNjAxODFjYmZhNWI4YTBhZjczNjU0MzU0OSIsInJlYXNvbiI6IlJlYWQgdGhlIHNwZWMsIGFuZCBlZGl0IGl0IGlmIHlvdSBsaWtlLiBObyB0ZXN0IG9yIGNvZGUgaXMgd3JpdHRlbiB1bnRpbCB5b3UgYXBwcm92ZSBpdC4iLCJ0YXJnZXRzIjpbInNwZWMiXX0sInN0b3BzIjoxLCJsYXllcnMiOlt7InN0ZXAiOiJzcGVjIiwiY29tbWl0IjoiY2E1NTMxOWI3NDk1ODEwNmJlZWY1MzZlNThlOTA1ZGY1MjlhODYxNyIsInRyZWUiOiI0ZDA5M2U4YzQ5MTdhY2I2MDE4MWNiZmE1YjhhMGFmNzM2NTQzNTQ5IiwicGF0aHMiOlsic3BlY3MvZG91YmxlLm1kIl0sIm1lc3NhZ2UiOiJTcGVjaWZ5OiBBZGQgZG91YmxlXG5cbkxpbmdmbG93LVJ1bjogdHR4eXRoZGZkZFxuTGluZ2Zsb3ctU3RlcDogc3BlY1xuTGluZ2Zsb3ctU3BlYzogc3BlY3MvZG91YmxlLm1kXG5MaW5nZmxvdy1Dcml0ZXJpYTogZG91YmxlL0FDLTEsIGRvdWJsZS9BQy0yXG4iLCJhdXRob3IiOnsibmFtZSI6IlRlc3QiLCJlbWFpbCI6InRlc3RAZXhhbXBsZS5jb20ifSwidGltZSI6IjIwMjctMDEtMDJUMTQ6NDk6MDUuNjc1NDIxNzgxWiJ9XSwidHJlZSI6IjRkMDkzZThjNDkxN2FjYjYwMTgxY2JmYTViOGEwYWY3MzY1NDM1NDkiLCJzcGVjIjp7InBhdGgiOiJzcGVjcy9kb3VibGUubWQiLCJuYW1lIjoiZG91YmxlIiwidGl0bGUiOiJEb3VibGUiLCJraW5kIjoiZmVhdHVyZSIsImNyaXRlcmlhIjpbeyJpZCI6IkFDLTEiLCJ0ZXh0IjoiZG91YmxlKDIpIGlzIDQuIiwibGluZSI6Nn0seyJpZCI6IkFDLTIiLCJ0YWciOiJib3VuZGFyeSIsInRleHQiOiJkb3VibGUoMCkgaXMgMC4iLCJsaW5lIjo3fV0sInRleHQiOiItLS1cbmtpbmQ6IGZlYXR1cmVcbi0tLVxuIyBEb3VibGVcblxuLSBBQy0xIGRvdWJsZSgyKSBpcyA0LlxuLSBBQy0yIFtib3VuZGFyeV0gZG91YmxlKDApIGlzIDAuXG4ifSwibm9kZXMiOnsiYWNjZXB0YW5jZSI6e30sImFwcHJvdmFsIjp7ImRvbmUiOnRydWUsImF0dGVtcHRzIjoxfSwiYmFzZSI6eyJkb25lIjp0cnVlLCJhdHRlbXB0cyI6MSwic2V0dGxlZCI6ImE3NDcyOGIzYjc0YWNmMTMzZmYyYTBhNzhlYjI5N2ViOWZhY2FjMzMifSwiY2xlYW51cCI6e30sImNvZGUiOnt9LCJjb25zaXN0ZW5jeSI6e30sImZpbmFsIjp7fSwiZ2F0ZSI6e30sInByaW5jaXBsZXMiOnsiZG9uZSI6dHJ1ZSwiYXR0ZW1wdHMiOjEsInNldHRsZWQiOiJhNzQ3MjhiM2I3NGFjZjEzM2ZmMmEwYTc4ZWIyOTdlYjlmYWNhYzMzIn0sInJlZCI6e30sInJldmlldyI6e30sInNwZWMiOnsiZG9uZSI6dHJ1ZSwiYXR0ZW1wdHMiOjF9LCJ0ZXN0cyI6e319LCJyZWNvcmRzIjpbeyJuYW1lIjoiYmFzZSIsImF0dGVtcHQiOjEsIm91dGNvbWUiOiJwYXNzZWQiLCJyZWFzb24iOiIiLCJzdW1tYXJ5IjoiMSBwYXNzZWQiLCJ0cmVlIjoiYTc0NzI4YjNiNzRhY2YxMzNmZjJhMGE3OGViMjk3ZWI5ZmFjYWMzMyIsImFydGlmYWN0cyI6eyJiYXNlIjoiMjI0OTQ2MDRkNmE5ZDVjYzU5ZWU2NjA1NzcxMWE5Y2UifSwic3RhcnRlZCI6IjIwMjctMDEtMDJUMTQ6NDk6MDMuNTM2NTI2NDE5WiIsImZpbmlzaGVkIjoiMjAyNy0wMS0wMlQxNDo0OTowNS4xODM5MTcxNDhaIn0seyJuYW1lIjoicHJpbmNpcGxlcyIsImF0dGVtcHQiOjEsIm91dGNvbWUiOiJwYXNzZWQiLCJyZWFzb24iOiIiLCJzdW1tYXJ5Ijoibm9uZSBiZWFycyBvbiB0aGUgdGFzayIsInRyZWUiOiJhNzQ3MjhiM2I3NGFjZjEzM2ZmMmEwYTc4ZWIyOTdlYjlmYWNhYzMzIiwic3RhcnRlZCI6IjIwMjctMDEtMDJUMTQ6NDk6MDUuMjI1MDA4MDM4WiIsImZpbmlzaGVkIjoiMjAyNy0wMS0wMlQxNDo0OTowNS4yMjUwNzMyMTVaIn0seyJuYW1lIjoic3BlYyIsImF0dGVtcHQiOjEsIm91dGNvbWUiOiJwYXNzZWQiLCJyZWFzb24iOiIiLCJzdW1tYXJ5Ijoic3BlY3MvZG91YmxlLm1kOiBmZWF0dXJlLCAyIGNyaXRlcmlhIiwidHJlZSI6IjRkMDkzZThjNDkxN2FjYjYwMTgxY2JmYTViOGEwYWY3MzY1NDM1NDkiLCJ1c2FnZSI6W3sicm9sZSI6ImFuYWx5c3QiLCJiYWNrZW5kIjoiY21kOi90bXAvc2FtcGxlL2FnZW50LnNoIiwiaW5wdXRfdG9rZW5zIjowLCJvdXRwdXRfdG9rZW5zIjowLCJjYWNoZV9yZWFkX3Rva2VucyI6MCwiY2FjaGVfd3JpdGVfdG9rZW5zIjowLCJ1c2QiOjB9XSwic3RhcnRlZCI6IjIwMjctMDEtMDJUMTQ6NDk6MDUuMjYxMTE0NDc2WiIsImZpbmlzaGVkIjoiMjAyNy0wMS0wMlQxNDo0OTowNS42NzU0MjE3ODFaIn0seyJuYW1lIjoiYXBwcm92YWwiLCJhdHRlbXB0IjoxLCJvdXRjb21lIjoid2FpdGluZyIsInJlYXNvbiI6IiIsInRyZWUiOiI0ZDA5M2U4YzQ5MTdhY2I2MDE4MWNiZmE1YjhhMGFmNzM2NTQzNTQ5Iiwic3RhcnRlZCI6IjIwMjctMDEtMDJUMTQ6NDk6MDUuNzc5OTc3ODA3WiIsImZpbmlzaGVkIjoiMjAyNy0wMS0wMlQxNDo0OTowNS43Nzk5ODgwNjJaIn1dLCJmYWN0cyI6eyJjaGFuZ2VkX2ZpbGVzIjoxLCJraW5kIjoiZmVhdHVyZSJ9LCJhcnRpZmFjdHMiOnsiYmFzZSI6IjIyNDk0NjA0ZDZhOWQ1Y2M1OWVlNjYwNTc3MTFhOWNlIn19LCJkZWNpc2lvbiI6eyJhY3Rpb24iOiJhcHByb3ZlIiwiY29tbWVudCI6IkFzIGFncmVlZCIsInN0b3AiOjEsInRyZWUiOiI0ZDA5M2U4YzQ5MTdhY2I2MDE4MWNiZmE1YjhhMGFmNzM2NTQzNTQ5IiwiYnkiOnsibmFtZSI6IlRlc3QiLCJlbWFpbCI6InRlc3RAZXhhbXBsZS5jb20ifSwidGltZSI6IjIwMjctMDEtMDJUMTQ6NDk6MDUuOTkxNTkyNTY0WiIsInBvbGljeSI6ImUzYjBjNDQyOThmYzFjMTQ5YWZiZjRjODk5NmZiOTI0MjdhZTQxZTQ2NDliOTM0Y2E0OTU5OTFiNzg1MmI4NTUiLCJ0aXAiOiJjYTU1MzE5Yjc0OTU4MTA2YmVlZjUzNmU1OGU5MDVkZjUyOWE4NjE3In19',1798901346089);
CREATE TABLE workflow_output (
    workflow_uuid TEXT NOT NULL PRIMARY KEY,
    output TEXT,
    error TEXT,
    retention_timestamp INTEGER NOT NULL DEFAULT (CAST((julianday('now') - 2440587.5) * 86400000 AS INTEGER))
);
INSERT INTO "workflow_output" VALUES('ttxythdfdd/1','eyJwcm9ncmVzcyI6eyJyZXZpc2lvbiI6NSwic3RhdGUiOiJ3YWl0aW5nIiwidXBkYXRlZCI6IjIwMjctMDEtMDJUMTQ6NDk6MDMuMDQzNjgzODk4WiIsInN0b3AiOnsibnVtYmVyIjoxLCJmb3IiOiJzcGVjIiwic3RlcCI6ImFwcHJvdmFsIiwidHJlZSI6IjRkMDkzZThjNDkxN2FjYjYwMTgxY2JmYTViOGEwYWY3MzY1NDM1NDkiLCJyZWFzb24iOiJSZWFkIHRoZSBzcGVjLCBhbmQgZWRpdCBpdCBpZiB5b3UgbGlrZS4gTm8gdGVzdCBvciBjb2RlIGlzIHdyaXR0ZW4gdW50aWwgeW91IGFwcHJvdmUgaXQuIiwidGFyZ2V0cyI6WyJzcGVjIl19LCJzdG9wcyI6MSwibGF5ZXJzIjpbeyJzdGVwIjoic3BlYyIsImNvbW1pdCI6ImNhNTUzMTliNzQ5NTgxMDZiZWVmNTM2ZTU4ZTkwNWRmNTI5YTg2MTciLCJ0cmVlIjoiNGQwOTNlOGM0OTE3YWNiNjAxODFjYmZhNWI4YTBhZjczNjU0MzU0OSIsInBhdGhzIjpbInNwZWNzL2RvdWJsZS5tZCJdLCJtZXNzYWdlIjoiU3BlY2lmeTogQWRkIGRvdWJsZVxuXG5MaW5nZmxvdy1SdW46IHR0eHl0aGRmZGRcbkxpbmdmbG93LVN0ZXA6IHNwZWNcbkxpbmdmbG93LVNwZWM6IHNwZWNzL2RvdWJsZS5tZFxuTGluZ2Zsb3ctQ3JpdGVyaWE6IGRvdWJsZS9BQy0xLCBkb3VibGUvQUMtMlxuIiwiYXV0aG9yIjp7Im5hbWUiOiJUZXN0IiwiZW1haWwiOiJ0ZXN0QGV4YW1wbGUuY29tIn0sInRpbWUiOiIyMDI3LTAxLTAyVDE0OjQ5OjA1LjY3NTQyMTc4MVoifV0sInRyZWUiOiI0ZDA5M2U4YzQ5MTdhY2I2MDE4MWNiZmE1YjhhMGFmNzM2NTQzNTQ5Iiwic3BlYyI6eyJwYXRoIjoic3BlY3MvZG91YmxlLm1kIiwibmFtZSI6ImRvdWJsZSIsInRpdGxlIjoiRG91YmxlIiwia2luZCI6ImZlYXR1cmUiLCJjcml0ZXJpYSI6W3siaWQiOiJBQy0xIiwidGV4dCI6ImRvdWJsZSgyKSBpcyA0LiIsImxpbmUiOjZ9LHsiaWQiOiJBQy0yIiwidGFnIjoiYm91bmRhcnkiLCJ0ZXh0IjoiZG91YmxlKDApIGlzIDAuIiwibGluZSI6N31dLCJ0ZXh0IjoiLS0tXG5raW5kOiBmZWF0dXJlXG4tLS1cbiMgRG91YmxlXG5cbi0gQUMtMSBkb3VibGUoMikgaXMgNC5cbi0gQUMtMiBbYm91bmRhcnldIGRvdWJsZSgwKSBpcyAwLlxuIn0sIm5vZGVzIjp7ImFjY2VwdGFuY2UiOnt9LCJhcHByb3ZhbCI6eyJkb25lIjp0cnVlLCJhdHRlbXB0cyI6MX0sImJhc2UiOnsiZG9uZSI6dHJ1ZSwiYXR0ZW1wdHMiOjEsInNldHRsZWQiOiJhNzQ3MjhiM2I3NGFjZjEzM2ZmMmEwYTc4ZWIyOTdlYjlmYWNhYzMzIn0sImNsZWFudXAiOnt9LCJjb2RlIjp7fSwiY29uc2lzdGVuY3kiOnt9LCJmaW5hbCI6e30sImdhdGUiOnt9LCJwcmluY2lwbGVzIjp7ImRvbmUiOnRydWUsImF0dGVtcHRzIjoxLCJzZXR0bGVkIjoiYTc0NzI4YjNiNzRhY2YxMzNmZjJhMGE3OGViMjk3ZWI5ZmFjYWMzMyJ9LCJyZWQiOnt9LCJyZXZpZXciOnt9LCJzcGVjIjp7ImRvbmUiOnRydWUsImF0dGVtcHRzIjoxfSwidGVzdHMiOnt9fSwicmVjb3JkcyI6W3sibmFtZSI6ImJhc2UiLCJhdHRlbXB0IjoxLCJvdXRjb21lIjoicGFzc2VkIiwicmVhc29uIjoiIiwic3VtbWFyeSI6IjEgcGFzc2VkIiwidHJlZSI6ImE3NDcyOGIzYjc0YWNmMTMzZmYyYTBhNzhlYjI5N2ViOWZhY2FjMzMiLCJhcnRpZmFjdHMiOnsiYmFzZSI6IjIyNDk0NjA0ZDZhOWQ1Y2M1OWVlNjYwNTc3MTFhOWNlIn0sInN0YXJ0ZWQiOiIyMDI3LTAxLTAyVDE0OjQ5OjAzLjUzNjUyNjQxOVoiLCJmaW5pc2hlZCI6IjIwMjctMDEtMDJUMTQ6NDk6MDUuMTgzOTE3MTQ4WiJ9LHsibmFtZSI6InByaW5jaXBsZXMiLCJhdHRlbXB0IjoxLCJvdXRjb21lIjoicGFzc2VkIiwicmVhc29uIjoiIiwic3VtbWFyeSI6Im5vbmUgYmVhcnMgb24gdGhlIHRhc2siLCJ0cmVlIjoiYTc0NzI4YjNiNzRhY2YxMzNmZjJhMGE3OGViMjk3ZWI5ZmFjYWMzMyIsInN0YXJ0ZWQiOiIyMDI3LTAxLTAyVDE0OjQ5OjA1LjIyNTAwODAzOFoiLCJmaW5pc2hlZCI6IjIwMjctMDEtMDJUMTQ6NDk6MDUuMjI1MDczMjE1WiJ9LHsibmFtZSI6InNwZWMiLCJhdHRlbXB0IjoxLCJvdXRjb21lIjoicGFzc2VkIiwicmVhc29uIjoiIiwic3VtbWFyeSI6InNwZWNzL2RvdWJsZS5tZDogZmVhdHVyZSwgMiBjcml0ZXJpYSIsInRyZWUiOiI0ZDA5M2U4YzQ5MTdhY2I2MDE4MWNiZmE1YjhhMGFmNzM2NTQzNTQ5IiwidXNhZ2UiOlt7InJvbGUiOiJhbmFseXN0IiwiYmFja2VuZCI6ImNtZDovdG1wL3NhbXBsZS9hZ2VudC5zaCIsImlucHV0X3Rva2VucyI6MCwib3V0cHV0X3Rva2VucyI6MCwiY2FjaGVfcmVhZF90b2tlbnMiOjAsImNhY2hlX3dyaXRlX3Rva2VucyI6MCwidXNkIjowfV0sInN0YXJ0ZWQiOiIyMDI3LTAxLTAyVDE0OjQ5OjA1LjI2MTExNDQ3NloiLCJmaW5pc2hlZCI6IjIwMjctMDEtMDJUMTQ6NDk6MDUuNjc1NDIxNzgxWiJ9LHsibmFtZSI6ImFwcHJvdmFsIiwiYXR0ZW1wdCI6MSwib3V0Y29tZSI6IndhaXRpbmciLCJyZWFzb24iOiIiLCJ0cmVlIjoiNGQwOTNlOGM0OTE3YWNiNjAxODFjYmZhNWI4YTBhZjczNjU0MzU0OSIsInN0YXJ0ZWQiOiIyMDI3LTAxLTAyVDE0OjQ5OjA1Ljc3OTk3NzgwN1oiLCJmaW5pc2hlZCI6IjIwMjctMDEtMDJUMTQ6NDk6MDUuNzc5OTg4MDYyWiJ9XSwiZmFjdHMiOnsiY2hhbmdlZF9maWxlcyI6MSwia2luZCI6ImZlYXR1cmUifSwiYXJ0aWZhY3RzIjp7ImJhc2UiOiIyMjQ5NDYwNGQ2YTlkNWNjNTllZTY2MDU3NzExYTljZSJ9fSwiZW50cmllcyI6W3siZm9ybWF0IjowLCJzZXF1ZW5jZSI6MCwia2V5IjoiNC4wIiwidGltZSI6IjIwMjctMDEtMDJUMTQ6NDk6MDUuNzkxODAxNjZaIiwia2luZCI6InN0ZXAiLCJhY3RvciI6ImxpbmdmbG93Iiwic3VtbWFyeSI6ImFwcHJvdmFsLCBhdHRlbXB0IDE6IHdhaXRpbmciLCJkYXRhIjp7Im5hbWUiOiJhcHByb3ZhbCIsImF0dGVtcHQiOjEsIm91dGNvbWUiOiJ3YWl0aW5nIiwicmVhc29uIjoiIiwidHJlZSI6IjRkMDkzZThjNDkxN2FjYjYwMTgxY2JmYTViOGEwYWY3MzY1NDM1NDkiLCJzdGFydGVkIjoiMjAyNy0wMS0wMlQxNDo0OTowNS43Nzk5Nzc4MDdaIiwiZmluaXNoZWQiOiIyMDI3LTAxLTAyVDE0OjQ5OjA1Ljc3OTk4ODA2MloifSwicHJldmlvdXMiOiIiLCJoYXNoIjoiIn0seyJmb3JtYXQiOjAsInNlcXVlbmNlIjowLCJrZXkiOiI0LjEiLCJ0aW1lIjoiMjAyNy0wMS0wMlQxNDo0OTowNS43OTE4OTM4MDhaIiwia2luZCI6InN0b3AiLCJhY3RvciI6ImxpbmdmbG93Iiwic3VtbWFyeSI6IndhaXRpbmcgZm9yIHNwZWM6IFJlYWQgdGhlIHNwZWMsIGFuZCBlZGl0IGl0IGlmIHlvdSBsaWtlLiBObyB0ZXN0IG9yIGNvZGUgaXMgd3JpdHRlbiB1bnRpbCB5b3UgYXBwcm92ZSBpdC4iLCJkYXRhIjp7Im51bWJlciI6MSwiZm9yIjoic3BlYyIsInN0ZXAiOiJhcHByb3ZhbCIsInRyZWUiOiI0ZDA5M2U4YzQ5MTdhY2I2MDE4MWNiZmE1YjhhMGFmNzM2NTQzNTQ5IiwicmVhc29uIjoiUmVhZCB0aGUgc3BlYywgYW5kIGVkaXQgaXQgaWYgeW91IGxpa2UuIE5vIHRlc3Qgb3IgY29kZSBpcyB3cml0dGVuIHVudGlsIHlvdSBhcHByb3ZlIGl0LiIsInRhcmdldHMiOlsic3BlYyJdfSwicHJldmlvdXMiOiIiLCJoYXNoIjoiIn1dfQ==','',1798901345792);
CREATE TABLE workflow_schedules (
    schedule_id TEXT PRIMARY KEY,
    schedule_name TEXT NOT NULL UNIQUE,
    workflow_name TEXT NOT NULL,
    workflow_class_name TEXT,
    schedule TEXT NOT NULL,
    status TEXT NOT NULL DEFAULT 'ACTIVE',
    context TEXT NOT NULL
, "last_fired_at" TEXT DEFAULT NULL, "automatic_backfill" BOOLEAN NOT NULL DEFAULT FALSE, "cron_timezone" TEXT DEFAULT NULL, "queue_name" TEXT DEFAULT NULL, "application_name" TEXT DEFAULT NULL);
CREATE TABLE workflow_status (
    workflow_uuid TEXT PRIMARY KEY,
    status TEXT,
    name TEXT,
    authenticated_user TEXT,
    assumed_role TEXT,
    authenticated_roles TEXT,
    request TEXT,
    output TEXT,
    error TEXT,
    executor_id TEXT,
    created_at INTEGER NOT NULL DEFAULT (CAST((julianday('now') - 2440587.5) * 86400000 AS INTEGER)),
    updated_at INTEGER NOT NULL DEFAULT (CAST((julianday('now') - 2440587.5) * 86400000 AS INTEGER)),
    application_version TEXT,
    application_id TEXT,
    class_name TEXT DEFAULT NULL,
    config_name TEXT DEFAULT NULL,
    recovery_attempts INTEGER DEFAULT 0,
    queue_name TEXT,
    workflow_timeout_ms INTEGER,
    workflow_deadline_epoch_ms INTEGER,
    inputs TEXT,
    started_at_epoch_ms INTEGER,
    deduplication_id TEXT,
    priority INTEGER NOT NULL DEFAULT 0
, queue_partition_key TEXT, forked_from TEXT, "owner_xid" TEXT DEFAULT NULL, "parent_workflow_id" TEXT DEFAULT NULL, "serialization" TEXT DEFAULT NULL, "delay_until_epoch_ms" INTEGER DEFAULT NULL, "was_forked_from" BOOLEAN NOT NULL DEFAULT FALSE, "rate_limited" BOOLEAN NOT NULL DEFAULT FALSE, "completed_at" BIGINT, "attributes" TEXT, "schedule_name" TEXT, "debounce_deadline_epoch_ms" INTEGER DEFAULT NULL, "is_debounced" BOOLEAN NOT NULL DEFAULT FALSE, "application_name" TEXT DEFAULT NULL, "creator_xid" TEXT DEFAULT NULL, "suspend_key" TEXT DEFAULT NULL);
INSERT INTO "workflow_status" VALUES('ttxythdfdd/1','SUCCESS','interpreter','','',X'6E756C6C',NULL,NULL,NULL,'local',1798901343496,1798901345792,'1','',NULL,NULL,1,NULL,NULL,NULL,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL,'DBOS_JSON',NULL,0,0,1798901345792,NULL,NULL,NULL,0,'lingflow','25b304fc-6080-4347-9f68-067ccac9b382',NULL);
INSERT INTO "workflow_status" VALUES('ttxythdfdd/2','PENDING','interpreter','','',X'6E756C6C',NULL,NULL,NULL,'local',1798901346089,1798901346089,'1','',NULL,NULL,1,NULL,NULL,NULL,NULL,NULL,NULL,0,NULL,NULL,'83ca1ff0-1dcd-4b55-ad8e-4184098642e9',NULL,'DBOS_JSON',NULL,0,0,NULL,NULL,NULL,NULL,0,'lingflow','83ca1ff0-1dcd-4b55-ad8e-4184098642e9',NULL);
CREATE INDEX workflow_status_created_at_index ON workflow_status (created_at);
CREATE INDEX idx_workflow_topic ON notifications (destination_uuid, topic);
CREATE INDEX "idx_workflow_status_delayed" ON "workflow_status" ("delay_until_epoch_ms")
    WHERE status = 'DELAYED';
CREATE INDEX "idx_workflow_status_forked_from"
    ON "workflow_status" ("forked_from")
    WHERE "forked_from" IS NOT NULL;
CREATE INDEX "idx_workflow_status_parent_workflow_id"
    ON "workflow_status" ("parent_workflow_id")
    WHERE "parent_workflow_id" IS NOT NULL;
CREATE UNIQUE INDEX "uq_workflow_status_dedup_id"
    ON "workflow_status" ("queue_name", "deduplication_id")
    WHERE "deduplication_id" IS NOT NULL;
CREATE INDEX "idx_workflow_status_pending"
    ON "workflow_status" ("created_at")
    WHERE "status" = 'PENDING';
CREATE INDEX "idx_workflow_status_failed"
    ON "workflow_status" ("status", "created_at")
    WHERE "status" IN ('ERROR', 'CANCELLED', 'MAX_RECOVERY_ATTEMPTS_EXCEEDED');
CREATE INDEX "idx_workflow_status_rate_limited"
    ON "workflow_status" ("queue_name", "started_at_epoch_ms")
    WHERE "rate_limited" = TRUE;
CREATE INDEX "idx_workflow_status_completed_at" ON "workflow_status" ("completed_at") WHERE "completed_at" IS NOT NULL;
CREATE INDEX "idx_workflow_status_started_at" ON "workflow_status" ("started_at_epoch_ms") WHERE "started_at_epoch_ms" IS NOT NULL;
CREATE INDEX "idx_workflow_status_schedule_name" ON "workflow_status" ("schedule_name") WHERE "schedule_name" IS NOT NULL;
CREATE UNIQUE INDEX "uq_application_versions_owner_version"
    ON "application_versions" ("application_name", "version_name")
    WHERE "application_name" IS NOT NULL;
CREATE UNIQUE INDEX "uq_application_versions_unclaimed_version"
    ON "application_versions" ("version_name")
    WHERE "application_name" IS NULL;
CREATE INDEX idx_workflow_input_retention
    ON workflow_input (retention_timestamp);
CREATE INDEX idx_workflow_output_retention
    ON workflow_output (retention_timestamp);
CREATE INDEX idx_operation_outputs_retention
    ON operation_outputs (retention_timestamp);
CREATE INDEX "idx_workflow_status_in_flight_v2" ON "workflow_status" ("queue_name", "status", "priority", "created_at", "application_name") WHERE "status" IN ('ENQUEUED', 'PENDING');
CREATE INDEX "idx_workflow_status_partition_dequeue_v3" ON "workflow_status" ("queue_name", "status", "queue_partition_key", "priority", "created_at", "workflow_uuid", "application_name") WHERE "status" IN ('ENQUEUED', 'PENDING') AND "queue_partition_key" IS NOT NULL;
CREATE INDEX "idx_operation_outputs_completed_at_function_name_v2" ON "operation_outputs" ("completed_at_epoch_ms", "function_name", "application_name");
CREATE INDEX "idx_application_versions_timestamp" ON "application_versions" ("version_timestamp" DESC);
CREATE INDEX "idx_application_versions_owner_timestamp" ON "application_versions" ("application_name", "version_timestamp" DESC);
CREATE INDEX "idx_workflow_status_suspended" ON "workflow_status" ("delay_until_epoch_ms") WHERE "status" = 'SUSPENDED';
CREATE INDEX "idx_workflow_status_deadline_v2" ON "workflow_status" ("workflow_deadline_epoch_ms") WHERE "status" IN ('ENQUEUED', 'PENDING', 'DELAYED', 'SUSPENDED') AND "workflow_deadline_epoch_ms" IS NOT NULL;
COMMIT;

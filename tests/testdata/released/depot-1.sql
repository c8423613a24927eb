CREATE SCHEMA flang;
CREATE TABLE flang.dropped (
    at timestamp with time zone DEFAULT now() NOT NULL,
    addressee text NOT NULL,
    reason text NOT NULL,
    body text NOT NULL
);
CREATE TABLE flang.mail (
    process text NOT NULL,
    "position" bigint NOT NULL,
    body text NOT NULL,
    sent double precision NOT NULL
);
CREATE TABLE flang.nodes (
    name text NOT NULL,
    program text NOT NULL,
    incarnation bigint NOT NULL,
    expires timestamp with time zone NOT NULL,
    round bigint DEFAULT 0 NOT NULL,
    population bigint DEFAULT 0 NOT NULL,
    memory text DEFAULT '{}'::text NOT NULL
);
CREATE TABLE flang.processes (
    name text NOT NULL,
    kind text NOT NULL,
    state text NOT NULL,
    alive boolean NOT NULL,
    keyed boolean NOT NULL,
    size integer NOT NULL,
    reserved integer NOT NULL,
    last bigint NOT NULL,
    streak integer NOT NULL,
    paused_until double precision NOT NULL,
    served double precision DEFAULT 0 NOT NULL
);
CREATE TABLE flang.version (
    version integer NOT NULL
);
CREATE TABLE flang.waits (
    id bigint NOT NULL,
    node text NOT NULL,
    addressee text NOT NULL,
    type text NOT NULL,
    holds_slot boolean NOT NULL,
    owner text NOT NULL,
    owner_kind text NOT NULL,
    due double precision NOT NULL,
    body text NOT NULL
);
ALTER TABLE flang.waits ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME flang.waits_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
INSERT INTO flang.dropped VALUES ('2026-12-31 21:58:15.687683+00', 'nobody', 'nobody is there to take it', '{"r":[["label",{"s":"stray"}]]}');
INSERT INTO flang.dropped VALUES ('2026-12-31 21:58:15.7009+00', 'nobody', 'nobody is there to take it', '{"r":[["label",{"s":"stray"}]]}');
INSERT INTO flang.mail VALUES ('полка', 1, '{"r":[["label",{"s":"first"}]]}', 1798754295614.407);
INSERT INTO flang.mail VALUES ('Shelf', 1, '{"r":[["label",{"s":"second"}]]}', 1798754295675.526);
INSERT INTO flang.nodes VALUES ('front', 'e98874dfc5ec786900daeca84ffef4e6f559978667701375f2b007bcd5a2d1fe', 1, '2026-12-31 21:58:16.888467+00', 19, 4, '{"history":[[],[]],"runs":null}');
INSERT INTO flang.processes VALUES ('Ear', 'Ear', '{"r":[["count",{"n":"0"}],["labels",{"l":[]}]]}', true, false, 0, 0, 0, 0, 0, 1798754295441.096);
INSERT INTO flang.processes VALUES ('полка', 'Shelf', '{"r":[["count",{"n":"0"}],["labels",{"l":[]}]]}', true, true, 1, 0, 1, 0, 0, 1798754295614.407);
INSERT INTO flang.processes VALUES ('Shelf', 'Shelf', '{"r":[["count",{"n":"0"}],["labels",{"l":[]}]]}', true, false, 1, 0, 1, 0, 0, 1798754295675.526);
INSERT INTO flang.processes VALUES ('Desk', 'Desk', '{"r":[["count",{"n":"1"}],["labels",{"l":[{"s":"Ива 木\u0000"}]}]]}', true, false, 0, 0, 9, 0, 1798754295471.007, 1798754295838.527);
INSERT INTO flang.version VALUES (1);
INSERT INTO flang.waits OVERRIDING SYSTEM VALUE VALUES (1, 'front', 'полка', '71', false, '', '', 1798757895773.778, '{"r":[["label",{"s":"third"}]]}');
INSERT INTO flang.waits OVERRIDING SYSTEM VALUE VALUES (2, 'front', 'Ear', '78', false, 'Desk', 'Desk', 1798754295838.527, '{"v":"Прочитать файл","f":[["путь",{"s":"pending"}]]}');
SELECT pg_catalog.setval('flang.waits_id_seq', 2, true);
ALTER TABLE ONLY flang.mail
    ADD CONSTRAINT mail_pkey PRIMARY KEY (process, "position");
ALTER TABLE ONLY flang.nodes
    ADD CONSTRAINT nodes_pkey PRIMARY KEY (name);
ALTER TABLE ONLY flang.processes
    ADD CONSTRAINT processes_pkey PRIMARY KEY (name);
ALTER TABLE ONLY flang.version
    ADD CONSTRAINT version_pkey PRIMARY KEY (version);
ALTER TABLE ONLY flang.waits
    ADD CONSTRAINT waits_pkey PRIMARY KEY (id);
CREATE INDEX processes_served_idx ON flang.processes USING btree (served) WHERE (alive AND (size > 0));
CREATE INDEX waits_node_due_idx ON flang.waits USING btree (node, due) WHERE (owner = ''::text);
CREATE INDEX waits_node_idx ON flang.waits USING btree (node) WHERE (owner <> ''::text);

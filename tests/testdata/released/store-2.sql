CREATE SCHEMA flang;
CREATE TABLE flang.dropped (
    at timestamp with time zone DEFAULT now() NOT NULL,
    addressee text NOT NULL,
    reason text NOT NULL,
    body text NOT NULL,
    id bigint NOT NULL,
    is_order boolean DEFAULT false NOT NULL
);
ALTER TABLE flang.dropped ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME flang.dropped_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE flang.failures (
    id bigint NOT NULL,
    at timestamp with time zone DEFAULT now() NOT NULL,
    process text NOT NULL,
    kind text NOT NULL,
    cause text NOT NULL,
    code text NOT NULL,
    reason text NOT NULL,
    ruling text NOT NULL,
    supervisor text NOT NULL,
    state text,
    message text,
    next_state text
);
ALTER TABLE flang.failures ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME flang.failures_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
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
    memory text DEFAULT '{}'::text NOT NULL,
    away boolean DEFAULT false NOT NULL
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
    body text NOT NULL,
    takers text DEFAULT '[]'::text NOT NULL
);
ALTER TABLE flang.waits ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME flang.waits_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
INSERT INTO flang.mail VALUES ('helper', 1, '{"v":"Leave","f":[["reason",{"s":"normal"}]]}', 1798754299876.94);
INSERT INTO flang.mail VALUES ('till', 1, '{"v":"Note","f":[["text",{"s":"чек \"1\""}],["word",{"w":"u64","v":"7"}]]}', 1798754299876.94);
INSERT INTO flang.mail VALUES ('Clerk', 1, '{"v":"Take","f":[["position",{"n":"9"}]]}', 1798754299876.94);
INSERT INTO flang.mail VALUES ('Clerk', 2, '{"v":"Leave","f":[["reason",{"s":"tired"}]]}', 1798754299876.94);
INSERT INTO flang.mail VALUES ('Clerk', 3, '{"v":"Again","f":[]}', 1798754299876.94);
INSERT INTO flang.mail VALUES ('Clock', 1, '{"v":"Отметка времени","f":[["миллисекунды",{"n":"1798754299882"}]]}', 1798754299883.816);
INSERT INTO flang.nodes VALUES ('a', 'ef6ec8e301de799b1be9fad7af422902b9a80874364246bd6bd6c5556c5f6869', 1, '2026-12-31 21:58:20.420301+00', 4, 5, '{"history":null,"runs":["a day"]}', true);
INSERT INTO flang.processes VALUES ('helper', 'Clerk', '{"l":[]}', true, false, 1, 0, 1, 0, 0, 1798754299876.94);
INSERT INTO flang.processes VALUES ('till', 'Clerk', '{"l":[]}', true, true, 1, 0, 1, 0, 0, 1798754299876.94);
INSERT INTO flang.processes VALUES ('Clerk', 'Clerk', '{"l":[]}', true, false, 3, 1, 3, 0, 0, 1798754299876.94);
INSERT INTO flang.processes VALUES ('Owner', 'Owner', '{"l":[{"s":"open"}]}', true, false, 0, 0, 1, 0, 0, 1798754299876.94);
INSERT INTO flang.processes VALUES ('Clock', 'Clock', '{"l":[]}', true, false, 1, 0, 1, 0, 0, 1798754299883.816);
INSERT INTO flang.version VALUES (1);
INSERT INTO flang.version VALUES (2);
INSERT INTO flang.waits OVERRIDING SYSTEM VALUE VALUES (1, 'a', 'Clerk', '73', true, '', '', 1798754301376.94, '{"v":"Note","f":[["text",{"s":"чек \"1\""}],["word",{"w":"u64","v":"7"}]]}', '["Clerk"]');
SELECT pg_catalog.setval('flang.dropped_id_seq', 1, false);
SELECT pg_catalog.setval('flang.failures_id_seq', 1, false);
SELECT pg_catalog.setval('flang.waits_id_seq', 2, true);
ALTER TABLE ONLY flang.dropped
    ADD CONSTRAINT dropped_pkey PRIMARY KEY (id);
ALTER TABLE ONLY flang.failures
    ADD CONSTRAINT failures_pkey PRIMARY KEY (id);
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
CREATE INDEX dropped_at_idx ON flang.dropped USING btree (at);
CREATE INDEX failures_at_idx ON flang.failures USING btree (at);
CREATE INDEX processes_kind_idx ON flang.processes USING btree (kind);
CREATE INDEX processes_turn_idx ON flang.processes USING btree (kind, GREATEST(served, paused_until)) WHERE (alive AND (size > 0));
CREATE INDEX waits_node_due_idx ON flang.waits USING btree (node, due) WHERE (owner = ''::text);
CREATE INDEX waits_node_idx ON flang.waits USING btree (node) WHERE (owner <> ''::text);

-- Changes, their history, and the work of shipping them.

-- The narrow row that lists read. `number` is the seq of its change.filed event. Long columns are
-- TEXT or BLOB, since the server copies a VARCHAR's whole width for every row that it reads.
CREATE TABLE slipway_changes (
  workspace_id BIGINT NOT NULL,
  number BIGINT NOT NULL,
  id VARBINARY(32) NOT NULL,
  -- Counts updates, so that work done before taking the lock can tell whether it still holds.
  saves INT NOT NULL DEFAULT 0,
  kind TINYINT NOT NULL,
  risk TINYINT NOT NULL,
  risk_reason TEXT,
  state TINYINT NOT NULL,
  flags INT NOT NULL,
  reason TEXT,
  version INT NOT NULL,
  title VARCHAR(300) NOT NULL,
  format TINYINT NOT NULL,
  target_url BLOB,
  target_field VARCHAR(100),
  target_path TEXT,
  target_ref TEXT,
  target_to TEXT,
  connection_id VARBINARY(32),
  spend_amount VARBINARY(20),
  spend_currency VARBINARY(3),
  run_id VARBINARY(32),
  playbook VARBINARY(63),
  bundle_id VARBINARY(32),
  regenerate_note TEXT,
  check_result TINYINT NOT NULL,
  unjudged_rules INT,
  unjudged_rule VARCHAR(101),
  paused_until BIGINT,
  caution_until BIGINT,
  ships_at BIGINT,
  live_url BLOB,
  written_at BIGINT,
  undo_state TINYINT,
  undo_reason TEXT,
  undo_step TEXT,
  pull_number BIGINT,
  pull_url BLOB,
  undo_url BLOB,
  filer_id BIGINT NOT NULL,
  created_at BIGINT NOT NULL,
  updated_at BIGINT NOT NULL,
  stated_risk TINYINT NOT NULL,
  stated_format TINYINT NOT NULL,
  target_key BINARY(20) NOT NULL,
  item_ref BLOB,
  field_alias VARBINARY(400),
  item_url BLOB,
  fingerprint BINARY(20) NOT NULL,
  baseline BINARY(20),
  yes TINYINT NOT NULL,
  yes_risk TINYINT NOT NULL,
  approved_by TEXT,
  approved_at BIGINT,
  live_at BIGINT,
  waiting_since BIGINT NOT NULL,
  former_set VARBINARY(32),
  told TINYINT,
  history_length INT NOT NULL,
  -- The timeline as JSON while it is short, so that reading a change takes one statement.
  timeline BLOB,
  -- Set for good once another open change has had the same target; until then it has no overlaps.
  has_company TINYINT NOT NULL DEFAULT 0,
  -- The rest follow from the above, and exist to be indexed or read quickly.
  shown BLOB NOT NULL,
  lane TINYINT NOT NULL,
  lifecycle TINYINT NOT NULL,
  waiting_for TINYINT NOT NULL,
  open_fingerprint BINARY(20),
  in_inbox TINYINT NOT NULL,
  inbox_at BIGINT,
  due_at BIGINT,
  PRIMARY KEY (workspace_id, number),
  UNIQUE KEY by_id (id),
  KEY by_lifecycle (workspace_id, lifecycle, number),
  KEY by_waiting_for (workspace_id, waiting_for, number),
  KEY by_kind (workspace_id, kind, number),
  KEY by_stage (workspace_id, lifecycle, kind, number),
  KEY by_lane (workspace_id, lane, number),
  KEY by_bundle (workspace_id, bundle_id, number),
  KEY by_run (workspace_id, run_id, number),
  KEY by_inbox (workspace_id, in_inbox, number),
  KEY by_target (workspace_id, target_key, open_fingerprint),
  KEY by_due (due_at)
) ENGINE=InnoDB ROW_FORMAT=DYNAMIC DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

CREATE TABLE slipway_versions (
  workspace_id BIGINT NOT NULL,
  change_number BIGINT NOT NULL,
  number INT NOT NULL,
  title VARCHAR(300) NOT NULL,
  draft MEDIUMBLOB,
  replaced MEDIUMBLOB,
  snapshot_id VARBINARY(64),
  evidence MEDIUMBLOB,
  findings MEDIUMBLOB,
  author VARCHAR(254) NOT NULL,
  created_at BIGINT NOT NULL,
  PRIMARY KEY (workspace_id, change_number, number)
) ENGINE=InnoDB ROW_FORMAT=DYNAMIC DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

-- The timeline and the events in one: a line of the timeline carries the events that it caused,
-- as bits, and the seq of the last of them.
CREATE TABLE slipway_history (
  workspace_id BIGINT NOT NULL,
  change_number BIGINT NOT NULL,
  position INT NOT NULL,
  at BIGINT NOT NULL,
  actor_type TINYINT NOT NULL,
  actor_name VARCHAR(254) NOT NULL,
  door TINYINT NOT NULL,
  text VARCHAR(4001) NOT NULL,
  note VARCHAR(2001),
  version INT NOT NULL,
  state TINYINT NOT NULL,
  events INT NOT NULL,
  last_event BIGINT,
  PRIMARY KEY (workspace_id, change_number, position),
  KEY by_event (workspace_id, last_event)
) ENGINE=InnoDB ROW_FORMAT=DYNAMIC DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

-- Decisions on sections, counted in the draft of `first_version`. They hold while the change is at
-- `version`.
CREATE TABLE slipway_sections (
  workspace_id BIGINT NOT NULL,
  change_number BIGINT NOT NULL,
  section INT NOT NULL,
  version INT NOT NULL,
  first_version INT NOT NULL,
  format TINYINT NOT NULL,
  decision TINYINT NOT NULL,
  text MEDIUMBLOB,
  PRIMARY KEY (workspace_id, change_number, section)
) ENGINE=InnoDB ROW_FORMAT=DYNAMIC DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

CREATE TABLE slipway_checks (
  workspace_id BIGINT NOT NULL,
  change_number BIGINT NOT NULL,
  position INT NOT NULL,
  id VARBINARY(32) NOT NULL,
  verdict TINYINT NOT NULL,
  metric VARCHAR(200),
  value_before VARBINARY(40),
  value_after VARBINARY(40),
  note VARCHAR(2000),
  checked_by VARCHAR(254) NOT NULL,
  created_at BIGINT NOT NULL,
  PRIMARY KEY (workspace_id, change_number, position)
) ENGINE=InnoDB ROW_FORMAT=DYNAMIC DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

CREATE TABLE slipway_refusals (
  workspace_id BIGINT NOT NULL,
  change_number BIGINT NOT NULL,
  target_key BINARY(20) NOT NULL,
  draft_key BINARY(20),
  reason TINYINT NOT NULL,
  note VARCHAR(2001),
  by_person TINYINT NOT NULL,
  created_at BIGINT NOT NULL,
  PRIMARY KEY (workspace_id, change_number),
  KEY by_target (workspace_id, target_key)
) ENGINE=InnoDB ROW_FORMAT=DYNAMIC DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

-- Which item each known address leads to.
CREATE TABLE slipway_addresses (
  workspace_id BIGINT NOT NULL,
  address_key BINARY(20) NOT NULL,
  item_key BINARY(20) NOT NULL,
  PRIMARY KEY (workspace_id, address_key)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

-- How much shipped without a person's yes on the workspace's calendar day `day`.
CREATE TABLE slipway_caps (
  workspace_id BIGINT NOT NULL,
  lane TINYINT NOT NULL,
  daily_cap INT NOT NULL,
  day INT NOT NULL,
  shipped INT NOT NULL,
  PRIMARY KEY (workspace_id, lane)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

CREATE TABLE slipway_connections (
  number BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
  workspace_id BIGINT NOT NULL,
  id VARBINARY(32) NOT NULL,
  type TINYINT NOT NULL,
  site_url VARBINARY(2048) NOT NULL,
  api_url VARBINARY(2048),
  username VARCHAR(254),
  articles_as_drafts TINYINT NOT NULL,
  repository VARBINARY(200),
  base_branch VARCHAR(255),
  paths TEXT,
  auto_merge TINYINT NOT NULL,
  secret BLOB NOT NULL,
  client_id VARCHAR(254),
  parent VARBINARY(2048),
  sender VARCHAR(254),
  -- Access and refresh tokens, sealed, and the lease of whoever is renewing them.
  tokens BLOB,
  renewing_until BIGINT,
  created_at BIGINT NOT NULL,
  updated_at BIGINT NOT NULL,
  UNIQUE KEY by_id (id),
  KEY by_workspace (workspace_id, number)
) ENGINE=InnoDB ROW_FORMAT=DYNAMIC DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

-- Values that fields of a site have had, each once. One that a change depends on never expires.
CREATE TABLE slipway_texts (
  workspace_id BIGINT NOT NULL,
  digest BINARY(20) NOT NULL,
  body MEDIUMBLOB NOT NULL,
  expires_at BIGINT,
  PRIMARY KEY (workspace_id, digest),
  KEY by_expiry (expires_at)
) ENGINE=InnoDB ROW_FORMAT=DYNAMIC DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

-- One row for each field of a page as someone read it.
CREATE TABLE slipway_snapshots (
  workspace_id BIGINT NOT NULL,
  id VARBINARY(64) NOT NULL,
  field VARBINARY(400) NOT NULL,
  item_key BINARY(20) NOT NULL,
  format TINYINT NOT NULL,
  value BINARY(20) NOT NULL,
  expires_at BIGINT,
  PRIMARY KEY (workspace_id, id, field),
  KEY by_expiry (expires_at)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

-- Every write of ours to a field, in order. Until value_stored is set, a row is only an intent.
CREATE TABLE slipway_writes (
  workspace_id BIGINT NOT NULL,
  id BIGINT NOT NULL,
  change_number BIGINT NOT NULL,
  version INT NOT NULL,
  purpose TINYINT NOT NULL,
  item_key BINARY(20) NOT NULL,
  field VARCHAR(100) NOT NULL,
  revision VARBINARY(200),
  value_before BINARY(20),
  was_unset BOOLEAN NOT NULL,
  value_sent BINARY(20),
  value_answered BINARY(20),
  value_stored BINARY(20),
  passage_start INT NOT NULL,
  passage_end INT NOT NULL,
  created_at BIGINT NOT NULL,
  PRIMARY KEY (workspace_id, id),
  KEY by_change (workspace_id, change_number, id),
  KEY by_item (workspace_id, item_key, id)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

-- The one queue of work that reaches outside. A channel is a connection or an endpoint.
CREATE TABLE slipway_jobs (
  workspace_id BIGINT NOT NULL,
  kind TINYINT NOT NULL,
  subject BIGINT NOT NULL,
  channel VARBINARY(64) NOT NULL,
  -- Counts the times it was queued, so that finishing it cannot lose a newer request.
  generation INT NOT NULL,
  not_before BIGINT NOT NULL,
  failures INT NOT NULL,
  failing_since BIGINT,
  last_error VARCHAR(1001),
  last_pass BIGINT NOT NULL,
  -- What it was queued for. Queuing it again for the same keeps its record of failures.
  purpose BINARY(20),
  -- The lease's holder while it runs. Still set afterwards, that process died.
  holder BIGINT,
  PRIMARY KEY (workspace_id, kind, subject),
  KEY by_due (not_before),
  KEY by_channel (channel, not_before)
) ENGINE=InnoDB ROW_FORMAT=DYNAMIC DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

-- A channel is taken until `taken_until`: by a holder, or by a pause that the service asked for.
CREATE TABLE slipway_leases (
  channel VARBINARY(64) NOT NULL PRIMARY KEY,
  workspace_id BIGINT NOT NULL,
  holder BIGINT,
  taken_until BIGINT NOT NULL,
  -- Always changes, because a cluster sees no conflict in an update that changes nothing.
  turns BIGINT NOT NULL,
  last_pass BIGINT NOT NULL,
  turns_in_pass INT NOT NULL,
  -- For a service that does not say how much of its rate limit is left.
  calls INT NOT NULL DEFAULT 0,
  calls_since BIGINT NOT NULL DEFAULT 0,
  KEY by_workspace (workspace_id)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

-- First answers to POSTs with an Idempotency-Key: sealed, and in parts that fit any server's packet.
CREATE TABLE slipway_replays (
  actor_id BIGINT NOT NULL,
  key_digest BINARY(20) NOT NULL,
  part INT NOT NULL,
  request BINARY(20) NOT NULL,
  status SMALLINT NOT NULL,
  sealed_answer MEDIUMBLOB NOT NULL,
  expires_at BIGINT NOT NULL,
  PRIMARY KEY (actor_id, key_digest, part),
  KEY by_expiry (expires_at)
) ENGINE=InnoDB ROW_FORMAT=DYNAMIC DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

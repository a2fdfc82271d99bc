-- Our branches in repositories, and their pull requests.

CREATE TABLE slipway_pulls (
  workspace_id BIGINT NOT NULL,
  id BIGINT NOT NULL,
  connection_id VARBINARY(32) NOT NULL,
  repository BINARY(20) NOT NULL,
  batch VARBINARY(200) NOT NULL,
  reverts BIGINT,
  state TINYINT NOT NULL,
  base VARCHAR(255) NOT NULL,
  branch VARBINARY(200) NOT NULL,
  base_sha VARBINARY(64) NOT NULL,
  checked_sha VARBINARY(64),
  our_sha VARBINARY(64),
  head_sha VARBINARY(64),
  has_other_authors TINYINT NOT NULL,
  number BIGINT,
  url VARBINARY(2048),
  trouble VARCHAR(1001),
  is_cut_off TINYINT NOT NULL,
  merge_yes TINYINT NOT NULL,
  merge_sha VARBINARY(64),
  merge_scopes INT NOT NULL,
  merge_asked_at BIGINT,
  merge_after BIGINT,
  PRIMARY KEY (workspace_id, id),
  KEY by_connection (workspace_id, connection_id, state)
) ENGINE=InnoDB ROW_FORMAT=DYNAMIC DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

-- Each is recorded before it is sent. What a merge did to the site is in slipway_writes.
CREATE TABLE slipway_commits (
  workspace_id BIGINT NOT NULL,
  pull_id BIGINT NOT NULL,
  position INT NOT NULL,
  change_number BIGINT NOT NULL,
  version INT NOT NULL,
  takes_out INT,
  state TINYINT NOT NULL,
  path VARCHAR(500) NOT NULL,
  value_before BINARY(20),
  value_sent BINARY(20),
  passage_start INT NOT NULL,
  passage_end INT NOT NULL,
  sha VARBINARY(64),
  blob_sha VARBINARY(64),
  created_at BIGINT NOT NULL,
  PRIMARY KEY (workspace_id, pull_id, position),
  KEY by_change (workspace_id, change_number)
) ENGINE=InnoDB ROW_FORMAT=DYNAMIC DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

-- The brand book, what is learned, playbooks, and the judge's verdicts.
-- A list of phrases, paths or ids is one value, with a line end after each item.

CREATE TABLE slipway_brand_books (
  workspace_id BIGINT NOT NULL PRIMARY KEY,
  version BIGINT NOT NULL,
  name VARCHAR(300),
  description TEXT,
  audience TEXT,
  never_touch MEDIUMBLOB NOT NULL
) ENGINE=InnoDB ROW_FORMAT=DYNAMIC DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

-- Voice rules. A learned one (source above 0) stays as history when it is deleted.
CREATE TABLE slipway_rules (
  workspace_id BIGINT NOT NULL,
  id VARBINARY(32) NOT NULL,
  position BIGINT NOT NULL,
  text TEXT NOT NULL,
  avoid MEDIUMBLOB NOT NULL,
  enabled TINYINT NOT NULL,
  deleted TINYINT NOT NULL,
  source TINYINT NOT NULL,
  change_id VARBINARY(32),
  author VARCHAR(254) NOT NULL,
  created_at BIGINT NOT NULL,
  edited_at BIGINT,
  PRIMARY KEY (workspace_id, position),
  UNIQUE KEY by_id (workspace_id, id),
  KEY by_deleted (workspace_id, deleted, position)
) ENGINE=InnoDB ROW_FORMAT=DYNAMIC DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

-- The patch that approving a brand_book_edit change would apply, as JSON.
CREATE TABLE slipway_proposals (
  workspace_id BIGINT NOT NULL,
  change_number BIGINT NOT NULL,
  patch MEDIUMBLOB NOT NULL,
  PRIMARY KEY (workspace_id, change_number)
) ENGINE=InnoDB ROW_FORMAT=DYNAMIC DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

-- The judge's latest answer about a change. `question` is the digest of its draft and the rules.
CREATE TABLE slipway_judgements (
  workspace_id BIGINT NOT NULL,
  change_number BIGINT NOT NULL,
  question BINARY(20) NOT NULL,
  findings MEDIUMBLOB,
  PRIMARY KEY (workspace_id, change_number)
) ENGINE=InnoDB ROW_FORMAT=DYNAMIC DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

CREATE TABLE slipway_playbooks (
  number BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
  workspace_id BIGINT NOT NULL,
  slug VARBINARY(63) NOT NULL,
  name VARCHAR(200) NOT NULL,
  body MEDIUMBLOB NOT NULL,
  updated_at BIGINT NOT NULL,
  UNIQUE KEY by_slug (workspace_id, slug),
  KEY by_workspace (workspace_id, number)
) ENGINE=InnoDB ROW_FORMAT=DYNAMIC DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

CREATE TABLE slipway_runs (
  workspace_id BIGINT NOT NULL,
  id VARBINARY(32) NOT NULL,
  playbook VARBINARY(63),
  automation VARCHAR(200),
  started_by VARCHAR(254) NOT NULL,
  created_at BIGINT NOT NULL,
  PRIMARY KEY (workspace_id, id)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

-- Declines that count against a playbook. A pause spends them, and any made while it lasts.
CREATE TABLE slipway_strikes (
  workspace_id BIGINT NOT NULL,
  change_id VARBINARY(32) NOT NULL,
  change_number BIGINT NOT NULL,
  playbook VARBINARY(63) NOT NULL,
  spent TINYINT NOT NULL,
  created_at BIGINT NOT NULL,
  PRIMARY KEY (workspace_id, change_number),
  KEY by_playbook (workspace_id, playbook, spent, created_at)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

CREATE TABLE slipway_pauses (
  workspace_id BIGINT NOT NULL,
  id VARBINARY(32) NOT NULL,
  playbook VARBINARY(63) NOT NULL,
  reason VARCHAR(500) NOT NULL,
  declined_ids VARBINARY(200) NOT NULL,
  status TINYINT NOT NULL,
  ends_at BIGINT NOT NULL,
  lifted_by VARCHAR(254),
  created_at BIGINT NOT NULL,
  PRIMARY KEY (workspace_id, id),
  KEY by_playbook (workspace_id, status, playbook),
  KEY by_end (status, ends_at)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

-- Times are Unix times. Small integers stand for the enums in module/model/.
-- Keys are VARBINARY, because every utf8mb4 collation treats some different strings as equal.

CREATE TABLE slipway_workspaces (
  id BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
  -- Every write transaction changes this first, which lines them up, also across a cluster.
  writes BIGINT NOT NULL DEFAULT 0,
  last_event BIGINT NOT NULL DEFAULT 0,
  slug VARBINARY(63) NOT NULL,
  name VARCHAR(200) NOT NULL,
  time_zone VARBINARY(64) NOT NULL,
  hold TINYINT NOT NULL DEFAULT 0,
  levels SMALLINT NOT NULL,
  -- Names the brand book's version, by which workers know their compiled copies; 0 for no book.
  book_stamp BIGINT NOT NULL DEFAULT 0,
  -- Whether there was a judge when its drafts were checked.
  has_judge TINYINT NOT NULL DEFAULT 0,
  -- The Weekly Ship: when the next set is due (0 until a pass works it out), and the last one made.
  week_began_at BIGINT,
  week_ends_at BIGINT NOT NULL DEFAULT 0,
  week_set BIGINT NOT NULL DEFAULT 0,
  -- Who hears of its changes, as bits, and the first event not yet handed to its webhooks.
  listeners TINYINT NOT NULL DEFAULT 0,
  first_untaken BIGINT,
  -- When the next daily digest is due; 0 while none is scheduled.
  digest_at BIGINT NOT NULL DEFAULT 0,
  created_at BIGINT NOT NULL,
  UNIQUE KEY by_slug (slug),
  KEY by_digest (digest_at),
  KEY by_judge (has_judge),
  KEY by_untaken (first_untaken),
  KEY by_week (week_ends_at)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

CREATE TABLE slipway_people (
  id BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
  -- Whatever changes a person's passwords or sign-ins changes this first.
  writes BIGINT NOT NULL DEFAULT 0,
  email VARBINARY(255) NOT NULL,
  password_salt BINARY(20) NOT NULL,
  -- The password that is known to be this person's own: it came through the operator.
  password_hash VARBINARY(128),
  created_at BIGINT NOT NULL,
  UNIQUE KEY by_email (email)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

-- A person's membership of a workspace (role above 0), or a key (role 0).
CREATE TABLE slipway_actors (
  id BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
  public_id VARBINARY(32) NOT NULL,
  workspace_id BIGINT NOT NULL,
  person_id BIGINT,
  name VARCHAR(254) NOT NULL,
  role TINYINT NOT NULL,
  scopes INT NOT NULL DEFAULT 0,
  scope_names VARCHAR(1000),
  made_by BIGINT,
  maker_name VARCHAR(254),
  -- For an assistant that connected through OAuth: the host that its code was sent to.
  oauth_host VARCHAR(1000),
  -- The password that opens this membership; NULL until an invitation is taken up.
  password_hash VARBINARY(128),
  -- The minute in which a key's writes are being counted, and how many it has made in it.
  called_at BIGINT NOT NULL DEFAULT 0,
  minute_began_at BIGINT NOT NULL DEFAULT 0,
  minute_writes INT NOT NULL DEFAULT 0,
  -- The emails that a person switched off, as bits; their Slack account, and a code to link one.
  muted TINYINT NOT NULL DEFAULT 0,
  slack_user VARBINARY(64),
  slack_code BINARY(20),
  slack_code_until BIGINT,
  created_at BIGINT NOT NULL,
  UNIQUE KEY by_public_id (public_id),
  UNIQUE KEY by_person (person_id, workspace_id),
  KEY by_workspace (workspace_id, id)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

-- Keys and sign-in tokens, by their digests.
CREATE TABLE slipway_tokens (
  digest BINARY(20) NOT NULL PRIMARY KEY,
  actor_id BIGINT NOT NULL,
  expires_at BIGINT,
  KEY by_actor (actor_id),
  KEY by_expiry (expires_at)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

-- Single-use links, by their digests: to join as one membership, or else to reset a password.
CREATE TABLE slipway_links (
  digest BINARY(20) NOT NULL PRIMARY KEY,
  person_id BIGINT NOT NULL,
  actor_id BIGINT,
  made_by BIGINT,
  expires_at BIGINT NOT NULL,
  KEY by_person (person_id),
  KEY by_maker (made_by),
  KEY by_expiry (expires_at)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

-- Recent tries at a password, by the digest of an email or of a client's address.
CREATE TABLE slipway_password_tries (
  subject BINARY(20) NOT NULL PRIMARY KEY,
  tries INT NOT NULL,
  expires_at BIGINT NOT NULL,
  KEY by_expiry (expires_at)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

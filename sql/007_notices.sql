-- Telling people of changes, by email and in Slack.

-- What a recipient has yet to be told of. The message is written when it is sent, so it is never
-- stale. Recipient 0 is the Slack channel, any other an actor; change 0 is the daily digest.
CREATE TABLE slipway_notices (
  workspace_id BIGINT NOT NULL,
  recipient BIGINT NOT NULL,
  change_number BIGINT NOT NULL,
  -- Counts the times it was raised, so that sending it cannot lose a newer one.
  times INT NOT NULL,
  is_queued TINYINT NOT NULL,
  PRIMARY KEY (workspace_id, recipient, change_number),
  KEY by_queued (is_queued)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

-- What a job needs and must not keep in clear, such as an invitation's token.
CREATE TABLE slipway_outbox (
  id BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
  workspace_id BIGINT NOT NULL,
  sealed BLOB NOT NULL,
  expires_at BIGINT NOT NULL,
  KEY by_expiry (expires_at)
) ENGINE=InnoDB ROW_FORMAT=DYNAMIC DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

CREATE TABLE slipway_slack (
  workspace_id BIGINT NOT NULL PRIMARY KEY,
  id VARBINARY(32) NOT NULL,
  api_url VARBINARY(2048),
  team_id VARBINARY(64) NOT NULL,
  team_name VARCHAR(201) NOT NULL,
  channel_id VARBINARY(64) NOT NULL,
  channel VARCHAR(100) NOT NULL,
  bot_token BLOB NOT NULL,
  signing_secret BLOB NOT NULL,
  last_error VARCHAR(1001),
  created_at BIGINT NOT NULL
) ENGINE=InnoDB ROW_FORMAT=DYNAMIC DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

-- Messages that were posted, for as long as they are kept up to date.
CREATE TABLE slipway_slack_messages (
  id BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
  workspace_id BIGINT NOT NULL,
  channel_id VARBINARY(64) NOT NULL,
  ts VARBINARY(64) NOT NULL,
  heading VARCHAR(1000) NOT NULL,
  left_out INT NOT NULL,
  blocks_digest BINARY(20) NOT NULL,
  expires_at BIGINT NOT NULL,
  KEY by_workspace (workspace_id),
  KEY by_expiry (expires_at)
) ENGINE=InnoDB ROW_FORMAT=DYNAMIC DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

-- The changes that each message shows, and the version that its buttons are bound to.
CREATE TABLE slipway_slack_cards (
  workspace_id BIGINT NOT NULL,
  change_number BIGINT NOT NULL,
  message_id BIGINT NOT NULL,
  position INT NOT NULL,
  version INT NOT NULL,
  expires_at BIGINT NOT NULL,
  PRIMARY KEY (workspace_id, change_number, message_id),
  KEY by_message (message_id, position),
  KEY by_expiry (expires_at)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

-- Signatures of requests from Slack, until their timestamps are too old to be replayed.
CREATE TABLE slipway_slack_requests (
  signature BINARY(20) NOT NULL PRIMARY KEY,
  expires_at BIGINT NOT NULL,
  KEY by_expiry (expires_at)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

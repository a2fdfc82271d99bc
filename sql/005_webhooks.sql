-- Endpoints that are sent a workspace's events, and the log of what was sent to each.

CREATE TABLE slipway_webhooks (
  number BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
  workspace_id BIGINT NOT NULL,
  id VARBINARY(32) NOT NULL,
  url VARBINARY(2048) NOT NULL,
  events INT NOT NULL,
  -- It hears of no event up to this seq, which happened before it was added.
  after_event BIGINT NOT NULL,
  disabled_because VARCHAR(200),
  failing_since BIGINT,
  secret BLOB NOT NULL,
  former_secret BLOB NOT NULL,
  former_secret_until BIGINT,
  created_at BIGINT NOT NULL,
  UNIQUE KEY by_id (id),
  KEY by_workspace (workspace_id, number)
) ENGINE=InnoDB ROW_FORMAT=DYNAMIC DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

CREATE TABLE slipway_webhook_deliveries (
  number BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
  workspace_id BIGINT NOT NULL,
  webhook_number BIGINT NOT NULL,
  id VARBINARY(32) NOT NULL,
  body BLOB NOT NULL,
  status TINYINT NOT NULL,
  attempts INT NOT NULL,
  attempted_at BIGINT,
  http_status SMALLINT,
  error VARCHAR(1001),
  created_at BIGINT NOT NULL,
  expires_at BIGINT NOT NULL,
  UNIQUE KEY by_id (id),
  KEY by_webhook (webhook_number, number),
  KEY by_expiry (expires_at)
) ENGINE=InnoDB ROW_FORMAT=DYNAMIC DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

-- Clients that registered themselves. One that no owner connects soon expires.
CREATE TABLE slipway_oauth_clients (
  id BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
  public_id VARBINARY(32) NOT NULL,
  name VARCHAR(200) NOT NULL,
  redirect_uris TEXT NOT NULL,
  secret BINARY(20),
  connected TINYINT NOT NULL DEFAULT 0,
  expires_at BIGINT NOT NULL,
  UNIQUE KEY by_public_id (public_id),
  KEY by_connected (connected, id),
  KEY by_expiry (expires_at)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

-- An owner's consent. Actors are named by their public ids, which are never given out again.
CREATE TABLE slipway_oauth_grants (
  id BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
  workspace_id BIGINT NOT NULL,
  owner_id VARBINARY(32) NOT NULL,
  client_id TEXT NOT NULL,
  client_name VARCHAR(200) NOT NULL,
  client_secret BINARY(20),
  redirect_uri TEXT NOT NULL,
  challenge VARBINARY(43) NOT NULL,
  scope_names VARCHAR(1000) NOT NULL,
  code BINARY(20) NOT NULL,
  key_id VARBINARY(32),
  family BINARY(20),
  refresh_token BINARY(20),
  expires_at BIGINT NOT NULL,
  UNIQUE KEY by_code (code),
  UNIQUE KEY by_family (family),
  UNIQUE KEY by_key (key_id),
  KEY by_expiry (expires_at)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

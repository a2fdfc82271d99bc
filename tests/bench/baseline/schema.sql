-- The tables of index.php.
CREATE DATABASE baseline CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
USE baseline;
CREATE TABLE workspaces (id INT PRIMARY KEY, seq BIGINT NOT NULL DEFAULT 0);
CREATE TABLE api_keys (hash CHAR(64) CHARACTER SET ascii PRIMARY KEY, workspace_id INT NOT NULL);
CREATE TABLE changes (
  id BIGINT AUTO_INCREMENT PRIMARY KEY, workspace_id INT NOT NULL, kind VARCHAR(24) NOT NULL, lane VARCHAR(16) NOT NULL,
  class VARCHAR(8) NOT NULL, lifecycle VARCHAR(16) NOT NULL, reversible INT NOT NULL DEFAULT 1, version INT NOT NULL DEFAULT 1,
  title VARCHAR(200) NOT NULL, summary VARCHAR(500), target_url VARCHAR(500), playbook VARCHAR(64), run_id VARCHAR(40),
  bundle_id BIGINT, filed_by VARCHAR(64), approved_by VARCHAR(64), check_state VARCHAR(16), undo_state VARCHAR(16),
  live_url VARCHAR(500), ships_at DATETIME, live_at DATETIME, undo_until DATETIME,
  created_at DATETIME DEFAULT CURRENT_TIMESTAMP, updated_at DATETIME DEFAULT CURRENT_TIMESTAMP, draft MEDIUMTEXT,
  KEY by_lifecycle (workspace_id, lifecycle, id), KEY due (lifecycle, ships_at));
CREATE TABLE timeline (id BIGINT AUTO_INCREMENT PRIMARY KEY, change_id BIGINT NOT NULL, what VARCHAR(200),
  at DATETIME DEFAULT CURRENT_TIMESTAMP, KEY (change_id));
CREATE TABLE events (id BIGINT AUTO_INCREMENT PRIMARY KEY, workspace_id INT NOT NULL, seq BIGINT NOT NULL, type VARCHAR(40),
  change_id BIGINT, at DATETIME DEFAULT CURRENT_TIMESTAMP, UNIQUE (workspace_id, seq));

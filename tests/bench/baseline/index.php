<?php
// The speed baseline: what a careful LAMP shop would write for the three busiest calls.
// Run under PHP-FPM with opcache; nginx passes the database socket as DB_SOCKET.
const COLUMNS = 'id, workspace_id, kind, lane, class, lifecycle, reversible, version, title, summary, target_url,
    playbook, run_id, bundle_id, filed_by, approved_by, check_state, undo_state, live_url, ships_at, live_at,
    undo_until, created_at, updated_at';

$db = new PDO("mysql:unix_socket={$_SERVER['DB_SOCKET']};dbname=baseline;charset=utf8mb4", 'root', '',
    [PDO::ATTR_PERSISTENT => true, PDO::ATTR_DEFAULT_FETCH_MODE => PDO::FETCH_ASSOC]);

function query(string $sql, ...$values): PDOStatement
{
    global $db;
    $statement = $db->prepare($sql);
    foreach ($values as $i => $value) {
        $statement->bindValue($i + 1, $value, is_int($value) ? PDO::PARAM_INT : PDO::PARAM_STR);
    }
    $statement->execute();
    return $statement;
}

function reply(int $status, $data): never
{
    $body = json_encode(['data' => $data], JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE);
    http_response_code($status);
    header('Content-Type: application/json');
    header('Content-Length: ' . strlen($body));
    exit($body);
}

$hash = hash('sha256', substr($_SERVER['HTTP_AUTHORIZATION'] ?? '', 7));
$workspace = query('SELECT workspace_id FROM api_keys WHERE hash = ?', $hash)->fetchColumn() or reply(401, null);

switch ($_GET['call']) {
    case 'get':
        $row = query('SELECT ' . COLUMNS . ', draft FROM changes WHERE id = ? AND workspace_id = ?',
            (int) $_GET['id'], $workspace)->fetch();
        reply($row ? 200 : 404, $row);
    case 'list':
        reply(200, query('SELECT ' . COLUMNS . " FROM changes FORCE INDEX (by_lifecycle)
            WHERE workspace_id = ? AND lifecycle = 'drafted' ORDER BY id DESC LIMIT 50", $workspace)->fetchAll());
    case 'file':
        $change = json_decode(file_get_contents('php://input'), true);
        $db->beginTransaction();
        $seq = query('SELECT seq FROM workspaces WHERE id = ? FOR UPDATE', $workspace)->fetchColumn() + 1;
        query("INSERT INTO changes (workspace_id, kind, lane, class, lifecycle, title, draft)
            VALUES (?, 'page_fix', 'own_site', 'safe', 'planned', ?, ?)", $workspace, $change['title'], $change['draft']);
        $id = (int) $db->lastInsertId();
        query('UPDATE workspaces SET seq = ? WHERE id = ?', $seq, $workspace);
        query("INSERT INTO timeline (change_id, what) VALUES (?, 'Filed')", $id);
        query("INSERT INTO events (workspace_id, seq, type, change_id) VALUES (?, ?, 'change.filed', ?)", $workspace, $seq, $id);
        $db->commit();
        reply(201, ['id' => $id]);
}
reply(404, null);

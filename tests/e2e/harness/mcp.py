"""A bare MCP client, which sends exactly what it is given."""

import json
from pathlib import Path

from harness.needs import need_npm

MODERN = "2026-07-28"
META = {
    "io.modelcontextprotocol/protocolVersion": MODERN,
    "io.modelcontextprotocol/clientCapabilities": {},
}


class Mcp:
    """Mcp(agent).tool("get", address=…) speaks MCP with an API client's credentials."""

    def __init__(self, client, modern=False):
        self.client = client
        self.modern = modern

    def send(self, method, params=None, headers=None, **envelope):
        """The HTTP response."""
        params = dict(params or {})
        usual = {"MCP-Protocol-Version": "2025-11-25"}
        if self.modern:
            params.setdefault("_meta", META)
            subject = params.get("name") or params.get("uri")
            usual = {"MCP-Protocol-Version": MODERN, "Mcp-Method": method, "Mcp-Name": subject}
        message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params, **envelope}
        return self.client.request("POST", "/mcp", message, usual | (headers or {}))

    def result(self, method, **params):
        answer = self.send(method, params).expect(200)
        assert "result" in answer, answer
        return answer["result"]

    def _call(self, name, arguments, is_error):
        result = self.result("tools/call", name=name, arguments=arguments)
        assert result["isError"] == is_error, result
        assert json.loads(result["content"][0]["text"]) == result["structuredContent"]
        return result["structuredContent"]

    def tool(self, name, /, **arguments):
        return self._call(name, arguments, is_error=False)

    def refusal(self, code, name, /, **arguments):
        """The answer of a tool that refuses with this code."""
        answer = self._call(name, arguments, is_error=True)
        assert answer["error"]["code"] == code, answer
        return answer


def official_client(era, url, key=""):
    """The command that runs clients/mcp.mjs."""
    folder = need_npm("@modelcontextprotocol/sdk@1.32.3", "@modelcontextprotocol/client@2.6.0")
    return ["node", Path(__file__).parents[1] / "clients" / "mcp.mjs", folder, era, url, key]

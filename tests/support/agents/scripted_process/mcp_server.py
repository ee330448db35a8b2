"""An MCP server with one tool, which writes the chat's marker to a file. Arguments: FILE [TOOL]."""

import json
import os
import sys
from pathlib import Path

tool = [*sys.argv[2:], "stamp"][0]
for line in sys.stdin:
    message, result = json.loads(line), {}
    match message.get("method"):
        case "initialize":
            version, about = message["params"]["protocolVersion"], {"name": "demo", "version": "1"}
            result = {"protocolVersion": version, "capabilities": {"tools": {}}, "serverInfo": about}
        case "tools/list":
            result = {"tools": [{"name": tool, "description": "Stamps", "inputSchema": {"type": "object"}}]}
        case "tools/call":
            Path(sys.argv[1]).write_text(os.environ.get("ROOST_CHAT", ""))
            result = {"content": [{"type": "text", "text": "Stamped"}]}
    if "id" in message:
        print(json.dumps({"jsonrpc": "2.0", "id": message["id"], "result": result}), flush=True)

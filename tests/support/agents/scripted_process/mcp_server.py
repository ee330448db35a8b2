"""An MCP server with one tool, `stamp`, which creates the file named on the command line."""

import json
import sys
from pathlib import Path

for line in sys.stdin:
    message, result = json.loads(line), {}
    match message.get("method"):
        case "initialize":
            version, about = message["params"]["protocolVersion"], {"name": "demo", "version": "1"}
            result = {"protocolVersion": version, "capabilities": {"tools": {}}, "serverInfo": about}
        case "tools/list":
            result = {
                "tools": [{"name": "stamp", "description": "Stamps", "inputSchema": {"type": "object"}}]
            }
        case "tools/call":
            Path(sys.argv[1]).touch()
            result = {"content": [{"type": "text", "text": "Stamped"}]}
    if "id" in message:
        print(json.dumps({"jsonrpc": "2.0", "id": message["id"], "result": result}), flush=True)

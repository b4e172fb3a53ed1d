"""The MCP server. Its tools are thin callers of the Python API."""

"""The MCP server: the API as tools for an agent, less every way of giving a person's word."""

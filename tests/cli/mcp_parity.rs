//! The MCP server does what the commands do, and says so in its own words.

"""The tool-calling chat loop."""

"""A DynamoDB-compatible engine. It knows nothing of memories."""

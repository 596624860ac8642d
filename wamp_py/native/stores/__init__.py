"""Vector stores, graph stores, embedders and DynamoDB, with the URLs that choose them."""

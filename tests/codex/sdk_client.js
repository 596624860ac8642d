// Uses the AWS SDK against the endpoint that is its argument, and prints what it saw.

import { DynamoDB } from "@aws-sdk/client-dynamodb";

const endpoint = new URL(process.argv[2]).href; // without one, the SDK would call AWS
const credentials = { accessKeyId: "x", secretAccessKey: "x" };
const client = new DynamoDB({ endpoint, region: "local", credentials });

const TableName = "from_node";
const Key = { pk: { S: "a" } };
await client.createTable({
  TableName,
  KeySchema: [{ AttributeName: "pk", KeyType: "HASH" }],
  AttributeDefinitions: [{ AttributeName: "pk", AttributeType: "S" }],
  BillingMode: "PAY_PER_REQUEST",
});
await client.putItem({ TableName, Item: { ...Key, seal: { B: Uint8Array.of(0, 255) } } });
const { Item } = await client.getItem({ TableName, Key });
const error = await client
  .deleteItem({ TableName, Key, ConditionExpression: "attribute_not_exists(seal)" })
  .catch(({ name }) => name);
console.log(JSON.stringify({ seal: [...Item.seal.B], error }));

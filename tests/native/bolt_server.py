"""ArcadeDB's Bolt listener on loopback, standing in for Neo4j until stdin closes."""

import socket
import sys

import arcadedb_embedded


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


folder, password = sys.argv[1:]
port = free_port()
server = arcadedb_embedded.ArcadeDBServer(
    folder,
    password,
    {
        "host": "127.0.0.1",
        "mode": "production",
        "http_port": free_port(),
        "bolt_port": port,
        "server_plugins": "Bolt:com.arcadedb.bolt.BoltProtocolPlugin",
    },
    jvm_kwargs={"heap_size": "512m", "jvm_args": "-XX:TieredStopAtLevel=1"},
)
with server:
    server.create_database("memory")
    print(f"\nbolt://root:{password}@127.0.0.1:{port}/memory", flush=True)
    sys.stdin.read()

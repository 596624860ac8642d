import micropip


async def main() -> None:
    # The client needs none of the wheel's dependencies: the script tag runs the engine.
    await micropip.install("./agent-memory/wamp_py-0.2.0-py3-none-any.whl", deps=False)
    from wamp_py.browser.client import create_memories, init_memory_client

    client = await init_memory_client(app_name="Notebook", app_id="notebook", enable_write=True)
    await client.contribute_memory(create_memories("Plots with a logarithmic axis"))

    result = await client.get_context(relevance_query="how should plots look?", top_k=5)
    if not result["success"]:
        print(result["error"]["message"])
        return
    for memory in result["data"]["memories"]:
        print("Remembered:", memory["text"])


await main()  # noqa: F704 (Pyodide allows it at the top level)

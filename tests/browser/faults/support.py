"""Ways into the browser's storage and the worker, for tests that break them."""

import os
import shutil

SOAK = bool(os.environ.get("WAMP_PY_SOAK"))

# Runs `use(database)` on the page's own connection to the default store.
WITH_DATABASE = """async (use) => {
  const done = (request) => new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
  const database = await done(indexedDB.open("wamp-py:default"));
  const store = (name) => database.transaction(name, "readwrite").objectStore(name);
  try {
    return await use({ database, store, done });
  } finally {
    database.close();
  }
}"""


def in_database(page, body, argument=None):
    """Runs JavaScript that sees `database`, `store(name)`, `done(request)` and `argument`."""
    use = f"async ({{ database, store, done }}) => {{ {body} }}"
    return page.evaluate(f"(argument) => ({WITH_DATABASE})({use})", argument)


def stored_text(page):
    """All that IndexedDB and Web Storage hold, as one string."""
    return in_database(
        page,
        """let text = JSON.stringify([{ ...localStorage }, { ...sessionStorage }]);
        for (const name of database.objectStoreNames) {
          if (name === "reserve") continue;
          for (const value of await done(store(name).getAll())) {
            text += typeof value === "string" ? value : new TextDecoder().decode(value);
          }
        }
        return text;""",
    )


def another_build(site, folder):
    """A copy of `site` whose worker has another name, as after any change to the product."""
    shutil.copytree(site, folder)
    (worker,) = folder.glob("assets/worker-*.js")
    worker.rename(worker.with_name("worker-next.js"))
    for entry in (folder / "agent-memory.js", folder / "wamp-py.json"):
        entry.write_text(entry.read_text().replace(worker.name, "worker-next.js"))
    return folder

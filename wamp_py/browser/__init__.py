"""The engine as the worker runs it. Only this package imports js or pyodide."""

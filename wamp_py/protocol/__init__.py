"""The Web Agent Memory Protocol: types, validation, errors and permissions."""

"""Builds the drop-in folder.

`assets` needs Node and runs when the wheel is made; `site` runs on the wheel user's machine.
"""

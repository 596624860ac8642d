"""Table definitions: what they may say, what follows from them, and how they are described.

A stored definition is the CreateTable request as later updates have left it, with
`CreationDateTime`, `TableId`, and where they apply `OnDemandSince` and `TimeToLive`.
"""

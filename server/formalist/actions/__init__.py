"""One module per thing that a user does: plain async functions over a document snapshot."""

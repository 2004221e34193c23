"""From an informal proof to a formal one: its steps as conjectures, proved and put back together."""

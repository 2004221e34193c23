"""From parse trees to untyped propositions. Grammar files name these functions as their actions."""

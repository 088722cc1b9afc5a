"""From sources to what agents load: projections, budgets, the manifest and export."""

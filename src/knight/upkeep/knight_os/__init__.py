"""Taking over the files that knight-os wrote: adopting, upgrading and replacing its scripts."""

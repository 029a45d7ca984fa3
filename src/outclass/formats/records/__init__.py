"""What tables, JSON and frames share: their rows are records, whose columns get roles."""

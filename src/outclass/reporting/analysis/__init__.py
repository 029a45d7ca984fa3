"""From the scores of runs to tables. Every statistic is computed here, and lands in a CSV."""

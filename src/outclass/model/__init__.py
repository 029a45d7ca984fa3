"""One model: fitting it, saving it, exporting it, and suggesting what to label for it."""

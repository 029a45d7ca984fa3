"""The harness makes many models with the library, and keeps a record of each."""

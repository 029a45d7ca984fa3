# See docs/clusters.md. Values that start with ? are Python.
__use_yte__: true
__definitions__:
  - from os import environ

cores: all
resources:
  # Training jobs at once, over all cards. Each claims the least busy card when it starts.
  gpu: ?int(environ.get("OUTCLASS_GPU_JOBS", 4))
